/* The memory systems that `compare` sets side by side, on the user's SRAM and memory. */
#ifndef SW_COMPARE_VARIANTS_H
#define SW_COMPARE_VARIANTS_H

#include "sw/cli/options.h"

enum {
    MAX_VARIANTS = 40
};

enum role {
    ROLE_CACHE,     /* the plain cache, which every speedup is measured against */
    ROLE_CONTROL,   /* a scheme's block size with no prediction */
    ROLE_SCHEME,    /* a1 to a4, default, and the user's own */
    ROLE_CANDIDATE, /* for the best cache */
    ROLE_IDEAL
};

struct variant {
    char name[40];
    enum role role;
    spmkit_config *config;
    size_t control; /* index of a scheme's control, which may be the plain cache */
};

/* The plain cache comes first, each control before its schemes, and `ideal` last. */
struct variants {
    struct variant items[MAX_VARIANTS];
    size_t count;
};

void variants_create(struct variants *variants, const struct system_options *options,
                     bool with_candidates);
void variants_destroy(struct variants *variants);

#endif
