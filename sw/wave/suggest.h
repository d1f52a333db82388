#ifndef SW_WAVE_SUGGEST_H
#define SW_WAVE_SUGGEST_H

#include "sw/simulate/trial.h"

/* After a trap or a failure, prints the command that records the cycles before it. */
void wave_suggest(const struct trial *trial);

#endif
