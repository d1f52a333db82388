#include "model/delta.h"

#include <stdlib.h>

#include "model/subsystem.h"

enum {
    REACH_BLOCKS = 512,
    DELTA_MASK = 2 * REACH_BLOCKS - 1,
    MOST_CONFIDENCE = 3,
    WALK_STEPS = 8,
    COVERED_STEPS = 6, /* that earlier walks have requested, unless the trigger was a miss */
    TRAINING_CYCLES = 1 + DELTA_STREAMS + 2,
    STEP_CYCLES = 2
};

static uint32_t row_of(uint32_t key)
{
    return (key ^ key >> 7) % DELTA_ROWS;
}

static struct delta_row *short_row(struct delta *delta, const struct delta_place *place)
{
    return &delta->short_rows[row_of(place->last & DELTA_MASK)];
}

static struct delta_row *long_row(struct delta *delta, const struct delta_place *place)
{
    return &delta
                ->long_rows[row_of((place->last & DELTA_MASK) ^ (place->before & DELTA_MASK) << 3)];
}

static void train(struct delta_row *row, int16_t seen)
{
    if (row->delta == seen) {
        row->confidence += row->confidence < MOST_CONFIDENCE;
    } else if (row->confidence > 0) {
        row->confidence--;
    } else {
        row->delta = seen;
    }
}

void delta_trigger(struct delta *delta, struct trigger trigger)
{
    if (trigger.source == SOURCE_DELTA) {
        debt_credit(&delta->throttle.debt);
    }
    if (trigger.source == SOURCE_DELTA || trigger.source == SOURCE_DEMAND) {
        trigger_queue_push(&delta->queue, trigger, &delta->next_cycle);
    }
}

static void rest(struct delta *delta, uint64_t cycle)
{
    delta->walking = false;
    delta->next_cycle = trigger_queue_rest(&delta->queue, cycle);
}

/* Takes the walk from `cycle` on to the next block that it requests. */
static void walk(struct delta *delta, unsigned block_bits, uint32_t silent_steps, uint64_t cycle)
{
    struct delta_place *place = &delta->place;

    for (; delta->steps < WALK_STEPS; cycle += STEP_CYCLES) {
        const struct delta_row *row = long_row(delta, place);

        row = row->confidence > 0 ? row : short_row(delta, place);
        if (row->confidence == 0) {
            cycle += STEP_CYCLES;
            break;
        }
        *place = (struct delta_place){place->address + ((uint32_t)row->delta << block_bits),
                                      row->delta, place->last};
        if (delta->steps++ >= silent_steps) {
            delta->walking = true;
            delta->next_cycle = cycle + STEP_CYCLES - 1;
            return;
        }
    }
    rest(delta, cycle);
}

static void learn(struct delta *delta, unsigned block_bits, uint64_t cycle)
{
    struct trigger trigger = trigger_queue_pop(&delta->queue);
    bool allowed = throttle_allows(&delta->throttle);
    struct delta_place *stream = NULL;
    int32_t seen = REACH_BLOCKS;

    for (unsigned i = 0; i < DELTA_STREAMS; i++) {
        int32_t distance = (int32_t)(trigger.address - delta->streams[i].address) >> block_bits;

        if (abs(distance) < abs(seen)) {
            seen = distance;
            stream = &delta->streams[i];
        }
    }
    if (stream == NULL) {
        delta->streams[delta->oldest++ % DELTA_STREAMS] =
            (struct delta_place){trigger.address, 0, 0};
    } else if (seen != 0) {
        train(short_row(delta, stream), (int16_t)seen);
        train(long_row(delta, stream), (int16_t)seen);
        *stream = (struct delta_place){trigger.address, (int16_t)seen, stream->last};
        if (allowed) {
            delta->place = *stream;
            delta->steps = 0;
            walk(delta, block_bits, trigger.source == SOURCE_DEMAND ? 0 : COVERED_STEPS,
                 cycle + TRAINING_CYCLES);
            return;
        }
    }
    rest(delta, cycle + TRAINING_CYCLES);
}

void delta_step(struct subsystem *spm)
{
    struct delta *delta = &spm->prefetcher.delta;
    uint64_t cycle = delta->next_cycle++;

    if (!delta->walking) {
        learn(delta, spm->geometry.block_bits, cycle);
    } else if (spm->prefetcher.pushed_cycle != cycle) {
        prefetcher_push(spm, SOURCE_DELTA, delta->place.address, cycle);
        walk(delta, spm->geometry.block_bits, 0, cycle + 1);
    }
}
