#include "sw/optimize/memo/memo.h"

#include <ctype.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/memo/choose.h"
#include "sw/optimize/memo/survey.h"
#include "sw/profile/loops/report.h"
#include "sw/report/json.h"
#include "sw/simulate/config.h"

#define REMARKABLE_SHARE 0.01 /* of all cycles, for a loop that is left alone */

enum {
    FORCED_HISTORY = 2,
    FORCED_WORTH = 8,
    FORCED_PARTS = 8,
    MOST_QUOTED_BYTES = 48,
    LARGE_FILE_BYTES = 16384,
    PAGE_BYTES = 4096
};

static const char *const tracking_runtime[] = {"memo_ranges",     "track", "track_memory",
                                               "stamp_directory", "dtlb",  NULL};

struct profiling {
    struct loop_observer *observer;
    spmkit *simulation;
    bool sees_memory;
};

/* An unsafe loop is marked only for its remark, which is not worth compiling a large file again. */
static bool needs_markers(const struct optimizer *optimizer, const struct change *change)
{
    return !change->best->region->effects.obstacle || !optimizer_subject(optimizer)->run_count ||
           change->unit->file.text.length < LARGE_FILE_BYTES ||
           (double)optimizer_node_heat(optimizer, change->node).cycles >=
               REMARKABLE_SHARE * (double)optimizer_subject(optimizer)->cycles;
}

static const char *build_marked(struct optimizer *optimizer, struct survey *survey,
                                spmkit_error *error)
{
    struct candidate markers = {0};
    size_t count;
    const struct change *changes = survey_changes(survey, true, &count);

    for (size_t index = 0; index < count; index++) {
        if (changes[index].text && needs_markers(optimizer, &changes[index])) {
            change_apply(&changes[index], &markers);
        }
    }
    return optimizer_build(optimizer, &markers, error);
}

const char *memo_build_marked(struct optimizer *optimizer, spmkit_error *error)
{
    struct survey survey = survey_create(optimizer, false);
    const char *elf = build_marked(optimizer, &survey, error);

    survey_destroy(&survey);
    return elf;
}

static void on_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    const struct profiling *profiling = context;

    (void)pc;
    loop_observe_marker(profiling->observer, profiling->simulation, cycle, marker);
}

static void on_access(void *context, const spmkit_access *access)
{
    const struct profiling *profiling = context;

    loop_observe_access(profiling->observer, profiling->simulation, access);
}

static bool attach(void *context, spmkit *simulation, spmkit_error *error)
{
    struct profiling *profiling = context;
    const spmkit_observers observers = {.on_marker = on_marker,
                                        .on_access = profiling->sees_memory ? on_access : NULL,
                                        .context = profiling};

    profiling->simulation = simulation;
    return spmkit_observe(simulation, &observers, error);
}

/* 0 without the memo unit. */
static unsigned sub_page_bytes(const struct subject *subject)
{
    return config_value(subject->config, "dtlb.entries")
               ? PAGE_BYTES / (unsigned)config_value(subject->config, "memo.sub_pages")
               : 0;
}

static void remark_on_others(struct optimizer *optimizer, const struct survey *survey,
                             const struct loop_totals *totals)
{
    const struct subject *subject = optimizer_subject(optimizer);

    for (const struct loop_site *site = totals->sites; site < totals->sites + totals->site_count;
         site++) {
        const struct choice *choice = &survey->choices[site->number];
        const char *reason = loop_site_reason(site);

        if (!site->is_loop || choice->history ||
            (double)site->outer_cycles < REMARKABLE_SHARE * (double)subject->cycles) {
            continue;
        }
        if (!reason) {
            reason = choice->region->range_count && !sub_page_bytes(subject)
                         ? "the hardware has no memo unit"
                         : "a check would add nothing, or cost more than it saves";
        }
        optimizer_decline(optimizer, node_site(choice->region->node), "loop left alone: %s",
                          reason);
    }
}

static void choose_by_profile(struct optimizer *optimizer, struct survey *survey)
{
    const struct subject *subject = optimizer_subject(optimizer);
    struct profiling profiling = {.observer = loop_observer_create()};
    const struct loop_totals *totals = NULL;
    spmkit_error error;
    const char *elf = build_marked(optimizer, survey, &error);

    for (size_t number = 0; number < survey->count; number++) {
        const struct region *region = &survey->regions[number];

        profiling.sees_memory |= region->range_count && !region->effects.obstacle;
    }
    for (size_t run = 0; elf && run < subject->run_count; run++) {
        struct trial trial = optimizer_trial(optimizer, elf, run);

        trial.prepare = attach;
        trial.context = &profiling;
        trial_run(&trial);
        totals = loop_observer_finish(profiling.observer, trial.statistics.whole.cycles);
    }
    if (totals) {
        choose_memos(survey->program.arena, totals, subject->cycles, sub_page_bytes(subject),
                     survey->choices);
        remark_on_others(optimizer, survey, totals);
    } else {
        optimizer_decline(optimizer, (struct site){0},
                          "the program does not build with markers: %s", error.message);
    }
    loop_observer_destroy(profiling.observer);
}

static void choose_all(struct optimizer *optimizer, struct survey *survey)
{
    for (struct choice *choice = survey->choices; choice < survey->choices + survey->count;
         choice++) {
        const struct region *region = choice->region;

        if (region->effects.obstacle) {
            optimizer_decline(optimizer, node_site(region->node), "loop left alone: %s",
                              region->effects.obstacle);
        } else {
            choice->history = FORCED_HISTORY;
            choice->worth = FORCED_WORTH;
            choice->parts = region->has_parts ? FORCED_PARTS : 0;
        }
    }
}

/* On one line, and cut short. */
static const char *quote(struct arena *arena, const struct source_node *node)
{
    const char *at = node->range.file->text + node->range.begin;
    const char *end = node->range.file->text + node->range.end;
    char text[MOST_QUOTED_BYTES];
    int length = 0;

    for (; at < end && length < MOST_QUOTED_BYTES; at++) {
        if (isgraph((unsigned char)*at)) {
            text[length++] = *at;
        } else if (length && text[length - 1] != ' ') {
            text[length++] = ' ';
        }
    }
    return arena_format(arena, "%.*s%s", length, text, at < end ? "..." : "");
}

static const char *describe(struct arena *arena, const struct choice *choice)
{
    const struct region *region = choice->region;

    if (!source_is_loop(region->node)) {
        return quote(arena, region->node);
    }
    return region->has_parts     ? "the loop, in parts"
           : region->range_count ? "the loop, over tracked structures"
                                 : "the loop";
}

/* The compiler may have moved such an expression out of its loop, which markers prevent. */
static bool is_invariant(const struct region *region)
{
    const struct source_node *loop = region->node;

    while (loop && !source_is_loop(loop)) {
        loop = loop->parent;
    }
    SOURCE_FOR_EACH (node, region->node) {
        if (!loop || (node->kind == NODE_NAME && source_assigns(loop, node->symbol))) {
            return false;
        }
    }
    return true;
}

/* A function's expressions are measured together, since the driver can afford few builds. */
static bool go_together(const struct change *one, const struct change *other)
{
    return one == other || (!one->is_loop && !other->is_loop && other->text &&
                            source_enclosing(one->node, NODE_FUNCTION) ==
                                source_enclosing(other->node, NODE_FUNCTION) &&
                            one->is_tracked == other->is_tracked &&
                            is_invariant(one->best->region) == is_invariant(other->best->region));
}

static void propose_group(struct optimizer *optimizer, struct arena *arena, struct change *first,
                          const struct change *end)
{
    const struct change leader = *first;
    const struct choice *best = first->best;
    size_t memo_count = 0;

    for (const struct change *change = first; change < end; change++) {
        if (go_together(first, change)) {
            best = change->best->gain_cycles > best->gain_cycles ? change->best : best;
            memo_count += change->memo_count;
        }
    }

    struct candidate *candidate = optimizer_propose(
        optimizer, node_site(best->region->node), "memoize %s, with a history of %u%s",
        describe(arena, best), best->history,
        memo_count == 1 ? ""
                        : arena_format(arena, ", and %zu more in %s", memo_count - 1,
                                       source_enclosing(leader.node, NODE_FUNCTION)->symbol->name));

    for (struct change *change = first; change < end; change++) {
        if (go_together(first, change)) {
            change_apply(change, candidate);
            candidate->expected_cycles += (uint64_t)change->gain_cycles;
            change->text = NULL;
            change->memo_count = 0;
        }
    }
    candidate->skips_rehearsal = true;
    strings_add(&candidate->runtime, "lib/memo.c");
    for (size_t index = 0; (leader.is_tracked || leader.is_loop) && tracking_runtime[index];
         index++) {
        strings_add(&candidate->runtime, "lib/%s.c", tracking_runtime[index]);
    }
}

static void add_details(struct optimizer *optimizer, const struct survey *survey)
{
    json_t *memos = json_array();

    for (const struct choice *choice = survey->choices; choice < survey->choices + survey->count;
         choice++) {
        struct site site = node_site(choice->region->node);

        if (choice->history) {
            json_array_append_new(
                memos, json_pack("{so si ss si sI}", "file", report_text(site.file), "line",
                                 (int)site.line, "what", describe(survey->program.arena, choice),
                                 "history", (int)choice->history, "expected_cycles",
                                 (json_int_t)choice->gain_cycles));
        }
    }
    json_object_set_new(optimizer_details(optimizer), "memos", memos);
}

void memo_propose(struct optimizer *optimizer)
{
    struct survey survey = survey_create(optimizer, true);
    size_t count;

    if (optimizer_subject(optimizer)->forced) {
        choose_all(optimizer, &survey);
    } else if (survey.count) {
        choose_by_profile(optimizer, &survey);
    }

    struct change *changes = survey_changes(&survey, false, &count);

    for (size_t index = 0; index < count; index++) {
        if (changes[index].text) {
            propose_group(optimizer, survey.program.arena, &changes[index], changes + count);
        } else if (changes[index].memo_count) {
            optimizer_decline(optimizer, node_site(changes[index].node),
                              "left alone: a macro hides something that cannot be written out");
        }
    }
    add_details(optimizer, &survey);
    survey_destroy(&survey);
}
