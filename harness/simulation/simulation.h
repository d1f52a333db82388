/* A simulation: a machine, with its program, memory, devices and host. */
#ifndef HARNESS_SIMULATION_SIMULATION_H
#define HARNESS_SIMULATION_SIMULATION_H

#include "harness/simulation/regions.h"

struct spmkit {
    struct spmkit_config config;
    uint8_t *memory;
    spmkit_bus bus;             /* the user's memory or subsystem */
    struct wave_window *window; /* or NULL */
    struct machine *machine;

    /* All NULL without a core. */
    struct program *program;
    struct host *host;
    struct devices *devices;

    struct regions regions;
    spmkit_observers observers;
    spmkit_outcome outcome;
    spmkit_error message;
};

/* Something from outside has changed memory or a register. */
void simulation_disturb(spmkit *simulation);

#endif
