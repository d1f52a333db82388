#include "model/prefetcher.h"

#include "model/subsystem.h"

void prefetcher_push(struct subsystem *spm, enum source source, uint32_t address, uint64_t cycle)
{
    struct prefetch_queue *queue = &spm->prefetcher.queue;

    spm->prefetcher.pushed_cycle = cycle;
    if (prefetch_queue_is_full(queue)) {
        spm->counters[SPM_COUNTER_PREFETCHES_DROPPED]++;
        return;
    }
    queue->requests[queue->pushed++ % PREFETCH_QUEUE_DEPTH] = (struct prefetch){
        .queued_cycle = cycle + 1,
        .address = address & -spm->geometry.block_bytes,
        .source = (uint8_t)source,
    };
    sequencer_nudge(&spm->sequencer, cycle + 1);
}

void prefetcher_step(struct subsystem *spm)
{
    struct prefetcher *prefetcher = &spm->prefetcher;

    if (prefetcher->next_line_cycle <= prefetcher->markov.next_cycle) {
        prefetcher_push(spm, SOURCE_NEXT_LINE, prefetcher->next_line_address,
                        prefetcher->next_line_cycle);
        prefetcher->next_line_cycle = NEVER;
    } else {
        markov_step(spm);
    }
}

void prefetcher_trigger(struct subsystem *spm, const struct access *access, uint64_t cycle)
{
    struct prefetcher *prefetcher = &spm->prefetcher;

    if (prefetcher->enabled & SPM_ENABLE_NEXT_LINE) {
        prefetcher->next_line_cycle = cycle + 1;
        prefetcher->next_line_address = access->address + spm->geometry.block_bytes;
    }
}

void prefetcher_read(const struct prefetcher *prefetcher, struct register_access *access)
{
    if (access->offset == SPM_REG_PREFETCH_ENABLE) {
        access->data = prefetcher->enabled;
    }
    markov_read(&prefetcher->markov, access);
}

void prefetcher_write(struct subsystem *spm, struct register_access *access)
{
    if (access->offset == SPM_REG_PREFETCH) {
        prefetcher_push(spm, SOURCE_FIRMWARE, access->data, access->cycle);
    } else if (access->offset == SPM_REG_PREFETCH_ENABLE) {
        spm->prefetcher.enabled = access->data & SPM_ENABLE_NEXT_LINE;
    } else {
        markov_write(spm, access);
    }
}
