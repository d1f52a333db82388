#include "sw/optimize/round.h"

#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/report/format.h"
#include "sw/simulate/parallel.h"

/* The candidate is the first member. */
struct remark *remark_of(const struct candidate *candidate)
{
    return (struct remark *)candidate;
}

void candidate_settle(const struct candidate *candidate, bool applied, const char *reason)
{
    struct remark *remark = remark_of(candidate);

    free(remark->reason);
    remark->reason = reason ? string_format("%s", reason) : NULL;
    remark->state = applied ? REMARK_APPLIED : REMARK_DECLINED;
}

/* Swaps the largest other user of the direct ways for its next smaller alternative, or for none. */
static bool shrink(const struct optimizer *optimizer, struct plan *plan, const struct plan *added)
{
    const struct candidate *largest = NULL, *smaller = NULL;

    FOR_EACH_CANDIDATE (member, plan) {
        if (!plan_has(added, member) &&
            candidate_direct_need(member) > (largest ? candidate_direct_need(largest) : 0)) {
            largest = member;
        }
    }
    if (!largest) {
        return false;
    }
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *other = &optimizer->remarks[index]->candidate;

        if (candidates_are_alternatives(largest, other) &&
            candidate_direct_need(other) < candidate_direct_need(largest) &&
            (!smaller || candidate_direct_need(other) > candidate_direct_need(smaller))) {
            smaller = other;
        }
    }
    plan_remove(plan, largest);
    if (smaller) {
        plan_add(plan, smaller);
    }
    return true;
}

void round_add(struct round *round, struct plan added)
{
    const struct optimizer *optimizer = round->optimizer;
    struct move *move = APPEND(round->moves, round->count);

    move->added = added;
    FOR_EACH_CANDIDATE (member, &optimizer->plan) {
        bool stays = true;

        FOR_EACH_CANDIDATE (candidate, &added) {
            stays &= !candidates_exclude_each_other(member, candidate);
        }
        if (stays) {
            plan_add(&move->plan, member);
        }
    }
    FOR_EACH_CANDIDATE (candidate, &added) {
        plan_add(&move->plan, candidate);
    }
    while (plan_direct_bytes(&move->plan) > optimizer->subject.most_direct_bytes &&
           shrink(optimizer, &move->plan, &added)) {
    }
}

void round_add_one(struct round *round, const struct candidate *candidate)
{
    struct plan added = {0};

    plan_add(&added, candidate);
    round_add(round, added);
}

void round_add_removal(struct round *round, const struct candidate *candidate)
{
    struct move *move = APPEND(round->moves, round->count);

    move->plan = plan_copy(&round->optimizer->plan);
    plan_remove(&move->plan, candidate);
}

void round_drop(struct round *round, struct move *move)
{
    plan_free(&move->added);
    plan_free(&move->plan);
    *move = round->moves[--round->count];
}

static void adopt(struct optimizer *optimizer, struct move *move)
{
    uint64_t cycles_without = optimizer->cycles; /* the changes that it puts out */
    const char *pass = move->added.count ? move->added.candidates[0]->pass : NULL;

    FOR_EACH_CANDIDATE (member, &optimizer->plan) {
        if (!plan_has(&move->plan, member)) {
            cycles_without += remark_of(member)->saved_cycles;
            candidate_settle(member, false,
                             move->added.count ? "another change makes better use of its place"
                                               : "later changes make it needless");
            pass = pass ? pass : member->pass;
        }
    }
    FOR_EACH_CANDIDATE (member, &move->plan) {
        if (!plan_has(&optimizer->plan, member)) {
            bool is_alone = move->added.count == 1 && plan_has(&move->added, member);

            candidate_settle(member, true, NULL);
            remark_of(member)->saved_cycles =
                is_alone && move->cycles < cycles_without ? cycles_without - move->cycles : 0;
        }
    }
    *APPEND(optimizer->steps, optimizer->step_count) =
        (struct step){optimizer->subject.forced ? "all" : pass, move->cycles};
    plan_free(&optimizer->plan);
    builder_discard(optimizer->elf);
    free(optimizer->run_cycles);
    optimizer->plan = move->plan;
    optimizer->elf = move->elf;
    optimizer->run_cycles = move->run_cycles;
    optimizer->cycles = move->cycles;
    optimizer->stall_cycles = move->stall_cycles;
    optimizer->rehearsed_cycles = move->rehearsed_cycles;
    *move = (struct move){.added = move->added};
}

static void measure(void *context, size_t index)
{
    struct round *round = context;

    move_measure(round->optimizer, &round->moves[index]);
}

static void run_round(struct round *round)
{
    struct optimizer *optimizer = round->optimizer;
    size_t open = 0;

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        open += optimizer->remarks[index]->state == REMARK_OPEN;
    }
    optimizer_tell(
        optimizer, "measuring: %zu builds done, %zu candidates left, %s so far",
        optimizer->build_count, open,
        format_ratio((double)optimizer->subject.cycles / (double)optimizer->cycles).text);
    parallel_for(round->count, measure, round);
    stop_if_interrupted();
    optimizer->build_count += round->count;
}

static void free_round(struct round *round)
{
    for (struct move *move = round->moves; move < round->moves + round->count; move++) {
        plan_free(&move->added);
        plan_free(&move->plan);
        builder_discard(move->elf);
        free(move->run_cycles);
        free(move->failure);
    }
    free(round->moves);
}

static double score(const struct round *round, const struct move *move)
{
    return move_score(round->optimizer, move, (size_t)(move - round->moves));
}

static bool is_beaten(const struct round *round, const struct move *move)
{
    for (const struct move *other = round->moves;
         move->added.count == 1 && other < round->moves + round->count; other++) {
        if (!other->failure &&
            candidates_are_alternatives(move->added.candidates[0], other->added.candidates[0]) &&
            (score(round, other) < score(round, move) ||
             (score(round, other) == score(round, move) && other < move))) {
            return true;
        }
    }
    return false;
}

static struct move *find_best(const struct round *round)
{
    struct move *best = NULL;

    for (struct move *move = round->moves; move < round->moves + round->count; move++) {
        if (!move->failure && !is_beaten(round, move) && (!best || move->cycles < best->cycles)) {
            best = move;
        }
    }
    return best;
}

void round_play(struct round *round)
{
    struct move *best;

    run_round(round);
    while ((best = find_best(round)) && !move_rehearse(round->optimizer, best)) {
    }
    for (struct move *move = round->moves; move < round->moves + round->count; move++) {
        bool is_alone = move->added.count == 1;
        char *beaten = string_format("it saves %s, and an alternative is preferred",
                                     format_percent(move_gain(round->optimizer, move)).text);
        const char *failure = move->failure            ? move->failure
                              : is_beaten(round, move) ? beaten
                                                       : NULL;
        char *reason =
            string_format("%s%s", is_alone ? "" : "with others, ", failure ? failure : "");

        FOR_EACH_CANDIDATE (candidate, &move->added) {
            if (failure) {
                candidate_settle(candidate, false, reason);
            }
            remark_of(candidate)->is_wrong = move->is_wrong;
            remark_of(candidate)->has_gained = !failure;
        }
        free(reason);
        free(beaten);
    }
    if (best) {
        adopt(round->optimizer, best);
        FOR_EACH_CANDIDATE (candidate, &best->added) {
            if (candidate->refine && !round->optimizer->subject.forced) {
                round->optimizer->pass = candidate->pass;
                candidate->refine(round->optimizer, candidate->context);
            }
        }
    }
    free_round(round);
}
