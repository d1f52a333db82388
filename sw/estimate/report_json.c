#include "sw/estimate/report.h"
#include "sw/report/json.h"

#define NUMBER(value) ((json_int_t)(value))

static json_t *copy_json(const struct copy *copy)
{
    const struct traffic *traffic = &copy->traffic;
    json_t *lines = json_array();

    for (size_t i = 0; i < copy->accesses.count; i++) {
        json_array_append_new(lines,
                              json_integer(copy->accesses.items[i].reference->node->range.line));
    }
    return json_pack("{so si si so sb sI sI sI sI sI sI sI sI sb sb ss*}", "array",
                     report_text(copy->accesses.array->name), "line", copy->loop->node->range.line,
                     "depth", copy->loop->depth, "reference_lines", lines, "partial",
                     copy->is_partial, "size", NUMBER(traffic->size), "size_bytes",
                     NUMBER(copy->size_bytes), "reuse", NUMBER(traffic->reuse), "update",
                     NUMBER(traffic->size - traffic->reuse), "accesses", NUMBER(copy->access_count),
                     "misses", NUMBER(copy->misses), "fetched", NUMBER(traffic->fetched),
                     "written_back", NUMBER(traffic->written_back), "useful", copy->is_useful,
                     "exact", !copy->approximation, "approximation", copy->approximation);
}

/* In the version's `copies`. */
static size_t index_of(const struct reuse_tree *tree, const struct copy *copy)
{
    const struct reuse_chain *chain = tree->chains;
    size_t index = 0;

    for (; chain->accesses.array != copy->accesses.array; chain++) {
        index += chain->copy_count;
    }
    return index + (size_t)(copy - chain->copies);
}

static json_t *point_json(const struct point *point)
{
    return json_pack("{sI sI}", "size_bytes", NUMBER(point->size_bytes), "misses",
                     NUMBER(point->misses));
}

static json_t *chosen_point_json(const struct estimate *estimate, const struct version *version,
                                 const struct point *point)
{
    const struct assignment *assignment = &version->assignment;
    json_t *object = point_json(point), *copies = json_array();

    for (size_t i = 0; i < assignment->choice_count; i++) {
        if (is_chosen(&assignment->choices[i], point)) {
            json_array_append_new(
                copies,
                json_integer(NUMBER(index_of(&version->tree, assignment->choices[i].copy))));
        }
    }
    json_object_set_new(object, "energy_pj",
                        json_real(estimate_energy_at_pj(estimate, version, point->size_bytes)));
    json_object_set_new(object, "copies", copies);
    return object;
}

static json_t *list_in(json_t *object, const char *key)
{
    json_t *list = json_array();

    json_object_set_new(object, key, list);
    return list;
}

static void add_tree(json_t *object, const struct reuse_tree *tree)
{
    json_t *notes = list_in(object, "notes"), *arrays = list_in(object, "arrays");
    json_t *copies = list_in(object, "copies");

    for (const struct nest_note *note = tree->notes; note < tree->notes + tree->note_count;
         note++) {
        json_array_append_new(
            notes, json_pack("{so si so}", "file", report_text(note->node->range.file->path),
                             "line", note->node->range.line, "text", report_text(note->text)));
    }
    for (size_t i = 0; i < tree->chain_count; i++) {
        const struct reuse_chain *chain = &tree->chains[i];

        json_array_append_new(
            arrays, json_pack("{so sI sb}", "name", report_text(chain->accesses.array->name),
                              "element_bytes", NUMBER(chain->accesses.array->element_bytes),
                              "recomputed", chain->is_recomputed));
        for (size_t j = 0; j < chain->copy_count; j++) {
            json_array_append_new(copies, copy_json(&chain->copies[j]));
        }
    }
}

static void add_energies(json_t *object, const struct estimate *estimate,
                         const struct version *version)
{
    json_t *energies = list_in(object, "energy"), *hierarchies = list_in(object, "hierarchies");

    for (int64_t size = 0; size <= estimate_largest_size(estimate); size = next_listed_size(size)) {
        json_array_append_new(energies,
                              json_pack("{sI sf}", "size_bytes", NUMBER(size), "energy_pj",
                                        estimate_energy_at_pj(estimate, version, size)));
    }
    for (size_t i = 0; i < estimate->hierarchy_count; i++) {
        struct hierarchy hierarchy = estimate->hierarchies[i];
        json_t *entry =
            json_pack("{sf}", "energy_pj", estimate_energy_pj(estimate, version, hierarchy));
        json_t *sizes = list_in(entry, "sizes_bytes");

        for (size_t j = 0; j < hierarchy.layer_count; j++) {
            json_array_append_new(sizes, json_integer(hierarchy.sizes_bytes[j]));
        }
        json_array_append_new(hierarchies, entry);
    }
}

static json_t *version_json(const struct estimate *estimate, const struct version *version)
{
    const struct reuse_tree *tree = &version->tree;
    const struct curve *curve = &version->assignment.curve;
    json_t *object = json_pack(
        "{so sb sb sI sI sI sI sf}", "file", report_text(version->path), "dominated",
        version->beater != NULL, "exact", tree->is_exact, "accesses", NUMBER(tree->access_count),
        "references", NUMBER(tree->nest->reference_count), "uncovered_references",
        NUMBER(tree->uncovered_count), "best_size_bytes", NUMBER(version->thriftiest->size_bytes),
        "analysis_seconds", version->analysis_seconds);
    json_t *pareto = list_in(object, "pareto"), *exact = list_in(object, "exact_pareto");

    for (size_t i = 0; i < curve->count; i++) {
        json_array_append_new(pareto, chosen_point_json(estimate, version, &curve->points[i]));
    }
    for (size_t i = 0; i < version->exact.count; i++) {
        json_array_append_new(exact, point_json(&version->exact.points[i]));
    }
    add_energies(object, estimate, version);
    add_tree(object, tree);
    return object;
}

void estimate_save_json(const struct estimate *estimate, const char *path)
{
    json_t *document = report_document("estimate");

    json_object_set_new(document, "function", report_text(estimate->function));
    json_object_set_new(document, "best", report_text(estimate->best->path));

    json_t *winners = list_in(document, "winners"), *versions = list_in(document, "versions");

    for (size_t i = 0; i < estimate->range_count; i++) {
        json_array_append_new(winners, json_pack("{sI so}", "from_bytes",
                                                 NUMBER(estimate->ranges[i].from_bytes), "file",
                                                 report_text(estimate->ranges[i].winner->path)));
    }
    for (size_t i = 0; i < estimate->version_count; i++) {
        json_array_append_new(versions, version_json(estimate, &estimate->versions[i]));
    }
    report_save(document, path);
}
