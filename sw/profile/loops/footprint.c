#include "sw/profile/loops/footprint.h"

#include <stdlib.h>

#include "sw/cli/message.h"

enum {
    PAGE_BYTES = 4096,
    PAGES = 1 << 20,
    LINE_BYTES = 64,
    LINES = PAGE_BYTES / LINE_BYTES,
    WORDS = LINE_BYTES / 4
};

struct line {
    uint32_t word_times[WORDS];
    uint32_t time;     /* the latest of those */
    uint32_t position; /* of its latest entry in the log, plus one */

    /* The host and the DMA write unobserved, which only the contents show. */
    bool has_digest;
    uint64_t digest;
};

/* Only pages that a site has read exist. The masks have a bit for each line. */
struct page {
    struct line lines[LINES];
    uint64_t verdict; /* that the masks belong to */
    uint64_t changed[2];
};

struct entry {
    uint32_t address;  /* of the line */
    uint32_t previous; /* the line's position before this entry */
    uint16_t words;
};

/* The log holds the open sets, the outermost first. A line is in each at most once. */
struct footprint {
    struct page **pages;
    struct entry *log;
    size_t count, capacity, start;
    size_t depth;
    uint64_t verdicts;
};

struct footprint *footprint_create(void)
{
    struct footprint *footprint = allocated(calloc(1, sizeof *footprint));

    footprint->pages = allocated(calloc(PAGES, sizeof(struct page *)));
    return footprint;
}

void footprint_destroy(struct footprint *footprint)
{
    for (size_t page = 0; footprint && page < PAGES; page++) {
        free(footprint->pages[page]);
    }
    if (footprint) {
        free(footprint->pages);
        free(footprint->log);
    }
    free(footprint);
}

static struct line *line_at(const struct footprint *footprint, uint32_t address)
{
    struct page *page = footprint->pages[address / PAGE_BYTES];

    return page ? &page->lines[address / LINE_BYTES % LINES] : NULL;
}

static bool is_in_set(const struct footprint *footprint, const struct line *line)
{
    return line && line->position > footprint->start;
}

void footprint_store(struct footprint *footprint, uint32_t address, uint32_t time)
{
    struct line *line = line_at(footprint, address);

    if (line) {
        line->time = line->word_times[address / 4 % WORDS] = time;
        line->has_digest = false;
    }
}

static void add_words(struct footprint *footprint, uint32_t address, uint16_t words)
{
    struct line *line = line_at(footprint, address);

    if (is_in_set(footprint, line)) {
        footprint->log[line->position - 1].words |= words;
        return;
    }
    if (footprint->count == footprint->capacity) {
        footprint->capacity = 2 * footprint->capacity + LINES;
        footprint->log =
            allocated(realloc(footprint->log, footprint->capacity * sizeof *footprint->log));
    }
    footprint->log[footprint->count++] =
        (struct entry){address - address % LINE_BYTES, line->position, words};
    line->position = footprint->count;
}

void footprint_load(struct footprint *footprint, uint32_t address)
{
    struct page **page = &footprint->pages[address / PAGE_BYTES];

    if (!*page) {
        *page = allocated(calloc(1, sizeof **page));
    }
    add_words(footprint, address, 1u << (address / 4 % WORDS));
}

size_t footprint_open(struct footprint *footprint)
{
    size_t outer = footprint->start;

    footprint->start = footprint->count;
    footprint->depth++;
    return outer;
}

void footprint_ignore(struct footprint *footprint, uint32_t address)
{
    const struct line *line = line_at(footprint, address);

    if (is_in_set(footprint, line)) {
        footprint->log[line->position - 1].words &= ~(1u << (address / 4 % WORDS));
    }
}

static uint16_t words_since(const struct line *line, uint32_t time)
{
    uint16_t words = 0;

    for (unsigned word = 0; line->time >= time && word < WORDS; word++) {
        words |= (line->word_times[word] >= time) << word;
    }
    return words;
}

static void notice_other_writers(struct line *line, spmkit *simulation, uint32_t address,
                                 uint32_t began)
{
    uint64_t contents[LINE_BYTES / sizeof(uint64_t)] = {0}, digest = 0;
    spmkit_error error;

    spmkit_peek(simulation, address, contents, sizeof contents, &error);
    for (size_t index = 0; index < sizeof contents / sizeof *contents; index++) {
        digest = (digest ^ digest >> 29 ^ contents[index]) * 0x9e3779b97f4a7c15u;
    }
    if (line->has_digest && line->digest != digest) {
        for (unsigned word = 0; word < WORDS; word++) {
            line->word_times[word] = began - 1;
        }
        line->time = began - 1;
    }
    line->has_digest = true;
    line->digest = digest;
}

/* A structure is taken to be a run of lines, from the first word read to the last. */
static uint16_t structure_words(const struct footprint *footprint, const struct entry *entry)
{
    bool runs_down = is_in_set(footprint, line_at(footprint, entry->address - LINE_BYTES));
    bool runs_up = is_in_set(footprint, line_at(footprint, entry->address + LINE_BYTES));
    unsigned lowest = runs_down ? 0 : __builtin_ctz(entry->words);
    unsigned highest = runs_up ? WORDS - 1 : 31 - __builtin_clz(entry->words);

    return (2u << highest) - (1u << lowest);
}

static void mark_changes(struct footprint *footprint, const struct entry *entry, uint32_t since)
{
    struct page *page = footprint->pages[entry->address / PAGE_BYTES];
    unsigned number = entry->address / LINE_BYTES % LINES;
    const struct line *line = &page->lines[number];

    if (page->verdict != footprint->verdicts) {
        page->verdict = footprint->verdicts;
        page->changed[false] = page->changed[true] = 0;
        for (unsigned other = 0; other < LINES; other++) {
            page->changed[false] |= (uint64_t)(page->lines[other].time >= since) << other;
        }
    }
    page->changed[false] |= (uint64_t)(line->time >= since) << number;
    if (words_since(line, since) & structure_words(footprint, entry)) {
        page->changed[true] |= (uint64_t)1 << number;
    }
}

static void count_unchanged(const struct footprint *footprint, uint32_t address,
                            struct footprint_verdict *verdict)
{
    const struct page *page = footprint->pages[address / PAGE_BYTES];

    for (unsigned size = 0; size < LOOP_SUB_PAGES; size++) {
        unsigned lines = loop_sub_page_bytes[size] / LINE_BYTES;
        uint64_t sub_page = UINT64_MAX >> (LINES - lines)
                                              << (address / LINE_BYTES % LINES & -lines);

        verdict->unchanged[size][false] += !(page->changed[false] & sub_page);
        verdict->unchanged[size][true] += !(page->changed[true] & sub_page);
    }
}

/* The set joins the one around it, if there is any. */
static void merge(struct footprint *footprint, size_t outer, bool has_outer)
{
    size_t first = footprint->start, end = footprint->count;

    for (size_t index = first; index < end; index++) {
        line_at(footprint, footprint->log[index].address)->position =
            footprint->log[index].previous;
    }
    footprint->count = first;
    footprint->start = outer;
    for (size_t index = first; has_outer && index < end; index++) {
        add_words(footprint, footprint->log[index].address, footprint->log[index].words);
    }
}

struct footprint_verdict footprint_close(struct footprint *footprint, spmkit *simulation,
                                         size_t outer, uint32_t began, uint32_t since)
{
    struct footprint_verdict verdict = {0};
    struct entry *first = footprint->log + footprint->start,
                 *end = footprint->log + footprint->count;
    uint32_t lines = 0;

    footprint->verdicts++;
    for (struct entry *entry = first; entry < end; entry++) {
        struct line *line = line_at(footprint, entry->address);

        /* A safe site writes only its own temporaries. */
        entry->words &= ~words_since(line, began);
        if (entry->words) {
            lines++;
            notice_other_writers(line, simulation, entry->address, began);
        }
        if (entry->words && since) {
            mark_changes(footprint, entry, since);
        }
    }
    for (const struct entry *entry = first; since && entry < end; entry++) {
        if (entry->words) {
            count_unchanged(footprint, entry->address, &verdict);
        }
    }
    for (unsigned index = 0; index < 2 * LOOP_SUB_PAGES; index++) {
        double *share = &verdict.unchanged[index / 2][index % 2];

        *share = lines ? *share / lines : 1;
    }
    verdict.bytes = lines * LINE_BYTES;
    merge(footprint, outer, --footprint->depth > 0);
    return verdict;
}
