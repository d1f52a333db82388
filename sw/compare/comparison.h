/* Programs run on every variant, and checked against each other.
 *
 * `ideal` runs first: it is the quickest, and shares no logic with the others. They replay its
 * input and clock readings, and must repeat its output, files and exit code. */
#ifndef SW_COMPARE_COMPARISON_H
#define SW_COMPARE_COMPARISON_H

#include "sw/compare/variants.h"
#include "sw/simulate/trial.h"

struct result {
    struct trial trial;
    size_t source; /* the variant whose run this is: its own, or an earlier one that is the same */
    bool differs;
    spmkit_error difference;
};

struct contest {
    const char *program;
    struct result results[MAX_VARIANTS];
    spmkit_transcript *reference;
    _Atomic uint64_t best_cache_cycles;
};

struct comparison {
    const struct system_options *options;
    const char *baseline; /* the ELF for all but the schemes, or NULL */
    struct variants variants;
    struct contest *contests; /* one for each of the options' programs */
    size_t contest_count;
};

struct comparison *comparison_create(const struct system_options *options, const char *baseline,
                                     bool with_best_cache);
void comparison_destroy(struct comparison *comparison);

void comparison_run(struct comparison *comparison);

/* Complains of each run that failed or differed, and returns the status to exit with. */
int comparison_verdict(const struct comparison *comparison);

/* The run of `ideal`. */
const struct trial *contest_reference(const struct comparison *comparison,
                                      const struct contest *contest);

#endif
