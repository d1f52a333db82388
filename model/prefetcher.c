#include "model/prefetcher.h"

#include "model/horizon.h"

void prefetcher_start(struct prefetcher *prefetcher, uint32_t predictors)
{
    prefetcher->built = SPM_ENABLE_NEXT_LINE | predictors;
    prefetcher->next_cycle = NEVER;
    prefetcher->trigger.cycle = NEVER;
    prefetcher->region.next_cycle = NEVER;
    prefetcher->delta.next_cycle = NEVER;
    prefetcher->gather.next_cycle = NEVER;
    prefetcher->gather.peek_cycle = NEVER;
    prefetcher->history.next_cycle = NEVER;
    prefetcher->history.offer_cycle = NEVER;
    prefetcher->history.read_cycle = NEVER;
}

void prefetcher_push_run(struct subsystem *spm, enum source source, uint32_t address,
                         uint32_t blocks, uint64_t cycle)
{
    struct prefetch_queue *queue = &spm->prefetcher.queue;

    spm->prefetcher.pushed_cycle = cycle;
    if (prefetch_queue_is_full(queue)) {
        spm->counters[SPM_COUNTER_PREFETCHES_DROPPED]++;
        return;
    }

    struct prefetch *request = &queue->requests[queue->pushed++ % PREFETCH_QUEUE_DEPTH];

    *request = (struct prefetch){
        .queued_cycle = cycle + 1,
        .address = address & -spm->geometry.block_bytes,
        .extra = (uint8_t)(blocks - 1),
        .source = (uint8_t)source,
    };
    horizon_note_request(spm, request);
    sequencer_nudge(&spm->sequencer, cycle + 1);
}

/* Each predictor has a counter of the blocks that it issued, and next to it one of the useful. */
static void count(struct subsystem *spm, enum source source, bool useful)
{
    if (source >= SOURCE_REGION && source <= SOURCE_HISTORY) {
        spm->counters[SPM_COUNTER_REGION_ISSUED + 2 * (source - SOURCE_REGION) + useful]++;
    }
}

static void charge(struct subsystem *spm, const struct prefetch *block, uint64_t cycle)
{
    struct prefetcher *prefetcher = &spm->prefetcher;

    count(spm, block->source, false);
    switch (block->source) {
    case SOURCE_REGION:
        region_issued(spm, block->address, cycle);
        break;
    case SOURCE_DELTA:
        debt_charge(&prefetcher->delta.throttle.debt, prefetcher->accuracy);
        break;
    case SOURCE_GATHER:
        debt_charge(&prefetcher->gather.index_throttle.debt, prefetcher->accuracy);
        break;
    case SOURCE_POINTER:
        debt_charge(&prefetcher->gather.pointer_throttle.debt, prefetcher->accuracy);
        break;
    case SOURCE_HISTORY:
        debt_charge(&prefetcher->history.throttle.debt, prefetcher->accuracy);
        break;
    default:
        break;
    }
}

void prefetcher_take(struct subsystem *spm, bool issued, uint64_t cycle)
{
    struct prefetcher *prefetcher = &spm->prefetcher;
    const struct prefetch *head = prefetch_queue_head(&prefetcher->queue);

    if (issued) {
        charge(spm, head, cycle);
    } else if (head->source == SOURCE_HISTORY) {
        history_skipped(spm, cycle);
    }
    prefetch_queue_take(&prefetcher->queue, spm->geometry.block_bytes);
    if (prefetcher->gather.waits && prefetcher_has_room(prefetcher)) {
        prefetcher->gather.waits = false;
        prefetcher_wake(prefetcher, &prefetcher->gather.next_cycle, cycle + 1);
    }
    if (prefetcher->history.waits && prefetcher_has_room(prefetcher)) {
        prefetcher->history.waits = false;
        prefetcher_wake(prefetcher, &prefetcher->history.next_cycle, cycle + 1);
    }
}

void prefetcher_trigger(struct subsystem *spm, const struct access *access, enum source source,
                        uint64_t cycle)
{
    struct prefetcher *prefetcher = &spm->prefetcher;

    count(spm, source, true);
    if (!prefetcher_is_deaf(prefetcher)) {
        prefetcher->trigger.address = access->address & -spm->geometry.block_bytes;
        prefetcher->trigger.source = source;
        prefetcher_wake(prefetcher, &prefetcher->trigger.cycle, cycle + 1);
    }
}

static void deliver(struct subsystem *spm, struct trigger trigger)
{
    struct prefetcher *prefetcher = &spm->prefetcher;

    if (prefetcher->enabled & SPM_ENABLE_REGION) {
        region_trigger(spm, trigger);
    }
    if (prefetcher->enabled & SPM_ENABLE_DELTA) {
        delta_trigger(&prefetcher->delta, trigger);
    }
    gather_trigger(spm, trigger);
    history_trigger(spm, trigger);
}

static uint64_t parts_next_cycle(const struct prefetcher *prefetcher)
{
    return earlier(earlier(earlier(prefetcher->region.next_cycle, prefetcher->markov.next_cycle),
                           earlier(prefetcher->gather.next_cycle, prefetcher->history.next_cycle)),
                   prefetcher->delta.next_cycle);
}

void prefetcher_deliver_early(struct subsystem *spm)
{
    struct prefetcher *prefetcher = &spm->prefetcher;
    struct trigger trigger = prefetcher->trigger;

    if (!(prefetcher->enabled & SPM_ENABLE_NEXT_LINE) &&
        parts_next_cycle(prefetcher) > trigger.cycle) {
        prefetcher->trigger.cycle = NEVER;
        deliver(spm, trigger);
        prefetcher->next_cycle = parts_next_cycle(prefetcher);
    }
}

/* The parts step in the order in which they get the queue. They see a trigger's effects in the
 * cycle after, so it comes last. */
void prefetcher_step(struct subsystem *spm, uint64_t until_cycle)
{
    struct prefetcher *prefetcher = &spm->prefetcher;
    struct trigger trigger = prefetcher->trigger;
    uint64_t cycle = prefetcher->next_cycle;

    if (prefetcher_is_deaf(prefetcher) && trigger.cycle == NEVER) {
        markov_run(spm, until_cycle);
        prefetcher->next_cycle = prefetcher->markov.next_cycle;
        return;
    }
    if (trigger.cycle == cycle && prefetcher->enabled & SPM_ENABLE_NEXT_LINE) {
        prefetcher_push(spm, SOURCE_HINT, trigger.address + spm->geometry.block_bytes, cycle);
    }
    if (prefetcher->region.next_cycle == cycle) {
        region_step(spm);
    }
    if (prefetcher->markov.next_cycle == cycle) {
        markov_step(spm);
    }
    if (prefetcher->gather.next_cycle == cycle) {
        gather_step(spm);
    }
    if (prefetcher->history.next_cycle == cycle) {
        history_step(spm);
    }
    if (prefetcher->delta.next_cycle == cycle) {
        delta_step(spm);
    }
    if (trigger.cycle == cycle) {
        prefetcher->trigger.cycle = NEVER;
        deliver(spm, trigger);
    }
    prefetcher->next_cycle = earlier(prefetcher->trigger.cycle, parts_next_cycle(prefetcher));
}

void prefetcher_read(const struct prefetcher *prefetcher, struct register_access *access)
{
    switch (access->offset) {
    case SPM_REG_PREFETCH_ENABLE:
        access->data = prefetcher->enabled;
        break;
    case SPM_REG_PREFETCH_ACCURACY:
        access->data = prefetcher->accuracy;
        break;
    case SPM_REG_PREFETCH_BLOCKS:
        access->data = prefetcher->block_limit;
        break;
    case SPM_REG_HISTORY_ADDRESS:
        access->data = prefetcher->history.address;
        break;
    case SPM_REG_HISTORY_BYTES:
        access->data = prefetcher->history.bytes;
        break;
    case SPM_REG_GATHER_ENABLE:
        access->data = prefetcher->gather.enabled;
        break;
    default:
        markov_read(&prefetcher->markov, access);
    }
}

static void set_policy(struct subsystem *spm, const struct register_access *access)
{
    struct prefetcher *prefetcher = &spm->prefetcher;

    subsystem_run_until(spm, access->cycle + 1);
    if (access->offset == SPM_REG_PREFETCH_ENABLE) {
        prefetcher->enabled = access->data & prefetcher->built;
    } else if (access->offset == SPM_REG_PREFETCH_ACCURACY) {
        prefetcher->accuracy = access->data % 16;
    } else if (access->offset == SPM_REG_PREFETCH_BLOCKS) {
        prefetcher->block_limit = access->data % 128;
    }
    if (prefetcher->built & SPM_FEATURE_HISTORY) {
        history_write(&prefetcher->history, access);
    }
    if (prefetcher->built & SPM_FEATURE_GATHER) {
        gather_write(&prefetcher->gather, access);
    }
    sequencer_nudge(&spm->sequencer, access->cycle + 1);
}

void prefetcher_write(struct subsystem *spm, struct register_access *access)
{
    if (access->offset == SPM_REG_PREFETCH) {
        prefetcher_push(spm, SOURCE_HINT, access->data, access->cycle);
    } else if (access->offset >= SPM_REG_MARKOV_SCHEME && access->offset < SPM_REG_GATHER_ENABLE) {
        markov_write(spm, access);
    } else if (access->offset > SPM_REG_PREFETCH) {
        set_policy(spm, access);
    }
}
