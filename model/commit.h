/* What the sequencer's job does to the block map, and the transfer that it starts: the twin of
 * spm_commit. It is inline, so that a job's steps compile as one function. */
#ifndef MODEL_COMMIT_H
#define MODEL_COMMIT_H

#include <string.h>

#include "model/subsystem.h"

enum {
    /* A shorter block starts at its critical word only when no other read is in flight. */
    ALWAYS_WRAP_BYTES = 128
};

static inline void copy_block(uint8_t *target, const uint8_t *source, uint32_t block_bytes)
{
    /* The usual size needs no call. */
    if (block_bytes == 32) {
        memcpy(target, source, 32);
    } else {
        memcpy(target, source, block_bytes);
    }
}

/* Each of the following returns the cycle from which the next job may start. */

static inline uint64_t commit_clean(struct subsystem *spm, struct line *line, uint64_t cycle)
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

static inline uint64_t commit_fill(struct subsystem *spm, struct line *line, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct sequencer *sequencer = &spm->sequencer;
    bool is_miss = sequencer->job == JOB_MISS;
    uint32_t block = sequencer->address & -geometry->block_bytes;
    uint64_t free_cycle = commit_clean(spm, line, cycle);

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

static inline uint64_t commit_line(struct subsystem *spm, uint64_t cycle)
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
    uint64_t free_cycle = verdict & SPM_RANGE_CLEAN ? commit_clean(spm, line, cycle) : cycle + 1;

    if (verdict & SPM_RANGE_INVALIDATE) {
        line->address = LINE_EMPTY;
        line->dirty = false;
    }
    return free_cycle;
}

static inline uint64_t commit_uncached(struct subsystem *spm, uint64_t cycle)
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

static inline uint64_t commit_job(struct subsystem *spm, uint64_t cycle)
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
    return free_cycle;
}

#endif
