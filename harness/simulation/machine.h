/* A machine is a processor with its memory subsystem: the C core on an engine, or the Verilated
 * SoC. A simulation puts the program, the devices and the host around it. */
#ifndef HARNESS_SIMULATION_MACHINE_H
#define HARNESS_SIMULATION_MACHINE_H

#include "harness/devices/devices.h"
#include "harness/elf/program.h"
#include "harness/engine/engine.h"
#include "harness/host/host.h"
#include "harness/simulation/fault.h"
#include "harness/simulation/wave_window.h"

struct machine;

/* Each returns false if it has no such register or breakpoint, or no room for another. */
struct debug_ops {
    bool (*write_register)(struct machine *machine, unsigned number, uint32_t value);
    bool (*add_breakpoint)(struct machine *machine, spmkit_breakpoint breakpoint);
    bool (*remove_breakpoint)(struct machine *machine, spmkit_breakpoint breakpoint);
    void (*clear_breakpoints)(struct machine *machine);

    /* Lets a sleep in wfi pass. */
    void (*wake)(struct machine *machine);
};

struct machine_ops {
    /* Runs until a cycle at or after `until_cycle`, or until host_status() is no longer
     * HOST_RUNNING, and returns SPMKIT_PAUSED for both. Any other stop comes with a message. */
    spmkit_stop (*run)(struct machine *machine, uint64_t until_cycle, spmkit_error *message);

    uint64_t (*cycle)(const struct machine *machine);

    /* Fills in cycles, instructions, stall cycles and counters. Also called from on_marker. */
    void (*totals)(struct machine *machine, spmkit_totals *totals);

    /* Memory as the program sees it. The host calls these too, in the middle of a run. */
    bool (*peek)(struct machine *machine, uint32_t address, void *bytes, size_t count);
    bool (*poke)(struct machine *machine, uint32_t address, const void *bytes, size_t count);

    /* As spmkit_register. */
    uint32_t (*read_register)(const struct machine *machine, unsigned number);

    /* Called when code, data or registers change from outside. May be NULL. */
    void (*forget_code)(struct machine *machine);

    /* NULL in a machine that cannot be observed. */
    void (*observe)(struct machine *machine, const spmkit_observers *observers);

    void (*destroy)(struct machine *machine);

    const struct debug_ops *debug; /* or NULL */
};

struct machine {
    const struct machine_ops *ops;
    struct engine *engine; /* NULL in the SoC */
    spmkit_breakpoint hit; /* at a stop for one */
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
    struct wave_window *window;  /* or NULL */
    const spmkit_bus *subsystem; /* the user's, in place of an engine; or NULL */

    /* To call for each `slti x0, x0, marker`, with the cycle in which it starts. */
    void (*on_marker)(void *context, uint64_t cycle, uint32_t pc, int marker);
    void *context;
};

/* The C core on the engine of that name. */
struct machine *core_machine_create(const struct machine_options *options, spmkit_error *error);

#endif
