/* Chooses among the candidates, greedily and by measurement. The result depends on no clock. */
#include "sw/optimize/budget.h"
#include "sw/optimize/round.h"

#define MINOR_GAIN 0.002 /* candidates that expect less of all cycles are tried together */

enum {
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
        budget_charge(optimizer, &round.moves[index].added);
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

static uint64_t expected_of(const struct plan *added)
{
    uint64_t cycles = 0;

    FOR_EACH_CANDIDATE (candidate, added) {
        cycles += candidate->expected_cycles;
    }
    return cycles;
}

/* Of the moves that are slow to compile, keeps those that promise most. */
static void drop_costly(struct round *round)
{
    for (;;) {
        struct move *least = NULL;
        size_t count = 0;

        for (struct move *move = round->moves; move < round->moves + round->count; move++) {
            if (!budget_finds_cheap(round->optimizer, &move->added)) {
                least = count++ && expected_of(&least->added) < expected_of(&move->added) ? least
                                                                                          : move;
            }
        }
        if (count <= BUDGET_LAST_BUILDS) {
            return;
        }
        round_drop(round, least);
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
    drop_costly(&each);
    round_play(&each);
    add_together(&last, NULL, true);
    round_play(&last);
}

/* Prefetching in an inner loop, say, is pure cost once its outer loop prefetches. */
static void try_without_each(struct optimizer *optimizer)
{
    struct plan kept = plan_copy(&optimizer->plan);

    for (size_t index = 0; index + 1 < kept.count && budget_remains(optimizer); index++) {
        struct round round = {optimizer, NULL, 0};

        if (kept.candidates[index]->edits.count) {
            budget_charge(optimizer, &(struct plan){&kept.candidates[index], 1});
            round_add_removal(&round, kept.candidates[index]);
            round_play(&round);
        }
    }
    plan_free(&kept);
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
        budget_open(optimizer);
        while (budget_remains(optimizer) && try_most_promising(optimizer)) {
        }
        try_the_rest(optimizer);
        try_without_each(optimizer);
        try_keeping_buffer(optimizer);
    }
    decline_open(optimizer);
}
