/* The training inputs: what the unchanged program did on each, and how another build compares. */
#ifndef SW_OPTIMIZE_TRAINING_H
#define SW_OPTIMIZE_TRAINING_H

#include "sw/cli/options.h"
#include "sw/optimize/heat.h"

struct training_run {
    const char *line; /* as the user wrote it */
    struct strings arguments;
    char *input_path; /* or NULL for this process's standard input */
    spmkit_transcript *transcript;
    int exit_code;
    spmkit_totals totals;
};

struct training {
    const struct system_options *options;
    const char *name; /* the program's argv[0] */
    struct training_run *runs;
    size_t count;
};

/* With no lines, there is one run with no arguments. */
void training_init(struct training *training, const struct system_options *options,
                   const char *name, const struct words *lines);
void training_free(struct training *training);

/* Runs the unchanged program, and gives up if it fails: by a trap, a limit, or unless `any_status`
 * is set, an exit status that comes with a message or from a signal. */
void training_record(struct training *training, const char *elf, struct heat_map *heat,
                     bool any_status);

/* The caller destroys the trial's transcript. */
struct trial training_trial(const struct training *training, const char *elf, size_t run);

enum verdict {
    VERDICT_SAME,
    VERDICT_TOO_SLOW,
    VERDICT_DIFFERENT
};

/* Runs another build on one input, for at most `*cycles`, and leaves the cycles that it took. */
enum verdict training_check(const struct training *training, const char *elf, size_t run,
                            uint64_t *cycles, uint64_t *stall_cycles, spmkit_error *difference);

/* Ends the process if the user has interrupted it. */
void stop_if_interrupted(void);

#endif
