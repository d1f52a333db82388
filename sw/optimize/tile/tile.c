/* Proposes the tiled forms of each nest, for several sizes of the buffer. */
#include "sw/optimize/tile/tile.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/tile/selection.h"
#include "sw/report/format.h"

#define LEAST_GAIN 0.0005 /* of all cycles */
#define ALIAS_GAIN 0.125  /* cycles an access, as the compiler learns that arrays are apart */

/* Taking and returning the direct ways flushes them, so the buffer is held as long as is safe. */
static const struct source_node *holder_of(const struct study *study,
                                           const struct source_node *loop)
{
    const struct source_node *holder = loop;

    for (const struct source_node *node = loop->parent; node; node = node->parent) {
        if (source_is_loop(node) && tile_can_hold_buffer(&study->program, node)) {
            holder = node;
        }
    }
    return holder;
}

/* False, with no edits, if it cannot be written. Outer edits must be made first. */
static bool write_edits(const struct study *study, const struct selection *selection,
                        struct edits *edits)
{
    for (size_t i = selection->count; i-- > 0;) {
        const struct source_node *holder = holder_of(study, selection->tilings[i]->node);
        const char *name = arena_format(study->arena, "spm_holder%zu", holder->index);
        bool is_new = true;

        for (size_t j = i + 1; j < selection->count; j++) {
            is_new &= holder_of(study, selection->tilings[j]->node) != holder;
        }
        if (is_new) {
            edit_before(
                edits, node_span(study->unit, holder),
                "{ struct spm_tile_holder %s __attribute__((__cleanup__(spm_tile_release))) = "
                "{%lld, 0}; ",
                name, (long long)selection->buffer_bytes);
            edit_after(edits, node_span(study->unit, holder), " }");
        }
        if (!tile_write(selection->tilings[i], study->unit, name, study->subject->forced, edits)) {
            edits_free(edits);
            return false;
        }
    }
    edit_prelude(edits, &study->unit->file, "#include \"spm_tile.h\"\n");
    return true;
}

static const char *describe_copies(const struct study *study, const struct tiling *tiling)
{
    struct strings names = {0};
    const char *text = "";

    FOR_EACH_TILE_REGION (region, tiling) {
        if (!region->why_not_copied && !strings_have(&names, tile_region_name(region))) {
            text = arena_format(study->arena, "%s%s%s", text, names.count ? ", " : "",
                                tile_region_name(region));
            strings_add(&names, "%s", tile_region_name(region));
        }
    }
    strings_free(&names);
    return arena_format(study->arena, "%s in the loop at line %u", text, tiling->node->range.line);
}

static const char *describe(const struct study *study, const struct selection *selection)
{
    const char *text = "";

    for (size_t i = 0; i < selection->count; i++) {
        text = arena_format(study->arena, "%s%s%s", text, i ? "; " : "",
                            describe_copies(study, selection->tilings[i]));
    }
    return text;
}

static int64_t predict(struct study *study, const struct selection *selection)
{
    struct nest_options options = {.ranges = study->guesses};
    struct source_error error;
    int64_t total = 0;

    if (!study->function_nest) {
        study->function_nest = nest_build(study->arena, study->function, &options, &error);
    }
    for (size_t i = 0; total >= 0 && i < selection->count; i++) {
        int64_t bytes = tile_predict_bytes(selection->tilings[i], study->function_nest);

        total = bytes < 0 ? -1 : total + bytes;
    }
    return total;
}

static double expected_cycles(const struct study *study, const struct source_node *nest)
{
    struct heat heat = optimizer_node_heat(study->optimizer, nest);

    return (double)heat.stall_cycles + ALIAS_GAIN * (double)heat.accesses;
}

static void equip(struct candidate *candidate, struct edits edits,
                  const struct selection *selection)
{
    candidate->edits = edits;
    candidate->buffer_bytes = (uint32_t)selection->buffer_bytes;
    strings_add(&candidate->runtime, "lib/tile.c");
    strings_add(&candidate->runtime, "lib/dma.c");
}

/* Longer rows make shorter tiles, as a smaller buffer does. Sizes in the source do not grow. */
static void add_understudy(struct study *study, struct candidate *candidate,
                           struct selection selection)
{
    uint32_t scale = study->subject->rehearsal_scale;
    struct edits edits = {0};
    bool can_grow = false;

    for (size_t i = 0; i < selection.count; i++) {
        can_grow |= selection.tilings[i]->has_unknown_size;
    }
    selection.buffer_bytes /= scale ? scale : 1;
    candidate->skips_rehearsal = !can_grow;
    if (can_grow && scale && write_edits(study, &selection, &edits)) {
        candidate->understudy = allocated(calloc(1, sizeof *candidate));
        equip(candidate->understudy, edits, &selection);
    }
}

static bool propose(struct study *study, const struct source_node *nest,
                    const struct selection *selection)
{
    struct edits edits = {0};

    if (!write_edits(study, selection, &edits)) {
        return false;
    }

    int64_t bytes = predict(study, selection);
    struct candidate *candidate = optimizer_propose(
        study->optimizer, node_site(nest), "copy %s, through %s%s", describe(study, selection),
        format_size(selection->buffer_bytes).text,
        bytes < 0 ? ""
                  : arena_format(study->arena, " (an estimated %s bytes in a call of %s)",
                                 format_count(bytes).text, study->function->symbol->name));

    equip(candidate, edits, selection);
    add_understudy(study, candidate, *selection);
    candidate->group = study->group;
    candidate->expected_cycles = (uint64_t)expected_cycles(study, nest);
    return true;
}

/* With the same copies: it may matter if sizes are not known, or if it halves the tiles. */
static bool gains_by_room(const struct selection *largest, const struct selection *smallest)
{
    for (size_t i = 0; i < largest->count && i < smallest->count; i++) {
        if (largest->tilings[i]->has_unknown_size ||
            largest->tilings[i]->tile_trips >= 2 * smallest->tilings[i]->tile_trips) {
            return true;
        }
    }
    return false;
}

/* Fewer ways leave more to the rest, so a size is offered only if a smaller one does not do. */
static void study_nest(struct study *study, const struct source_node *nest)
{
    const struct subject *subject = study->subject;
    const int64_t sizes[] = {subject->most_direct_bytes,
                             subject->most_direct_bytes / subject->way_bytes * 2 / 3 *
                                 subject->way_bytes,
                             subject->way_bytes};
    enum {
        SIZES = sizeof sizes / sizeof *sizes
    };
    struct selection selections[SIZES] = {0};
    const char *obstacle = recursion_obstacle(study->recursions, nest);
    bool is_proposed = false;

    if (obstacle) {
        optimizer_decline(study->optimizer, node_site(nest), "%s", obstacle);
        return;
    }
    study->group++;
    for (int i = 0; i < SIZES; i++) {
        selections[i].buffer_bytes = larger(sizes[i], subject->way_bytes);
        tile_select(study, &selections[i], nest);
    }
    for (int i = 0; i < SIZES; i++) {
        const struct selection *selection = &selections[i];
        bool is_needed =
            i + 1 == SIZES ||
            (selection->buffer_bytes > selection[1].buffer_bytes &&
             ((i == 0 && gains_by_room(selection, &selections[SIZES - 1])) ||
              strcmp(describe(study, selection), describe(study, selection + 1)) != 0));

        is_proposed |= selection->count && is_needed && propose(study, nest, selection);
    }
    if (!is_proposed) {
        optimizer_decline(study->optimizer,
                          node_site(selections->count ? nest : selections->refused), "%s",
                          selections->count ? "a macro hides part of it" : selections->reason);
    }
}

static void study_function(struct study *study)
{
    const struct subject *subject = study->subject;

    for (const struct source_node *node = study->function; node;) {
        if (!source_is_loop(node)) {
            node = source_next(node, study->function);
            continue;
        }
        if (subject->forced ||
            expected_cycles(study, node) >= LEAST_GAIN * (double)subject->cycles) {
            study_nest(study, node);
        }
        node = source_skip(node, study->function);
    }
}

void tile_propose(struct optimizer *optimizer)
{
    struct study study = {.optimizer = optimizer, .subject = optimizer_subject(optimizer)};
    size_t count;

    if (study.subject->maps_pages || !study.subject->most_direct_bytes) {
        optimizer_decline(
            optimizer, (struct site){0}, "%s",
            study.subject->maps_pages
                ? "the program maps pages itself, and the DMA takes physical addresses"
                : "there is no direct way to spare");
        return;
    }
    study.program = program_of(optimizer);
    study.cache = reuse_cache_create();
    study.recursions = recursions_find(optimizer, study.program.arena);
    for (const struct unit *units = optimizer_units(optimizer, &count); count-- > 0; units++) {
        if (!units->parsed) {
            continue;
        }
        study.unit = units;
        study.arena = arena_create();
        study.analyses = ARENA_NEW(study.arena, struct analysis, units->parsed->node_count);
        study.certain = ranges_create(study.arena, units->parsed, false);
        study.guesses = ranges_create(study.arena, units->parsed, true);
        for (size_t i = 0; i < units->parsed->definition_count; i++) {
            study.function = units->parsed->definitions[i];
            study.function_nest = NULL;
            if (study.function->kind == NODE_FUNCTION && study.function->range.file->is_main) {
                study_function(&study);
            }
        }
        arena_destroy(study.arena);
    }
    reuse_cache_destroy(study.cache);
    arena_destroy(study.program.arena);
}
