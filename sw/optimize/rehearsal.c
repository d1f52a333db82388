#include "sw/optimize/rehearsal.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/budget.h"
#include "sw/report/figures.h"
#include "sw/simulate/config.h"
#include "sw/simulate/parallel.h"

enum {
    SCALE = 4,
    MOST_SLOWDOWN = 50
};

struct rehearsal {
    const struct optimizer *optimizer;
    spmkit_config *config;
    struct part {
        const struct plan *plan;
        const char *elf;
        uint64_t *cycles; /* 0 after a failure */
    } parts[2];
};

static uint64_t run_all(const struct rehearsal *rehearsal, const char *elf)
{
    const struct training *training = &rehearsal->optimizer->training;
    uint64_t cycles = 0;

    for (size_t run = 0; run < training->count; run++) {
        struct trial trial = training_trial(training, elf, run);

        trial.config = rehearsal->config;
        trial.max_cycles = MOST_SLOWDOWN * training->runs[run].totals.cycles;
        trial_run(&trial);
        spmkit_transcript_destroy(trial.options.host.transcript);
        if (trial.end != TRIAL_EXITED && trial.end != TRIAL_CYCLE_LIMIT) {
            return 0;
        }
        cycles += trial.statistics.whole.cycles + trial.statistics.whole.stall_cycles;
    }
    return cycles;
}

static void rehearse(void *context, size_t index)
{
    const struct rehearsal *rehearsal = context;
    struct part part = rehearsal->parts[index];
    struct plan plan = {0};
    struct text messages = {0};

    if (!plan_direct_bytes(part.plan)) {
        *part.cycles = run_all(rehearsal, part.elf);
        return;
    }
    FOR_EACH_CANDIDATE (candidate, part.plan) {
        if (candidate->understudy || !candidate->direct_bytes) {
            plan_add(&plan, candidate->understudy ? candidate->understudy : candidate);
        }
    }

    char *elf = builder_build(rehearsal->optimizer->builder, &plan, &messages);
    *part.cycles = elf ? run_all(rehearsal, elf) : 0;
    builder_discard(elf);
    text_free(&messages);
    plan_free(&plan);
}

/* NULL if the hardware cannot be so small. */
static spmkit_config *shrunken(const spmkit_config *config, uint32_t scale)
{
    spmkit_error error;
    spmkit_config *copy = allocated(spmkit_config_copy(config, &error));
    char *size = string_format("%" PRIu64, config_value(config, "spm.size") / scale);

    if (config_value(config, "spm.direct") || !spmkit_config_set(copy, "spm.size", size, &error) ||
        !spmkit_config_check(copy, &error)) {
        spmkit_config_destroy(copy);
        copy = NULL;
    }
    free(size);
    return copy;
}

uint32_t rehearsal_scale(const struct optimizer *optimizer)
{
    const struct subject *subject = &optimizer->subject;
    bool data_fits = true;

    for (size_t run = 0; run < optimizer->training.count; run++) {
        data_fits &= offchip_bytes(&optimizer->training.runs[run].totals) <
                     2 * config_value(subject->config, "spm.size");
    }
    for (uint32_t scale = data_fits ? SCALE * SCALE : SCALE;
         scale > 1 && !subject->forced && !subject->hot_bytes; scale /= 2) {
        spmkit_config *config = shrunken(subject->config, scale);

        if (config) {
            spmkit_config_destroy(config);
            return scale;
        }
    }
    return 0;
}

double rehearsal_loss(struct optimizer *optimizer, struct move *move)
{
    const struct subject *subject = &optimizer->subject;
    bool is_needed = !move->added.count;

    FOR_EACH_CANDIDATE (candidate, &move->added) {
        is_needed |= !candidate->skips_rehearsal;
    }

    struct rehearsal rehearsal = {
        optimizer,
        is_needed && subject->rehearsal_scale ? shrunken(subject->config, subject->rehearsal_scale)
                                              : NULL,
        {{&move->plan, move->elf, &move->rehearsed_cycles},
         {&optimizer->plan, optimizer->elf ? optimizer->elf : subject->elf,
          &optimizer->rehearsed_cycles}}};

    if (!rehearsal.config) {
        return 0;
    }
    parallel_for(optimizer->rehearsed_cycles ? 1 : 2, rehearse, &rehearsal);
    stop_if_interrupted();
    spmkit_config_destroy(rehearsal.config);
    budget_charge(optimizer, &(struct plan){0});
    return move->rehearsed_cycles && optimizer->rehearsed_cycles
               ? (double)move->rehearsed_cycles / (double)optimizer->rehearsed_cycles - 1
               : 0;
}
