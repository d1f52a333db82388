/* The twin of spm_stamps and spm_range_stamper. */
#ifndef MODEL_STAMPS_H
#define MODEL_STAMPS_H

#include "model/access.h"
#include "model/stamp_format.h"
#include "model/types.h"

struct stamps {
    uint32_t sub_pages;
    uint32_t never;
    uint32_t count;
    uint32_t before_copies;
    bool broken;
    uint32_t structures[STAMP_STRUCTURES];
    uint32_t words[MOST_DTLB_ENTRIES * MOST_SUB_PAGES];
};

/* The word that a DTLB entry holds for an address. */
static inline uint32_t *stamps_word(struct stamps *stamps, uint32_t entry, uint32_t address)
{
    return &stamps->words[entry * stamps->sub_pages + sub_page_of(address, stamps->sub_pages)];
}

void stamps_restart(struct stamps *stamps);

/* Stamps the sub-page if it has a structure. */
void stamps_stamp(struct subsystem *spm, uint32_t entry, uint32_t address);
void stamps_assign(struct subsystem *spm, uint32_t entry, uint32_t address, uint8_t index);

/* Stamps what a register write is about to change, and moves the front's cycle past that. */
void stamps_stamp_range(struct subsystem *spm, const struct access *write);

#endif
