#include "model/markov.h"

#include <stdlib.h>
#include <string.h>

#include "model/subsystem.h"

static void forget(struct markov *markov)
{
    for (unsigned i = 0; i < MARKOV_STREAMS; i++) {
        markov->current[i] = LINE_EMPTY;
    }
}

bool markov_start(struct markov *markov, const struct geometry *geometry, uint32_t rows)
{
    markov->next_cycle = NEVER;
    if (rows == 0) {
        return true;
    }
    markov->threshold_percent = 50;
    markov->fanout = 2;
    markov->mode = SPM_MODE_LEARN | SPM_MODE_FOLLOW;
    markov->table = (struct markov_table){
        .rows = calloc(rows, sizeof(struct markov_row)),
        .count = rows,
        .row_bits = (unsigned)__builtin_ctz(rows),
        .block_bits = geometry->block_bits,
    };
    forget(markov);
    return markov->table.rows != NULL;
}

void markov_stop(struct markov *markov)
{
    free(markov->table.rows);
}

/* The table. */

static void rest(struct markov *markov, uint64_t cycle)
{
    markov->state = MARKOV_IDLE;
    markov->next_cycle =
        markov->popped == markov->pushed
            ? NEVER
            : later(cycle, markov->jobs[markov->popped % MARKOV_JOBS].queued_cycle);
}

static bool is_chosen(const struct markov *markov)
{
    uint32_t weight = markov->row != NULL ? markov->row->weight[markov->rank] : 0;

    switch (weight == 0 ? 0 : markov->scheme) {
    case 1:
        return markov->rank == 0;
    case 2:
        return markov->rank == 0 && weight * 100 > markov->bar;
    case 3:
        return markov->rank < markov->fanout;
    case 4:
        return markov->sum <= markov->bar;
    default:
        return false;
    }
}

static void answer(struct subsystem *spm, uint64_t cycle)
{
    struct markov *markov = &spm->prefetcher.markov;

    if (!is_chosen(markov)) {
        rest(markov, cycle + 1);
        return;
    }

    uint32_t address = markov->job.to +
                       ((uint32_t)markov->row->distance[markov->rank] << spm->geometry.block_bits);

    markov->next_cycle++;
    if (markov->job.query) {
        markov->answers[markov->rank] = address;
        markov->answer_count = markov->rank + 1;
    } else if (spm->prefetcher.pushed_cycle == cycle) {
        return;
    } else {
        prefetcher_push(spm, SOURCE_HINT, address, cycle);
        spm->counters[SPM_COUNTER_MARKOV_PREDICTIONS]++;
    }
    markov->sum += markov->row->weight[markov->rank] * 100U;
    if (++markov->rank == MARKOV_EDGES) {
        rest(markov, cycle + 1);
    }
}

void markov_step(struct subsystem *spm)
{
    struct markov *markov = &spm->prefetcher.markov;
    uint64_t cycle = markov->next_cycle;

    switch (markov->state) {
    case MARKOV_IDLE:
        markov->job = markov->jobs[markov->popped++ % MARKOV_JOBS];
        markov->state = markov->job.learn ? MARKOV_RECORD : MARKOV_WEIGH;
        markov->next_cycle += markov->job.learn ? 2 : 1;
        break;
    case MARKOV_RECORD:
        markov_table_record(&markov->table, markov->job.from, markov->job.to);
        spm->counters[SPM_COUNTER_MARKOV_TRANSITIONS]++;
        markov->state = MARKOV_WEIGH;
        markov->next_cycle += 2;
        if (!markov->job.follow) {
            rest(markov, cycle + 1);
        }
        break;
    case MARKOV_WEIGH:
        markov->row = markov_table_row(&markov->table, markov->job.to);
        markov->bar = markov->row != NULL ? markov->threshold_percent * markov->row->total : 0;
        markov->sum = 0;
        markov->rank = 0;
        markov->state = MARKOV_ANSWER;
        markov->next_cycle++;
        break;
    case MARKOV_ANSWER:
        answer(spm, cycle);
        break;
    }
}

/* Only an answer reaches outside the table. */
__attribute__((flatten)) void markov_run(struct subsystem *spm, uint64_t until_cycle)
{
    const struct markov *markov = &spm->prefetcher.markov;

    do {
        markov_step(spm);
    } while (
        markov->next_cycle < until_cycle &&
        (markov->state != MARKOV_ANSWER ||
         markov->next_cycle <= earlier(spm->sequencer.next_cycle, spm->copy_engine.next_cycle)));
}

/* Its queue. */

static bool is_full(const struct markov *markov)
{
    return markov->pushed - markov->popped == MARKOV_JOBS;
}

static void push(struct prefetcher *prefetcher, struct markov_job job, uint64_t cycle)
{
    struct markov *markov = &prefetcher->markov;

    job.queued_cycle = cycle + 1;
    markov->jobs[markov->pushed++ % MARKOV_JOBS] = job;
    if (markov->next_cycle == NEVER) {
        prefetcher_wake(prefetcher, &markov->next_cycle, cycle + 1);
    }
}

/* The streams. */

/* NULL for a block outside every registered structure. */
static uint32_t *stream_of(struct markov *markov, uint32_t address)
{
    if (markov->registered == 0) {
        uint32_t hash = address >> 16 ^ address >> 25;

        return &markov->current[(hash ^ hash >> 3 ^ hash >> 6) % MARKOV_STREAMS];
    }
    for (unsigned left = markov->registered; left != 0; left &= left - 1) {
        int i = __builtin_ctz(left);

        if (address >= markov->first[i] && address <= markov->last[i]) {
            return &markov->current[i];
        }
    }
    return NULL;
}

void markov_observe(struct subsystem *spm, uint32_t block_address, uint64_t cycle)
{
    struct markov *markov = &spm->prefetcher.markov;
    uint32_t *current = stream_of(markov, block_address);

    if (current == NULL || *current == block_address) {
        return;
    }

    struct markov_job job = {
        .from = *current,
        .to = block_address,
        .learn = markov->mode & SPM_MODE_LEARN && *current != LINE_EMPTY,
        .follow = markov->mode & SPM_MODE_FOLLOW,
    };

    lookaside_drop(spm->lookaside, *current);
    *current = block_address;
    if ((job.learn || job.follow) && !is_full(markov)) {
        push(&spm->prefetcher, job, cycle);
    }
}

/* The registers. */

void markov_read(const struct markov *markov, struct register_access *access)
{
    uint32_t rank = (access->offset - SPM_REG_MARKOV_ANSWER) / 4;

    switch (access->offset) {
    case SPM_REG_MARKOV_SCHEME:
        access->data = markov->scheme;
        break;
    case SPM_REG_MARKOV_THRESHOLD:
        access->data = markov->threshold_percent;
        break;
    case SPM_REG_MARKOV_FANOUT:
        access->data = markov->fanout;
        break;
    case SPM_REG_MARKOV_MODE:
        access->data = markov->mode;
        break;
    case SPM_REG_MARKOV_ANSWER_COUNT:
        access->data = markov->answer_count;
        break;
    case SPM_REG_STRUCTURE_ENABLE:
        access->data = markov->registered;
        break;
    default:
        if (rank < markov->answer_count) {
            access->data = markov->answers[rank];
        }
    }
}

static void wait_until_done(struct subsystem *spm, struct register_access *access)
{
    while (spm->prefetcher.markov.next_cycle != NEVER) {
        subsystem_stall(spm, access, NEVER);
    }
}

static void command(struct subsystem *spm, struct register_access *access)
{
    struct markov *markov = &spm->prefetcher.markov;
    bool query = access->offset == SPM_REG_MARKOV_QUERY;
    uint32_t block = access->data & -spm->geometry.block_bytes;

    while (is_full(markov)) {
        subsystem_stall(spm, access, NEVER);
    }
    push(&spm->prefetcher, (struct markov_job){.to = block, .follow = !query, .query = query},
         access->cycle);
    if (query) {
        markov->answer_count = 0;
        wait_until_done(spm, access);
    }
}

static void set_policy(struct subsystem *spm, const struct register_access *access)
{
    struct markov *markov = &spm->prefetcher.markov;
    uint32_t first = (access->offset - SPM_REG_STRUCTURE_FIRST) / 4;
    uint32_t last = (access->offset - SPM_REG_STRUCTURE_LAST) / 4;

    if (access->offset == SPM_REG_MARKOV_THRESHOLD) {
        markov->threshold_percent = access->data % 128;
        return;
    }
    if (access->offset == SPM_REG_MARKOV_FANOUT) {
        markov->fanout = access->data % 8;
        return;
    }
    if (access->offset == SPM_REG_MARKOV_SCHEME) {
        markov->scheme = access->data <= 4 ? access->data : 0;
    } else if (access->offset == SPM_REG_MARKOV_MODE) {
        markov->mode = access->data & (SPM_MODE_LEARN | SPM_MODE_FOLLOW);
        forget(markov);
    } else if (access->offset == SPM_REG_STRUCTURE_ENABLE) {
        markov->registered = (uint8_t)access->data;
        forget(markov);
    } else if (first < MARKOV_STREAMS) {
        markov->first[first] = access->data & -spm->geometry.block_bytes;
    } else if (last < MARKOV_STREAMS) {
        markov->last[last] = access->data & -spm->geometry.block_bytes;
    } else {
        return;
    }
    markov->watches = markov->scheme != 0 && markov->mode != 0;
    subsystem_drop_managed(spm);
}

void markov_write(struct subsystem *spm, struct register_access *access)
{
    struct markov_table *table = &spm->prefetcher.markov.table;

    if (table->count == 0) {
        return;
    }
    if (access->offset == SPM_REG_MARKOV_PREFETCH || access->offset == SPM_REG_MARKOV_QUERY) {
        command(spm, access);
    } else if (access->offset == SPM_REG_MARKOV_CLEAR) {
        wait_until_done(spm, access);
        memset(table->rows, 0, table->count * sizeof *table->rows);
        access->cycle += table->count + 1;
    } else {
        subsystem_run_until(spm, access->cycle + 1);
        set_policy(spm, access);
    }
}
