#include "sw/profile/shadow.h"

#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"

struct shadow shadow_create(void)
{
    return (struct shadow){
        .pages = allocated(calloc(1 << (32 - SHADOW_PAGE_BITS), sizeof(struct shadow_page)))};
}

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
        page->owners = NULL;
        page->only_owner = owner;
        return;
    }

    uint32_t granule_bits = (first | end) % 4 == 0 ? 2 : 0;

    if (!page->owners || page->granule_bits > granule_bits) {
        refine(page, granule_bits);
    }
    for (uint32_t *granule = page->owners + (first >> page->granule_bits),
                  *last = page->owners + (end >> page->granule_bits);
         granule < last; granule++) {
        *granule = owner;
    }
}

void shadow_paint(struct shadow *shadow, uint32_t address, uint32_t size_bytes, uint32_t owner)
{
    while (size_bytes != 0) {
        struct shadow_page *page = &shadow->pages[address >> SHADOW_PAGE_BITS];
        uint32_t first = address % SHADOW_PAGE_BYTES;
        uint32_t room = SHADOW_PAGE_BYTES - first;
        uint32_t count = size_bytes < room ? size_bytes : room;

        paint_page(page, first, first + count, owner);
        if (page->owners && !page->was_divided) {
            page->was_divided = true;
            *APPEND(shadow->divided, shadow->divided_count) = address >> SHADOW_PAGE_BITS;
        }
        address += count;
        size_bytes -= count;
    }
}

void shadow_free(struct shadow *shadow)
{
    for (size_t index = 0; index < shadow->divided_count; index++) {
        free(shadow->pages[shadow->divided[index]].owners);
    }
    free(shadow->divided);
    free(shadow->pages);
}
