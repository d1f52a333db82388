/* Pictures of one program on one variant. Each takes one more run, on the model. */
#ifndef SW_COMPARE_PORTRAIT_H
#define SW_COMPARE_PORTRAIT_H

#include "sw/compare/comparison.h"
#include "sw/report/page.h"

struct sample {
    uint64_t cycle;
    uint32_t address;
    bool waited;
};

/* An even sample of a run's accesses. */
struct portrait {
    struct page *page;
    const char *variant_name;
    const struct trial *trial;
    struct sample *samples; /* by address */
    size_t sample_count;
};

/* Each is given the simulation as the program left it. */
typedef void portrait_painter(const struct portrait *portrait, spmkit *simulation);

portrait_painter paint_accesses;
portrait_painter paint_markov_graph;

/* Adds nothing if the variant's own run does not count. */
void portrait_add(struct page *page, const struct comparison *comparison,
                  const struct contest *contest, const char *variant_name, portrait_painter *paint);

#endif
