#include "model/stamps.h"

#include "model/subsystem.h"

/* A copy of more rows stamps all memory. */
enum {
    MOST_ROWS = 0xffff
};

struct rows {
    uint32_t first;
    uint32_t bytes;
    uint32_t count;
    uint32_t stride;
};

static const struct rows all_memory = {.bytes = UINT32_MAX, .count = 1};

void stamps_restart(struct stamps *stamps)
{
    stamps->count = 0;
    stamps->before_copies = 0;
    stamps->broken = false;
    memset(stamps->structures, 0, sizeof stamps->structures);
    stamps->structures[0] = stamps->never;
}

void stamps_assign(struct subsystem *spm, uint32_t entry, uint32_t address, uint8_t index)
{
    struct stamps *stamps = &spm->front.stamps;
    uint32_t *word = stamps_word(stamps, entry, address);
    uint32_t stamp = stamps->count + 1;

    stamps->structures[*word >> STAMP_INDEX_SHIFT] = stamp;
    stamps->structures[index] = stamp;
    stamps->structures[0] = stamps->never;
    *word = (uint32_t)index << STAMP_INDEX_SHIFT | stamp;
    stamps->count = count_after(stamp, stamps->never);
    spm->front.dtlb.dirty |= 1U << entry;
    spm->counters[SPM_COUNTER_STAMPS]++;
}

void stamps_stamp(struct subsystem *spm, uint32_t entry, uint32_t address)
{
    uint8_t index = *stamps_word(&spm->front.stamps, entry, address) >> STAMP_INDEX_SHIFT;

    if (index != 0) {
        stamps_assign(spm, entry, address, index);
    }
}

static uint32_t read_register(struct subsystem *spm, uint32_t offset)
{
    return front_read(spm, spm->geometry.register_base + offset).data;
}

static struct rows rows_of_copy(struct subsystem *spm)
{
    struct rows rows = {.first = read_register(spm, SPM_REG_DMA_DESTINATION)};

    rows.bytes = read_register(spm, SPM_REG_DMA_BYTES);
    if (rows.bytes == 0 || rows.bytes > spm->geometry.size_bytes) {
        return rows;
    }
    rows.count = read_register(spm, SPM_REG_DMA_ROWS);
    if (rows.count > MOST_ROWS) {
        return all_memory;
    }
    if (rows.count != 0) {
        rows.stride = read_register(spm, SPM_REG_DMA_DESTINATION_STRIDE);
    }
    return rows;
}

static struct rows rows_of_command(struct subsystem *spm, uint32_t command)
{
    struct rows rows = {0};

    if (!(command & SPM_RANGE_INVALIDATE)) {
        return rows;
    }
    if (command & SPM_RANGE_ALL) {
        spm->front.stamps.broken |= !(command & SPM_RANGE_CLEAN);
        return all_memory;
    }
    rows.first = read_register(spm, SPM_REG_RANGE_ADDRESS);
    rows.bytes = read_register(spm, SPM_REG_RANGE_BYTES);
    rows.count = rows.bytes != 0;
    return rows;
}

static void stamp_row(struct subsystem *spm, uint64_t address, uint64_t last)
{
    uint32_t sub_page_bytes = (1U << PAGE_BITS) / spm->front.stamps.sub_pages;

    while (address <= last) {
        struct refill page = dtlb_refill(spm, (uint32_t)address, NEED_PHYSICAL);
        uint64_t end = (address | ((1U << (page.mega ? MEGAPAGE_BITS : PAGE_BITS)) - 1)) + 1;

        for (; page.holds && address < end && address <= last;
             address = (address | (sub_page_bytes - 1)) + 1) {
            stamps_stamp(spm, page.entry, (uint32_t)address);
            spm->front.cycle += 2;
        }
        address = end;
    }
}

void stamps_stamp_range(struct subsystem *spm, const struct access *write)
{
    uint32_t offset = write->address - spm->geometry.register_base;
    struct rows rows = {spm->geometry.direct_base, spm->geometry.size_bytes, .count = 1};

    spm->front.cycle++;
    if (offset == SPM_REG_DMA_START) {
        rows = rows_of_copy(spm);
    } else if (offset == SPM_REG_RANGE_COMMAND) {
        rows = rows_of_command(spm, write->data);
    }
    for (; rows.count > 0; rows.count--, rows.first += rows.stride) {
        spm->front.cycle++;
        stamp_row(spm, rows.first, earlier((uint64_t)rows.first + rows.bytes - 1, UINT32_MAX));
    }
    spm->front.cycle++;
}
