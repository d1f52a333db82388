#include "sw/profile/summary.h"

#include <stdlib.h>
#include <string.h>

#include "sw/optimize/text.h"
#include "sw/profile/sort.h"

struct call_place {
    uint32_t pc;
    size_t count;
    spmkit_place places[MOST_INLINED];
};

static int descending(uint64_t left, uint64_t right)
{
    return ASCENDING(right, left);
}

static int compare_symbols(const void *first, const void *second)
{
    const struct symbol_costs *left = first, *right = second;
    int order = descending(left->time.cycles, right->time.cycles);

    order =
        order ? order : descending(costs_references(&left->costs), costs_references(&right->costs));
    return order ? order : descending(right->symbol->address, left->symbol->address);
}

static int compare_sites(const void *first, const void *second)
{
    const struct site_costs *left = first, *right = second;
    int order =
        descending(costs_references(&left->totals.costs), costs_references(&right->totals.costs));

    return order ? order : descending((uintptr_t)right->contexts, (uintptr_t)left->contexts);
}

static int compare_chains(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct chain));
}

static bool chains_agree(const struct context *left, const struct context *right, unsigned depth)
{
    return memcmp(left->chain.pcs, right->chain.pcs, depth * sizeof(uint32_t)) == 0;
}

struct site_costs *summary_split(const struct site_costs *site, size_t *count)
{
    const struct context *first = site->contexts, *end = first + site->context_count;
    struct site_costs *parts = NULL;
    unsigned depth = site->depth + 1;

    while (site->depth != 0 && depth < CHAIN_DEPTH && chains_agree(first, end - 1, depth)) {
        depth++;
    }
    *count = 0;
    for (const struct context *context = first; context < end; context++) {
        if (context == first || !chains_agree(context - 1, context, depth)) {
            *APPEND(parts, *count) = (struct site_costs){.depth = depth, .contexts = context};
        }
        heap_totals_add(&parts[*count - 1].totals, &context->totals);
        parts[*count - 1].context_count++;
    }
    array_sort(parts, *count, sizeof *parts, compare_sites);
    return parts;
}

static void list_symbols(struct summary *summary)
{
    const struct profile *profile = summary->profile;
    const struct image *image = profile->image;

    for (size_t index = 0; index < image->functions.count; index++) {
        struct symbol_costs entry = {profile->function_costs[index], &image->functions.items[index],
                                     profile->calls.functions[index]};

        if (entry.time.cycles != 0 || costs_references(&entry.costs) != 0) {
            *APPEND(summary->functions, summary->function_count) = entry;
        }
    }
    for (size_t index = 0; index < image->globals.count; index++) {
        struct symbol_costs entry = {.costs = profile->owners.costs[FIRST_GLOBAL + index],
                                     .symbol = &image->globals.items[index]};

        if (costs_references(&entry.costs) != 0) {
            *APPEND(summary->globals, summary->global_count) = entry;
            costs_add(&summary->globals_total, &entry.costs);
        }
    }
    array_sort(summary->functions, summary->function_count, sizeof *summary->functions,
               compare_symbols);
    array_sort(summary->globals, summary->global_count, sizeof *summary->globals, compare_symbols);
}

void summary_init(struct summary *summary, struct profile *profile, const struct trial *trial)
{
    const struct owners *owners = &profile->owners;
    struct site_costs whole = {0};

    *summary = (struct summary){
        .profile = profile,
        .trial = trial,
        .place_index = {.key_bytes = sizeof(uint32_t), .item_bytes = sizeof(struct call_place)},
    };
    list_symbols(summary);
    for (uint32_t slice = 0; slice < STACK_SLICES; slice++) {
        const struct costs *costs = &owners->costs[FIRST_STACK_SLICE + slice];

        costs_add(&summary->stack_total, costs);
        summary->stack_bytes += costs_references(costs) != 0 ? STACK_SLICE_BYTES : 0;
    }
    for (size_t index = 0; index < owners->context_count; index++) {
        *APPEND(summary->contexts, whole.context_count) = owners->contexts[index];
    }
    array_sort(summary->contexts, whole.context_count, sizeof *summary->contexts, compare_chains);
    whole.contexts = summary->contexts;
    summary->sites = summary_split(&whole, &summary->site_count);
}

void summary_free(struct summary *summary)
{
    free(summary->functions);
    free(summary->globals);
    free(summary->sites);
    free(summary->contexts);
    free(summary->places);
    index_free(&summary->place_index);
}

const spmkit_place *summary_places(struct summary *summary, uint32_t pc, size_t *count)
{
    size_t index = index_find(&summary->place_index, summary->places, summary->place_count, &pc);

    if (index == summary->place_count) {
        struct call_place *entry = APPEND(summary->places, summary->place_count);

        entry->pc = pc;
        entry->count =
            image_inlined_places(summary->profile->image, pc, entry->places, MOST_INLINED);
    }
    *count = summary->places[index].count;
    return summary->places[index].places;
}
