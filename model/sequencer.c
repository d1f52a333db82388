#include "model/sequencer.h"

#include <string.h>

#include "model/subsystem.h"

enum {
    /* A shorter block starts at its critical word only when no other read is in flight. */
    ALWAYS_WRAP_BYTES = 128
};

static void rest(struct sequencer *sequencer, uint64_t cycle)
{
    sequencer->state = SEQUENCER_IDLE;
    sequencer->available_cycle = cycle;
    sequencer->next_cycle = cycle;
}

static uint64_t write_room_cycle(const struct subsystem *spm)
{
    return timeline_below(&spm->write_tracker.writes, spm->geometry.writes);
}

/* Choosing a job. */

static void start(struct subsystem *spm, enum job job, uint32_t address)
{
    struct sequencer *sequencer = &spm->sequencer;
    bool uses_map = job != JOB_UNCACHED && job < JOB_TRANSFER;

    sequencer->state = SEQUENCER_EVALUATE;
    sequencer->next_cycle++;
    sequencer->awake_cycle = 0;
    sequencer->job = job;
    sequencer->address = address;
    sequencer->set = uses_map ? block_map_set(&spm->block_map, &spm->geometry, address) : NULL;
    sequencer->locked = job == JOB_PROBE;
    sequencer->probed = false;
}

static void close_run(struct subsystem *spm, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct sequencer *sequencer = &spm->sequencer;
    uint32_t first = sequencer->run_start & -geometry->block_bytes;

    cycle =
        read_channel_request(spm, READ_FILL, sequencer->run_start, sequencer->run_last, cycle + 1);
    if (sequencer->run_start != first) {
        cycle = read_channel_request(spm, READ_FILL, first, sequencer->run_start - 1, cycle);
    }

    const struct read_channel *channel = &spm->read_channel;
    uint64_t over_cycle =
        read_channel_burst(channel, channel->count - 1)->last_cycle + LANDING_CYCLES;

    for (uint32_t last = first + geometry->block_bytes - 1;; last += geometry->block_bytes) {
        struct line *set = block_map_set(&spm->block_map, geometry, last);
        struct line *line = block_map_find(set, geometry, last);

        if (last == sequencer->run_last) {
            line->ready_cycle = over_cycle;
            timeline_add(&sequencer->blocks, over_cycle);
            break;
        }
        line->ready_cycle = read_channel_fill_cycle(spm, last) + LANDING_CYCLES;
        timeline_add(&sequencer->blocks, line->ready_cycle);
    }
    timeline_add(&sequencer->reads, over_cycle);
    timeline_add(&sequencer->slots, over_cycle);
    sequencer->run_open = false;
    rest(sequencer, cycle);
}

/* From when the head of the prefetch queue could join a run. */
static uint64_t prefetch_cycle(const struct subsystem *spm)
{
    const struct sequencer *sequencer = &spm->sequencer;
    uint32_t limit = spm->prefetcher.block_limit;
    uint32_t planned = sequencer->run_open ? (sequencer->run_last - sequencer->run_start + 1) >>
                                                 spm->geometry.block_bits
                                           : 0;

    if (spm->maintenance.busy || (limit != 0 && planned >= limit)) {
        return NEVER;
    }
    return later(later(prefetch_queue_head_cycle(&spm->prefetcher.queue), write_room_cycle(spm)),
                 limit != 0 ? timeline_below(&sequencer->blocks, limit - planned) : 0);
}

static void choose_background(struct subsystem *spm, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    const struct copy_engine *copies = &spm->copy_engine;
    uint64_t limit_cycle = timeline_below(&sequencer->reads, spm->regs.read_limit);
    uint64_t visit = spm->maintenance.visiting ? 0 : NEVER;
    uint64_t piece =
        later(copies->offer_cycle, copies->piece.outbound ? write_room_cycle(spm) : limit_cycle);
    uint64_t prefetch = later(later(prefetch_cycle(spm), limit_cycle),
                              timeline_below(&sequencer->slots, spm->geometry.reads));
    const struct history *history = &spm->prefetcher.history;
    uint64_t log = spm->maintenance.busy || history->bytes == 0
                       ? NEVER
                       : later(history->offer_cycle,
                               history_job_writes(history) ? write_room_cycle(spm) : limit_cycle);
    uint64_t peek = spm->prefetcher.gather.peek_cycle;
    uint64_t soonest = later(earlier(earlier(earlier(visit, piece), earlier(log, prefetch)), peek),
                             sequencer->awake_cycle);

    if (soonest > cycle) {
        sequencer->next_cycle =
            sequencer->demand != NULL ? earlier(soonest, sequencer->demand_cycle) : soonest;
    } else if (visit <= cycle) {
        start(spm, JOB_VISIT, spm->maintenance.visit_address);
    } else if (piece <= cycle) {
        start(spm, JOB_PROBE, copies->piece.first);
    } else if (log <= cycle) {
        start(spm, JOB_LOG, history_job_address(history));
    } else if (prefetch > cycle) {
        start(spm, JOB_PEEK, spm->prefetcher.gather.cursor);
    } else {
        start(spm, JOB_PREFETCH, prefetch_queue_head(&spm->prefetcher.queue)->address);
    }
}

static void choose(struct subsystem *spm, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct sequencer *sequencer = &spm->sequencer;
    bool demands = sequencer->demand != NULL && sequencer->demand_cycle <= cycle;

    if (sequencer->run_open) {
        uint32_t next = sequencer->run_last + 1;

        if (sequencer->run_grows && !demands && prefetch_cycle(spm) <= cycle &&
            prefetch_queue_head(&spm->prefetcher.queue)->address == next &&
            same_unit(next, sequencer->run_last, geometry->span_bytes)) {
            start(spm, JOB_PREFETCH, next);
        } else {
            close_run(spm, cycle);
        }
    } else if (sequencer->locked) {
        if (sequencer->awake_cycle > cycle) {
            sequencer->next_cycle = sequencer->awake_cycle;
        } else if (!sequencer->probed) {
            start(spm, JOB_PROBE, sequencer->address);
        } else if (same_unit(sequencer->address, spm->copy_engine.piece.last,
                             geometry->block_bytes)) {
            start(spm, JOB_TRANSFER, sequencer->address);
        } else {
            start(spm, JOB_PROBE, sequencer->address + geometry->block_bytes);
        }
    } else if (!demands) {
        choose_background(spm, cycle);
    } else if (sequencer->awake_cycle > cycle && sequencer->job <= JOB_UNCACHED) {
        sequencer->next_cycle = sequencer->awake_cycle;
    } else {
        start(spm, sequencer->demand_uncached ? JOB_UNCACHED : JOB_MISS,
              sequencer->demand->address);
    }
}

/* Tells whoever asked for the job that it is done, or needed nothing. */
static void finish(struct subsystem *spm, bool committed, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;

    sequencer->probed = true;
    if (sequencer->job == JOB_PREFETCH) {
        prefetcher_take(spm, committed, cycle);
    } else if (sequencer->job == JOB_PEEK) {
        gather_peeked(spm, false, cycle + 1);
    } else if (sequencer->job == JOB_MISS) {
        sequencer->demand = NULL;
        sequencer->taken.cycle = cycle;
    } else if (sequencer->job == JOB_VISIT) {
        maintenance_visited(spm);
    }
}

/* Evaluating it. */

enum verdict {
    VERDICT_COMMIT,
    VERDICT_SKIP,
    VERDICT_BLOCKED
};

static enum verdict judge_fill(struct subsystem *spm, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct sequencer *sequencer = &spm->sequencer;
    bool is_hint = sequencer->job == JOB_PREFETCH;

    if (block_map_find(sequencer->set, geometry, sequencer->address) != NULL ||
        (is_hint && !is_managed(geometry, sequencer->address))) {
        return VERDICT_SKIP;
    }

    const struct line *victim =
        block_map_victim(sequencer->set, geometry, spm->maintenance.direct_ways, cycle);

    if (victim == NULL || write_tracker_overlaps(&spm->write_tracker, sequencer->address,
                                                 geometry->block_bytes, cycle)) {
        return is_hint ? VERDICT_SKIP : VERDICT_BLOCKED;
    }
    sequencer->way = victim->way;
    return !is_hint && (timeline_below(&sequencer->slots, geometry->reads) > cycle ||
                        (victim->dirty && write_room_cycle(spm) > cycle))
               ? VERDICT_BLOCKED
               : VERDICT_COMMIT;
}

/* For a visit, a probe or a peek. */
static enum verdict judge_line(struct subsystem *spm, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct sequencer *sequencer = &spm->sequencer;
    bool visits = sequencer->job == JOB_VISIT;
    const struct line *line =
        visits && spm->maintenance.by_way
            ? block_map_way(sequencer->set, geometry, sequencer->address / geometry->way_bytes)
            : block_map_find(sequencer->set, geometry, sequencer->address);

    if (line == NULL || line->address == LINE_EMPTY ||
        (sequencer->job == JOB_PROBE && !line->dirty && !spm->copy_engine.piece.outbound)) {
        return VERDICT_SKIP;
    }
    sequencer->way = line->way;
    return line->ready_cycle > cycle ||
                   (line->dirty && sequencer->job != JOB_PEEK && write_room_cycle(spm) > cycle)
               ? VERDICT_BLOCKED
               : VERDICT_COMMIT;
}

/* For a job that does not use the block map. */
static enum verdict judge_transfer(const struct subsystem *spm, uint64_t cycle)
{
    const struct sequencer *sequencer = &spm->sequencer;
    bool is_demand = sequencer->job == JOB_UNCACHED;
    bool writes = is_demand                   ? sequencer->demand->write
                  : sequencer->job == JOB_LOG ? history_job_writes(&spm->prefetcher.history)
                                              : spm->copy_engine.piece.outbound;
    uint32_t unit_bytes = is_demand ? spm->geometry.block_bytes : spm->geometry.span_bytes;
    bool blocked =
        writes ? write_room_cycle(spm) > cycle
               : write_tracker_overlaps(&spm->write_tracker, sequencer->address, unit_bytes, cycle);

    return blocked ? VERDICT_BLOCKED : VERDICT_COMMIT;
}

static void evaluate(struct subsystem *spm, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    const struct map_write *core_write = &spm->block_map.core_write;
    bool shares_set = sequencer->set != NULL && core_write->set == sequencer->set;

    rest(sequencer, cycle + 1);
    if (shares_set && core_write->cycle == cycle - 1) {
        return;
    }

    /* A write by the core in this very cycle is not in what the RTL read. */
    bool outdated = shares_set && core_write->cycle == cycle;

    if (outdated) {
        sequencer->set = spm->block_map.outdated;
    }

    enum verdict verdict = sequencer->set == NULL           ? judge_transfer(spm, cycle)
                           : sequencer->job <= JOB_PREFETCH ? judge_fill(spm, cycle)
                                                            : judge_line(spm, cycle);

    if (verdict == VERDICT_SKIP) {
        finish(spm, false, cycle);
    } else if (verdict == VERDICT_BLOCKED && sequencer->job == JOB_PEEK) {
        spm->prefetcher.gather.peek_cycle = timeline_next(&sequencer->reads, cycle);
    } else if (verdict == VERDICT_BLOCKED) {
        sequencer->locked = sequencer->job == JOB_TRANSFER;
        sequencer->awake_cycle = earlier(timeline_next(&sequencer->reads, cycle),
                                         timeline_next(&spm->write_tracker.writes, cycle));
    } else if (!outdated && sequencer->job == JOB_PEEK) {
        sequencer->state = SEQUENCER_PEEK;
        sequencer->peeked_bytes = 0;
        sequencer->oldest_burst = read_channel_oldest(&spm->read_channel, cycle + 2);
        sequencer->next_cycle = read_channel_gap(spm, &sequencer->oldest_burst, cycle + 2);
    } else if (!outdated) {
        sequencer->state = SEQUENCER_COMMIT;
    }
}

/* Committing it. Each of these returns the cycle from which the next job may start. */

static void copy_block(uint8_t *target, const uint8_t *source, uint32_t block_bytes)
{
    /* The usual size needs no call. */
    if (block_bytes == 32) {
        memcpy(target, source, 32);
    } else {
        memcpy(target, source, block_bytes);
    }
}

static uint64_t clean(struct subsystem *spm, struct line *line, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;

    if (!line->dirty) {
        return cycle + 1;
    }
    line->dirty = false;
    copy_block(spm->offchip.bytes + line->address,
               spm->sram + line_offset(line, geometry, line->address), geometry->block_bytes);
    spm->counters[SPM_COUNTER_WRITE_BACKS]++;
    return writer_send_burst(spm, line->address, geometry->block_bytes, cycle);
}

static uint64_t commit_fill(struct subsystem *spm, struct line *line, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct sequencer *sequencer = &spm->sequencer;
    bool is_miss = sequencer->job == JOB_MISS;
    uint32_t block = sequencer->address & -geometry->block_bytes;
    uint64_t free_cycle = clean(spm, line, cycle);

    if (!sequencer->run_open) {
        bool wraps = is_miss && (geometry->block_bytes >= ALWAYS_WRAP_BYTES ||
                                 timeline_below(&sequencer->reads, 1) <= cycle);

        sequencer->run_start = wraps ? sequencer->address & -geometry->beat_bytes : block;
    }
    sequencer->run_open = true;
    sequencer->run_grows = !is_miss;
    sequencer->run_last = block + geometry->block_bytes - 1;

    block_map_use(sequencer->set, line);
    line = sequencer->set;
    line->address = block;
    line->source = is_miss ? SOURCE_DEMAND : prefetch_queue_head(&spm->prefetcher.queue)->source;
    line->ready_cycle = NEVER;
    copy_block(spm->sram + line_offset(line, geometry, block), spm->offchip.bytes + block,
               geometry->block_bytes);

    spm->counters[is_miss ? SPM_COUNTER_MISSES : SPM_COUNTER_PREFETCHES_ISSUED]++;
    spm->counters[SPM_COUNTER_READ_BYTES] += geometry->block_bytes;
    if (is_miss) {
        prefetcher_trigger(spm, sequencer->demand, SOURCE_DEMAND, cycle);
    }
    return free_cycle;
}

static uint64_t commit_line(struct subsystem *spm, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    struct line *line = block_map_way(sequencer->set, &spm->geometry, sequencer->way);

    /* Only a set's most recent block can be in the lookaside. */
    lookaside_drop(spm->lookaside, sequencer->set->address);
    spm->block_map.probe_write = (struct map_write){cycle, sequencer->set};
    if (sequencer->job <= JOB_PREFETCH) {
        return commit_fill(spm, line, cycle);
    }

    uint32_t verdict = sequencer->job == JOB_VISIT ? maintenance_verdict(spm, line->address)
                                                   : SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE;
    uint64_t free_cycle = verdict & SPM_RANGE_CLEAN ? clean(spm, line, cycle) : cycle + 1;

    if (verdict & SPM_RANGE_INVALIDATE) {
        line->address = LINE_EMPTY;
        line->dirty = false;
    }
    return free_cycle;
}

static uint64_t commit_uncached(struct subsystem *spm, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    const struct access *access = sequencer->demand;
    const struct read_channel *channel = &spm->read_channel;
    uint64_t free_cycle;

    sequencer->demand = NULL;
    sequencer->taken.data = access_perform(access, spm->offchip.bytes + access->address);
    spm->counters[SPM_COUNTER_UNCACHED]++;
    if (access->write) {
        free_cycle = writer_send_word(spm, access->address, cycle);
        sequencer->taken.cycle = timeline_below(&spm->write_tracker.writes, 1) - 1;
    } else {
        free_cycle =
            read_channel_request(spm, READ_PLAIN, access->address, access->address, cycle + 1);
        sequencer->taken.cycle = read_channel_burst(channel, channel->count - 1)->last_cycle + 1;
        spm->counters[SPM_COUNTER_READ_BYTES] += spm->geometry.beat_bytes;
    }
    return free_cycle;
}

static void commit(struct subsystem *spm, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    uint64_t free_cycle;
    uint64_t over_cycle;

    if (spm->copy_mover.ended != spm->copy_mover.started) {
        copy_mover_settle(spm, cycle);
    }
    if (sequencer->set != NULL) {
        free_cycle = commit_line(spm, cycle);
    } else if (sequencer->job == JOB_UNCACHED) {
        history_yield(&spm->prefetcher.history, sequencer->address);
        free_cycle = commit_uncached(spm, cycle);
    } else if (sequencer->job == JOB_LOG) {
        free_cycle = history_commit(spm, sequencer->address, cycle);
    } else {
        history_yield(&spm->prefetcher.history, sequencer->address);
        free_cycle = copy_mover_transfer(spm, &spm->copy_engine.piece, cycle, &over_cycle);
        copy_engine_take(spm, cycle, over_cycle);
    }
    finish(spm, true, cycle);
    rest(sequencer, free_cycle);
}

/* Reads one beat of a chunk. */
static void peek(struct subsystem *spm, uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    uint32_t offset = sequencer->way * spm->geometry.way_bytes +
                      (sequencer->address & (spm->geometry.way_bytes - 1));

    memcpy(spm->prefetcher.gather.chunk + sequencer->peeked_bytes,
           spm->sram + offset + sequencer->peeked_bytes, spm->geometry.beat_bytes);
    sequencer->peeked_bytes += spm->geometry.beat_bytes;
    if (sequencer->peeked_bytes < spm->geometry.chunk_bytes) {
        sequencer->next_cycle = read_channel_gap(spm, &sequencer->oldest_burst, cycle + 1);
    } else {
        rest(sequencer, cycle + 2);
        gather_peeked(spm, true, cycle + 2);
    }
}

/* Only a job's end can wake another block, so the steps before it need not look at them again. */
__attribute__((flatten)) void sequencer_step(struct subsystem *spm, uint64_t until_cycle)
{
    struct sequencer *sequencer = &spm->sequencer;
    const struct access *demand = sequencer->demand;

    do {
        if (sequencer->state == SEQUENCER_IDLE) {
            choose(spm, sequencer->next_cycle);
        }
        if (sequencer->state == SEQUENCER_EVALUATE && sequencer->next_cycle < until_cycle) {
            evaluate(spm, sequencer->next_cycle);
        }
        if (sequencer->state == SEQUENCER_COMMIT && sequencer->next_cycle < until_cycle) {
            commit(spm, sequencer->next_cycle);
        }
        while (sequencer->state == SEQUENCER_PEEK && sequencer->next_cycle < until_cycle) {
            peek(spm, sequencer->next_cycle);
        }
        until_cycle = earlier(until_cycle, subsystem_others_next_cycle(spm));
    } while (sequencer->next_cycle < until_cycle && sequencer->demand == demand);
}
