#include "model/history.h"

#include <string.h>

#include "model/subsystem.h"

enum {
    ENTRY_BYTES = 4,
    APPEND_ENTRIES = 8,
    REPLAY_ENTRIES = 16,
    POSITION_BITS = 22,
    SAMPLE_PERIOD = 4,
    PASSED_ENTRIES = 2, /* that the core gets through while a replay starts */
    FIRST_CONFIDENCE = 4,
    DOUBTFUL_CONFIDENCE = 2,
    MOST_CONFIDENCE = 8,
    FIRST_DEPTH = 4,
    MOST_DEPTH = 16,
    MOST_SKIPS = 255,
    LEAST_BYTES = 1 << 12,
    MOST_BYTES = 1 << 25
};

static bool is_sampled(uint32_t block)
{
    return (block ^ block >> 3 ^ block >> 6 ^ block >> 9) % SAMPLE_PERIOD == 0;
}

static uint32_t tag_of(uint32_t block)
{
    return (block >> 8 ^ block >> 18) << POSITION_BITS;
}

/* The lower half of the memory is the ring, and the upper half the index. */
uint32_t history_job_address(const struct history *history)
{
    uint32_t half_bytes = history->bytes / 2;
    bool is_index = history->job == LOG_LOOK_UP || history->job == LOG_INDEX;
    uint32_t word = is_index                     ? history->sample / SAMPLE_PERIOD
                    : history->job == LOG_REPLAY ? history->fetched
                                                 : history->flushed;

    return (history->address & -history->bytes) | (is_index ? half_bytes : 0) |
           (word * ENTRY_BYTES & (half_bytes - 1));
}

static void record(struct history *history, struct trigger trigger, uint32_t block, bool doubts)
{
    if (history->head - history->flushed == 2 * APPEND_ENTRIES) {
        return;
    }
    history->appended[history->head++ % HISTORY_BUFFER_ENTRIES] = trigger.address;
    if (is_sampled(block) && !history->indexes) {
        history->indexes = true;
        history->sample = block;
        history->sample_position = history->head;
        history->looks_up =
            trigger.source == SOURCE_DEMAND && doubts && throttle_allows(&history->throttle);
    }
}

void history_trigger(struct subsystem *spm, struct trigger trigger)
{
    struct history *history = &spm->prefetcher.history;
    bool predicted = trigger.source == SOURCE_HISTORY;

    if (history->bytes == 0) {
        return;
    }
    if (spm->prefetcher.enabled & SPM_ENABLE_HISTORY &&
        (predicted || trigger.source == SOURCE_DEMAND)) {
        record(history, trigger, trigger.address >> spm->geometry.block_bits,
               history->confidence <= DOUBTFUL_CONFIDENCE);
        history->ahead -= history->ahead > 0;
        history->skips = 0;
        history->trigger_cycle = trigger.cycle;
        if (predicted) {
            debt_credit(&history->throttle.debt);
            history->depth += history->depth < MOST_DEPTH;
        }
        if (history->confidence > 0) {
            history->confidence = predicted
                                      ? (uint32_t)earlier(history->confidence + 2, MOST_CONFIDENCE)
                                      : history->confidence - 1;
        }
        history->next_cycle = earlier(history->next_cycle, trigger.cycle + 1);
    }
    history_yield(history, trigger.address);
}

void history_skipped(struct subsystem *spm, uint64_t cycle)
{
    struct history *history = &spm->prefetcher.history;

    history->ahead -= history->ahead > 0;
    history->skips += cycle > history->trigger_cycle;
    prefetcher_wake(&spm->prefetcher, &history->next_cycle, cycle + 1);
}

static void finish_read(struct history *history)
{
    history->read_cycle = NEVER;
    if (history->read_job == LOG_REPLAY) {
        history->fetched += REPLAY_ENTRIES;
    } else if (same_unit(history->index_word, tag_of(history->sample), 1U << POSITION_BITS)) {
        history->cursor = history->index_word + PASSED_ENTRIES;
        history->fetched = history->index_word & -(uint32_t)REPLAY_ENTRIES;
        history->confidence = FIRST_CONFIDENCE;
        history->depth = FIRST_DEPTH;
        history->ahead = 0;
    }
}

static int32_t buffered_entries(const struct history *history)
{
    return (int32_t)(history->fetched - history->cursor);
}

static bool choose_job(struct history *history)
{
    bool reading = history->read_cycle != NEVER;

    if (!reading && history->looks_up) {
        history->job = LOG_LOOK_UP;
    } else if (!reading && history->confidence > 0 &&
               buffered_entries(history) <= REPLAY_ENTRIES / 2) {
        history->job = LOG_REPLAY;
    } else if (history->head - history->flushed >= APPEND_ENTRIES) {
        history->job = LOG_APPEND;
    } else if (history->indexes && !history->looks_up &&
               !(reading && history->read_job == LOG_LOOK_UP)) {
        history->job = LOG_INDEX;
    } else {
        return false;
    }
    return true;
}

void history_step(struct subsystem *spm)
{
    struct prefetcher *prefetcher = &spm->prefetcher;
    struct history *history = &prefetcher->history;
    uint64_t cycle = history->next_cycle;

    if (history->read_cycle == cycle) {
        finish_read(history);
    }
    history->next_cycle = history->read_cycle;
    if (history->offer_cycle == NEVER && choose_job(history)) {
        history->offer_cycle = cycle + 1;
        sequencer_nudge(&spm->sequencer, cycle + 1);
    }
    if (history->confidence == 0 || buffered_entries(history) <= 0 ||
        history->ahead >= history->depth || history->skips >= MOST_SKIPS) {
        return;
    }
    if (prefetcher->pushed_cycle != cycle) {
        if (!prefetcher_has_room(prefetcher)) {
            history->waits = true;
            return;
        }
        prefetcher_push(spm, SOURCE_HISTORY,
                        history->replayed[history->cursor++ % HISTORY_BUFFER_ENTRIES], cycle);
        history->ahead++;
    }
    history->next_cycle = cycle + 1;
}

static uint64_t start_read(struct subsystem *spm, uint32_t address, uint32_t *words, uint32_t bytes,
                           uint64_t cycle)
{
    struct history *history = &spm->prefetcher.history;
    const struct read_channel *channel = &spm->read_channel;
    uint64_t free_cycle =
        read_channel_request(spm, READ_PLAIN, address, address + bytes - 1, cycle + 1);

    memcpy(words, spm->offchip.bytes + address, bytes);
    history->read_job = history->job;
    history->read_cycle =
        read_channel_burst(channel, channel->count - 1)->last_cycle + LANDING_CYCLES;
    timeline_add(&spm->sequencer.reads, history->read_cycle);
    spm->counters[SPM_COUNTER_READ_BYTES] += later(bytes, spm->geometry.beat_bytes);
    return free_cycle;
}

uint64_t history_commit(struct subsystem *spm, uint32_t address, uint64_t cycle)
{
    struct history *history = &spm->prefetcher.history;
    uint32_t word = tag_of(history->sample) | history->sample_position % (1U << POSITION_BITS);

    history->offer_cycle = NEVER;
    prefetcher_wake(&spm->prefetcher, &history->next_cycle, cycle + 1);
    switch (history->job) {
    case LOG_LOOK_UP:
        history->looks_up = false;
        return start_read(spm, address, &history->index_word, ENTRY_BYTES, cycle);
    case LOG_REPLAY:
        return start_read(spm, address,
                          &history->replayed[history->fetched % HISTORY_BUFFER_ENTRIES],
                          REPLAY_ENTRIES * ENTRY_BYTES, cycle);
    case LOG_APPEND:
        memcpy(spm->offchip.bytes + address,
               &history->appended[history->flushed % HISTORY_BUFFER_ENTRIES],
               (size_t)APPEND_ENTRIES * ENTRY_BYTES);
        history->flushed += APPEND_ENTRIES;
        return writer_send_burst(spm, address, APPEND_ENTRIES * ENTRY_BYTES, cycle);
    default:
        history->indexes = false;
        memcpy(spm->offchip.bytes + address, &word, sizeof word);
        return writer_send_word(spm, address, cycle);
    }
}

void history_write(struct history *history, const struct register_access *access)
{
    uint32_t value = access->data;

    if (access->offset == SPM_REG_HISTORY_ADDRESS) {
        history->address = value & -(uint32_t)LEAST_BYTES;
    } else if (access->offset == SPM_REG_HISTORY_BYTES) {
        bool fits = value >= LEAST_BYTES && value <= MOST_BYTES && (value & (value - 1)) == 0;

        history->bytes = fits ? value : 0;
    }
}
