#include "sw/profile/shadow.h"

#include <stdlib.h>

#include "sw/cli/message.h"

enum {
    REGION_PAGES = 1 << (SHADOW_REGION_BITS - SHADOW_PAGE_BITS)
};

static void refine(struct shadow_page *page, uint32_t granule_bits)
{
    uint32_t count = SHADOW_PAGE_BYTES >> granule_bits;
    uint32_t *owners = allocated(malloc(count * sizeof *owners));

    for (uint32_t granule = 0; granule < count; granule++) {
        owners[granule] = page->owners ? page->owners[granule << granule_bits >> page->granule_bits]
                                       : page->only_owner;
    }
    free(page->owners);
    page->owners = owners;
    page->granule_bits = granule_bits;
}

static void paint_page(struct shadow_page *page, uint32_t first, uint32_t end, uint32_t owner)
{
    if (end - first == SHADOW_PAGE_BYTES) {
        free(page->owners);
        *page = (struct shadow_page){.only_owner = owner};
        return;
    }

    uint32_t granule_bits = (first | end) % 4 == 0 ? 2 : 0;

    if (!page->owners || page->granule_bits > granule_bits) {
        refine(page, granule_bits);
    }
    end >>= page->granule_bits;
    for (uint32_t granule = first >> page->granule_bits; granule < end; granule++) {
        page->owners[granule] = owner;
    }
}

void shadow_paint(struct shadow *shadow, uint32_t address, uint32_t size_bytes, uint32_t owner)
{
    while (size_bytes != 0) {
        struct shadow_page **region = &shadow->regions[address >> SHADOW_REGION_BITS];
        uint32_t first = address % SHADOW_PAGE_BYTES;
        uint32_t room = SHADOW_PAGE_BYTES - first;
        uint32_t count = size_bytes < room ? size_bytes : room;

        if (!*region) {
            *region = allocated(calloc(REGION_PAGES, sizeof **region));
        }
        paint_page(&(*region)[address / SHADOW_PAGE_BYTES % REGION_PAGES], first, first + count,
                   owner);
        address += count;
        size_bytes -= count;
    }
}

void shadow_free(struct shadow *shadow)
{
    for (size_t index = 0; index < sizeof shadow->regions / sizeof shadow->regions[0]; index++) {
        for (size_t page = 0; shadow->regions[index] && page < REGION_PAGES; page++) {
            free(shadow->regions[index][page].owners);
        }
        free(shadow->regions[index]);
    }
}
