/* Decides which cycles a waveform records, as the program enters functions and passes markers. */
#ifndef HARNESS_SIMULATION_WAVE_WINDOW_H
#define HARNESS_SIMULATION_WAVE_WINDOW_H

#include "harness/elf/program.h"
#include "harness/engine/wave.h"

struct wave_window;

/* `program` may be NULL, and otherwise outlives the window. */
struct wave_window *wave_window_create(const char *path, const spmkit_wave_window *choice,
                                       struct program *program, spmkit_error *error);
void wave_window_destroy(struct wave_window *window);

/* For the engine. */
struct wave *wave_window_wave(struct wave_window *window);

/* Whether wave_window_follow must see each instruction at this address. */
bool wave_window_may_open(const struct wave_window *window, uint32_t pc);

/* From this cycle, which may be past, it must see every instruction. */
uint64_t wave_window_step_cycle(const struct wave_window *window, uint64_t cycle);

/* For these two, the engine has run every cycle before `cycle`. */
void wave_window_follow(struct wave_window *window, uint64_t cycle, uint32_t pc,
                        uint32_t return_address, uint32_t sp);
void wave_window_mark(struct wave_window *window, uint64_t cycle, int marker);

#endif
