/* Picks, from a profile, the regions whose memos will pay, and their histories. */
#ifndef SW_OPTIMIZE_MEMO_CHOOSE_H
#define SW_OPTIMIZE_MEMO_CHOOSE_H

#include "sw/optimize/memo/writer.h"
#include "sw/profile/loops/observer.h"

/* `choices` has one for each region, by number, with no history yet. Those that pay get one. */
void choose_memos(struct arena *arena, const struct loop_totals *profile, uint64_t program_cycles,
                  unsigned sub_page_bytes, struct choice *choices);

#endif
