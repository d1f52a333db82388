/* Puts a program into the address map. */
#ifndef HARNESS_SIMULATION_LOAD_H
#define HARNESS_SIMULATION_LOAD_H

#include "harness/simulation/machine.h"

/* Fails, naming the key to change, if the program lies where there is no memory. */
bool load_check(const struct program *program, const char *path, const struct spmkit_config *config,
                spmkit_error *error);

/* For a checked program. `memory` is all 4 GiB, and zero. */
void load_off_chip(const struct program *program, uint8_t *memory);
bool load_direct_ways(const struct program *program, const struct spmkit_config *config,
                      struct machine *machine, spmkit_error *error);

/* In place of those two, where the memory is the user's. */
bool load_by_poking(const struct program *program, struct machine *machine, spmkit_error *error);

#endif
