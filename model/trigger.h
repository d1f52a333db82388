/* What the predictors learn from, and how they are throttled: the twin of spm_trigger_queue and
 * spm_throttle. */
#ifndef MODEL_TRIGGER_H
#define MODEL_TRIGGER_H

#include "model/types.h"

enum {
    TRIGGER_QUEUE_DEPTH = 8,
    MOST_DEBT = 511,
    UNTRUSTED_DEBT = 256,
    USEFUL_CREDIT = 16,
    PROBE_PERIOD = 16
};

/* A miss, whose source is SOURCE_DEMAND, or the first use of a prefetched block. */
struct trigger {
    uint64_t cycle;
    uint32_t address; /* of the block */
    enum source source;
};

struct trigger_queue {
    uint32_t pushed;
    uint32_t popped;
    uint64_t idle_cycle; /* from which the predictor waits for a trigger, or NEVER if it does not */
    struct trigger triggers[TRIGGER_QUEUE_DEPTH];
};

struct throttle {
    uint16_t debt;
    uint16_t refusals;
};

/* A full queue drops the trigger. A predictor that waits for one gets its `next_cycle` set. */
static inline void trigger_queue_push(struct trigger_queue *queue, struct trigger trigger,
                                      uint64_t *next_cycle)
{
    if (queue->pushed - queue->popped < TRIGGER_QUEUE_DEPTH) {
        queue->triggers[queue->pushed++ % TRIGGER_QUEUE_DEPTH] = trigger;
    }
    *next_cycle = earlier(*next_cycle, later(trigger.cycle + 1, queue->idle_cycle));
}

static inline struct trigger trigger_queue_pop(struct trigger_queue *queue)
{
    queue->idle_cycle = NEVER;
    return queue->triggers[queue->popped++ % TRIGGER_QUEUE_DEPTH];
}

/* The predictor is idle from `cycle` on. Returns when it starts again. */
static inline uint64_t trigger_queue_rest(struct trigger_queue *queue, uint64_t cycle)
{
    queue->idle_cycle = cycle;
    return queue->pushed == queue->popped ? NEVER : cycle;
}

static inline void debt_credit(uint16_t *debt)
{
    *debt -= (uint16_t)earlier(*debt, USEFUL_CREDIT);
}

static inline void debt_charge(uint16_t *debt, uint32_t accuracy)
{
    *debt = (uint16_t)earlier(*debt + accuracy, MOST_DEBT);
}

/* Whether to take this chance to predict. An untrusted predictor gets one in PROBE_PERIOD. */
static inline bool throttle_allows(struct throttle *throttle)
{
    return throttle->debt < UNTRUSTED_DEBT || ++throttle->refusals % PROBE_PERIOD == 0;
}

#endif
