/* Turns the views of sim/views into a save file for GTKWave, for the hardware that was simulated.
 */
#ifndef SW_WAVE_VIEWS_H
#define SW_WAVE_VIEWS_H

#include "sw/simulate/trial.h"

/* `names` are parted by commas, and NULL is all. Gives up if one is unknown. */
void views_check(const char *names);

/* False if the file exists and is not one of ours, as after GTKWave has saved over it. */
bool views_write(const char *path, const char *waveform, const char *names,
                 const struct trial *trial);

#endif
