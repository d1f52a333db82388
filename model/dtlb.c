#include "model/dtlb.h"

#include "model/subsystem.h"

enum pte_bit {
    PTE_VALID = 1 << 0,
    PTE_READ = 1 << 1,
    PTE_WRITE = 1 << 2,
    PTE_EXECUTE = 1 << 3,
    PTE_USER = 1 << 4,
    PTE_ACCESSED = 1 << 6,
    PTE_DIRTY = 1 << 7
};

/* An entry in the making. */
struct walk {
    uint32_t address;
    enum need need;
    uint32_t physical;
    bool writable;
    uint32_t record;
    struct refill refill;
};

struct lookup dtlb_look(const struct subsystem *spm, uint32_t address, enum need need)
{
    const struct dtlb *dtlb = &spm->front.dtlb;
    struct lookup lookup = {.keeps_offset = true};

    for (uint32_t i = dtlb->count; i-- > 0;) {
        const struct translation *entry = &dtlb->entries[i];

        if ((address & entry->page_mask) == entry->page && (entry->good_for >> need & 1)) {
            lookup.hit = true;
            lookup.entry = i;
            lookup.physical = entry->frame | (address & ~entry->page_mask);
            lookup.keeps_offset &=
                ((lookup.physical ^ address) & (spm->geometry.way_bytes - 1)) == 0;
        }
    }
    lookup.holds = lookup.hit && (dtlb->holds >> lookup.entry & 1);
    return lookup;
}

void dtlb_flush(struct subsystem *spm)
{
    for (uint32_t i = 0; i < spm->front.dtlb.count; i++) {
        spm->front.dtlb.entries[i].good_for = 0;
    }
    lookaside_drop_all(spm->lookaside);
}

static bool has_all(uint32_t pte, uint32_t bits)
{
    return (pte & bits) == bits;
}

static uint32_t leaf_fault(const struct subsystem *spm, struct walk *walk, uint32_t pte,
                           unsigned level_bits)
{
    uint32_t bytes = 1U << level_bits;
    uint32_t frame = pte >> 10 << PAGE_BITS;

    walk->physical = frame | walk->address % bytes;
    walk->writable = has_all(pte, PTE_WRITE | PTE_DIRTY);
    walk->refill.mega = level_bits == MEGAPAGE_BITS;
    if (frame % bytes != 0) {
        return SPM_FAULT_UNMAPPED;
    }

    bool moves_registers =
        same_unit(frame, spm->geometry.register_base, bytes) && walk->physical != walk->address;

    if (!has_all(pte, PTE_READ | PTE_ACCESSED) || moves_registers ||
        (walk->need == NEED_STORE && !walk->writable)) {
        return SPM_FAULT_DENIED;
    }
    return pte >> 30 != 0 ? SPM_FAULT_WALK : 0;
}

/* Returns the fault, or 0. */
static uint32_t translate(struct subsystem *spm, struct walk *walk)
{
    uint32_t table = spm->front.satp << PAGE_BITS;

    for (unsigned level_bits = MEGAPAGE_BITS;; level_bits = PAGE_BITS) {
        struct response word =
            front_read(spm, table_word_address(table, walk->address, level_bits));
        uint32_t pte = word.data;

        if (word.error) {
            return SPM_FAULT_WALK;
        }
        if (!(pte & PTE_VALID) || (pte & (PTE_READ | PTE_WRITE)) == PTE_WRITE) {
            return SPM_FAULT_UNMAPPED;
        }
        if (pte & (PTE_READ | PTE_EXECUTE)) {
            return leaf_fault(spm, walk, pte, level_bits);
        }
        if (level_bits == PAGE_BITS || (pte & (PTE_DIRTY | PTE_ACCESSED | PTE_USER))) {
            return SPM_FAULT_UNMAPPED;
        }
        if (pte >> 30 != 0) {
            return SPM_FAULT_WALK;
        }
        table = pte >> 10 << PAGE_BITS;
    }
}

static uint32_t read_for_stamps(struct subsystem *spm, uint32_t address)
{
    struct response word = front_read(spm, address);

    spm->front.stamps.broken |= word.error;
    return word.data;
}

static void ask_directory(struct subsystem *spm, struct walk *walk)
{
    uint32_t word = read_for_stamps(
        spm, table_word_address(spm->front.directory, walk->physical, MEGAPAGE_BITS));

    if (word & 1) {
        word = read_for_stamps(spm, table_word_address(word, walk->physical, PAGE_BITS));
        walk->record = word & -(4 * spm->front.stamps.sub_pages);
        walk->refill.mega = false;
        walk->refill.holds = word & 1;
    }
}

static bool scan(struct front *front, struct walk *walk)
{
    const struct dtlb *dtlb = &front->dtlb;

    for (uint32_t i = 0; i < dtlb->count; i++) {
        front->cycle++;
        if ((dtlb->holds >> i & 1) && dtlb->records[i] == walk->record) {
            walk->refill.entry = i;
            return true;
        }
    }
    return false;
}

static void replace_victim(struct subsystem *spm, struct walk *walk)
{
    struct front *front = &spm->front;
    struct dtlb *dtlb = &front->dtlb;
    uint32_t entry = walk->refill.entry = dtlb->victim;
    uint32_t sub_pages = front->stamps.sub_pages;
    uint32_t *words = &front->stamps.words[(size_t)entry * sub_pages];

    dtlb->victim = (entry + 1) % dtlb->count;
    front->cycle++;
    for (uint32_t i = 0; i < sub_pages && (dtlb->dirty >> entry & 1); i++) {
        front->cycle++;
        front->stamps.broken |= !front_write(spm, dtlb->records[entry] + 4 * i, words[i]);
    }
    dtlb->dirty &= ~(1U << entry);
    for (uint32_t i = 0; i < sub_pages && walk->refill.holds; i++) {
        front->cycle++;
        words[i] = read_for_stamps(spm, walk->record + 4 * i);
    }
    front->cycle += !walk->refill.holds;
}

/* What the lookaside has of a page rests on the entries for it. */
static void forget_hits(struct lookaside *lookaside, const struct translation *entry)
{
    uint32_t granules = entry->good_for != 0 ? -entry->page_mask >> lookaside->granule_bits : 0;

    for (uint32_t i = 0; i < granules && i < LOOKASIDE_ENTRIES; i++) {
        uint32_t address = entry->page + (i << lookaside->granule_bits);

        if ((lookaside_entry(lookaside, address)->load_granule & entry->page_mask) == entry->page) {
            lookaside_drop(lookaside, address);
        }
    }
}

static void install(struct subsystem *spm, const struct walk *walk)
{
    struct dtlb *dtlb = &spm->front.dtlb;
    uint32_t number = walk->refill.entry;
    struct translation *entry = &dtlb->entries[number];
    bool resolved = walk->need != NEED_LOAD || !front_tracks(&spm->front);

    forget_hits(spm->lookaside, entry);
    entry->page_mask = UINT32_MAX << (walk->refill.mega ? MEGAPAGE_BITS : PAGE_BITS);
    entry->page = walk->address & entry->page_mask;
    entry->frame = walk->physical & entry->page_mask;
    entry->good_for = walk->need == NEED_PHYSICAL
                          ? 0
                          : (uint8_t)(1 << NEED_LOAD | resolved << NEED_STAMPS |
                                      (resolved && walk->writable) << NEED_STORE);
    dtlb->records[number] = walk->record;
    dtlb->holds = (dtlb->holds & ~(1U << number)) | (uint32_t)walk->refill.holds << number;
    if (front_translates(&spm->front)) {
        forget_hits(spm->lookaside, entry);
    }
}

static void resolve(struct subsystem *spm, struct walk *walk)
{
    struct front *front = &spm->front;

    front->cycle++;
    if (front_tracks(front) && walk->need != NEED_LOAD) {
        ask_directory(spm, walk);
    }

    bool found = walk->refill.holds && scan(front, walk);

    if (walk->need == NEED_PHYSICAL && (found || !walk->refill.holds)) {
        return;
    }
    if (!found) {
        replace_victim(spm, walk);
    }
    install(spm, walk);
}

struct refill dtlb_refill(struct subsystem *spm, uint32_t address, enum need need)
{
    struct walk walk = {address, need, .physical = address, .writable = true, .refill.mega = true};

    spm->front.cycle++;
    if (front_translates(&spm->front) && need != NEED_PHYSICAL) {
        walk.refill.fault = translate(spm, &walk);
    }
    if (walk.refill.fault == 0) {
        resolve(spm, &walk);
    }
    spm->front.cycle++;
    return walk.refill;
}
