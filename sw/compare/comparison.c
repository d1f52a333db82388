#include "sw/compare/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/report/format.h"
#include "sw/simulate/config.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/parallel.h"
#include "sw/simulate/progress.h"
#include "sw/wave/suggest.h"

static void plan(const struct comparison *comparison, struct contest *contest, size_t index)
{
    const struct variant *variant = &comparison->variants.items[index];
    struct result *result = &contest->results[index];
    bool plain = comparison->baseline && variant->role != ROLE_SCHEME;
    const char *program = plain ? comparison->baseline : contest->program;

    result->trial = (struct trial){
        .config = variant->config,
        .options = options_for_program(comparison->options, program),
        .max_cycles = comparison->options->max_cycles,
        .may_be_outrun = variant->role == ROLE_CANDIDATE,
    };
    result->trial.options.host.name = contest->program;

    /* The model gives the RTL's cycles, and needs no build for each block size. */
    if (variant->role == ROLE_CANDIDATE || variant->role == ROLE_IDEAL) {
        result->trial.options.engine = "model";
    }

    struct result *source = contest->results;
    while (source->trial.options.program != program ||
           !config_equal(source->trial.config, variant->config)) {
        source++;
    }
    result->source = source - contest->results;
    if (variant->role == ROLE_CANDIDATE) {
        source->trial.record_cycles = &contest->best_cache_cycles;
    }
}

struct comparison *comparison_create(const struct system_options *options, const char *baseline,
                                     bool with_best_cache)
{
    struct comparison *comparison = allocated(calloc(1, sizeof *comparison));

    comparison->options = options;
    comparison->baseline = baseline;
    comparison->contest_count = options->programs.count;
    comparison->contests = allocated(calloc(options->programs.count, sizeof(struct contest)));
    variants_create(&comparison->variants, options, with_best_cache);

    for (size_t program = 0; program < comparison->contest_count; program++) {
        struct contest *contest = &comparison->contests[program];

        contest->program = options->programs.items[program];
        contest->best_cache_cycles = UINT64_MAX;
        for (size_t index = 0; index < comparison->variants.count; index++) {
            plan(comparison, contest, index);
        }
    }
    return comparison;
}

void comparison_destroy(struct comparison *comparison)
{
    for (size_t program = 0; program < comparison->contest_count; program++) {
        spmkit_transcript_destroy(comparison->contests[program].reference);
    }
    variants_destroy(&comparison->variants);
    free(comparison->contests);
    free(comparison);
}

const struct trial *contest_reference(const struct comparison *comparison,
                                      const struct contest *contest)
{
    return &contest->results[comparison->variants.count - 1].trial;
}

static void run_reference(void *context, size_t program)
{
    struct comparison *comparison = context;
    struct contest *contest = &comparison->contests[program];
    struct trial *trial = &contest->results[comparison->variants.count - 1].trial;
    spmkit_error error;

    contest->reference = allocated(spmkit_transcript_create(&error));
    trial->options.host.transcript = contest->reference;
    trial->options.host.notice = progress_notice;
    if (comparison->contest_count == 1) {
        trial->options.host.input = stdin;
        trial->options.host.output = progress_stream(stdout);
        trial->options.host.errors = progress_stream(stderr);
    }
    trial_run(trial);
}

static void run_variant(void *context, size_t job)
{
    struct comparison *comparison = context;
    struct contest *contest = &comparison->contests[job % comparison->contest_count];
    size_t index = job / comparison->contest_count;
    struct result *result = &contest->results[index];
    const struct trial *reference = contest_reference(comparison, contest);

    if (result->source != index || reference->end != TRIAL_EXITED) {
        progress_add(0, 1);
        return;
    }

    spmkit_transcript *transcript = allocated(spmkit_transcript_create(&result->difference));
    result->trial.options.host.transcript = transcript;
    result->trial.options.host.replay = contest->reference;
    trial_run(&result->trial);

    if (result->trial.end == TRIAL_EXITED && result->trial.status != reference->status) {
        result->differs = true;
        snprintf(result->difference.message, sizeof result->difference.message,
                 "it exited with %d, not %d", result->trial.status, reference->status);
    } else if (result->trial.end == TRIAL_EXITED) {
        result->differs =
            !spmkit_transcript_same(contest->reference, transcript, &result->difference);
    }
    spmkit_transcript_destroy(transcript);
}

void comparison_run(struct comparison *comparison)
{
    size_t variants = comparison->variants.count;

    progress_begin(comparison->contest_count * variants);
    parallel_for(comparison->contest_count, run_reference, comparison);
    parallel_for(comparison->contest_count * (variants - 1), run_variant, comparison);
    progress_end();
}

/* Failures that several variants share, such as an unknown engine, are told once. */
static bool was_told(const struct contest *contest, const struct trial *trial)
{
    for (const struct result *earlier = contest->results; &earlier->trial != trial; earlier++) {
        if (earlier->trial.end == trial->end &&
            strcmp(earlier->trial.cause.message, trial->cause.message) == 0) {
            return true;
        }
    }
    return false;
}

static int judge_result(const struct contest *contest, const struct variant *variant,
                        const struct result *result)
{
    const struct trial *trial = &result->trial;
    bool is_candidate = variant->role == ROLE_CANDIDATE;
    bool lost = trial->end == TRIAL_OUTRUN || (is_candidate && trial->end == TRIAL_CYCLE_LIMIT);
    char name[2 * sizeof(struct cell)];

    if (lost || trial->end == TRIAL_NOT_STARTED || trial->end == TRIAL_INTERRUPTED ||
        (trial->end == TRIAL_EXITED && !result->differs)) {
        return 0;
    }
    snprintf(name, sizeof name, is_candidate ? "a cache with %s and %s blocks" : "%s",
             variant->name, format_size(config_value(variant->config, "spm.block")).text);
    if (result->differs) {
        complain("%s gave another result under %s than under ideal: %s", trial->options.program,
                 name, result->difference.message);
        return STATUS_ERROR;
    }
    if (trial->end == TRIAL_REFUSED && !was_told(contest, trial)) {
        complain("%s", trial->cause.message);
    } else if (trial->end != TRIAL_REFUSED) {
        complain("%s under %s: %s", trial->options.program, name, trial->cause.message);
        wave_suggest(trial);
    }
    return trial->status;
}

int comparison_verdict(const struct comparison *comparison)
{
    int own_status = 0;
    int program_status = 0;

    for (size_t program = 0; program < comparison->contest_count; program++) {
        const struct contest *contest = &comparison->contests[program];
        const struct trial *reference = contest_reference(comparison, contest);

        for (size_t index = 0; index < comparison->variants.count; index++) {
            int status =
                judge_result(contest, &comparison->variants.items[index], &contest->results[index]);

            own_status = status > own_status ? status : own_status;
        }
        if (reference->end == TRIAL_EXITED && reference->status != 0) {
            complain("%s exited with %d", contest->program, reference->status);
            program_status = reference->status;
        }
    }
    if (interrupt_status()) {
        complain("interrupted");
        return interrupt_status();
    }
    return own_status ? own_status : program_status;
}
