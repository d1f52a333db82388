/* The state of one `spmkit optimize`, for the driver's own files. Passes see only pass.h. */
#ifndef SW_OPTIMIZE_OPTIMIZER_H
#define SW_OPTIMIZE_OPTIMIZER_H

#include "sw/optimize/builder.h"
#include "sw/optimize/training.h"

/* A candidate and its fate, or something that a pass declined by itself. */
struct remark {
    struct candidate candidate;
    enum {
        REMARK_OPEN,
        REMARK_APPLIED,
        REMARK_DECLINED
    } state;
    char *reason;          /* or NULL */
    uint64_t saved_cycles; /* when it was added; 0 if it came with others */
    bool has_gained;       /* on top of an earlier plan */
    bool is_wrong;         /* it did not build, or changed the results */
};

struct remark *remark_of(const struct candidate *candidate);

/* The cycles of all training runs, after a pass's change. */
struct step {
    const char *pass;
    uint64_t cycles;
};

struct optimizer {
    struct invocation invocation;
    struct training training;
    struct subject subject;
    struct unit *units;
    size_t unit_count;
    bool is_parsed;
    struct builder *builder;
    struct heat_map *heat;
    struct census *census;
    double effort;

    const char *pass; /* the one that is proposing */
    struct remark **remarks;
    size_t remark_count;
    json_t *details;
    struct strings names; /* of files, which remarks and passes point to */
    spmkit_transcript **lent_transcripts;
    size_t lent_count;

    /* The best so far. */
    struct plan plan;
    char *elf; /* NULL while that is the unchanged program */
    uint64_t *run_cycles;
    uint64_t cycles, stall_cycles;
    uint64_t rehearsed_cycles; /* or 0 */
    struct step *steps;
    size_t step_count;
    size_t build_count;
    double spent_seconds; /* of the search's budget */

    double start_seconds, told_seconds;
};

/* Builds and runs the unchanged program. The invocation, the training and the subject's options
 * must be there. */
void optimizer_begin(struct optimizer *optimizer, bool any_status);

/* Only builds it. */
void optimizer_open(struct optimizer *optimizer);
/* So that what a link writes on the side, such as a map, describes the result and not a trial. */
void optimizer_link_again(struct optimizer *optimizer);

void optimizer_free(struct optimizer *optimizer);

/* A copy for another thread, with no remarks. The files must have been parsed, if it needs them. */
struct optimizer optimizer_fork(const struct optimizer *optimizer);

/* Takes over what the copy has made. */
void optimizer_join(struct optimizer *optimizer, struct optimizer *fork);

/* Says what is going on, once the user has had to wait. */
void optimizer_tell(struct optimizer *optimizer, const char *format, ...) FORMAT_AT(2);

/* Gives up on a list, as --only takes it, with an unknown name. NULL is the default passes. */
void passes_check(const char *list);
void passes_run(struct optimizer *optimizer, const char *list);

/* Settles every open remark, and leaves the best plan in the optimizer. */
void search(struct optimizer *optimizer);

void optimize_print_remarks(const struct optimizer *optimizer, FILE *file);
void optimize_print_summary(const struct optimizer *optimizer, FILE *file);
void optimize_save_json(const struct optimizer *optimizer, const char *path);
void optimize_save_html(const struct optimizer *optimizer, const char *path);

/* Gives up if writing to the folder could touch the user's files. */
void emit_check(const struct invocation *invocation, const char *folder);
void emit(const struct optimizer *optimizer, const char *folder);

#endif
