#include "model/gather.h"

#include <string.h>

#include "model/subsystem.h"

enum {
    POINTER_TURN = GATHER_DESCRIPTORS,
    POINTER_SHAPE = (16 - 1) << 16 | 1,
    POINTER_REACH_BYTES = 1 << 24,
    AHEAD_BYTES = 96,
    WORD_CYCLES = 2
};

static bool has_indices(const struct prefetcher *prefetcher)
{
    return prefetcher->enabled & SPM_ENABLE_GATHER && prefetcher->gather.enabled != 0;
}

static bool may_hold_pointers(const struct prefetcher *prefetcher, enum source source)
{
    return prefetcher->enabled & SPM_ENABLE_POINTER &&
           (source == SOURCE_DEMAND || source == SOURCE_POINTER);
}

void gather_trigger(struct subsystem *spm, struct trigger trigger)
{
    struct gather *gather = &spm->prefetcher.gather;

    if (trigger.source == SOURCE_GATHER) {
        debt_credit(&gather->index_throttle.debt);
        return;
    }
    if (trigger.source == SOURCE_POINTER) {
        debt_credit(&gather->pointer_throttle.debt);
    }
    if (has_indices(&spm->prefetcher) || may_hold_pointers(&spm->prefetcher, trigger.source)) {
        trigger_queue_push(&gather->queue, trigger, &gather->next_cycle);
    }
}

static void next_turn(struct gather *gather, uint64_t cycle)
{
    bool ends = gather->turn++ == POINTER_TURN;

    gather->state = ends ? GATHER_IDLE : GATHER_MATCH;
    gather->next_cycle = ends ? trigger_queue_rest(&gather->queue, cycle) : cycle;
}

static void peek(struct subsystem *spm, uint64_t cycle)
{
    struct gather *gather = &spm->prefetcher.gather;

    gather->state = GATHER_PEEK;
    gather->next_cycle = NEVER;
    gather->peek_cycle = cycle;
    sequencer_nudge(&spm->sequencer, cycle);
}

static void match(struct subsystem *spm, uint64_t cycle)
{
    struct gather *gather = &spm->prefetcher.gather;
    const struct gather_descriptor *descriptor =
        &gather->descriptors[gather->turn % GATHER_DESCRIPTORS];
    uint32_t block_bytes = spm->geometry.block_bytes;
    uint32_t block = gather->trigger.address;
    uint32_t ahead = block;

    if (gather->turn == POINTER_TURN) {
        if (!may_hold_pointers(&spm->prefetcher, gather->trigger.source) ||
            !throttle_allows(&gather->pointer_throttle)) {
            next_turn(gather, cycle + 1);
            return;
        }
        gather->base = 0;
        gather->shape = POINTER_SHAPE;
    } else {
        if (!(gather->enabled >> gather->turn & 1) || block < (descriptor->first & -block_bytes) ||
            block > descriptor->last || !throttle_allows(&gather->index_throttle)) {
            next_turn(gather, cycle + 1);
            return;
        }
        gather->base = descriptor->base;
        gather->shape = descriptor->shape;
        ahead += (AHEAD_BYTES + block_bytes - 1) & -block_bytes;
    }
    gather->cursor = gather->trigger.source == SOURCE_DEMAND ? block : ahead;
    gather->end = ahead + block_bytes;
    peek(spm, cycle + 1);
}

static uint32_t target_blocks(const struct gather *gather, const struct geometry *geometry)
{
    uint32_t last = (gather->target & (geometry->block_bytes - 1)) + (gather->shape >> 16) % 128;

    return (last >> geometry->block_bits) + 1;
}

/* Takes the word at the cursor, and says whether its target is worth a request. */
static bool take_word(struct gather *gather, const struct geometry *geometry)
{
    bool is_half = gather->shape & SPM_SHAPE_HALFWORD;
    uint32_t address = gather->cursor;
    uint32_t previous = gather->previous;
    uint32_t word;

    memcpy(&word, gather->chunk + (address & (geometry->chunk_bytes - 1)), sizeof word);
    gather->target = gather->base + (is_half ? (uint16_t)word : word) * (uint16_t)gather->shape;
    gather->previous = gather->target & -geometry->block_bytes;
    gather->cursor += is_half ? 2 : 4;
    if (gather->turn == POINTER_TURN) {
        return word % 4 == 0 && same_unit(word, address, POINTER_REACH_BYTES) &&
               !same_unit(word, address, geometry->block_bytes);
    }
    return gather->previous != previous || target_blocks(gather, geometry) > 1;
}

/* Goes through the chunk from `cycle` on, to the next request or to its end. */
static void scan(struct subsystem *spm, bool is_fresh, uint64_t cycle)
{
    struct gather *gather = &spm->prefetcher.gather;

    for (; is_fresh || (gather->cursor & (spm->geometry.chunk_bytes - 1)) != 0; is_fresh = false) {
        cycle += WORD_CYCLES;
        if (take_word(gather, &spm->geometry)) {
            gather->state = GATHER_REQUEST;
            gather->next_cycle = cycle - 1;
            return;
        }
    }
    if (gather->cursor == gather->end) {
        next_turn(gather, cycle);
    } else {
        peek(spm, cycle);
    }
}

void gather_peeked(struct subsystem *spm, bool found, uint64_t cycle)
{
    struct gather *gather = &spm->prefetcher.gather;

    gather->peek_cycle = NEVER;
    if (found) {
        scan(spm, true, cycle);
    } else {
        next_turn(gather, cycle);
    }
    prefetcher_wake(&spm->prefetcher, &gather->next_cycle, gather->next_cycle);
}

void gather_step(struct subsystem *spm)
{
    struct prefetcher *prefetcher = &spm->prefetcher;
    struct gather *gather = &prefetcher->gather;
    uint64_t cycle = gather->next_cycle++;

    if (gather->state == GATHER_IDLE) {
        gather->trigger = trigger_queue_pop(&gather->queue);
        gather->turn = has_indices(prefetcher) ? 0 : POINTER_TURN;
        gather->state = GATHER_MATCH;
    } else if (gather->state == GATHER_MATCH) {
        match(spm, cycle);
    } else if (prefetcher->pushed_cycle == cycle) {
        return;
    } else if (prefetcher_has_room(prefetcher)) {
        prefetcher_push_run(spm, gather->turn == POINTER_TURN ? SOURCE_POINTER : SOURCE_GATHER,
                            gather->target, target_blocks(gather, &spm->geometry), cycle);
        scan(spm, false, cycle + 1);
    } else {
        gather->waits = true;
        gather->next_cycle = NEVER;
    }
}

void gather_write(struct gather *gather, const struct register_access *access)
{
    struct gather_descriptor *descriptor =
        &gather->descriptors[access->offset / 4 % GATHER_DESCRIPTORS];

    if (access->offset == SPM_REG_GATHER_ENABLE) {
        gather->enabled = access->data % (1U << GATHER_DESCRIPTORS);
    }
    switch (access->offset & -(4U * GATHER_DESCRIPTORS)) {
    case SPM_REG_GATHER_FIRST:
        descriptor->first = access->data;
        break;
    case SPM_REG_GATHER_LAST:
        descriptor->last = access->data;
        break;
    case SPM_REG_GATHER_BASE:
        descriptor->base = access->data;
        break;
    case SPM_REG_GATHER_SHAPE:
        descriptor->shape = access->data;
        break;
    default:
        break;
    }
}
