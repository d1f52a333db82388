/* What the source lines of a study's references did, and how they read. */
#include <ctype.h>

#include "sw/optimize/irregular/study.h"
#include "sw/simulate/config.h"

#define LEAST_LINE_SHARE 0.001 /* of all cycles, in a line's stalls */

enum {
    MOST_ACCESSES_FOR_A_STALL = 8, /* of one cycle */
    MOST_SPELLED_BYTES = 40
};

bool study_is_hot(const struct study *study, const struct reference *reference)
{
    const struct optimizer *optimizer = study->walk.census->optimizer;
    const struct subject *subject = optimizer_subject(optimizer);
    struct heat heat = optimizer_node_heat(optimizer, reference->node);

    /* The compiler loads the fields of a copied struct where they are used, on other lines. */
    return subject->forced || reference->node->type->kind == TYPE_STRUCT ||
           (heat.stall_cycles * MOST_ACCESSES_FOR_A_STALL >= heat.accesses &&
            (double)heat.stall_cycles >= LEAST_LINE_SHARE * (double)subject->cycles);
}

uint64_t study_stalls(const struct study *study, const struct reference *const *references,
                      size_t count)
{
    const struct optimizer *optimizer = study->walk.census->optimizer;
    uint64_t latency = config_value(optimizer_subject(optimizer)->config, "memory.latency");
    uint64_t total = 0;

    for (size_t index = 0; index < count; index++) {
        const struct source_range *line = &references[index]->node->range;
        uint64_t stalls = optimizer_node_heat(optimizer, references[index]->node).stall_cycles;
        uint64_t most = 0;
        bool is_first = true;

        for (size_t other = 0; other < count; other++) {
            const struct source_range *range = &references[other]->node->range;

            if (range->file == line->file && range->line == line->line) {
                is_first &= other >= index;
                most += study->region->iterations * latency;
            }
        }
        total += !is_first ? 0 : stalls < most ? stalls : most;
    }
    return total;
}

const char *study_spelling(const struct study *study, const struct source_node *node)
{
    const char *text = node->range.file->text;
    char *spelling = arena_allocate(study->arena, MOST_SPELLED_BYTES + 1);
    size_t length = 0, at = node->range.begin;

    for (; at < node->range.end && length < MOST_SPELLED_BYTES; at++) {
        if (!isspace((unsigned char)text[at])) {
            spelling[length++] = text[at];
        } else if (length && spelling[length - 1] != ' ') {
            spelling[length++] = ' ';
        }
    }
    return arena_format(study->arena, "%s%s", spelling, at < node->range.end ? "..." : "");
}
