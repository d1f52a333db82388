/* The waveform options that `run` and `replay` share. These functions give up on any mistake. */
#ifndef SW_WAVE_REQUEST_H
#define SW_WAVE_REQUEST_H

#include "sw/cli/options.h"
#include "sw/simulate/trial.h"

/* As typed, or NULL. */
struct wave_request {
    const char *path;
    const char *cycles;
    const char *function;
    const char *marker;
    const char *passes;
    const char *views;
    const char *open;
    struct draft *draft;
};

// clang-format off
#define WAVE_FLAGS(request) \
    {"wave", "FILE.fst", "write a waveform (or FILE.vcd), and views for GTKWave", &(request).path, 0}, \
    {"wave-cycles", "A..B", "record only these cycles; also A.., ..B or A+COUNT", &(request).cycles, 0}, \
    {"view", "NAME,...", "of buses, controller, dma, predictors and dtlb (default: all)", &(request).views, 0}, \
    {"gtkwave", NULL, "open the waveform in GTKWave afterwards", &(request).open, 0}

#define WAVE_PROGRAM_FLAGS(request) \
    {"wave-function", "NAME", "record only while this function is being called", &(request).function, 0}, \
    {"wave-marker", "NAME", "or between markers: wave, region, training or prefetch", &(request).marker, 0}, \
    {"wave-passes", "A..B", "and of those calls or spans only these, counted from 1", &(request).passes, 0}
// clang-format on

/* Before the run: checks the request, and puts it in the trial's options. */
void wave_prepare(struct wave_request *request, const struct system_options *options,
                  struct trial *trial);

/* After the report: puts the waveform in its place, writes the views, and opens them if that was
 * asked for. Gives up if the waveform is not whole. */
void wave_conclude(const struct wave_request *request, const struct trial *trial);

#endif
