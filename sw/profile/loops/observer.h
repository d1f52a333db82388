/* Follows the markers of spm_loop.h, and counts the cycles that memo checks would save.
 *
 * A site is a marked loop or expression. A run of it is wholly memoizable if a memo's history holds
 * its key and nothing that it reads has changed since the last run with that key. */
#ifndef SW_PROFILE_LOOPS_OBSERVER_H
#define SW_PROFILE_LOOPS_OBSERVER_H

#include "spmkit.h"

/* An entrance marker points to this text: the site's number, its form, whether it is a loop, its
 * line, its function, why it is unsafe, and its file. */
#define LOOP_SITE_FORMAT "%zu %c %d %u\n%s\n%s\n%s"

enum loop_form {
    FORM_UNSAFE = 'n',
    FORM_SCALAR = 's',
    FORM_TRACKED = 't',
    FORM_PARTS = 'p'
};

enum {
    LOOP_DEPTHS = 6,
    LOOP_SUB_PAGES = 4,
    LOOP_CELLS = LOOP_DEPTHS * LOOP_SUB_PAGES * 2
};

extern const unsigned loop_depths[LOOP_DEPTHS];
extern const unsigned loop_sub_page_bytes[LOOP_SUB_PAGES];

/* A figure for each depth and sub-page size, without and with structures aligned to sub-pages. */
struct loop_grid {
    uint64_t at[LOOP_DEPTHS][LOOP_SUB_PAGES][2];
};

#define LOOP_CELL(grid, cell)                                                                      \
    ((grid).at[(cell) / 2 / LOOP_SUB_PAGES][(cell) / 2 % LOOP_SUB_PAGES][(cell) % 2])

struct loop_site {
    uint32_t address; /* of its text */
    size_t number;
    enum loop_form form;
    bool is_loop;
    unsigned line;
    char *function;
    const char *obstacle, *file;

    uint64_t runs;
    uint64_t cycles;       /* without the markers' own; a run within a run counts twice */
    uint64_t outer_cycles; /* and here once */
    uint64_t repeats;      /* runs whose key some history held */
    uint32_t most_read_bytes;
    struct loop_grid hits, whole_cycles, part_cycles;

    size_t parent; /* the site that it always ran directly within, or SIZE_MAX */
};

struct loop_totals {
    struct loop_site *sites;
    size_t site_count;
    uint64_t marker_cycles;
    struct loop_grid whole_cycles,
        saved_cycles; /* counting nested sites once; the latter with parts */
};

struct loop_observer;

struct loop_observer *loop_observer_create(void);
void loop_observer_destroy(struct loop_observer *observer);

void loop_observe_marker(struct loop_observer *observer, spmkit *simulation, uint64_t cycle,
                         int marker);
void loop_observe_access(struct loop_observer *observer, spmkit *simulation,
                         const spmkit_access *access);

/* Ends a run of the program. A further run of the same ELF adds to the totals. */
const struct loop_totals *loop_observer_finish(struct loop_observer *observer, uint64_t cycle);

#endif
