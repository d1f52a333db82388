#include "sw/profile/loops/observer.h"

#include <stdlib.h>
#include <string.h>

#include "firmware/include/spm_marker.h"
#include "firmware/include/spm_memo.h"
#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/profile/index.h"
#include "sw/profile/loops/footprint.h"

const unsigned loop_depths[LOOP_DEPTHS] = {1, 2, 4, 8, 32, 256};
const unsigned loop_sub_page_bytes[LOOP_SUB_PAGES] = {64, 256, 1024, 4096};

enum {
    ALL_ENTRIES = 1 + 2 + 4 + 8 + 32 + 256,
    MOST_WORDS = 32,
    MOST_SCALARS = 8,
    MOST_FRAMES = 1 << 14,
    MOST_TEXT_BYTES = 8192,
    FRAME_REACH_BYTES = 2048, /* of a load relative to sp */
    REGISTER_SP = 2,
    REGISTER_A0 = 10,

    /* What a marker costs with its operand, and the pinning of a word of an expression. */
    MARKER_CYCLES = 2,
    PIN_CYCLES = 4
};

/* A memo of each depth, laid out as the firmware's. */
struct history {
    struct {
        uint64_t key;
        uint32_t time; /* 0 while it is empty */
    } entries[ALL_ENTRIES];
    uint32_t saves[LOOP_DEPTHS];
    unsigned open_runs;
};

struct frame {
    size_t site;
    uint64_t start_cycle;
    uint32_t began, since;
    unsigned depths; /* a bit for each that holds the key */
    size_t outer_set;
    uint32_t scalars[MOST_SCALARS];
    unsigned scalar_count;

    bool has_savings; /* of the sites within it, without and with parts */
    struct loop_grid savings[2];
};

struct loop_observer {
    struct loop_totals totals;
    struct index index;
    struct history *histories;

    /* Of the program's current run. */
    struct frame *frames;
    size_t depth, frame_count;
    struct footprint *footprint;
    size_t tracked_depth;
    uint32_t time;
    uint64_t marker_cycles;
    spm_word key[MOST_WORDS];
    uint32_t scalars[MOST_SCALARS];
    unsigned key_words, scalar_count;
};

struct loop_observer *loop_observer_create(void)
{
    struct loop_observer *observer = allocated(calloc(1, sizeof *observer));

    observer->index = (struct index){sizeof(uint32_t), sizeof(struct loop_site), NULL, 0};
    return observer;
}

void loop_observer_destroy(struct loop_observer *observer)
{
    for (size_t index = 0; index < observer->totals.site_count; index++) {
        free(observer->totals.sites[index].function);
    }
    footprint_destroy(observer->footprint);
    index_free(&observer->index);
    free(observer->totals.sites);
    free(observer->histories);
    free(observer->frames);
    free(observer);
}

static const char *cut_line(char **rest)
{
    const char *line = strsep(rest, "\n");

    return line ? line : "";
}

static void read_site(struct loop_site *site, spmkit *simulation)
{
    char text[MOST_TEXT_BYTES] = "", *rest = text;
    spmkit_error error;

    for (size_t at = 0;
         at + 1 < sizeof text &&
         spmkit_peek(simulation, site->address + at, &text[at], 1, &error) && text[at];
         at++) {
    }
    site->number = strtoul(rest, &rest, 10);
    rest += strspn(rest, " ");
    site->form = *rest && strchr("stp", *rest) ? (enum loop_form)rest[0] : FORM_UNSAFE;
    site->is_loop = strtoul(rest + (*rest != '\0'), &rest, 10);
    site->line = strtoul(rest, &rest, 10);
    rest = site->function = string_format("%s", rest + (*rest != '\0'));
    cut_line(&rest);
    site->obstacle = cut_line(&rest);
    site->file = rest ? rest : "";
}

static size_t find_site(struct loop_observer *observer, spmkit *simulation, uint32_t address)
{
    struct loop_totals *totals = &observer->totals;
    size_t count = totals->site_count;
    size_t found = index_find(&observer->index, totals->sites, count, &address);

    if (found == count) {
        struct loop_site *site = APPEND(totals->sites, totals->site_count);

        site->address = address;
        read_site(site, simulation);
        observer->histories = array_grow(observer->histories, count, sizeof(struct history));
    }
    return found;
}

static void look_up(struct loop_observer *observer, struct frame *frame)
{
    struct history *history = &observer->histories[frame->site];
    spm_word hash = spm_memo_hash(observer->key, observer->key_words);
    uint64_t key = 0;

    for (unsigned word = 0; word < observer->key_words; word++) {
        key = (key ^ key >> 29 ^ observer->key[word]) * 0x9e3779b97f4a7c15u + 1;
    }
    for (unsigned depth = 0, table = 0; depth < LOOP_DEPTHS; table += loop_depths[depth++]) {
        unsigned first = table + spm_memo_first_way(loop_depths[depth], hash);
        unsigned ways = spm_memo_ways(loop_depths[depth]), at = first;

        while (at < first + ways &&
               !(history->entries[at].key == key && history->entries[at].time)) {
            at++;
        }
        if (at == first + ways) {
            at = first + history->saves[depth]++ % ways;
        } else {
            frame->depths |= 1u << depth;
            frame->since = history->entries[at].time;
        }
        history->entries[at].key = key;
        history->entries[at].time = frame->began;
    }
}

static bool reads_memory(const struct loop_site *site)
{
    return site->form == FORM_TRACKED || site->form == FORM_PARTS;
}

static void enter(struct loop_observer *observer, spmkit *simulation, uint64_t cycle,
                  uint32_t address)
{
    size_t number = find_site(observer, simulation, address);
    struct loop_site *site = &observer->totals.sites[number];
    size_t parent = observer->depth ? observer->frames[observer->depth - 1].site : SIZE_MAX;

    if (observer->depth == observer->frame_count) {
        observer->frames =
            array_grow(observer->frames, observer->frame_count++, sizeof(struct frame));
    }

    struct frame *frame = &observer->frames[observer->depth++];

    site->parent = site->runs++ == 0 || site->parent == parent ? parent : SIZE_MAX;
    observer->histories[number].open_runs++;
    frame->site = number;
    frame->start_cycle = cycle - observer->marker_cycles;
    frame->began = ++observer->time;
    frame->since = frame->depths = frame->has_savings = 0;
    observer->marker_cycles += site->is_loop ? 0 : PIN_CYCLES * observer->key_words;
    if (site->form != FORM_UNSAFE) {
        look_up(observer, frame);
    }
    if (reads_memory(site)) {
        observer->footprint = observer->footprint ? observer->footprint : footprint_create();
        observer->tracked_depth++;
        frame->outer_set = footprint_open(observer->footprint);
        frame->scalar_count = observer->scalar_count;
        memcpy(frame->scalars, observer->scalars, sizeof frame->scalars);
    }
}

static struct loop_grid *savings_of(struct frame *frame)
{
    if (!frame->has_savings) {
        memset(frame->savings, 0, sizeof frame->savings);
        frame->has_savings = true;
    }
    return frame->savings;
}

static void credit(struct loop_site *site, struct frame *frame, uint64_t cycles,
                   const struct footprint_verdict *verdict)
{
    struct loop_grid *savings = savings_of(frame);

    site->repeats++;
    for (unsigned cell = 0; cell < LOOP_CELLS; cell++) {
        double unchanged = verdict ? verdict->unchanged[cell / 2 % LOOP_SUB_PAGES][cell % 2] : 1;
        uint64_t *saved = &LOOP_CELL(savings[true], cell);

        if (!(frame->depths >> (cell / 2 / LOOP_SUB_PAGES) & 1)) {
            continue;
        }
        if (unchanged >= 1) {
            LOOP_CELL(site->hits, cell)++;
            LOOP_CELL(site->whole_cycles, cell) += cycles;
            *saved = LOOP_CELL(savings[false], cell) = cycles;
        } else if (site->form == FORM_PARTS) {
            uint64_t part = (uint64_t)(unchanged * (double)cycles);

            LOOP_CELL(site->part_cycles, cell) += part;
            *saved = part > *saved ? part : *saved;
        }
    }
}

static void add_grid(struct loop_grid *sum, const struct loop_grid *grid)
{
    for (unsigned cell = 0; cell < LOOP_CELLS; cell++) {
        LOOP_CELL(*sum, cell) += LOOP_CELL(*grid, cell);
    }
}

/* Without a simulation, the program has ended inside the site. */
static void leave(struct loop_observer *observer, spmkit *simulation, uint64_t cycle)
{
    struct loop_totals *totals = &observer->totals;
    struct frame *frame = &observer->frames[--observer->depth];
    struct loop_site *site = &totals->sites[frame->site];
    int64_t elapsed = (int64_t)(cycle - observer->marker_cycles - frame->start_cycle);
    uint64_t cycles = elapsed > 0 ? elapsed : 0;
    struct footprint_verdict verdict;

    site->cycles += cycles;
    site->outer_cycles += --observer->histories[frame->site].open_runs ? 0 : cycles;
    if (reads_memory(site) && simulation) {
        for (unsigned index = 0; index < frame->scalar_count; index++) {
            footprint_ignore(observer->footprint, frame->scalars[index]);
        }
        verdict = footprint_close(observer->footprint, simulation, frame->outer_set, frame->began,
                                  frame->since);
        observer->tracked_depth--;
        site->most_read_bytes =
            verdict.bytes > site->most_read_bytes ? verdict.bytes : site->most_read_bytes;
    }
    if (frame->depths && simulation) {
        credit(site, frame, cycles, reads_memory(site) ? &verdict : NULL);
    }
    if (frame->has_savings) {
        struct loop_grid *outer = observer->depth ? savings_of(frame - 1) : NULL;

        add_grid(outer ? &outer[false] : &totals->whole_cycles, &frame->savings[false]);
        add_grid(outer ? &outer[true] : &totals->saved_cycles, &frame->savings[true]);
    }
}

/* A longjmp or a change of tasks leaves sites open, and a goto may skip an entrance. */
static void leave_down_to(struct loop_observer *observer, spmkit *simulation, uint64_t cycle,
                          uint32_t address)
{
    size_t depth = observer->depth;

    while (depth && observer->totals.sites[observer->frames[depth - 1].site].address != address) {
        depth--;
    }
    while (depth && observer->depth >= depth) {
        leave(observer, simulation, cycle);
    }
}

void loop_observe_marker(struct loop_observer *observer, spmkit *simulation, uint64_t cycle,
                         int marker)
{
    if (marker < SPM_MARKER_LOOP_ENTRANCE || marker > SPM_MARKER_LOOP_SCALAR) {
        return;
    }

    uint32_t operand = spmkit_register(simulation, REGISTER_A0);

    observer->marker_cycles += MARKER_CYCLES;
    if (marker == SPM_MARKER_LOOP_INPUT && observer->key_words < MOST_WORDS) {
        observer->key[observer->key_words++] = operand;
    } else if (marker == SPM_MARKER_LOOP_SCALAR && observer->scalar_count < MOST_SCALARS) {
        observer->scalars[observer->scalar_count++] = operand;
    } else if (marker == SPM_MARKER_LOOP_EXIT) {
        leave_down_to(observer, simulation, cycle, operand);
    } else if (marker == SPM_MARKER_LOOP_ENTRANCE) {
        while (observer->depth == MOST_FRAMES) {
            leave(observer, simulation, cycle);
        }
        enter(observer, simulation, cycle, operand);
        observer->key_words = observer->scalar_count = 0;
    }
}

/* What the compiler keeps in the frame is a scalar, not a structure. */
static bool loads_from_frame(spmkit *simulation, const spmkit_access *access)
{
    uint32_t instruction = 0;
    spmkit_error error;

    if (access->address - spmkit_register(simulation, REGISTER_SP) >= FRAME_REACH_BYTES) {
        return false;
    }
    spmkit_peek(simulation, access->pc, &instruction, sizeof instruction, &error);

    bool is_compressed_lwsp = (instruction & 3) == 2;

    return is_compressed_lwsp ||
           ((instruction & 3) == 3 && (instruction >> 15 & 31) == REGISTER_SP);
}

void loop_observe_access(struct loop_observer *observer, spmkit *simulation,
                         const spmkit_access *access)
{
    if (access->write && observer->footprint) {
        footprint_store(observer->footprint, access->address, observer->time);
    } else if (observer->tracked_depth && !loads_from_frame(simulation, access)) {
        footprint_load(observer->footprint, access->address);
    }
}

const struct loop_totals *loop_observer_finish(struct loop_observer *observer, uint64_t cycle)
{
    while (observer->depth) {
        leave(observer, NULL, cycle);
    }
    for (size_t site = 0; site < observer->totals.site_count; site++) {
        observer->histories[site] = (struct history){0};
    }
    footprint_destroy(observer->footprint);
    observer->totals.marker_cycles += observer->marker_cycles;
    observer->footprint = NULL;
    observer->tracked_depth = observer->marker_cycles = observer->time = 0;
    return &observer->totals;
}
