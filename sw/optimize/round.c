#include "sw/optimize/round.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/rehearsal.h"
#include "sw/report/format.h"
#include "sw/simulate/parallel.h"

#define MOST_LOSS 0.005 /* on any one input */
#define MOST_REHEARSED_LOSS 0.02
#define MOST_LOSS_FOR_GAIN 0.1

enum {
    FORCED_SLOWDOWN = 50,
    FORCED_EXTRA_CYCLES = 100000000
};

/* The candidate is the first member. */
static struct remark *remark_of(const struct candidate *candidate)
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

/* The kept candidate that the move offers another way to hide stalls for, or NULL. */
static const struct candidate *challenged(const struct optimizer *optimizer,
                                          const struct move *move)
{
    const struct candidate *added = move->added.count ? move->added.candidates[0] : NULL;

    FOR_EACH_CANDIDATE (member, &optimizer->plan) {
        if (added && added->hides_stalls && candidates_are_alternatives(member, added)) {
            return member;
        }
    }
    return NULL;
}

/* Fewer stalls may cost up to half of what the challenged candidate saved. */
static uint64_t cycle_limit(const struct optimizer *optimizer, const struct move *move, size_t run)
{
    const struct candidate *kept = challenged(optimizer, move);
    double best = (double)optimizer->run_cycles[run];
    double unchanged = (double)optimizer->training.runs[run].totals.cycles;
    double slack = kept ? (double)remark_of(kept)->saved_cycles / 2 / (double)optimizer->cycles : 0;

    if (optimizer->subject.forced) {
        return optimizer->run_cycles[run] * FORCED_SLOWDOWN + FORCED_EXTRA_CYCLES;
    }
    return (uint64_t)fmin(best * (1 + (kept ? slack : MOST_LOSS)), unchanged * (1 + MOST_LOSS));
}

static void run_move(const struct optimizer *optimizer, struct move *move)
{
    const struct training *training = &optimizer->training;
    spmkit_error difference;

    move->run_cycles = allocated(calloc(training->count, sizeof *move->run_cycles));
    for (size_t run = 0; run < training->count && !move->failure; run++) {
        uint64_t *cycles = &move->run_cycles[run], stall_cycles;

        *cycles = cycle_limit(optimizer, move, run);

        enum verdict verdict =
            training_check(training, move->elf, run, cycles, &stall_cycles, &difference);
        if (verdict == VERDICT_DIFFERENT) {
            move->failure = string_format("it changes the results: %s", difference.message);
            move->is_wrong = true;
        } else if (verdict == VERDICT_TOO_SLOW && optimizer->subject.forced) {
            move->failure = string_format("it takes over %d times as long", FORCED_SLOWDOWN);
            move->is_wrong = true;
        } else if (verdict == VERDICT_TOO_SLOW) {
            move->failure = training->count == 1
                                ? string_format("it is slower")
                                : string_format("it is slower on '%s'", training->runs[run].line);
        }
        move->cycles += *cycles;
        move->stall_cycles += stall_cycles;
    }
}

static double least_gain(const struct plan *best, const struct plan *added)
{
    double least = 1;

    FOR_EACH_CANDIDATE (candidate, added) {
        double floor = candidate->direct_bytes ? LEAST_DIRECT_GAIN : LEAST_GAIN;
        double own = candidate->least_gain > floor ? candidate->least_gain : floor;

        FOR_EACH_CANDIDATE (member, best) {
            own += candidates_are_alternatives(member, candidate) ? 2 * candidate->least_gain : 0;
        }
        least = own < least ? own : least;
    }
    return least;
}

static double gain_of(const struct optimizer *optimizer, const struct move *move)
{
    return 1 - (double)move->cycles / (double)optimizer->cycles;
}

static double weighted(const struct move *move, uint64_t cycles, uint64_t stall_cycles)
{
    return (double)(cycles + (move->added.candidates[0]->hides_stalls ? stall_cycles : 0));
}

static void judge(const struct optimizer *optimizer, struct move *move)
{
    double gain = gain_of(optimizer, move);
    double least = move->added.count ? least_gain(&optimizer->plan, &move->added) : LEAST_GAIN;

    if (challenged(optimizer, move)) {
        double best = weighted(move, optimizer->cycles, optimizer->stall_cycles);

        if (move->cycles > optimizer->subject.cycles ||
            weighted(move, move->cycles, move->stall_cycles) > (1 - least) * best) {
            move->failure = string_format("an alternative is preferred");
        }
    } else if (gain < least) {
        move->failure = gain < LEAST_GAIN
                            ? string_format("it saves no cycles")
                            : string_format("it saves only %s", format_percent(gain).text);
    }
}

static void measure(void *context, size_t index)
{
    struct round *round = context;
    const struct optimizer *optimizer = round->optimizer;
    struct move *move = &round->moves[index];
    struct text messages = {0};

    move->elf = builder_build(optimizer->builder, &move->plan, &messages);
    if (move->elf) {
        run_move(optimizer, move);
    } else {
        char *cause = builder_cause(&messages);

        move->failure = string_format("it does not build: %s", cause);
        move->is_wrong = true;
        free(cause);
    }
    text_free(&messages);

    if (!move->failure && !optimizer->subject.forced) {
        judge(optimizer, move);
    }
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

/* Among alternatives that may well lose on other inputs, a likelier one wins a close race. */
static double score(const struct round *round, const struct move *move)
{
    return weighted(move, move->cycles, move->stall_cycles) *
           (1 + move->added.candidates[0]->least_gain * (double)(move - round->moves));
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

/* Returns false if the move fails. A large gain in training outweighs a small loss there. */
static bool rehearse(struct optimizer *optimizer, struct move *move)
{
    double gain = gain_of(optimizer, move);
    double loss = rehearsal_loss(optimizer, move);

    if (loss > fmax(MOST_REHEARSED_LOSS, gain * MOST_LOSS_FOR_GAIN)) {
        move->failure =
            string_format("it saves %s, but would lose on larger data", format_percent(gain).text);
    }
    return !move->failure;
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
    while ((best = find_best(round)) && !rehearse(round->optimizer, best)) {
    }
    for (struct move *move = round->moves; move < round->moves + round->count; move++) {
        bool is_alone = move->added.count == 1;
        char *beaten = string_format("it saves %s, and an alternative is preferred",
                                     format_percent(gain_of(round->optimizer, move)).text);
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
