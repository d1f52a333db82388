/* Whether the disk took all of a waveform. Verilator's writers do not say. */
#ifndef SW_WAVE_WHOLE_H
#define SW_WAVE_WHOLE_H

#include <stdbool.h>

/* The path ends in .fst or .vcd. */
bool wave_is_whole(const char *path);

#endif
