/* Chooses among the candidates, greedily and by measurement. The result depends on no clock. */
#include <string.h>

#include "sw/optimize/round.h"

#define MINOR_GAIN 0.002 /* candidates that expect less of all cycles are tried together */

/* The budget is in seconds of one core, as a rough model of a host counts them. */
#define BUDGET_SECONDS 50.0
#define INSTRUCTIONS_A_SECOND 50e6
#define SOURCE_BYTES_A_SECOND 40e3
#define LINK_SECONDS 0.15

enum {
    STUDY_BUILDS = 4, /* what building and profiling took before the search */
    LEAST_BUILDS = 6,
    ROUND_MOVES = 2, /* at least, where there are as many */
    ROUND_ALTERNATIVES = 4
};

/* Whether the candidate can join with nothing put out. */
static bool fits(const struct optimizer *optimizer, struct plan *plan,
                 const struct candidate *candidate)
{
    FOR_EACH_CANDIDATE (member, plan) {
        if (candidates_exclude_each_other(member, candidate)) {
            return false;
        }
    }
    plan_add(plan, candidate);
    bool has_room = plan_direct_bytes(plan) <= optimizer->subject.most_direct_bytes;
    plan_remove(plan, candidate);
    return has_room;
}

static double run_cost(const struct optimizer *optimizer)
{
    double seconds = LINK_SECONDS;

    for (size_t run = 0; run < optimizer->training.count; run++) {
        seconds +=
            (double)optimizer->training.runs[run].totals.instructions / INSTRUCTIONS_A_SECOND;
    }
    return seconds;
}

static double study_cost(const struct optimizer *optimizer)
{
    size_t largest = 0;

    for (size_t index = 0; index < optimizer->unit_count; index++) {
        size_t bytes = optimizer->units[index].file.text.length;

        largest = bytes > largest ? bytes : largest;
    }
    return STUDY_BUILDS * (run_cost(optimizer) + (double)largest / SOURCE_BYTES_A_SECOND);
}

static double cost(const struct optimizer *optimizer, const struct move *move)
{
    double seconds = run_cost(optimizer);

    for (size_t index = 0; index < optimizer->unit_count; index++) {
        const struct user_file *file = &optimizer->units[index].file;
        bool is_edited = false;

        FOR_EACH_CANDIDATE (candidate, &move->added) {
            for (size_t edit = 0; edit < candidate->edits.count; edit++) {
                const struct edit *change = &candidate->edits.items[edit];

                is_edited |= change->span.file == file;
                seconds += change->span.file == file
                               ? (double)strlen(change->text) / SOURCE_BYTES_A_SECOND
                               : 0;
            }
        }
        seconds += is_edited ? (double)file->text.length / SOURCE_BYTES_A_SECOND : 0;
    }
    return seconds;
}

static bool has_budget(const struct optimizer *optimizer)
{
    return optimizer->spent_seconds < BUDGET_SECONDS * optimizer->effort ||
           (double)optimizer->build_count < LEAST_BUILDS * optimizer->effort;
}

static bool is_minor(const struct optimizer *optimizer, const struct candidate *candidate)
{
    return (double)candidate->expected_cycles < MINOR_GAIN * (double)optimizer->subject.cycles;
}

static bool is_in_round(const struct round *round, const struct remark *remark)
{
    for (size_t index = 0; index < round->count; index++) {
        if (plan_has(&round->moves[index].added, &remark->candidate)) {
            return true;
        }
    }
    return false;
}

/* The open candidate that promises most. A pass's promises count for less with each of its changes
 * that has been measured and declined, so that no pass spends the whole budget. */
static const struct candidate *most_promising(const struct round *round)
{
    const struct optimizer *optimizer = round->optimizer;
    const struct candidate *best = NULL;
    double best_promise = -1;

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct remark *remark = optimizer->remarks[index];
        const struct candidate *candidate = &remark->candidate;
        double failures = 0;

        if (remark->state != REMARK_OPEN || is_minor(optimizer, candidate) ||
            is_in_round(round, remark)) {
            continue;
        }
        for (size_t other = 0; other < optimizer->remark_count; other++) {
            failures += optimizer->remarks[other]->reason &&
                        optimizer->remarks[other]->candidate.pass == candidate->pass;
        }

        double promise = remark->has_gained ? (double)optimizer->subject.cycles
                                            : (double)candidate->expected_cycles / (1 + failures);
        if (promise > best_promise) {
            best = candidate;
            best_promise = promise;
        }
    }
    return best;
}

/* Declines the rest of a group whose likeliest alternatives have all failed. */
static void give_up_hopeless(struct optimizer *optimizer)
{
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *candidate = &optimizer->remarks[index]->candidate;
        double failures = 0;
        bool has_hope =
            optimizer->remarks[index]->state != REMARK_OPEN || candidate_direct_need(candidate);

        for (size_t other = 0; other < optimizer->remark_count && !has_hope; other++) {
            const struct remark *remark = optimizer->remarks[other];

            if (candidates_are_alternatives(candidate, &remark->candidate)) {
                failures += remark->state == REMARK_DECLINED;
                has_hope = remark->has_gained;
            }
        }
        if (!has_hope && failures >= ROUND_ALTERNATIVES * optimizer->effort) {
            candidate_settle(candidate, false, "its likelier alternatives save nothing");
        }
    }
}

static bool try_most_promising(struct optimizer *optimizer)
{
    struct round round = {optimizer, NULL, 0};

    for (const struct candidate *first;
         round.count < ROUND_MOVES && (first = most_promising(&round));) {
        size_t most = round.count + ROUND_ALTERNATIVES;

        for (size_t index = 0; index < optimizer->remark_count; index++) {
            const struct remark *remark = optimizer->remarks[index];

            if (remark->state == REMARK_OPEN && round.count < most &&
                candidates_are_alternatives(first, &remark->candidate) &&
                !is_in_round(&round, remark)) {
                round_add_one(&round, &remark->candidate);
            }
        }
    }
    if (!round.count) {
        return false;
    }
    for (size_t index = 0; index < round.count; index++) {
        optimizer->spent_seconds += cost(optimizer, &round.moves[index]);
    }
    round_play(&round);
    give_up_hopeless(optimizer);
    return true;
}

/* Adds a move with the open candidates of a pass, or of all, that go with the plan and with each
 * other. Of those that must each prove their worth, it takes only the first. */
static void add_together(struct round *round, const char *pass, bool only_winners)
{
    const struct optimizer *optimizer = round->optimizer;
    struct plan plan = plan_copy(&optimizer->plan);
    struct plan added = {0};
    bool is_forced = optimizer->subject.forced;
    double expected_cycles = 0;

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct remark *remark = optimizer->remarks[index];
        const struct candidate *candidate = &remark->candidate;

        if (remark->state == REMARK_OPEN && (!pass || candidate->pass == pass) &&
            (only_winners ? remark->has_gained
                          : is_forced || !candidate->least_gain || !added.count) &&
            fits(optimizer, &plan, candidate)) {
            plan_add(&plan, candidate);
            plan_add(&added, candidate);
            expected_cycles += (double)candidate->expected_cycles;
        }
    }
    plan_free(&plan);
    if (added.count &&
        (is_forced || expected_cycles >= LEAST_GAIN * (double)optimizer->subject.cycles)) {
        round_add(round, added);
    } else {
        plan_free(&added);
    }
}

/* What the budget has left over gets one move for each pass, and the winners a last one. */
static void try_the_rest(struct optimizer *optimizer)
{
    struct round each = {optimizer, NULL, 0}, last = {optimizer, NULL, 0};
    struct strings passes = {0};

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const char *pass = optimizer->remarks[index]->candidate.pass;

        if (!strings_have(&passes, pass)) {
            strings_add(&passes, "%s", pass);
            add_together(&each, pass, false);
        }
    }
    strings_free(&passes);
    round_play(&each);
    add_together(&last, NULL, true);
    round_play(&last);
}

static void decline_open(struct optimizer *optimizer)
{
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *candidate = &optimizer->remarks[index]->candidate;
        const char *reason = is_minor(optimizer, candidate)
                                 ? "it promises too little"
                                 : "it was not measured; --effort allows more builds";

        if (optimizer->remarks[index]->state != REMARK_OPEN) {
            continue;
        }
        if (optimizer->subject.forced) {
            reason = "the direct ways are full";
        }
        FOR_EACH_CANDIDATE (member, &optimizer->plan) {
            if (candidates_exclude_each_other(member, candidate)) {
                reason = "another change takes its place";
            }
        }
        candidate_settle(candidate, false, reason);
    }
}

static void decline_impossible(struct optimizer *optimizer)
{
    const struct subject *subject = &optimizer->subject;

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *candidate = &optimizer->remarks[index]->candidate;

        if (candidate_direct_need(candidate) > subject->most_direct_bytes) {
            candidate_settle(candidate, false, "the direct ways have no room for it");
        } else if (subject->emits && (candidate->after_link || candidate_moves_values(candidate))) {
            candidate_settle(candidate, false,
                             "it needs a step after the link, which --emit cannot give");
        }
    }
}

static void try_keeping_buffer(struct optimizer *optimizer)
{
    if (plan_direct_bytes(&optimizer->plan) > plan_kept_bytes(&optimizer->plan)) {
        optimizer->pass = "policy";

        struct candidate *candidate = optimizer_propose(
            optimizer, (struct site){0}, "keep the buffer's ways direct between the loops");
        struct round round = {optimizer, NULL, 0};

        candidate->least_gain = LEAST_DIRECT_GAIN;
        text_add(&candidate->startup, "spm_fit_keep_buffer();");
        round_add_one(&round, candidate);
        round_play(&round);
    }
}

void search(struct optimizer *optimizer)
{
    decline_impossible(optimizer);
    if (optimizer->subject.forced) {
        struct round round = {optimizer, NULL, 0};

        add_together(&round, NULL, false);
        round_play(&round);
    } else {
        optimizer->spent_seconds = study_cost(optimizer);
        while (has_budget(optimizer) && try_most_promising(optimizer)) {
        }
        try_the_rest(optimizer);
        try_keeping_buffer(optimizer);
    }
    decline_open(optimizer);
}
