#include "sw/optimize/irregular/census.h"

#include <stdlib.h>
#include <string.h>

#include "sw/optimize/recursion.h"
#include "sw/source/arena.h"

/* Of all cycles, in a region and all that it calls. */
#define LEAST_STALL_SHARE 0.003
#define LEAST_COUNTED_SHARE 0.001

enum {
    UNMEASURED_ITERATION_CYCLES = 50,
    LEAST_SEARCH_TRIPS = 10,
    SEARCH_MARGIN_TRIPS = 3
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

static bool calls_itself(const struct source_node *function)
{
    SOURCE_FOR_EACH (node, function) {
        if (node->kind == NODE_CALL && node->symbol == function->symbol) {
            return true;
        }
    }
    return false;
}

static const struct region *find_counted(const struct census *census,
                                         const struct source_node *loop)
{
    for (size_t index = 0; index < census->counted_count; index++) {
        if (census->regions[index].node == loop && census->regions[index].entries) {
            return &census->regions[index];
        }
    }
    return NULL;
}

double census_trips(const struct census *census, const struct source_node *loop)
{
    const struct region *region = find_counted(census, loop);

    return region ? (double)region->iterations / (double)region->entries : 0;
}

int census_most_trips(const struct census *census, const struct source_node *loop, double share)
{
    const struct region *region = find_counted(census, loop);
    int trips = 1;

    /* The runs of a recursion are nested, and so miscounted. */
    if (!region || calls_itself(source_enclosing(loop, NODE_FUNCTION))) {
        return 0;
    }
    for (uint64_t runs = region->runs_by_trips[0] + region->runs_by_trips[1];
         trips < CENSUS_MOST_TRIPS && (double)runs < share * (double)region->entries;) {
        runs += region->runs_by_trips[++trips];
    }
    return trips + (trips > LEAST_SEARCH_TRIPS ? SEARCH_MARGIN_TRIPS : 0);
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

/* Adds those that wait, or else the other loops that touch memory. */
static void find_regions(struct census *census, const struct unit *unit, bool waiting,
                         size_t *visit)
{
    const struct subject *subject = optimizer_subject(census->optimizer);
    const int call_depth = 4;

    for (size_t number = 0; number < unit->parsed->definition_count; number++) {
        SOURCE_FOR_EACH (node, unit->parsed->definitions[number]) {
            if (node->range.file->is_system ||
                !(source_is_loop(node) || (node->kind == NODE_FUNCTION && calls_itself(node)))) {
                continue;
            }

            struct heat heat = optimizer_node_heat(census->optimizer, node);
            uint64_t stalls =
                heat.stall_cycles + callees_stalls(census, node, ++*visit, call_depth);
            bool waits =
                subject->forced || (double)stalls >= LEAST_STALL_SHARE * (double)subject->cycles;

            if (waiting
                    ? waits
                    : !waits && source_is_loop(node) &&
                          (double)heat.cycles >= LEAST_COUNTED_SHARE * (double)subject->cycles) {
                ARENA_APPEND(census->arena, census->regions, census->counted_count,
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

/* A forced build has no trial in which to check their frames. */
static void find_recursions(struct census *census)
{
    const struct recursions *recursions = recursions_find(census->optimizer, census->arena);

    for (struct region *region = census->regions; region < census->regions + census->region_count;
         region++) {
        const char *obstacle = recursion_obstacle(recursions, source_body(region->node));

        region->recursions = obstacle ? recursions : NULL;
        if (!region->obstacle && optimizer_subject(census->optimizer)->forced) {
            region->obstacle = obstacle;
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
            find_regions(census, &census->units[index], true, &visit);
        }
    }
    census->region_count = census->counted_count;
    for (size_t index = 0; index < census->unit_count; index++) {
        if (census->units[index].parsed) {
            find_regions(census, &census->units[index], false, &visit);
        }
    }
    if (census->region_count && !subject->forced) {
        census_count(census);
    }
    if (census->region_count) {
        find_recursions(census);
    }
    return census;
}

void census_destroy(struct census *census)
{
    if (census) {
        arena_destroy(census->arena);
    }
}
