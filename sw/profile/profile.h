/* One run's references, misses and stall cycles, by instruction, by function and by data.
 *
 *     struct profile *profile = profile_create(elf, NULL, &error);
 *     profile_run(profile, &trial);
 *     ... image_place(profile->image, profile->instructions[i].pc) ...
 *     profile_destroy(profile);
 */
#ifndef SW_PROFILE_PROFILE_H
#define SW_PROFILE_PROFILE_H

#include "sw/profile/loops/observer.h"
#include "sw/profile/owners.h"
#include "sw/simulate/trial.h"

struct instruction_costs {
    uint32_t pc;
    struct costs costs;
};

struct profile {
    struct image *image;
    struct allocators allocators;
    struct calls calls;
    struct owners owners;

    /* These are filled when the run has ended. */
    struct costs total;
    struct instruction_costs *instructions; /* that made an access, by address */
    size_t instruction_count;
    struct costs *function_costs; /* as in the image, without their callees' */

    uint32_t main_sp;    /* when main was entered, or 0 */
    bool *used_at_start; /* each global, before then */

    struct loop_observer *loop_observer;
    const struct loop_totals *loops; /* when the run has ended */

    spmkit *simulation; /* while it runs */
    uint32_t main_address;
    struct code_page **code_pages;
    const struct allocator **allocator_of; /* each function */
};

/* `allocators` is the value of --allocator, or NULL. */
struct profile *profile_create(const char *elf, const char *allocators, spmkit_error *error);
void profile_destroy(struct profile *profile);

/* Runs the trial, which must be of the same ELF, once. Its `end` tells how that went. */
void profile_run(struct profile *profile, struct trial *trial);

#endif
