/* An estimate's reports. Those that save a file give up if they cannot. */
#ifndef SW_ESTIMATE_REPORT_H
#define SW_ESTIMATE_REPORT_H

#include <stdio.h>

#include "sw/estimate/estimate.h"

struct report_options {
    int64_t size_bytes; /* whose contents are listed; -1 for the size of least energy */
    bool shows_tree;
};

void estimate_print(const struct estimate *estimate, struct report_options options, FILE *file);
void estimate_save_html(const struct estimate *estimate, struct report_options options,
                        const char *path);
void estimate_save_json(const struct estimate *estimate, const char *path);

/* Energies are listed for 0 and the powers of two from 16, up to this size. */
int64_t estimate_largest_size(const struct estimate *estimate);

static inline int64_t next_listed_size(int64_t size_bytes)
{
    return size_bytes ? 2 * size_bytes : 16;
}

size_t recomputed_chains(const struct reuse_tree *tree);

#endif
