/* A changed source is compiled from another folder, and must still find the headers beside it. */
#ifndef SW_OPTIMIZE_INCLUDES_H
#define SW_OPTIMIZE_INCLUDES_H

#include "sw/optimize/text.h"

/* Whether the text spells out the name of each header that it asks for. */
bool includes_are_plain(const char *text);

/* Puts `route` before each quoted #include of a file that lies in `home`. -iquote would not do: it
 * also lets the headers of other folders find a config.h there, in place of their own.
 *
 * False if -iquote is needed all the same, as when a macro names a header. */
bool includes_reroute(struct text *source, const char *home, const char *route);

#endif
