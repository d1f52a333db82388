/* Chooses among the candidates, greedily and by measurement.
 *
 * A move adds candidates to the best plan so far, and puts out what is in their way. Where the
 * direct ways run short, the plan's other users of them change to smaller alternatives, so the
 * moves of all passes together try the divisions of the SRAM. The result depends on no clock. */
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/optimizer.h"
#include "sw/report/format.h"
#include "sw/simulate/parallel.h"

/* Shares of all cycles. */
#define LEAST_GAIN 0.0005
#define LEAST_DIRECT_GAIN 0.01 /* other inputs may need the managed ways more */
#define MOST_LOSS 0.005        /* on any one input */
#define MINOR_GAIN 0.002       /* candidates that expect less are tried together */

/* The budget is in seconds of one core, as a rough model of a host counts them. */
#define BUDGET_SECONDS 45.0
#define INSTRUCTIONS_A_SECOND 50e6
#define SOURCE_BYTES_A_SECOND 40e3
#define LINK_SECONDS 0.15

enum {
    LEAST_BUILDS = 8,
    ROUND_MOVES = 2, /* at least, where there are as many */
    ROUND_ALTERNATIVES = 4,
    FORCED_SLOWDOWN = 50,
    FORCED_EXTRA_CYCLES = 100000000
};

struct move {
    struct plan added;
    struct plan plan;
    char *elf;
    uint64_t *run_cycles;
    uint64_t cycles;
    char *failure; /* why it cannot be kept, or NULL */
    bool is_wrong; /* it does not build, or changes the results */
};

struct round {
    struct optimizer *optimizer;
    struct move *moves;
    size_t count;
};

/* The candidate is the first member. */
static struct remark *remark_of(const struct candidate *candidate)
{
    return (struct remark *)candidate;
}

static void settle(const struct candidate *candidate, bool applied, const char *reason)
{
    struct remark *remark = remark_of(candidate);

    free(remark->reason);
    remark->reason = reason ? string_format("%s", reason) : NULL;
    remark->state = applied ? REMARK_APPLIED : REMARK_DECLINED;
}

static uint32_t need(const struct candidate *candidate)
{
    return candidate->direct_bytes + candidate->buffer_bytes;
}

/* Swaps the largest other user of the direct ways for its next smaller alternative, or for none. */
static bool shrink(const struct optimizer *optimizer, struct plan *plan, const struct plan *added)
{
    const struct candidate *largest = NULL, *smaller = NULL;

    FOR_EACH_CANDIDATE (member, plan) {
        if (!plan_has(added, member) && need(member) > (largest ? need(largest) : 0)) {
            largest = member;
        }
    }
    if (!largest) {
        return false;
    }
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *other = &optimizer->remarks[index]->candidate;

        if (candidates_are_alternatives(largest, other) && need(other) < need(largest) &&
            (!smaller || need(other) > need(smaller))) {
            smaller = other;
        }
    }
    plan_remove(plan, largest);
    if (smaller) {
        plan_add(plan, smaller);
    }
    return true;
}

static bool exclude_each_other(const struct candidate *left, const struct candidate *right)
{
    return candidates_are_alternatives(left, right) || edits_conflict(&left->edits, &right->edits);
}

/* Whether the candidate can join with nothing put out. */
static bool fits(const struct optimizer *optimizer, struct plan *plan,
                 const struct candidate *candidate)
{
    FOR_EACH_CANDIDATE (member, plan) {
        if (exclude_each_other(member, candidate)) {
            return false;
        }
    }
    plan_add(plan, candidate);
    bool has_room = plan_direct_bytes(plan) <= optimizer->subject.most_direct_bytes;
    plan_remove(plan, candidate);
    return has_room;
}

/* Takes `added`, whose candidates must go together. */
static void add_move(struct round *round, struct plan added)
{
    const struct optimizer *optimizer = round->optimizer;
    struct move *move = APPEND(round->moves, round->count);

    move->added = added;
    FOR_EACH_CANDIDATE (member, &optimizer->plan) {
        bool stays = true;

        FOR_EACH_CANDIDATE (candidate, &added) {
            stays &= !exclude_each_other(member, candidate);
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

static void add_single_move(struct round *round, const struct candidate *candidate)
{
    struct plan added = {0};

    plan_add(&added, candidate);
    add_move(round, added);
}

static void run_move(const struct optimizer *optimizer, struct move *move)
{
    const struct training *training = &optimizer->training;
    spmkit_error difference;

    move->run_cycles = allocated(calloc(training->count, sizeof *move->run_cycles));
    for (size_t run = 0; run < training->count && !move->failure; run++) {
        uint64_t best = optimizer->run_cycles[run];
        uint64_t *cycles = &move->run_cycles[run];

        *cycles = optimizer->subject.forced ? best * FORCED_SLOWDOWN + FORCED_EXTRA_CYCLES
                                            : best + (uint64_t)((double)best * MOST_LOSS);

        enum verdict verdict = training_check(training, move->elf, run, cycles, &difference);
        if (verdict == VERDICT_DIFFERENT) {
            move->failure = string_format("it changes the results: %s", difference.message);
            move->is_wrong = true;
        } else if (verdict == VERDICT_TOO_SLOW) {
            move->failure = training->count == 1
                                ? string_format("it is slower")
                                : string_format("it is slower on '%s'", training->runs[run].line);
        }
        move->cycles += *cycles;
    }
}

static double least_gain(const struct plan *added)
{
    double least = 1;

    FOR_EACH_CANDIDATE (candidate, added) {
        double floor = candidate->direct_bytes ? LEAST_DIRECT_GAIN : LEAST_GAIN;
        double own = candidate->least_gain > floor ? candidate->least_gain : floor;

        least = own < least ? own : least;
    }
    return least;
}

static double gain_of(const struct optimizer *optimizer, const struct move *move)
{
    return 1 - (double)move->cycles / (double)optimizer->cycles;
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

    double gain = gain_of(optimizer, move);
    if (!move->failure && !optimizer->subject.forced && gain < least_gain(&move->added)) {
        move->failure = gain < LEAST_GAIN
                            ? string_format("it saves no cycles")
                            : string_format("it saves only %s", format_percent(gain).text);
    }
}

static void adopt(struct optimizer *optimizer, struct move *move)
{
    FOR_EACH_CANDIDATE (member, &optimizer->plan) {
        if (!plan_has(&move->plan, member)) {
            settle(member, false, "another change makes better use of its place");
        }
    }
    FOR_EACH_CANDIDATE (member, &move->plan) {
        if (!plan_has(&optimizer->plan, member)) {
            bool is_alone = move->added.count == 1 && plan_has(&move->added, member);

            settle(member, true, NULL);
            remark_of(member)->saved_cycles =
                is_alone && move->cycles < optimizer->cycles ? optimizer->cycles - move->cycles : 0;
        }
    }
    *APPEND(optimizer->steps, optimizer->step_count) = (struct step){
        optimizer->subject.forced ? "all" : move->added.candidates[0]->pass, move->cycles};
    plan_free(&optimizer->plan);
    builder_discard(optimizer->elf);
    free(optimizer->run_cycles);
    optimizer->plan = move->plan;
    optimizer->elf = move->elf;
    optimizer->run_cycles = move->run_cycles;
    optimizer->cycles = move->cycles;
    *move = (struct move){.added = move->added};
}

/* What a move costs, in the budget's seconds. */
static double cost(const struct optimizer *optimizer, const struct move *move)
{
    double seconds = LINK_SECONDS;

    for (size_t run = 0; run < optimizer->training.count; run++) {
        seconds +=
            (double)optimizer->training.runs[run].totals.instructions / INSTRUCTIONS_A_SECOND;
    }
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
    for (size_t index = 0; index < round->count; index++) {
        optimizer->spent_seconds += cost(optimizer, &round->moves[index]);
    }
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

static bool is_beaten(const struct round *round, const struct move *move)
{
    for (const struct move *other = round->moves; other < round->moves + round->count; other++) {
        if (!other->failure &&
            candidates_are_alternatives(move->added.candidates[0], other->added.candidates[0]) &&
            (other->cycles < move->cycles || (other->cycles == move->cycles && other < move))) {
            return true;
        }
    }
    return false;
}

/* Adopts the best move. The others that gained stay open, to be measured on top of it. */
static void play(struct round *round)
{
    struct move *best = NULL;

    run_round(round);
    for (struct move *move = round->moves; move < round->moves + round->count; move++) {
        bool is_alone = move->added.count == 1;
        char *beaten = string_format("it saves %s, and an alternative more",
                                     format_percent(gain_of(round->optimizer, move)).text);
        const char *failure = move->failure                        ? move->failure
                              : is_alone && is_beaten(round, move) ? beaten
                                                                   : NULL;
        char *reason =
            string_format("%s%s", is_alone ? "" : "with others, ", failure ? failure : "");

        FOR_EACH_CANDIDATE (candidate, &move->added) {
            if (failure) {
                settle(candidate, false, reason);
            }
            remark_of(candidate)->is_wrong = move->is_wrong;
            remark_of(candidate)->has_gained = !failure;
        }
        if (!failure && (!best || move->cycles < best->cycles)) {
            best = move;
        }
        free(reason);
        free(beaten);
    }
    if (best) {
        adopt(round->optimizer, best);
    }
    free_round(round);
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
        bool has_hope = optimizer->remarks[index]->state != REMARK_OPEN || need(candidate);

        for (size_t other = 0; other < optimizer->remark_count && !has_hope; other++) {
            const struct remark *remark = optimizer->remarks[other];

            if (candidates_are_alternatives(candidate, &remark->candidate)) {
                failures += remark->state == REMARK_DECLINED;
                has_hope = remark->has_gained;
            }
        }
        if (!has_hope && failures >= ROUND_ALTERNATIVES * optimizer->effort) {
            settle(candidate, false, "its likelier alternatives save nothing");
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
                add_single_move(&round, &remark->candidate);
            }
        }
    }
    if (!round.count) {
        return false;
    }
    play(&round);
    give_up_hopeless(optimizer);
    return true;
}

/* The open candidates of a pass, or of all, that go with the plan and with each other. */
static struct plan open_together(const struct optimizer *optimizer, const char *pass)
{
    struct plan plan = plan_copy(&optimizer->plan);
    struct plan added = {0};

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *candidate = &optimizer->remarks[index]->candidate;

        if (optimizer->remarks[index]->state == REMARK_OPEN && (!pass || candidate->pass == pass) &&
            (!pass || !candidate->least_gain || !added.count) &&
            fits(optimizer, &plan, candidate)) {
            plan_add(&plan, candidate);
            plan_add(&added, candidate);
        }
    }
    plan_free(&plan);
    return added;
}

static void try_together(struct optimizer *optimizer, const char *pass)
{
    struct plan added = open_together(optimizer, pass);
    struct round round = {optimizer, NULL, 0};

    if (added.count) {
        add_move(&round, added);
        play(&round);
    }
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
            if (exclude_each_other(member, candidate)) {
                reason = "another change takes its place";
            }
        }
        settle(candidate, false, reason);
    }
}

static void decline_impossible(struct optimizer *optimizer)
{
    const struct subject *subject = &optimizer->subject;

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct candidate *candidate = &optimizer->remarks[index]->candidate;

        if (need(candidate) > subject->most_direct_bytes) {
            settle(candidate, false, "the direct ways have no room for it");
        } else if (subject->emits && (candidate->after_link || candidate_moves_values(candidate))) {
            settle(candidate, false, "it needs a step after the link, which --emit cannot give");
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
        add_single_move(&round, candidate);
        play(&round);
    }
}

void search(struct optimizer *optimizer)
{
    decline_impossible(optimizer);
    if (optimizer->subject.forced) {
        try_together(optimizer, NULL);
    } else {
        const char *latest = NULL;

        while (has_budget(optimizer) && try_most_promising(optimizer)) {
        }
        for (size_t index = 0; index < optimizer->remark_count; index++) {
            const struct remark *remark = optimizer->remarks[index];

            if (remark->state == REMARK_OPEN && remark->candidate.pass != latest) {
                latest = remark->candidate.pass;
                try_together(optimizer, latest);
            }
        }
        try_keeping_buffer(optimizer);
    }
    decline_open(optimizer);
}
