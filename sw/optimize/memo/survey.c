#include "sw/optimize/memo/survey.h"

#include "sw/optimize/recursion.h"

static void add_loops(struct survey *survey, const struct source_node *function,
                      const char *obstacle)
{
    SOURCE_FOR_EACH (node, function) {
        if (source_is_loop(node) && node_is_editable(node) &&
            source_begin_with_pragmas(node) == node->range.begin) {
            struct region region = loop_region(&survey->program, node);

            region.effects.obstacle = region.effects.obstacle ? region.effects.obstacle : obstacle;
            if (!region.effects.obstacle && !source_can_be_copied(node)) {
                region.effects.obstacle = "it has a preprocessor line that cannot be repeated";
            }
            ARENA_APPEND(survey->program.arena, survey->regions, survey->count, region);
        }
    }
}

static void add_unit(struct survey *survey, size_t unit, const struct recursions *recursions)
{
    const struct source_unit *parsed = survey->units[unit].parsed;
    size_t first = survey->count;

    for (size_t index = 0; parsed && index < parsed->definition_count; index++) {
        const struct source_node *function = parsed->definitions[index];

        if (function->kind == NODE_FUNCTION && function->range.file->is_main) {
            const char *obstacle =
                recursions ? recursion_obstacle(recursions, source_body(function)) : NULL;

            add_loops(survey, function, obstacle);
            if (recursions && !obstacle) {
                find_expression_regions(&survey->program, function, &survey->regions,
                                        &survey->count);
            }
        }
    }
    for (size_t number = first; number < survey->count; number++) {
        survey->regions[number].unit = unit;
        survey->regions[number].number = number;
    }
}

struct survey survey_create(struct optimizer *optimizer, bool is_for_pass)
{
    struct survey survey = {.program = program_of(optimizer)};
    struct program *program = &survey.program;
    const struct recursions *recursions =
        is_for_pass ? recursions_find(optimizer, program->arena) : NULL;

    survey.units = optimizer_units(optimizer, &survey.unit_count);
    for (size_t unit = 0; unit < survey.unit_count; unit++) {
        add_unit(&survey, unit, recursions);
    }
    survey.choices = ARENA_NEW(program->arena, struct choice, survey.count + 1);
    for (size_t number = 0; number < survey.count; number++) {
        survey.choices[number].region = &survey.regions[number];
    }
    return survey;
}

void survey_destroy(struct survey *survey)
{
    arena_destroy(survey->program.arena);
}

/* The least text that holds the node. A statement's would hide its loops from their own edits. */
static const struct source_node *anchor_of(const struct source_node *node)
{
    while (node && !node_is_editable(node)) {
        node = node->parent;
    }
    if (!node || !(node->type || node->kind == NODE_EXPRESSION)) {
        return NULL;
    }
    SOURCE_FOR_EACH (inner, node) {
        if (source_is_loop(inner) && node_is_editable(inner)) {
            return NULL;
        }
    }
    return node;
}

static void count_in(struct change *change, const struct change *other)
{
    if (!change->best || other->best->gain_cycles > change->best->gain_cycles) {
        change->best = other->best;
    }
    change->memo_count += other->memo_count;
    change->gain_cycles += other->gain_cycles;
    change->is_tracked |= other->is_tracked;
}

struct changes {
    struct change *items;
    size_t count;
};

/* Regions come in the order of the source, so only the latest changes can overlap a new one. */
static void add_change(struct arena *arena, struct changes *changes, struct change change)
{
    while (!change.is_loop && changes->count && !changes->items[changes->count - 1].is_loop) {
        struct change *last = &changes->items[changes->count - 1];

        if (source_contains(last->node, change.node)) {
            count_in(last, &change);
            return;
        }
        if (!source_contains(change.node, last->node)) {
            break;
        }
        count_in(&change, last);
        changes->count--;
    }
    ARENA_APPEND(arena, changes->items, changes->count, change);
}

static void add_unit_changes(struct survey *survey, size_t unit, bool marks,
                             struct changes *changes)
{
    struct arena *arena = survey->program.arena;
    struct writer writer = writer_create(arena, survey->units[unit].parsed);
    size_t first = changes->count;

    for (struct choice *choice = survey->choices; choice < survey->choices + survey->count;
         choice++) {
        const struct region *region = choice->region;
        bool is_loop = source_is_loop(region->node);
        const struct source_node *node;

        if (region->unit != unit || !(marks || choice->history) ||
            !(node = is_loop ? region->node : anchor_of(region->node))) {
            continue;
        }
        if (!is_loop) {
            writer_add(&writer, choice);
        }
        add_change(arena, changes,
                   (struct change){&survey->units[unit], node, NULL, is_loop, choice, 1,
                                   choice->gain_cycles, region->range_count > 0});
    }
    for (size_t index = first; index < changes->count; index++) {
        struct change *change = &changes->items[index];

        writer.failed = false;
        change->text = change->is_loop ? write_loop_opening(&writer, change->best)
                                       : write_node(&writer, change->node);
        change->text = writer.failed ? NULL : change->text;
    }
}

struct change *survey_changes(struct survey *survey, bool marks, size_t *count)
{
    struct changes changes = {0};

    for (size_t unit = 0; unit < survey->unit_count; unit++) {
        if (survey->units[unit].parsed) {
            add_unit_changes(survey, unit, marks, &changes);
        }
    }
    *count = changes.count;
    return changes.items;
}

void change_apply(const struct change *change, struct candidate *candidate)
{
    struct span span = node_span(change->unit, change->node);
    bool marks = !change->best->history;

    edit_prelude(&candidate->edits, span.file, "#include <spm_%s.h>", marks ? "loop" : "memo");
    if (change->is_loop) {
        edit_before(&candidate->edits, span, "%s", change->text);
        edit_after(&candidate->edits, span, " }");
    } else {
        edit_replace(&candidate->edits, span, "%s", change->text);
    }
}
