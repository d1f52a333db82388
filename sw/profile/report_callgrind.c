/* Callgrind's profile format, version 1, for KCachegrind and callgrind_annotate. */
#include <inttypes.h>
#include <string.h>

#include "sw/optimize/text.h"
#include "sw/profile/report.h"
#include "sw/report/output.h"

/* A name ends with its line. */
static void add_name(struct text *text, const char *key, const char *name)
{
    name = name ? name : "???";
    text_add(text, "%s%.*s\n", key, (int)strcspn(name, "\r\n"), name);
}

static void add_events(struct text *text, const struct costs *costs, uint64_t cycles)
{
    text_add(text, " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", cycles,
             costs->stall_cycles, costs->misses, costs->accesses[0], costs->accesses[1]);
}

/* Makes the instruction's function and file the current ones, and returns its line. */
static unsigned add_position(struct text *text, struct image *image, uint32_t pc,
                             spmkit_place *current)
{
    spmkit_place place = image_place(image, pc);

    if (place.function != current->function) {
        uint32_t entry = image->functions.items[image_function_at(image, pc)].address;

        current->file = image_place(image, entry).file;
        add_name(text, "fl=", current->file);
        add_name(text, "fn=", place.function);
    }
    if (place.file != current->file) {
        add_name(text, "fi=", place.file);
    }
    *current = place;
    return place.line;
}

static void add_own_costs(struct text *text, const struct summary *summary, spmkit_place *current)
{
    const struct profile *profile = summary->profile;

    for (size_t index = 0; index < profile->instruction_count; index++) {
        const struct instruction_costs *instruction = &profile->instructions[index];
        unsigned line = add_position(text, profile->image, instruction->pc, current);

        text_add(text, "0x%x %u", instruction->pc, line);
        add_events(text, &instruction->costs, 0);
    }
    /* Cycles are known by function, and stand on its first line. */
    for (size_t index = 0; index < summary->function_count; index++) {
        const struct symbol_costs *function = &summary->functions[index];
        unsigned line = add_position(text, profile->image, function->symbol->address, current);

        text_add(text, "0x%x %u", function->symbol->address, line);
        add_events(text, &(struct costs){0}, function->time.cycles);
    }
}

static void add_calls(struct text *text, const struct profile *profile, spmkit_place *current)
{
    for (size_t index = 0; index < profile->calls.edge_count; index++) {
        const struct edge *edge = &profile->calls.edges[index];
        uint32_t entry = profile->image->functions.items[edge->callee].address;
        spmkit_place callee = image_place(profile->image, entry);
        unsigned line = add_position(text, profile->image, edge->pc, current);

        add_name(text, "cfi=", callee.file);
        add_name(text, "cfn=", callee.function);
        text_add(text, "calls=%" PRIu64 " 0x%x %u\n0x%x %u", edge->calls, entry, callee.line,
                 edge->pc, line);
        add_events(text, &edge->inclusive.costs, edge->inclusive.cycles);
    }
}

void profile_save_callgrind(struct summary *summary, const char *path)
{
    const char *program = summary->trial->options.program;
    struct text text = {0};
    spmkit_place current = {0};

    text_add(&text, "# callgrind format\nversion: 1\ncreator: spmkit " SPMKIT_VERSION "\n");
    add_name(&text, "cmd: ", program);
    text_add(&text, "positions: instr line\n"
                    "event: Stalls : Stall cycles\n"
                    "event: References = Loads + Stores\n"
                    "events: Cycles Stalls Misses Loads Stores\n"
                    "summary:");
    add_events(&text, &summary->profile->total, summary->trial->statistics.whole.cycles);
    add_name(&text, "\nob=", program);
    add_own_costs(&text, summary, &current);
    add_calls(&text, summary->profile, &current);
    output_write(path, text.bytes, text.length);
    text_free(&text);
}
