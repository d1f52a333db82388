#include "sw/simulate/trial.h"

#include <signal.h>

#include "sw/cli/message.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"

/* Engines differ in speed by thousands of times, and a program's phases by hundreds, so the cycles
 * between two pauses follow the time that the latest slice took. */
#define SLICE_SECONDS 0.02
#define LEAST_SLICE_CYCLES (UINT64_C(1) << 12)
#define MOST_SLICE_CYCLES (UINT64_C(1) << 26)

void trial_finish(struct trial *trial, enum trial_end end, int status, const char *cause)
{
    trial->end = end;
    trial->status = status;
    snprintf(trial->cause.message, sizeof trial->cause.message, "%s", cause);
}

static void finish_with_outcome(struct trial *trial, spmkit_outcome outcome)
{
    trial->stop_cycle = outcome.cycle;
    if (outcome.stop == SPMKIT_EXITED) {
        trial_finish(trial, TRIAL_EXITED, outcome.exit_code, "");
    } else if (outcome.stop == SPMKIT_TRAPPED) {
        trial_finish(trial, TRIAL_TRAPPED, STATUS_ERROR, outcome.message);
    } else {
        trial_finish(trial, outcome.stop == SPMKIT_STUCK ? TRIAL_STUCK : TRIAL_FAILED, STATUS_ERROR,
                     outcome.message);
    }
}

static void finish_early(struct trial *trial, spmkit *simulation, enum trial_end end)
{
    uint32_t pc = spmkit_register(simulation, SPMKIT_PC);
    const char *function = spmkit_locate(simulation, pc).function;
    bool interrupted = end == TRIAL_INTERRUPTED;

    trial->end = end;
    trial->status = interrupted ? interrupt_status() : STATUS_CYCLE_LIMIT;
    snprintf(trial->cause.message, sizeof trial->cause.message, "%s at 0x%08x%s%s",
             interrupted ? "interrupted" : "reached the limit of --max-cycles", pc,
             function ? " in " : "", function ? function : "");
}

static bool cancelled(void *context, uint64_t cycle)
{
    const struct trial *trial = context;

    return interrupt_status() || cycle >= trial->max_cycles;
}

static void run_in_slices(struct trial *trial, spmkit *simulation)
{
    uint64_t slice = LEAST_SLICE_CYCLES;
    uint64_t cycle = 0;

    while (trial->end == TRIAL_NOT_STARTED) {
        uint64_t cycles = trial->max_cycles - cycle < slice ? trial->max_cycles - cycle : slice;
        double start = wall_seconds();
        spmkit_outcome outcome = spmkit_run(simulation, cycle += cycles);
        bool overran = outcome.stop == SPMKIT_FAILED && outcome.cycle >= trial->max_cycles;

        /* A signal also breaks off the program's own reads and writes, so it comes first. */
        if (interrupt_status()) {
            finish_early(trial, simulation, TRIAL_INTERRUPTED);
        } else if (outcome.stop != SPMKIT_PAUSED && !overran) {
            finish_with_outcome(trial, outcome);
        } else if (trial->may_be_outrun && cycle > *trial->record_cycles) {
            trial_finish(trial, TRIAL_OUTRUN, 0, "another was faster");
        } else if (cycle == trial->max_cycles || overran) {
            finish_early(trial, simulation, TRIAL_CYCLE_LIMIT);
        } else {
            progress_add(cycles, 0);
        }

        if (wall_seconds() - start < SLICE_SECONDS) {
            slice *= slice < MOST_SLICE_CYCLES ? 2 : 1;
        } else if (slice > LEAST_SLICE_CYCLES) {
            slice /= 2;
        }
    }
}

static void claim_record(_Atomic uint64_t *record, uint64_t cycles)
{
    uint64_t known = *record;

    while (cycles < known && !atomic_compare_exchange_weak(record, &known, cycles)) {
    }
}

void trial_run(struct trial *trial)
{
    if (interrupt_status()) {
        trial_finish(trial, TRIAL_NOT_STARTED, interrupt_status(), "interrupted");
        return;
    }
    trial->options.notice = progress_notice;
    trial->options.cancelled = cancelled;
    trial->options.context = trial;

    spmkit *simulation = spmkit_create(trial->config, &trial->options, &trial->cause);
    if (simulation && trial->prepare &&
        !trial->prepare(trial->context, simulation, &trial->cause)) {
        spmkit_destroy(simulation);
        simulation = NULL;
    }
    if (!simulation) {
        trial->end = TRIAL_REFUSED;
        trial->status = interrupt_status() ? interrupt_status() : STATUS_ERROR;
        return;
    }

    double start = wall_seconds();
    if (trial->debug && !trial->debug(trial, simulation)) {
        trial_finish(trial, TRIAL_INTERRUPTED, 128 + SIGKILL, "the debugger killed the program");
    }
    run_in_slices(trial, simulation);
    spmkit_read_statistics(simulation, &trial->statistics);
    if (trial->inspect) {
        trial->inspect(trial->context, simulation);
    }
    spmkit_destroy(simulation);
    trial->host_seconds = wall_seconds() - start;

    if (trial->record_cycles && trial->end == TRIAL_EXITED) {
        claim_record(trial->record_cycles, trial->statistics.whole.cycles);
    }
    progress_add(0, 1);
}

const char *trial_end_name(enum trial_end end)
{
    static const char *const names[] = {
        [TRIAL_NOT_STARTED] = "not_started", [TRIAL_REFUSED] = "refused",
        [TRIAL_EXITED] = "exited",           [TRIAL_CYCLE_LIMIT] = "cycle_limit",
        [TRIAL_OUTRUN] = "outrun",           [TRIAL_INTERRUPTED] = "interrupted",
        [TRIAL_TRAPPED] = "trapped",         [TRIAL_STUCK] = "stuck",
        [TRIAL_FAILED] = "failed",
    };

    return names[end];
}
