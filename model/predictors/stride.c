/* A stride prefetcher with a row for each load or store instruction, after Chen and Baer's
 * reference prediction table. It is the best cache's prefetcher, so it is built to be strong.
 *
 * A row follows a constant stride, or else a drift: short steps of any length in one direction.
 * It runs as far ahead as its instruction gets in two memory latencies. */
#include <stdlib.h>

#include "model/predictors/predictor.h"

enum {
    ROWS = 256,
    RECENT_BLOCKS = 32,

    MOST_STRIDE_BYTES = (1 << 20) - 1,
    MOST_DRIFT_BYTES = 1024,
    MOST_CONFIDENCE = 15,
    MOST_PERIOD_CYCLES = 1023,
    FIRST_PERIOD_CYCLES = 64,

    ACCESSES_PER_CONFIDENCE = 4, /* a young row stays close, since its loop may be short */
    MARGIN_BYTES = 64,           /* added to the reach of a row that takes every block */
    BATCH_BYTES = 256,           /* neighbours that are requested together share a burst */
    MOST_STRIDES_AHEAD = 16,
    MOST_BLOCKS_AHEAD = 32,
    MOST_BYTES_AHEAD = 2048,

    /* The fields below, in order. */
    ROW_BITS = 23 + 32 + 32 + 10 + 21 + 4 + 5 + 11 + 21 + 32,
    RECENT_BITS = 32
};

struct row {
    uint32_t pc;
    uint32_t address;
    uint32_t busy_cycle;   /* of the latest access, on a clock that stops during stalls */
    int32_t period_cycles; /* between accesses, on that clock */
    int32_t stride_bytes;
    int32_t confidence;
    int32_t drift;      /* confidence in a drift: negative for one that goes down */
    int32_t pace_bytes; /* its mean step */
    int32_t step_bytes; /* between the row's requests */
    uint32_t next;      /* the first address that it has not requested */
};

struct table {
    struct row rows[ROWS];
    uint32_t recent[RECENT_BLOCKS]; /* so that rows which share a stream ask for a block once */
};

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static int32_t sign_of(int32_t value)
{
    return value < 0 ? -1 : 1;
}

/* A surprise only halves a confidence, so a row survives the jump to a matrix's next row. */
static void train(struct row *row, int32_t delta, uint32_t elapsed_cycles)
{
    bool is_stride = llabs(delta) <= MOST_STRIDE_BYTES;
    bool is_near = llabs(delta) <= MOST_DRIFT_BYTES;

    if (delta == row->stride_bytes) {
        row->confidence = least(row->confidence + 1, MOST_CONFIDENCE);
    } else {
        row->confidence /= 2;
        row->stride_bytes = row->confidence == 0 && is_stride ? delta : row->stride_bytes;
    }

    if (is_near && row->drift * delta >= 0) {
        row->drift = sign_of(delta) * least(abs(row->drift) + 1, MOST_CONFIDENCE);
    } else {
        row->drift /= 2;
    }
    if (is_near) {
        row->pace_bytes = (3 * row->pace_bytes + abs(delta) + 3) / 4;
    }

    /* Being late costs more than being early, so the period falls fast and rises slowly. */
    if (is_near || delta == row->stride_bytes) {
        int32_t period =
            elapsed_cycles < MOST_PERIOD_CYCLES ? (int32_t)elapsed_cycles : MOST_PERIOD_CYCLES;

        row->period_cycles = period < row->period_cycles
                                 ? (row->period_cycles + period + 1) / 2
                                 : (7 * row->period_cycles + period + 7) / 8;
    }
}

static void request_once(struct table *table, struct predictor_port *port, uint32_t address)
{
    uint32_t block = address / port->block_bytes;

    if (table->recent[block % RECENT_BLOCKS] != block) {
        table->recent[block % RECENT_BLOCKS] = block;
        port->request(port, address);
    }
}

/* Goes on from where the row left off, and leaves what the queue has no room for until later. */
static void run_ahead(struct table *table, struct row *row, int32_t stride_bytes,
                      int32_t confidence, struct predictor_port *port)
{
    int32_t block_bytes = (int32_t)port->block_bytes;
    int32_t sign = sign_of(stride_bytes);
    int32_t step = most(abs(stride_bytes), block_bytes);
    bool is_dense = step == block_bytes;
    bool is_sure = confidence == MOST_CONFIDENCE;

    int32_t accesses =
        2 * ((int32_t)port->latency_cycles + block_bytes / 8) / row->period_cycles + 1;
    int32_t most_steps = least(is_dense ? MOST_BLOCKS_AHEAD : MOST_STRIDES_AHEAD,
                               most(1, MOST_BYTES_AHEAD / block_bytes));
    int64_t wanted =
        (int64_t)abs(stride_bytes) *
            (is_sure ? accesses : least(accesses, ACCESSES_PER_CONFIDENCE * confidence)) +
        (is_dense ? MARGIN_BYTES : 0);
    int32_t reach = wanted < (int64_t)step * most_steps ? (int32_t)wanted : step * most_steps;

    /* Distances count from `origin`, in the direction of travel. */
    int32_t offset = is_dense ? (int32_t)(row->address % port->block_bytes) : 0;
    int32_t batch = is_dense && is_sure ? most(0, BATCH_BYTES - step) : 0;
    uint32_t origin = row->address - (uint32_t)offset;
    int32_t ahead = (int32_t)(sign > 0 ? row->next - origin : origin - row->next);

    reach += is_dense && sign < 0 ? block_bytes - 1 - offset : offset;
    if (row->step_bytes != sign * step || ahead <= 0 || ahead > reach + BATCH_BYTES + 2 * step ||
        ahead % step != 0) {
        ahead = step;
    }
    if (ahead <= reach) {
        for (; ahead <= reach + batch && port->room > 0; ahead += step) {
            request_once(table, port, origin + (uint32_t)(sign * ahead));
        }
    }
    row->step_bytes = sign * step;
    row->next = origin + (uint32_t)(sign * ahead);
}

static void on_access(void *state, const struct observation *seen, struct predictor_port *port)
{
    struct table *table = state;
    struct row *row = &table->rows[seen->pc / 2 % ROWS];
    uint32_t busy_cycle = (uint32_t)(seen->cycle - seen->stall_cycles);

    if (row->pc != seen->pc || row->period_cycles == 0) {
        *row = (struct row){.pc = seen->pc,
                            .address = seen->address,
                            .busy_cycle = busy_cycle,
                            .period_cycles = FIRST_PERIOD_CYCLES};
    }
    if (row->address == seen->address) {
        return;
    }

    train(row, (int32_t)(seen->address - row->address), busy_cycle - row->busy_cycle);
    row->address = seen->address;
    row->busy_cycle = busy_cycle;
    if (row->confidence >= 1) {
        run_ahead(table, row, row->stride_bytes, row->confidence, port);
    } else if (abs(row->drift) >= 2) {
        /* A drift may land in any block, so it never skips one. */
        int32_t pace_bytes = least(row->pace_bytes, (int32_t)port->block_bytes);

        run_ahead(table, row, sign_of(row->drift) * pace_bytes, abs(row->drift), port);
    }
}

const struct predictor PREDICTOR = {
    .state_bytes = sizeof(struct table),
    .storage_bits = ROWS * ROW_BITS + RECENT_BLOCKS * RECENT_BITS,
    .on_access = on_access,
};
