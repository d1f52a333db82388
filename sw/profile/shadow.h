/* The owner of each byte of the simulated memory, as a number that is 0 at first. A page is only as
 * finely divided as its owners need. */
#ifndef SW_PROFILE_SHADOW_H
#define SW_PROFILE_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SHADOW_PAGE_BITS = 12,
    SHADOW_PAGE_BYTES = 1 << SHADOW_PAGE_BITS
};

struct shadow_page {
    uint32_t *owners; /* of each granule, or NULL if the page has `only_owner` */
    uint8_t granule_bits;
    bool was_divided;
    uint32_t only_owner;
};

struct shadow {
    struct shadow_page *pages; /* all of them; the host provides those that are touched */
    uint32_t *divided;         /* the numbers of those that have had `owners`, once each */
    size_t divided_count;
};

struct shadow shadow_create(void);

static inline uint32_t shadow_owner(const struct shadow *shadow, uint32_t address)
{
    const struct shadow_page *page = &shadow->pages[address >> SHADOW_PAGE_BITS];

    return page->owners ? page->owners[address % SHADOW_PAGE_BYTES >> page->granule_bits]
                        : page->only_owner;
}

void shadow_paint(struct shadow *shadow, uint32_t address, uint32_t size_bytes, uint32_t owner);
void shadow_free(struct shadow *shadow);

#endif
