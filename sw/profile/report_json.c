#include <string.h>

#include "sw/cli/message.h"
#include "sw/profile/report.h"
#include "sw/profile/sort.h"
#include "sw/report/figures.h"
#include "sw/report/json.h"

/* A site lists this many of its chains, and any other with that part of the heap's references. */
enum {
    LEAST_CHAINS = 8,
    SMALLEST_PART = 1000
};

static void set_count(json_t *object, const char *name, uint64_t count)
{
    json_object_set_new(object, name, json_integer((json_int_t)count));
}

static json_t *with_costs(json_t *object, const struct costs *costs)
{
    set_count(object, "references", costs_references(costs));
    set_count(object, "loads", costs->accesses[0]);
    set_count(object, "stores", costs->accesses[1]);
    set_count(object, "misses", costs->misses);
    set_count(object, "stall_cycles", costs->stall_cycles);
    return object;
}

static json_t *with_heap_totals(json_t *object, const struct heap_totals *totals)
{
    with_costs(object, &totals->costs);
    set_count(object, "hot_references", totals->hot_references);
    set_count(object, "objects", totals->objects);
    set_count(object, "bytes", totals->bytes);
    set_count(object, "least_size_bytes", totals->least_bytes);
    set_count(object, "most_size_bytes", totals->most_bytes);
    json_object_set_new(object, "mean_lifetime_cycles",
                        report_figure(ratio(totals->lifetime_cycles, totals->objects)));
    return object;
}

static json_t *with_line(json_t *object, spmkit_place place)
{
    json_object_set_new(object, "file", place.file ? report_text(place.file) : json_null());
    set_count(object, "line", place.line);
    return object;
}

static json_t *call_json(struct summary *summary, uint32_t pc)
{
    size_t count;
    const spmkit_place *places = summary_places(summary, pc, &count);
    json_t *inner = NULL;

    for (size_t index = count; index-- > 0;) {
        json_t *outer = inner;

        inner = with_line(json_pack("{so}", "function", report_text(places[index].function)),
                          places[index]);
        if (outer) {
            json_object_set_new(inner, "inlined_at", outer);
        }
    }
    set_count(inner, "address", pc);
    return inner;
}

static json_t *chain_json(struct summary *summary, const struct context *context)
{
    json_t *calls = json_array();
    json_t *object = with_heap_totals(json_object(), &context->totals);

    for (size_t depth = 0; depth < CHAIN_DEPTH && context->chain.pcs[depth]; depth++) {
        json_array_append_new(calls, call_json(summary, context->chain.pcs[depth]));
    }
    set_count(object, "peak_bytes", context->totals.peak_bytes);
    json_object_set_new(object, "calls", calls);
    return object;
}

static int most_referenced_first(const void *first, const void *second)
{
    const struct context *left = first, *right = second;
    int order =
        ASCENDING(costs_references(&right->totals.costs), costs_references(&left->totals.costs));

    return order ? order : memcmp(&left->chain, &right->chain, sizeof left->chain);
}

static json_t *chains_json(struct summary *summary, const struct site_costs *site)
{
    struct context *sorted = allocated(calloc(site->context_count, sizeof *sorted));
    uint64_t least = costs_references(&summary->profile->owners.heap.costs) / SMALLEST_PART;
    json_t *chains = json_array();

    memcpy(sorted, site->contexts, site->context_count * sizeof *sorted);
    array_sort(sorted, site->context_count, sizeof *sorted, most_referenced_first);
    for (size_t index = 0;
         index < site->context_count &&
         (index < LEAST_CHAINS || costs_references(&sorted[index].totals.costs) > least);
         index++) {
        json_array_append_new(chains, chain_json(summary, &sorted[index]));
    }
    free(sorted);
    return chains;
}

static json_t *heap_json(struct summary *summary)
{
    const struct owners *owners = &summary->profile->owners;
    json_t *heap = with_heap_totals(json_object(), &owners->heap);
    json_t *sites = json_array();

    set_count(heap, "peak_bytes", owners->heap.peak_bytes);
    set_count(heap, "peak_objects", owners->peak_objects);
    set_count(heap, "hot_segment_bytes", owners->hot_segments[0].size_bytes);
    set_count(heap, "spill_segment_bytes", owners->hot_segments[1].size_bytes);
    for (size_t index = 0; index < summary->site_count; index++) {
        const struct site_costs *site = &summary->sites[index];
        json_t *object = call_json(summary, site->contexts->chain.pcs[0]);
        json_t *chains = chains_json(summary, site);

        set_count(object, "chain_count", site->context_count);
        json_object_set_new(with_heap_totals(object, &site->totals), "chains", chains);
        json_array_append_new(sites, object);
    }
    json_object_set_new(heap, "sites", sites);
    return heap;
}

static json_t *symbol_json(const struct symbol_costs *entry)
{
    json_t *object = json_pack("{so}", "name", report_text(entry->symbol->name));

    set_count(object, "address", entry->symbol->address);
    set_count(object, "size_bytes", entry->symbol->size_bytes);
    return with_costs(object, &entry->costs);
}

void profile_add_json(struct summary *summary, json_t *document)
{
    struct profile *profile = summary->profile;
    json_t *functions = json_array();
    json_t *globals = json_array();

    for (size_t index = 0; index < summary->function_count; index++) {
        const struct symbol_costs *function = &summary->functions[index];
        json_t *object = symbol_json(function);

        set_count(object, "cycles", function->time.cycles);
        set_count(object, "calls", function->time.calls);
        json_array_append_new(
            functions, with_line(object, image_place(profile->image, function->symbol->address)));
    }
    for (size_t index = 0; index < summary->global_count; index++) {
        json_array_append_new(globals, symbol_json(&summary->globals[index]));
    }
    set_count(document, "references", costs_references(&profile->total));
    json_object_set_new(document, "functions", functions);
    json_object_set_new(document, "globals", globals);
    json_object_set_new(document, "stack", with_costs(json_object(), &summary->stack_total));
    json_object_set_new(document, "other", with_costs(json_object(), &profile->owners.costs[0]));
    json_object_set_new(document, "heap", heap_json(summary));
}
