#include "sw/optimize/move.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/recursion.h"
#include "sw/optimize/rehearsal.h"
#include "sw/report/format.h"

#define MOST_LOSS 0.005 /* on any one input */
#define MOST_LOSS_FOR_GAIN 0.1

enum {
    FORCED_SLOWDOWN = 50,
    FORCED_EXTRA_CYCLES = 100000000
};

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

static double ways_of(const struct optimizer *optimizer, const struct candidate *candidate)
{
    return ceil((double)candidate_direct_need(candidate) / optimizer->subject.way_bytes);
}

static double least_gain(const struct optimizer *optimizer, const struct plan *added)
{
    double least = 1;

    FOR_EACH_CANDIDATE (candidate, added) {
        double floor = candidate->direct_bytes ? LEAST_DIRECT_GAIN : LEAST_GAIN;
        double own = candidate->least_gain > floor ? candidate->least_gain : floor;

        FOR_EACH_CANDIDATE (member, &optimizer->plan) {
            if (candidates_are_alternatives(member, candidate)) {
                own += 2 * candidate->least_gain +
                       LEAST_DIRECT_GAIN *
                           fmax(0, ways_of(optimizer, candidate) - ways_of(optimizer, member));
            }
        }
        least = own < least ? own : least;
    }
    return least;
}

double move_gain(const struct optimizer *optimizer, const struct move *move)
{
    return 1 - (double)move->cycles / (double)optimizer->cycles;
}

static double weighted(const struct move *move, uint64_t cycles, uint64_t stall_cycles)
{
    return (double)(cycles + (move->added.candidates[0]->hides_stalls ? stall_cycles : 0));
}

static void judge(const struct optimizer *optimizer, struct move *move)
{
    double gain = move_gain(optimizer, move);
    double least = move->added.count ? least_gain(optimizer, &move->added) : LEAST_GAIN;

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

static bool enlarges_recursion(const struct optimizer *optimizer, const struct move *move)
{
    FOR_EACH_CANDIDATE (candidate, &move->plan) {
        if (candidate->recursions) {
            return recursions_grow(candidate->recursions, optimizer->subject.elf, move->elf);
        }
    }
    return false;
}

void move_measure(const struct optimizer *optimizer, struct move *move)
{
    struct text messages = {0};

    move->elf = builder_build(optimizer->builder, &move->plan, &messages);
    if (move->elf && enlarges_recursion(optimizer, move)) {
        move->failure = string_format("it would give a recursion a larger stack frame");
    } else if (move->elf) {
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

/* A large gain in training outweighs a small loss there. */
bool move_rehearse(struct optimizer *optimizer, struct move *move)
{
    double gain = move_gain(optimizer, move);
    double loss = rehearsal_loss(optimizer, move);

    if (loss > fmax(MOST_LOSS, gain * MOST_LOSS_FOR_GAIN)) {
        move->failure =
            string_format("it saves %s, but would lose on larger data", format_percent(gain).text);
    }
    return !move->failure;
}

double move_score(const struct optimizer *optimizer, const struct move *move, size_t rank)
{
    const struct candidate *candidate = move->added.candidates[0];

    return weighted(move, move->cycles, move->stall_cycles) *
           (1 + candidate->least_gain * (double)rank +
            LEAST_DIRECT_GAIN * ways_of(optimizer, candidate));
}
