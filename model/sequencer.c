#include "model/sequencer.h"

#include <string.h>

#include "model/commit.h"
#include "model/subsystem.h"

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

static void commit(struct subsystem *spm, uint64_t cycle)
{
    uint64_t free_cycle = commit_job(spm, cycle);

    finish(spm, true, cycle);
    rest(&spm->sequencer, free_cycle);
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
