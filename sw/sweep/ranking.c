#include "sw/sweep/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/simulate/config.h"

bool score_competes(const struct score *score)
{
    return !isnan(score->cycles) && !config_value(score->design->config, "spm.ideal");
}

static int order(double left, double right)
{
    return (left > right) - (left < right);
}

/* A score comes after all that dominate it. */
static int compare_scores(const void *left_pointer, const void *right_pointer)
{
    const struct score *left = *(struct score *const *)left_pointer;
    const struct score *right = *(struct score *const *)right_pointer;
    int by_cycles = order(left->cycles, right->cycles);
    int by_bytes = order((double)left->design->onchip_bytes, (double)right->design->onchip_bytes);
    int by_energy = order(left->energy_pj, right->energy_pj);

    return by_cycles ? by_cycles : by_bytes ? by_bytes : by_energy ? by_energy : left > right;
}

static bool dominates(const struct score *faster, const struct score *other)
{
    uint64_t bytes = faster->design->onchip_bytes, other_bytes = other->design->onchip_bytes;

    return faster->energy_pj <= other->energy_pj && bytes <= other_bytes &&
           (faster->cycles < other->cycles || faster->energy_pj < other->energy_pj ||
            bytes < other_bytes);
}

static void rank(struct ranking *ranking, size_t design_count, double margin)
{
    struct score **sorted = allocated(calloc(design_count, sizeof(struct score *)));
    size_t count = 0;
    size_t front_count = 0;

    for (size_t index = 0; index < design_count; index++) {
        if (score_competes(&ranking->scores[index])) {
            sorted[count++] = &ranking->scores[index];
        }
    }
    qsort(sorted, count, sizeof(struct score *), compare_scores);
    ranking->fastest = ranking->smallest = sorted[0];

    /* The front gathers at the start of the array. */
    for (size_t index = 0; index < count; index++) {
        struct score *score = sorted[index];

        if (score->cycles <= (1 + margin) * ranking->fastest->cycles &&
            score->design->spm_bytes < ranking->smallest->design->spm_bytes) {
            ranking->smallest = score;
        }
        score->pareto = true;
        for (size_t other = 0; other < front_count && score->pareto; other++) {
            score->pareto = !dominates(sorted[other], score);
        }
        if (score->pareto) {
            sorted[front_count++] = score;
        }
    }
    free(sorted);
}

static double figure(const struct point *point, const char *name)
{
    return point->failure ? NAN : json_number_value(json_object_get(point->result, name));
}

static void score_task(struct ranking *ranking, const struct point *points, size_t count)
{
    ranking->scores = allocated(calloc(count, sizeof *ranking->scores));
    for (size_t index = 0; index < count; index++) {
        const struct point *point = &points[index];

        ranking->scores[index] = (struct score){
            .design = point->design,
            .cycles = figure(point, "cycles"),
            .energy_pj = figure(point, "energy_pj"),
        };
        ranking->task_count |= !point->failure;
    }
}

static struct score mean_score(const struct rankings *rankings, size_t design)
{
    double count = (double)rankings->overall.task_count;
    double log_cycles = 0, log_energy = 0;

    for (size_t task = 0; task < rankings->plan->task_count; task++) {
        const struct ranking *ranking = &rankings->of_tasks[task];

        if (ranking->task_count) {
            log_cycles += log(ranking->scores[design].cycles);
            log_energy += log(ranking->scores[design].energy_pj);
        }
    }
    return (struct score){
        .design = &rankings->plan->designs[design],
        .cycles = round(exp(log_cycles / count)),
        .energy_pj = round(exp(log_energy / count)),
    };
}

static bool share_memory(const struct design *one, const struct design *other)
{
    static const char *const keys[] = {"memory.latency", "memory.width", "memory.outstanding"};

    for (size_t index = 0; index < sizeof keys / sizeof *keys; index++) {
        if (config_value(one->config, keys[index]) != config_value(other->config, keys[index])) {
            return false;
        }
    }
    return true;
}

static void rank_memories(struct rankings *rankings)
{
    const struct plan *plan = rankings->plan;
    const struct design *firsts[MOST_MEMORIES];
    size_t count = 0;

    for (size_t index = 0; index < plan->design_count; index++) {
        size_t memory = 0;

        while (memory < count && !share_memory(firsts[memory], &plan->designs[index])) {
            memory++;
        }
        if (memory == MOST_MEMORIES) {
            return;
        }
        if (memory == count) {
            firsts[count++] = &plan->designs[index];
        }
    }
    rankings->memory_count = count > 1 && count < plan->design_count ? count : 0;
    for (size_t memory = 0; memory < rankings->memory_count; memory++) {
        struct ranking *ranking = &rankings->of_memories[memory];

        ranking->scores = allocated(calloc(plan->design_count, sizeof(struct score)));
        for (size_t index = 0; index < plan->design_count; index++) {
            ranking->scores[index] = rankings->overall.scores[index];
            if (!share_memory(firsts[memory], &plan->designs[index])) {
                ranking->scores[index].cycles = NAN;
            }
        }
        rank(ranking, plan->design_count, rankings->margin);
    }
}

void rankings_create(struct rankings *rankings, const struct plan *plan, double margin)
{
    size_t count = plan->design_count;

    *rankings = (struct rankings){
        .plan = plan,
        .margin = margin,
        .of_tasks = allocated(calloc(plan->task_count, sizeof(struct ranking))),
        .overall.scores = allocated(calloc(count, sizeof(struct score))),
    };
    for (size_t task = 0; task < plan->task_count; task++) {
        score_task(&rankings->of_tasks[task], &plan->points[task * count], count);
        rank(&rankings->of_tasks[task], count, margin);
        rankings->overall.task_count += rankings->of_tasks[task].task_count;
    }
    for (size_t design = 0; design < count; design++) {
        rankings->overall.scores[design] = mean_score(rankings, design);
    }
    rank(&rankings->overall, count, margin);
    rank_memories(rankings);
}

void rankings_destroy(struct rankings *rankings)
{
    for (size_t task = 0; task < rankings->plan->task_count; task++) {
        free(rankings->of_tasks[task].scores);
    }
    for (size_t memory = 0; memory < rankings->memory_count; memory++) {
        free(rankings->of_memories[memory].scores);
    }
    free(rankings->of_tasks);
    free(rankings->overall.scores);
}

const struct score *rankings_score(const struct rankings *rankings, const struct point *point)
{
    const struct plan *plan = rankings->plan;

    return &rankings->of_tasks[point->task - plan->tasks].scores[point->design - plan->designs];
}
