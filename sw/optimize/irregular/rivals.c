/* The Markov paper's rivals for index arrays. `alt-1` copies the range between the least and the
 * greatest index before the loop; `alt-2` copies the indexed elements, tile by tile. Each takes the
 * array that stalls most among those that the loop only reads. See spm_rival.h. */
#include <inttypes.h>

#include "sw/optimize/irregular/indexed.h"
#include "sw/optimize/irregular/passes.h"

enum {
    REACH = 2,
    MOST_CALL_DEPTH = 8,
    MOST_ELEMENT_BYTES = 128,
    TILE_BUFFER_BYTES = 64 * (8 + MOST_ELEMENT_BYTES)
};

/* Whether the node stores to something that a pointer could reach. */
static bool is_shared_store(const struct source_node *node)
{
    const struct source_node *root = node;

    if (!node->parent || node->parent->children[0] != node ||
        (node->parent->kind != NODE_ASSIGN && node->parent->op < OP_PRE_INCREMENT)) {
        return false;
    }
    while (root->kind == NODE_MEMBER && !root->is_arrow) {
        root = root->children[0];
    }
    return root->kind != NODE_NAME || root->symbol->storage != STORAGE_AUTOMATIC ||
           root->symbol->is_address_taken;
}

/* Every store that could reach the original of a copy must get a check. */
static const char *find_hidden_store(const struct census *census, const struct source_node *code,
                                     int depth)
{
    SOURCE_FOR_EACH (node, code) {
        const struct source_node *callee =
            node->kind == NODE_CALL && node->symbol ? census_function(census, node->symbol) : NULL;

        if (node->kind == NODE_CALL &&
            (!callee || depth == MOST_CALL_DEPTH || source_has_attribute(callee->symbol, "weak") ||
             find_hidden_store(census, callee, depth + 1))) {
            return "it calls a function that may store";
        }
        if (is_shared_store(node) && (depth || !node_is_editable(node) ||
                                      (node->kind == NODE_MEMBER && node->field->bit_width))) {
            return "it stores to a bit-field or within a macro";
        }
        if (node->kind == NODE_ASM || (node->kind == NODE_OTHER && !node->is_constant) ||
            (node->type && node->type->is_volatile) ||
            (node->kind == NODE_VARIABLE &&
             (node->symbol->is_address_taken || node->symbol->attributes)) ||
            (node->kind == NODE_COMPOUND && source_use_of_whole(node) & USE_ADDRESS)) {
            return "it may change memory in ways that cannot be checked";
        }
    }
    return NULL;
}

static bool is_only_read(const struct study *study, const struct indexed *indexed)
{
    for (size_t index = 0; index < indexed->reference_count; index++) {
        const struct source_node *node = indexed->references[index]->node;

        if (indexed->references[index]->is_write || indexed->references[index]->is_argument ||
            !node_is_editable(node) || !source_contains(source_body(study->region->node), node) ||
            node->type->size_bytes > MOST_ELEMENT_BYTES ||
            (node->kind == NODE_MEMBER && node->field->bit_width)) {
            return false;
        }
    }
    return true;
}

static void redirect(const struct study *study, const struct indexed *indexed, const char *prefix,
                     struct edits *edits)
{
    SOURCE_FOR_EACH (node, study->region->node) {
        bool is_read = false;

        for (size_t index = 0; index < indexed->reference_count; index++) {
            is_read |= indexed->references[index]->node == node;
        }
        if (is_read || is_shared_store(node)) {
            struct span span = node_span(study->region->unit, node);

            edit_before(edits, span, " SPM_RIVAL_%s(%scopy, (", is_read ? "READ" : "WRITE", prefix);
            edit_after(edits, span, "))");
        }
    }
}

/* `start` is a statement that may use the array's description and the copy. */
static struct candidate *propose(struct study *study, const struct indexed *indexed,
                                 const char *description, const char *start)
{
    const struct region *region = study->region;
    struct snippet code = snippet_for(study, "rival");
    const char *line = snippet_new_line(&code), *prefix = code.prefix;
    const char *first = snippet_value(&code, indexed->first);
    const char *end = snippet_value(&code, indexed->end);
    struct candidate *candidate =
        optimizer_propose(study->walk.census->optimizer, node_site(region->node), "copy %s %s",
                          study_spelling(study, indexed->references[0]->node), description);

    snippet_statement(
        &code, "%sarray = (struct spm_rival_array){%s, %s, %d, %s, %" PRIu32 ", %" PRIu32 "};",
        prefix, first, end, indexed->index_bytes, snippet_value(&code, indexed->entry_base),
        indexed->stride_bytes, indexed->bytes);
    snippet_statement(&code, "%s", start);
    candidate->group = (unsigned)(region - study->walk.census->regions) + 1;
    candidate->expected_cycles = indexed_stalls(study, indexed);
    snippet_support(region, candidate);
    strings_add(&candidate->runtime, "lib/rival.c");
    edit_prelude(&candidate->edits, &region->unit->file, "#include <spm_rival.h>");
    region_edit_entry(region, &candidate->edits,
                      arena_format(study->arena,
                                   "%sSPM_RIVAL_COPY(%scopy);%sstruct spm_rival_array %sarray;%s",
                                   line, prefix, line, prefix, snippet_finish(&code)));
    redirect(study, indexed, prefix, &candidate->edits);
    return candidate;
}

static bool propose_range(struct study *study, const struct indexed *indexed)
{
    const struct subject *subject = optimizer_subject(study->walk.census->optimizer);
    const char *prefix = snippet_for(study, "rival").prefix;

    for (uint32_t bytes = subject->most_direct_bytes; bytes; bytes -= subject->way_bytes) {
        struct candidate *candidate = propose(
            study, indexed,
            arena_format(study->arena, "between its bounds, up to %" PRIu32 " bytes", bytes),
            arena_format(study->arena,
                         "{ static struct spm_rival_bounds spm_bounds; "
                         "%scopy = spm_rival_range(&%sarray, &spm_bounds, %" PRIu32 "); }",
                         prefix, prefix, bytes));

        candidate->buffer_bytes = bytes;
    }
    return true;
}

/* The statement that picks this iteration's element, for the innermost loop around the reference.
 */
static const char *step_in(struct study *outer, const struct region *inner,
                           const struct indexed *indexed)
{
    struct study *study =
        study_create(outer->walk.census, inner, (struct sight){REACH, .expects_change = true});
    struct indexed_set found = indexed_find(study, &(struct claims){0});
    const char *prefix = snippet_for(outer, "rival").prefix;
    const char *step = NULL;

    for (size_t index = 0; index < found.count; index++) {
        if (found.items[index].references[0]->node == indexed->references[0]->node &&
            study_traits(study, found.items[index].index_address).is_nameable) {
            struct snippet code = snippet_for(study, "step");

            snippet_statement(&code, "spm_rival_step(&%scopy, &%sarray, %s, %d, %" PRIu32 ");",
                              prefix, prefix,
                              snippet_value(&code, found.items[index].index_address),
                              indexed->index_bytes, indexed->bytes);
            step = arena_format(outer->arena, "%s", snippet_finish(&code));
        }
    }
    study_destroy(study);
    return step;
}

static bool propose_tiles(struct study *study, const struct indexed *indexed)
{
    const struct census *census = study->walk.census;
    const char *prefix = snippet_for(study, "rival").prefix;

    for (const struct region *inner = census->regions + census->region_count;
         inner-- > study->region;) {
        const char *step =
            !inner->obstacle && source_contains(inner->node, indexed->references[0]->node)
                ? step_in(study, inner, indexed)
                : NULL;

        if (step) {

            struct candidate *candidate = propose(
                study, indexed, "element by element, in tiles",
                arena_format(study->arena, "%scopy.spm_buffer = (spm_u32)spm_fit_acquire(%d);",
                             prefix, TILE_BUFFER_BYTES));

            region_edit_body(inner, &candidate->edits, step);
            candidate->buffer_bytes = TILE_BUFFER_BYTES;
            return true;
        }
    }
    return false;
}

static void propose_all(struct optimizer *optimizer,
                        bool (*propose_one)(struct study *study, const struct indexed *indexed))
{
    const struct census *census = optimizer_census(optimizer);
    const struct source_node *taken = NULL;

    for (size_t number = 0; number < census->region_count; number++) {
        const struct region *region = &census->regions[number];

        if (!source_is_loop(region->node) || (taken && source_contains(taken, region->node))) {
            continue;
        }

        struct study *study =
            study_create(census, region, (struct sight){REACH, .expects_change = true});
        struct indexed_set found = indexed_find(study, &(struct claims){0});
        const char *obstacle = found.count ? find_hidden_store(census, region->node, 0) : NULL;
        for (size_t index = 0; index < found.count && !obstacle && taken != region->node; index++) {
            const struct indexed *indexed = &found.items[index];

            if (is_only_read(study, indexed) && indexed_check(study, indexed) &&
                propose_one(study, indexed)) {
                taken = region->node;
            }
        }
        if (found.count && taken != region->node) {
            optimizer_decline(optimizer, node_site(region->node), "%s",
                              obstacle ? obstacle : "no indexed array here can be copied");
        }
        study_destroy(study);
    }
}

void range_copy_propose(struct optimizer *optimizer)
{
    propose_all(optimizer, propose_range);
}

void element_copy_propose(struct optimizer *optimizer)
{
    propose_all(optimizer, propose_tiles);
}
