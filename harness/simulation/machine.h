/* A machine is a processor with its memory subsystem: the C core on an engine, or the Verilated
 * SoC. A simulation puts the program, the devices and the host around it. */
#ifndef HARNESS_SIMULATION_MACHINE_H
#define HARNESS_SIMULATION_MACHINE_H

#include "harness/devices/devices.h"
#include "harness/elf/program.h"
#include "harness/engine/engine.h"
#include "harness/host/host.h"
#include "harness/simulation/fault.h"

struct machine;

struct machine_ops {
    /* Runs until a cycle at or after `until_cycle`, or until host_status() is no longer
     * HOST_RUNNING, and returns SPMKIT_PAUSED for both. Any other stop comes with a message. */
    spmkit_stop (*run)(struct machine *machine, uint64_t until_cycle, spmkit_error *message);

    /* Fills in cycles, instructions, stall cycles and counters. Also called from on_marker. */
    void (*totals)(struct machine *machine, spmkit_totals *totals);

    /* Memory as the program sees it. The host calls these too, in the middle of a run. */
    bool (*peek)(struct machine *machine, uint32_t address, void *bytes, size_t count);
    bool (*poke)(struct machine *machine, uint32_t address, const void *bytes, size_t count);

    /* x0 to x31, and SPMKIT_PC. */
    uint32_t (*read_register)(const struct machine *machine, unsigned number);

    /* Called after a poke from outside, which may have changed code. May be NULL. */
    void (*forget_code)(struct machine *machine);

    /* NULL in a machine that cannot be observed. */
    void (*observe)(struct machine *machine, const spmkit_observers *observers);

    void (*destroy)(struct machine *machine);
};

struct machine {
    const struct machine_ops *ops;
};

/* What the pointers name outlives the machine. */
struct machine_options {
    const char *engine_name;

    /* Its memory holds the program already, but for any part in the direct window, which the
     * simulation pokes after creation. */
    struct engine_options engine;

    struct program *program;
    struct devices *devices;
    struct host *host;

    /* To call for each `slti x0, x0, marker`, with the cycle in which it starts. */
    void (*on_marker)(void *context, uint64_t cycle, uint32_t pc, int marker);
    void *context;
};

/* The C core on the engine of that name. */
struct machine *core_machine_create(const struct machine_options *options, spmkit_error *error);

#endif
