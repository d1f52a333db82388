/* The owner of each byte of the simulated memory, as a number that is 0 at first. A page is only as
 * finely divided as its owners need. */
#ifndef SW_PROFILE_SHADOW_H
#define SW_PROFILE_SHADOW_H

#include <stdint.h>

enum {
    SHADOW_PAGE_BITS = 12,
    SHADOW_PAGE_BYTES = 1 << SHADOW_PAGE_BITS,
    SHADOW_REGION_BITS = 22
};

struct shadow_page {
    uint32_t *owners; /* of each granule, or NULL if the page has `only_owner` */
    uint32_t granule_bits;
    uint32_t only_owner;
};

/* All zero is empty. */
struct shadow {
    struct shadow_page *regions[1 << (32 - SHADOW_REGION_BITS)];
};

static inline uint32_t shadow_owner(const struct shadow *shadow, uint32_t address)
{
    const struct shadow_page *page = shadow->regions[address >> SHADOW_REGION_BITS];

    if (!page) {
        return 0;
    }
    page += address % (1U << SHADOW_REGION_BITS) / SHADOW_PAGE_BYTES;
    return page->owners ? page->owners[address % SHADOW_PAGE_BYTES >> page->granule_bits]
                        : page->only_owner;
}

void shadow_paint(struct shadow *shadow, uint32_t address, uint32_t size_bytes, uint32_t owner);
void shadow_free(struct shadow *shadow);

#endif
