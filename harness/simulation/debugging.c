/* What a debugger needs of a simulation, beyond peek and poke. */
#include "harness/error.h"
#include "harness/simulation/simulation.h"

static const struct debug_ops *debug_ops(const spmkit *simulation, spmkit_error *error)
{
    const struct debug_ops *ops = simulation->machine->ops->debug;

    if (ops == NULL) {
        fail(error, "only a program on the `model`, `rtl` or `lockstep` engine can be debugged");
    }
    return ops;
}

bool spmkit_set_register(spmkit *simulation, unsigned number, uint32_t value, spmkit_error *error)
{
    const struct debug_ops *ops = debug_ops(simulation, error);

    if (ops == NULL) {
        return false;
    }
    if (!ops->write_register(simulation->machine, number, value)) {
        return fail(error, "there is no register %u to write", number);
    }
    simulation_disturb(simulation);
    return true;
}

bool spmkit_add_breakpoint(spmkit *simulation, spmkit_breakpoint breakpoint, spmkit_error *error)
{
    const struct debug_ops *ops = debug_ops(simulation, error);

    return ops != NULL &&
           (ops->add_breakpoint(simulation->machine, breakpoint) ||
            fail(error, "there can be %d breakpoints at most", SPMKIT_MAX_BREAKPOINTS));
}

bool spmkit_remove_breakpoint(spmkit *simulation, spmkit_breakpoint breakpoint, spmkit_error *error)
{
    const struct debug_ops *ops = debug_ops(simulation, error);

    return ops != NULL &&
           (ops->remove_breakpoint(simulation->machine, breakpoint) ||
            fail(error, "there is no such breakpoint at 0x%08x", breakpoint.address));
}

void spmkit_clear_breakpoints(spmkit *simulation)
{
    const struct debug_ops *ops = simulation->machine->ops->debug;

    if (ops != NULL) {
        ops->clear_breakpoints(simulation->machine);
    }
}

spmkit_outcome spmkit_step(spmkit *simulation)
{
    const struct debug_ops *ops = simulation->machine->ops->debug;

    if (ops != NULL) {
        ops->wake(simulation->machine);
    }
    return spmkit_run(simulation, spmkit_cycle(simulation) + 1);
}

bool spmkit_read_predictors(spmkit *simulation, uint32_t address, spmkit_predictors *predictors,
                            spmkit_error *error)
{
    struct engine *engine = simulation->machine->engine;

    if (engine == NULL || engine->ops->predictors == NULL) {
        return fail(error, "this engine has no predictors to show");
    }
    *predictors = (spmkit_predictors){0};
    engine->ops->advance(engine, spmkit_cycle(simulation));
    engine->ops->predictors(engine, address, predictors);
    return true;
}
