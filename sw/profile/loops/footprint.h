/* What the running sites have read, and when memory last changed. Time is counted in entrances. */
#ifndef SW_PROFILE_LOOPS_FOOTPRINT_H
#define SW_PROFILE_LOOPS_FOOTPRINT_H

#include "sw/profile/loops/observer.h"

struct footprint;

struct footprint *footprint_create(void);
void footprint_destroy(struct footprint *footprint);

void footprint_store(struct footprint *footprint, uint32_t address, uint32_t time);
void footprint_load(struct footprint *footprint, uint32_t address);

/* Starts a site's set of reads, within any that is open. Returns what footprint_close needs. */
size_t footprint_open(struct footprint *footprint);

/* Takes a word that is no structure out of the innermost set. */
void footprint_ignore(struct footprint *footprint, uint32_t address);

struct footprint_verdict {
    uint32_t bytes;
    double unchanged[LOOP_SUB_PAGES][2]; /* share of the reads, without and with alignment */
};

/* Ends the innermost set, opened at `began`, and judges it against the time `since`. */
struct footprint_verdict footprint_close(struct footprint *footprint, spmkit *simulation,
                                         size_t outer, uint32_t began, uint32_t since);

#endif
