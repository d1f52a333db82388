/* Whether the disk took all of a waveform. */
#ifndef SW_WAVE_WHOLE_H
#define SW_WAVE_WHOLE_H

#include <stdbool.h>

/* The path ends in .fst or .vcd. */
bool wave_is_whole(const char *path);

/* The FST writer maps temporary files, and gets SIGBUS when their disk is full. From this call on,
 * that ends the process with a message, and removes the draft. */
void wave_guard_fst(const char *draft, const char *path);

#endif
