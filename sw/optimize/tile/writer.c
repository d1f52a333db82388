/* Writes the tiled loop in front of the original, which runs if the checks at run time fail. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sw/optimize/tile/tiling.h"
#include "sw/source/print.h"

enum {
    LEAST_COPIED_BYTES = 2048 /* where sizes are known only at run time */
};

struct replacement {
    const struct source_node *node;
    const char *text;
};

struct writer {
    const struct tiling *tiling;
    struct arena *arena;
    struct text text;
    struct replacement *replacements;
    size_t replacement_count;
    size_t *numbers;     /* of each region, at run time */
    size_t region_count; /* written so far */
    bool is_in_loop;     /* where `long` is wide enough */
    bool failed;
};

static const char *name_atom(const struct atom *atom, void *context)
{
    const struct writer *writer = context;
    const struct tiling *tiling = writer->tiling;

    for (size_t i = 0; i < tiling->parameter_count; i++) {
        if (tiling->parameters[i] == atom) {
            return arena_format(writer->arena, "%sspm_size%zu", writer->is_in_loop ? "(long)" : "",
                                i);
        }
    }
    for (size_t i = 1; i < tiling->nest->loop_count; i++) {
        if (tiling->nest->loops[i]->counter == atom) {
            return arena_format(writer->arena, "spm_count%zu", i);
        }
    }
    return atom->kind == ATOM_OFFSET ? arena_format(writer->arena, "(long)%s", atom->text) : NULL;
}

static const char *text_of(struct writer *writer, const struct formula *formula)
{
    return formula_text(writer->arena, formula, name_atom, writer);
}

static char *replace(const struct source_node *node, void *context)
{
    const struct writer *writer = context;

    for (size_t i = 0; i < writer->replacement_count; i++) {
        if (writer->replacements[i].node == node) {
            return strdup(writer->replacements[i].text);
        }
    }
    return NULL;
}

static const char *print(struct writer *writer, const struct source_node *node)
{
    char *printed = node ? source_print(node, replace, writer) : NULL;
    const char *text = arena_format(writer->arena, "%s", printed ? printed : "");

    writer->failed |= node && !printed;
    free(printed);
    return text;
}

static void redirect(struct writer *writer, const struct tile_access *access, size_t region)
{
    const struct source_node *node = access->reference->node;
    const char *address = arena_format(writer->arena, "spm_view%zu", region);

    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        if (!formula_is(access->position[i], 0)) {
            address = arena_format(
                writer->arena, "%s + (%s)%s", address, text_of(writer, access->position[i]),
                i < TILE_BYTE ? arena_format(writer->arena, " * spm_pitch%zu_%d", region, i) : "");
        }
    }

    const char *type = node->type->spelling;
    const char *effect = tile_has_side_effect(node)
                             ? arena_format(writer->arena, "(void)&%s, ", print(writer, node))
                             : "";

    type = strchr(type, '(') ? arena_format(writer->arena, "__typeof__(%s)", type) : type;

    const char *text =
        effect[0] ? arena_format(writer->arena, "(*(%s(%s *)(void *)(%s)))", effect, type, address)
                  : arena_format(writer->arena, "(*(%s *)(void *)(%s))", type, address);

    ARENA_APPEND(writer->arena, writer->replacements, writer->replacement_count,
                 (struct replacement){node, text});
}

/* An inner loop runs at most once in an iteration of this one, so its counter can start here. */
static const char *counted_body(struct writer *writer, const struct nest_loop *loop)
{
    const struct nest *nest = writer->tiling->nest;
    const char *counters = "";

    for (size_t i = loop->index + 1; i < nest->loop_count; i++) {
        const struct nest_loop *inner = nest->loops[i];

        if (inner->parent == loop) {
            ARENA_APPEND(
                writer->arena, writer->replacements, writer->replacement_count,
                (struct replacement){source_body(inner->node), counted_body(writer, inner)});
            counters = arena_format(writer->arena, "%slong spm_count%zu = -1; ", counters, i);
            writer->failed |= !source_contains(source_body(loop->node), inner->node);
        }
    }
    return arena_format(writer->arena, "{ %sspm_count%zu++; %s }", counters, loop->index,
                        print(writer, source_body(loop->node)));
}

static void write_box(struct writer *writer, const struct tile_box *box)
{
    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        struct tile_edge first = box->first[i], last = box->last[i];

        if (i == TILE_BYTE || first.step || last.step || !formula_is(first.start, 0) ||
            !formula_is(last.start, 0)) {
            text_add(&writer->text,
                     "      spm_tile_span(&spm_regions[%zu], %d, %s, %" PRId64 ", %s, %" PRId64
                     ");\n",
                     writer->region_count, i, text_of(writer, first.start), first.step,
                     text_of(writer, last.start), last.step);
        }
    }
    writer->region_count++;
}

static void write_region(struct writer *writer, const struct tile_region *region)
{
    const struct tile_access *model = region->accesses[0];
    const struct nest_base *base = model->reference->array->base;
    bool is_copied = !region->why_not_copied;
    const bool flags[] = {region->is_written, is_copied, is_copied && region->is_fetched,
                          is_copied && region->moves, is_copied && region->slides};
    static const char *const names[] = {"WRITTEN", "COPIED", "FETCHED", "MOVING", "SLIDING"};
    const char *between = "";

    text_add(&writer->text, "      spm_tile_region(&spm_regions[%zu], ", writer->region_count);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (flags[i]) {
            text_add(&writer->text, "%sSPM_TILE_%s", between, names[i]);
            between = " | ";
        }
    }
    text_add(&writer->text, "%s,\n          %zu, %s%s, spm_narrow(%s), spm_narrow(%s));\n",
             between[0] ? "" : "0", base->is_object ? base->symbol->index + 1 : 0,
             base->is_object ? "&" : "", base->text, text_of(writer, model->strides[0]),
             text_of(writer, model->strides[1]));
    write_box(writer, &region->box);
    for (size_t i = 0; is_copied && i < region->written_count; i++) {
        text_add(&writer->text,
                 "      spm_tile_region(&spm_regions[%zu], SPM_TILE_WRITE_BACK, 0, 0, 0, 0);\n",
                 writer->region_count);
        write_box(writer, &region->written_boxes[i]);
    }
}

static bool is_assigned(const struct source_node *loop, const struct source_node *place)
{
    SOURCE_FOR_EACH (node, loop) {
        if (source_equal(node, place) && source_use_of_whole(node) & USE_WRITE) {
            return true;
        }
    }
    return false;
}

static void write_guard(struct writer *writer, const struct source_node *place)
{
    const struct source_node *root = place;
    const char *text = print(writer, place);
    bool is_written = is_assigned(writer->tiling->node, place);

    while (root->kind == NODE_MEMBER && !root->is_arrow) {
        root = root->children[0];
    }
    text_add(&writer->text,
             "      spm_tile_region(&spm_regions[%zu], SPM_TILE_GUARDED%s, %zu, &%s, 0, 0);\n"
             "      spm_tile_span(&spm_regions[%zu], %d, 0, 0, %" PRId64 ", 0);\n",
             writer->region_count, is_written ? " | SPM_TILE_WRITTEN" : "",
             root->kind == NODE_NAME ? root->symbol->index + 1 : 0, text, writer->region_count,
             TILE_BYTE, place->type->size_bytes - 1);
    writer->region_count++;
}

static void write_parameters(struct writer *writer, size_t first, size_t end, const char *indent)
{
    for (size_t i = first; i < end; i++) {
        text_add(&writer->text, "%sconst spm_wide spm_size%zu = (spm_wide)(%s);\n", indent, i,
                 writer->tiling->parameters[i]->text);
    }
}

static void write_checks(struct writer *writer, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        text_add(&writer->text, "spm_is_modest(spm_size%zu) && ", i);
    }
}

static size_t count_regions(const struct tiling *tiling)
{
    size_t count = tiling->guarded_count;

    FOR_EACH_TILE_REGION (region, tiling) {
        count += 1 + (region->why_not_copied ? 0 : region->written_count);
    }
    return count;
}

static void write_regions(struct writer *writer)
{
    const struct tiling *tiling = writer->tiling;

    FOR_EACH_TILE_REGION (region, tiling) {
        writer->numbers[region - tiling->regions] = writer->region_count;
        write_region(writer, region);
    }
    for (size_t i = 0; i < tiling->guarded_count; i++) {
        write_guard(writer, tiling->guarded[i]);
    }
}

/* A reference within another one runs first, and so is redirected first. */
static void redirect_all(struct writer *writer)
{
    const struct tiling *tiling = writer->tiling;

    writer->is_in_loop = true;
    for (size_t at = 0; at < tiling->access_count; at++) {
        FOR_EACH_TILE_REGION (region, tiling) {
            for (size_t i = 0; !region->why_not_copied && i < region->access_count; i++) {
                if (region->accesses[i] == &tiling->accesses[at]) {
                    redirect(writer, region->accesses[i],
                             writer->numbers[region - tiling->regions]);
                }
            }
        }
    }
}

static void write_view(struct writer *writer, const struct tile_region *region, size_t number)
{
    bool has_pitch[TILE_BYTE] = {false}, holds_numbers = true;

    for (size_t i = 0; i < region->access_count; i++) {
        enum source_type_kind kind = region->accesses[i]->reference->node->type->kind;

        has_pitch[0] |= !formula_is(region->accesses[i]->position[0], 0);
        has_pitch[1] |= !formula_is(region->accesses[i]->position[1], 0);
        holds_numbers &= kind == TYPE_INTEGER || kind == TYPE_FLOAT;
    }
    /* The compiler takes what spm_tile_view returns to hold no pointers. */
    text_add(&writer->text, "          char *const spm_view%zu = %sspm_regions[%zu]%s;\n", number,
             holds_numbers ? "spm_tile_view(&" : "", number, holds_numbers ? ")" : ".spm_view");
    for (int i = 0; i < TILE_BYTE; i++) {
        if (has_pitch[i]) {
            text_add(&writer->text,
                     "          const long spm_pitch%zu_%d = spm_regions[%zu].spm_pitches[%d];\n",
                     number, i, number, i);
        }
    }
}

static void write_tiles(struct writer *writer, struct span span)
{
    const struct tiling *tiling = writer->tiling;
    const struct source_node *loop = tiling->node;
    const struct source_node *start = loop->kind == NODE_FOR ? loop->children[FOR_START] : NULL;
    const struct source_node *step = loop->kind == NODE_FOR ? loop->children[FOR_STEP] : NULL;
    struct text *text = &writer->text;

    text_add(text, "        %s%s\n        while (spm_tile_next()) {\n", print(writer, start),
             start && start->type ? ";" : "");
    FOR_EACH_TILE_REGION (region, tiling) {
        if (!region->why_not_copied) {
            write_view(writer, region, writer->numbers[region - tiling->regions]);
        }
    }
    redirect_all(writer);
    text_add(text,
             "          const long spm_last = spm_tile_end - 1;\n"
             "          long spm_count1 = spm_tile_first - 1;\n"
             "          for (; spm_count1 < spm_last; %s)\n",
             print(writer, step));
    text_add_line_mark(text, span.file, source_body(loop)->range.begin);
    text_add(text, "%s\n", counted_body(writer, tiling->loop));
    FOR_EACH_TILE_REGION (region, tiling) {
        if (!region->why_not_copied) {
            text_add(text, "          SPM_TILE_KEEP(spm_view%zu);\n",
                     writer->numbers[region - tiling->regions]);
        }
    }
    text_add(text, "        }\n");
}

bool tile_write(const struct tiling *tiling, const struct unit *unit, const char *holder,
                bool is_forced, struct edits *edits)
{
    struct writer writer = {.tiling = tiling,
                            .arena = tiling->arena,
                            .numbers = ARENA_NEW(tiling->arena, size_t, tiling->region_count)};
    struct text *text = &writer.text;
    struct span span = node_span(unit, tiling->node);
    const char *last = text_of(&writer, tiling->loop->last);
    size_t id = tiling->node->index;

    text_add(text, "{\n  int spm_tiled%zu = 0;\n  {\n", id);
    write_parameters(&writer, 0, tiling->trip_parameter_count, "  ");
    text_add(text, "  if (");
    write_checks(&writer, 0, tiling->trip_parameter_count);
    text_add(text, "%s >= 0 && spm_is_modest(%s)) {\n", last, last);
    write_parameters(&writer, tiling->trip_parameter_count, tiling->parameter_count, "    ");
    text_add(text, "    static struct spm_tile_region spm_regions[%zu];\n", count_regions(tiling));
    text_add(text, "    if (");
    write_checks(&writer, tiling->trip_parameter_count, tiling->parameter_count);
    for (size_t i = 0; i < tiling->requirement_count; i++) {
        text_add(text, "%s >= 0 && ", text_of(&writer, tiling->requirements[i]));
    }
    text_add(text, "spm_tile_claim()) {\n");
    write_regions(&writer);
    text_add(text,
             "      if (spm_tile_begin(spm_regions, %zu, (long)(%s) + 1, %" PRId64
             ", %d, &%s)) {\n",
             writer.region_count, last, tiling->has_unknown_size ? 0 : tiling->tile_trips,
             tiling->has_unknown_size && !is_forced ? LEAST_COPIED_BYTES : 0, holder);
    write_tiles(&writer, span);
    text_add(text, "        spm_tiled%zu = 1;\n      }\n    }\n  }\n  }\n  if (!spm_tiled%zu) {\n",
             id, id);
    if (!writer.failed) {
        edit_before(edits, span, "%s", text->bytes);
        edit_after(edits, span, " } }");
    }
    text_free(text);
    return !writer.failed;
}
