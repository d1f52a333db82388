#include "sw/optimize/training.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/optimize/invocation.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"

enum {
    SIGNAL_STATUS = 128,
    MOST_SHOWN_BYTES = 2000
};

void training_init(struct training *training, const struct system_options *options,
                   const char *name, const struct words *lines)
{
    *training = (struct training){.options = options, .name = name};
    for (size_t index = 0; index < lines->count; index++) {
        struct training_run *run = APPEND(training->runs, training->count);

        run->line = lines->items[index];
        split_as_shell(run->line, &run->arguments, &run->input_path);
    }
    if (!lines->count || options->arguments.count) {
        struct training_run *run = APPEND(training->runs, training->count);

        run->line = options->arguments.count ? options->arguments.items[0] : "";
        for (size_t index = 0; index < options->arguments.count; index++) {
            strings_add(&run->arguments, "%s", options->arguments.items[index]);
        }
    }
}

void training_free(struct training *training)
{
    for (size_t index = 0; index < training->count; index++) {
        strings_free(&training->runs[index].arguments);
        free(training->runs[index].input_path);
        spmkit_transcript_destroy(training->runs[index].transcript);
    }
    free(training->runs);
}

void stop_if_interrupted(void)
{
    if (interrupt_status()) {
        progress_end();
        complain("interrupted; nothing was written");
        exit(interrupt_status());
    }
}

struct trial training_trial(const struct training *training, const char *elf, size_t run)
{
    spmkit_error error;
    struct trial trial = {
        .config = training->options->config,
        .options = options_for_program(training->options, elf),
        .max_cycles = training->options->max_cycles,
    };
    spmkit_host_options *host = &trial.options.host;

    host->name = training->name;
    host->arguments = (const char *const *)training->runs[run].arguments.items;
    host->argument_count = training->runs[run].arguments.count;
    host->replay = training->runs[run].transcript;
    host->transcript = allocated(spmkit_transcript_create(&error));
    return trial;
}

static void show_ending(const char *text, size_t bytes)
{
    size_t skipped = bytes > MOST_SHOWN_BYTES ? bytes - MOST_SHOWN_BYTES : 0;

    fwrite(text + skipped, 1, bytes - skipped, stderr);
    if (bytes && text[bytes - 1] != '\n') {
        fputc('\n', stderr);
    }
}

static void judge(const struct training_run *run, const struct trial *trial, bool any_status)
{
    size_t output_bytes, error_bytes;
    const char *output = spmkit_transcript_output(run->transcript, &output_bytes);
    const char *errors = spmkit_transcript_errors(run->transcript, &error_bytes);
    bool exited = trial->end == TRIAL_EXITED;

    if (exited && (trial->status == 0 || any_status)) {
        return;
    }
    progress_end();
    show_ending(error_bytes ? errors : output, error_bytes ? error_bytes : output_bytes);
    if (!exited) {
        complain("the training run '%s' failed: %s", run->line, trial->cause.message);
        exit(trial->status);
    }
    if (error_bytes || trial->status > SIGNAL_STATUS) {
        give_up("the training run '%s' failed with status %d; if that is normal, add --any-status",
                run->line, trial->status);
    }
    complain("warning: the training run '%s' exited with status %d", run->line, trial->status);
}

void training_record(struct training *training, const char *elf, struct heat_map *heat,
                     bool any_status)
{
    for (size_t index = 0; index < training->count; index++) {
        struct training_run *run = &training->runs[index];
        struct trial trial = training_trial(training, elf, index);
        FILE *input = run->input_path ? fopen(run->input_path, "re") : stdin;

        if (!input) {
            give_up("cannot read %s: %s", run->input_path, strerror(errno));
        }

        /* Every run gets the whole of a redirected file. */
        long start = ftell(input);
        trial.options.host.input = input;
        trial.options.host.notice = progress_notice;
        trial.prepare = heat_map_watch;
        trial.context = heat;
        trial_run(&trial);
        if (input != stdin) {
            fclose(input);
        } else if (start >= 0) {
            lseek(STDIN_FILENO, start, SEEK_SET);
        }
        stop_if_interrupted();
        run->transcript = trial.options.host.transcript;
        run->exit_code = trial.status;
        run->totals = trial.statistics.whole;
        judge(run, &trial, any_status);
    }
}

enum verdict training_check(const struct training *training, const char *elf, size_t run,
                            uint64_t *cycles, uint64_t *stall_cycles, spmkit_error *difference)
{
    const struct training_run *reference = &training->runs[run];
    struct trial trial = training_trial(training, elf, run);
    enum verdict verdict = VERDICT_DIFFERENT;

    trial.max_cycles = *cycles;
    trial_run(&trial);
    *cycles = trial.statistics.whole.cycles;
    *stall_cycles = trial.statistics.whole.stall_cycles;
    if (trial.end == TRIAL_CYCLE_LIMIT) {
        verdict = VERDICT_TOO_SLOW;
    } else if (trial.end != TRIAL_EXITED) {
        *difference = trial.cause;
    } else if (trial.status != reference->exit_code) {
        snprintf(difference->message, sizeof difference->message, "it exited with %d, not %d",
                 trial.status, reference->exit_code);
    } else if (spmkit_transcript_same(reference->transcript, trial.options.host.transcript,
                                      difference)) {
        verdict = VERDICT_SAME;
    }
    spmkit_transcript_destroy(trial.options.host.transcript);
    return verdict;
}
