/* What `run` and `replay` do once their trial is over. */
#ifndef SW_CLI_ENDING_H
#define SW_CLI_ENDING_H

#include "sw/wave/request.h"

/* Tells why it stopped, reports, and writes the JSON file and the waveform's views. */
void report_ending(const char *command, const struct trial *trial,
                   const struct system_options *options, const struct wave_request *wave,
                   bool quiet);

#endif
