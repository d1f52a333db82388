#include "sw/optimize/irregular/census.h"

#include <stdlib.h>
#include <string.h>

#include "sw/source/arena.h"

/* Of all cycles, in a region and all that it calls. */
#define LEAST_STALL_SHARE 0.003

enum {
    /* Markers have 12 bits, and the negative ones are free. */
    MOST_MARKED_REGIONS = 1024,
    UNMEASURED_ITERATION_CYCLES = 50
};

struct counted_function {
    const struct source_node *node;
    uint64_t stall_cycles;
    size_t visit;
};

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct counted_function *)left)->node->symbol->name,
                  ((const struct counted_function *)right)->node->symbol->name);
}

static struct counted_function *find_function(const struct census *census,
                                              const struct source_symbol *symbol)
{
    size_t low = 0, high = census->function_count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (strcmp(census->functions[middle].node->symbol->name, symbol->name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < census->function_count; low++) {
        const struct source_symbol *other = census->functions[low].node->symbol;

        if (strcmp(other->name, symbol->name) != 0) {
            break;
        }
        if (other == symbol || (!symbol->definition && other->storage == STORAGE_EXTERNAL)) {
            return &census->functions[low];
        }
    }
    return NULL;
}

const struct source_node *census_function(const struct census *census,
                                          const struct source_symbol *symbol)
{
    const struct counted_function *function = find_function(census, symbol);

    return function ? function->node : NULL;
}

double census_trips(const struct census *census, const struct source_node *loop)
{
    for (size_t index = 0; index < census->region_count; index++) {
        const struct region *region = &census->regions[index];

        if (region->node == loop && region->entries) {
            return (double)region->iterations / (double)region->entries;
        }
    }
    return 0;
}

bool census_is_declared(const struct census *census, const struct unit *unit,
                        const struct source_symbol *symbol, const struct source_node *function)
{
    size_t mention = census->first_mentions[unit - census->units][symbol->index];
    const struct source_node *last = function;

    while (last->child_count && last->children[last->child_count - 1]) {
        last = last->children[last->child_count - 1];
    }
    return mention && mention - 1 <= last->index;
}

static void index_unit(struct census *census, size_t index)
{
    const struct source_unit *unit = census->units[index].parsed;
    size_t *mentions = ARENA_NEW(census->arena, size_t, unit->symbol_count);
    size_t *declarers = ARENA_NEW(census->arena, size_t, unit->symbol_count);

    census->first_mentions[index] = mentions;
    for (size_t number = 0; number < unit->definition_count; number++) {
        const struct source_node *definition = unit->definitions[number];

        SOURCE_FOR_EACH (node, definition) {
            /* An `extern` in a block declares nothing outside it. */
            if (node->kind == NODE_VARIABLE && node->parent) {
                declarers[node->symbol->index] = number + 1;
            }
            if (node->symbol && !mentions[node->symbol->index] &&
                declarers[node->symbol->index] != number + 1) {
                mentions[node->symbol->index] = node->index + 1;
            }
        }
        if (definition->kind == NODE_FUNCTION && !definition->range.file->is_system) {
            uint64_t stalls = optimizer_node_heat(census->optimizer, definition).stall_cycles;

            ARENA_APPEND(census->arena, census->functions, census->function_count,
                         (struct counted_function){definition, stalls, 0});
        }
    }
}

/* Of the functions that the code may call, each counted once in a visit. */
static uint64_t callees_stalls(const struct census *census, const struct source_node *code,
                               size_t visit, int depth)
{
    uint64_t stalls = 0;

    SOURCE_FOR_EACH (node, code) {
        struct counted_function *callee =
            node->kind == NODE_CALL && node->symbol ? find_function(census, node->symbol) : NULL;

        if (callee && callee->visit != visit) {
            callee->visit = visit;
            stalls += callee->stall_cycles;
            stalls += depth ? callees_stalls(census, callee->node, visit, depth - 1) : 0;
        }
    }
    return stalls;
}

static bool calls_itself(const struct source_node *function)
{
    SOURCE_FOR_EACH (node, function) {
        if (node->kind == NODE_CALL && node->symbol == function->symbol) {
            return true;
        }
    }
    return false;
}

static const char *find_obstacle(const struct subject *subject, const struct source_node *region)
{
    if (subject->maps_pages) {
        return "the program maps pages itself, so a read ahead could fault";
    }
    if (!region->range.file->is_main) {
        return "it is in a header";
    }
    if (!node_is_editable(source_body(region)) ||
        (source_is_loop(region) && !node_is_editable(region))) {
        return "it is part of a macro";
    }
    for (const struct source_node *node = region; node && source_is_loop(region);
         node = source_next(node, region)) {
        bool is_case = node->kind == NODE_CASE || node->kind == NODE_DEFAULT;

        if (is_case && !source_contains(region, source_enclosing(node, NODE_SWITCH))) {
            return "a switch jumps into it";
        }
        if (node->kind != NODE_LABEL) {
            continue;
        }
        SOURCE_FOR_EACH (other, source_enclosing(region, NODE_FUNCTION)) {
            if (other->kind == NODE_GOTO && !source_contains(region, other) &&
                (other->children[0] || strcmp(other->name, node->name) == 0)) {
                return "a goto jumps into it";
            }
        }
    }
    return NULL;
}

static struct span with_pragmas(const struct unit *unit, const struct source_node *node)
{
    struct span span = node_span(unit, node);

    if (source_is_loop(node) && node->range.file->is_main) {
        span.begin = source_begin_with_pragmas(node);
    }
    return span;
}

static void find_regions(struct census *census, const struct unit *unit, size_t *visit)
{
    const struct subject *subject = optimizer_subject(census->optimizer);
    const int call_depth = 4;

    for (size_t number = 0; number < unit->parsed->definition_count; number++) {
        SOURCE_FOR_EACH (node, unit->parsed->definitions[number]) {
            if (node->range.file->is_system ||
                !(source_is_loop(node) || (node->kind == NODE_FUNCTION && calls_itself(node)))) {
                continue;
            }

            uint64_t stalls = optimizer_node_heat(census->optimizer, node).stall_cycles +
                              callees_stalls(census, node, ++*visit, call_depth);
            if (subject->forced || (double)stalls >= LEAST_STALL_SHARE * (double)subject->cycles) {
                ARENA_APPEND(census->arena, census->regions, census->region_count,
                             (struct region){unit, node, find_obstacle(subject, node),
                                             with_pragmas(unit, node),
                                             .iteration_cycles = UNMEASURED_ITERATION_CYCLES});
            }
        }
    }
}

void region_edit_body(const struct region *region, struct edits *edits, const char *statements)
{
    struct span body = node_span(region->unit, source_body(region->node));

    edit_before(edits, body, "{%s", statements);
    edit_after(edits, body, " }");
}

void region_edit_entry(const struct region *region, struct edits *edits, const char *declarations)
{
    edit_before(edits, region->span, "{%s\n", declarations);
    edit_after(edits, region->span, " }");
}

struct tally {
    uint64_t entries, iterations, timed_iterations, timed_cycles;
    uint64_t latest_start; /* 0 before a loop's first iteration */
};

struct count {
    struct tally tallies[MOST_MARKED_REGIONS];
    uint64_t stall_cycles;
};

static void count_stall(void *context, const spmkit_access *access)
{
    ((struct count *)context)->stall_cycles += access->stall_cycles;
}

/* Region n marks an iteration with -2n - 1, and its entry with -2n - 2. */
static void count_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    struct count *count = context;

    (void)pc;
    if (marker >= 0) {
        return;
    }

    struct tally *tally = &count->tallies[(-marker - 1) / 2];
    uint64_t now = marker % 2 ? cycle - count->stall_cycles : 0;
    if (now && tally->latest_start) {
        tally->timed_iterations++;
        tally->timed_cycles += now - tally->latest_start;
    }
    tally->iterations += now != 0;
    tally->entries += now == 0;
    tally->latest_start = now;
}

static bool watch(void *context, spmkit *simulation, spmkit_error *error)
{
    spmkit_observers observers = {
        .on_access = count_stall, .on_marker = count_marker, .context = context};

    return spmkit_observe(simulation, &observers, error);
}

static const char *marker(struct arena *arena, size_t number)
{
    return arena_format(arena, " __asm__ __volatile__(\"slti x0, x0, -%zu\");", number);
}

static void measure_regions(struct census *census)
{
    struct candidate marked = {0};
    struct count *count = ARENA_NEW(census->arena, struct count, 1);
    size_t regions =
        census->region_count < MOST_MARKED_REGIONS ? census->region_count : MOST_MARKED_REGIONS;
    spmkit_error error;

    for (size_t index = 0; index < regions; index++) {
        const struct region *region = &census->regions[index];

        if (!region->obstacle && source_is_loop(region->node)) {
            region_edit_entry(region, &marked.edits, marker(census->arena, 2 * index + 2));
        }
        if (!region->obstacle) {
            region_edit_body(region, &marked.edits, marker(census->arena, 2 * index + 1));
        }
    }

    const char *elf = optimizer_build(census->optimizer, &marked, &error);
    if (!elf) {
        optimizer_decline(census->optimizer, (struct site){0}, "its loops cannot be counted: %s",
                          error.message);
    }
    for (size_t run = 0; elf && run < optimizer_subject(census->optimizer)->run_count; run++) {
        struct trial trial = optimizer_trial(census->optimizer, elf, run);

        trial.prepare = watch;
        trial.context = count;
        count->stall_cycles = 0;
        trial_run(&trial);
        for (size_t index = 0; index < regions; index++) {
            count->tallies[index].latest_start = 0;
        }
    }
    for (size_t index = 0; index < regions; index++) {
        const struct tally *tally = &count->tallies[index];

        census->regions[index].iterations = tally->iterations;
        census->regions[index].entries = tally->entries;
        if (tally->timed_iterations) {
            census->regions[index].iteration_cycles =
                tally->timed_cycles / tally->timed_iterations + 1;
        }
    }
}

struct census *census_create(struct optimizer *optimizer)
{
    const struct subject *subject = optimizer_subject(optimizer);
    struct arena *arena = arena_create();
    struct census *census = ARENA_NEW(arena, struct census, 1);
    size_t visit = 0;

    *census = (struct census){.optimizer = optimizer, .arena = arena};
    if (!subject->forced &&
        (double)subject->stall_cycles < LEAST_STALL_SHARE * (double)subject->cycles) {
        return census;
    }
    census->units = optimizer_units(optimizer, &census->unit_count);
    census->first_mentions = ARENA_NEW(arena, size_t *, census->unit_count);
    for (size_t index = 0; index < census->unit_count; index++) {
        if (census->units[index].parsed) {
            index_unit(census, index);
        }
    }
    if (census->function_count) {
        qsort(census->functions, census->function_count, sizeof *census->functions, compare_names);
    }
    for (size_t index = 0; index < census->unit_count; index++) {
        if (census->units[index].parsed) {
            find_regions(census, &census->units[index], &visit);
        }
    }
    if (census->region_count && !subject->forced) {
        measure_regions(census);
    }
    return census;
}

void census_destroy(struct census *census)
{
    if (census) {
        arena_destroy(census->arena);
    }
}
