/* The memory subsystem as a core sees it: the one interface of rtl, model, lockstep and ideal.
 *
 * Devices sit in front of it, so it never sees their addresses. Cycle 0 is the program's first:
 * an engine comes out of reset and writes the configuration into its registers before that. */
#ifndef HARNESS_ENGINE_ENGINE_H
#define HARNESS_ENGINE_ENGINE_H

#include "harness/config/config.h"
#include "harness/engine/wave.h"
#include "model/access.h"
#include "model/lookaside.h"
#include "rtl/regs/spm_regs.h"
#include "spmkit.h"

struct engine;
struct program;

struct engine_ops {
    /* Runs the subsystem up to the access and through it. */
    struct response (*access)(struct engine *engine, const struct access *access);

    /* Runs every cycle before `cycle` with the port idle. A cycle in the past does nothing. Call
     * it before peek, poke and counters: an engine lags behind the core between accesses. */
    void (*advance)(struct engine *engine, uint64_t cycle);

    /* Memory as the program sees it, in no time. False if the range touches the register window,
     * passes the direct ways' end or wraps around. Addresses are physical, and a poke stamps. */
    bool (*peek)(struct engine *engine, uint32_t address, void *bytes, size_t count);
    bool (*poke)(struct engine *engine, uint32_t address, const void *bytes, size_t count);

    void (*counters)(struct engine *engine, uint64_t values[SPM_COUNTERS]);

    /* Also finishes the waveform. */
    void (*destroy)(struct engine *engine);

    /* May be NULL. `state` starts as all zeros. */
    void (*predictors)(struct engine *engine, uint32_t address, spmkit_predictors *state);

    /* May be NULL. The next cycle in which anything happens while the port is idle, or NEVER. */
    uint64_t (*next_cycle)(struct engine *engine);
};

struct engine {
    const struct engine_ops *ops;

    /* Set, with the cause in `failure`, by a failed assertion, a hang or a lockstep difference.
     * From then on every access answers with an error. */
    bool failed;
    spmkit_error failure;
    uint64_t failure_cycle;

    struct lookaside lookaside;
};

struct engine_options {
    const struct spmkit_config *config; /* checked; outlives the engine */
    uint8_t *memory;                    /* off-chip memory: all 4 GiB, mapped lazily */
    const struct program *program;      /* that has been loaded into it, or NULL */
    struct wave *wave;                  /* or NULL */
    const spmkit_bus *bus;              /* the user's memory, for `rtl` alone; or NULL */
    bool every_cycle;                   /* evaluate the RTL even while it is quiet */

    /* Told, in one line, of work that the user would wonder about, such as a build. May be NULL. */
    void (*notice)(void *context, const char *message);

    /* Asked now and then while a register holds the core up. May be NULL. */
    bool (*cancelled)(void *context, uint64_t cycle);
    void *context;
};

#define ENGINE_CANCELLED "the run was cancelled while the core waited for the DMA"

/* `name` is "rtl", "model" or "lockstep". Under spm.ideal, each gives the bypass. */
struct engine *engine_create(const char *name, const struct engine_options *options,
                             spmkit_error *error);

/* The bypass: every access hits. */
struct engine *ideal_engine_create(const struct engine_options *options, spmkit_error *error);

#endif
