/* The Markov paper's rivals for index arrays. `alt-1` copies the range between the least and the
 * greatest index of the next tile, and `alt-2` that tile's indexed elements.
 *
 * They copy into the managed ways, as the paper's own schemes do here. The block map then finds a
 * copy at no cost, and copies that are written or overlap need no care. */
#include <inttypes.h>
#include <string.h>

#include "sw/optimize/irregular/indexed.h"
#include "sw/optimize/irregular/passes.h"
#include "sw/simulate/config.h"

enum {
    REACH = 2,
    MOST_ARRAYS = 4
};

struct rival {
    const char *name, *what;
    const uint32_t *tile_lengths; /* in iterations; they end with 0 */
    void (*write)(struct snippet *code, struct indexed_set set, uint32_t tile_length);
};

static int32_t step_of(struct study *study, const struct indexed *indexed)
{
    return study_traits(study, indexed->index_address).step;
}

static void write_ranges(struct snippet *code, struct indexed_set set, uint32_t tile_length)
{
    for (const struct indexed *indexed = set.items; indexed < set.items + set.count; indexed++) {
        const char *index = snippet_value(code, indexed->index_address);
        int32_t step = step_of(code->study, indexed);

        snippet_statement(
            code,
            "SPM_RIVAL_RANGE(%s, %" PRId32 ", %d, %" PRIu32 ", %s, %" PRIu32 ", %" PRIu32 ");",
            index, step, indexed->index_bytes, tile_length, snippet_value(code, indexed->base),
            indexed->stride_bytes, indexed->bytes);
    }
}

/* One element of the next tile in each iteration, as a DMA that works beside the core would. */
static void write_elements(struct snippet *code, struct indexed_set set, uint32_t tile_length)
{
    struct formulas *formulas = code->study->formulas;
    uint64_t block_bytes =
        config_value(optimizer_subject(code->study->walk.census->optimizer)->config, "spm.block");

    for (const struct indexed *indexed = set.items; indexed < set.items + set.count; indexed++) {
        int32_t step = step_of(code->study, indexed);
        int64_t tile_bytes = (int64_t)tile_length * step;
        const struct formula *index = formula_load(
            formulas, formula_with(formulas, OP_ADD, indexed->index_address, tile_bytes),
            indexed->index_bytes, false);
        const char *element = snippet_value(
            code, formula_operation(
                      formulas, OP_ADD, indexed->base,
                      formula_with(formulas, OP_MULTIPLY, index, indexed->stride_bytes), false));
        bool is_first = true;

        for (const struct indexed *other = set.items; other < indexed; other++) {
            is_first &= other->index_address != indexed->index_address;
        }
        if (is_first) {
            snippet_statement(code, "SPM_RIVAL_INDICES(%s, %" PRId32 ", %" PRId64 ");",
                              snippet_value(code, indexed->index_address), step, 2 * tile_bytes);
        }
        for (uint64_t offset = 0; offset < indexed->bytes; offset += block_bytes) {
            snippet_statement(code, "spm_hint_prefetch(%s + %" PRIu64 "u);", element, offset);
        }
    }
}

static void propose(struct study *study, const struct rival *rival, struct indexed_set set,
                    uint32_t tile_length)
{
    const struct region *region = study->region;
    const struct census *census = study->walk.census;
    struct snippet code = snippet_for(study, rival->name);
    struct text names = {0};
    uint64_t stalls = 0;

    for (size_t index = 0; index < set.count; index++) {
        const char *name = study_spelling(study, set.items[index].references[0]->node);

        if (!strstr(text_string(&names), name)) {
            text_add(&names, "%s%s", index ? ", " : "", name);
        }
        stalls += indexed_stalls(study, &set.items[index]);
    }

    struct candidate *candidate = optimizer_propose(census->optimizer, node_site(region->node),
                                                    "copy %s %s, in tiles of %" PRIu32, rival->what,
                                                    names.bytes, tile_length);

    rival->write(&code, set, tile_length);
    candidate->group = (unsigned)(region - census->regions) + 1;
    candidate->expected_cycles = stalls;
    candidate->skips_rehearsal = true;
    snippet_support(region, candidate);
    strings_add(&candidate->runtime, "lib/rival.c");
    edit_prelude(&candidate->edits, &region->unit->file, "#include <spm_rival.h>");
    region_edit_body(region, &candidate->edits, snippet_finish(&code));
    text_free(&names);
}

/* Those whose indices this very loop steps through. */
static struct indexed_set find_arrays(struct study *study)
{
    struct indexed_set found = indexed_find(study, &(struct claims){0}), usable = {found.items, 0};

    for (size_t index = 0; index < found.count && usable.count < MOST_ARRAYS; index++) {
        struct traits traits = study_traits(study, found.items[index].index_address);

        if (traits.is_linear && traits.step > 0 && traits.is_nameable &&
            study_traits(study, found.items[index].base).is_nameable) {
            usable.items[usable.count++] = found.items[index];
        }
    }
    return usable;
}

static void propose_all(struct optimizer *optimizer, const struct rival *rival)
{
    const struct census *census = optimizer_census(optimizer);

    for (size_t number = 0; number < census->region_count; number++) {
        const struct region *region = &census->regions[number];

        if (!source_is_loop(region->node)) {
            continue;
        }

        struct study *study =
            study_create(census, region, (struct sight){.reach = REACH, .expects_change = true});
        struct indexed_set set = find_arrays(study);

        if (set.count && region->obstacle) {
            optimizer_decline(optimizer, node_site(region->node), "%s", region->obstacle);
        }
        for (; set.count && !region->obstacle; set.count /= 2) {
            for (const uint32_t *length = rival->tile_lengths; *length; length++) {
                propose(study, rival, set, *length);
            }
        }
        study_destroy(study);
    }
}

void range_copy_propose(struct optimizer *optimizer)
{
    propose_all(optimizer, &(struct rival){"range", "the range of", (const uint32_t[]){128, 512, 0},
                                           write_ranges});
}

void element_copy_propose(struct optimizer *optimizer)
{
    propose_all(optimizer, &(struct rival){"elements", "the elements of",
                                           (const uint32_t[]){16, 64, 0}, write_elements});
}
