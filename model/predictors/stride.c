/* A per-instruction stride prefetcher, after Chen and Baer's reference prediction table. */
#include <stdlib.h>

#include "model/predictors/predictor.h"

enum {
    ROWS = 256,
    MOST_RUN = 63,
    BATCH_BYTES = 128
};

struct row {
    uint32_t pc;
    uint32_t address;
    int32_t stride;
    uint32_t next; /* the first address that has not been requested */
    uint32_t run;  /* strides in a row that were as predicted */
    uint64_t busy_cycle;
};

static void on_access(void *state, const struct observation *seen, struct predictor_port *port)
{
    struct row *row = (struct row *)state + seen->pc / 2 % ROWS;
    int32_t delta = (int32_t)(seen->address - row->address);
    uint64_t busy_cycle = seen->cycle - seen->stall_cycles;

    if (row->pc != seen->pc) {
        *row = (struct row){.pc = seen->pc, .address = seen->address};
        return;
    }
    if (delta == 0) {
        return;
    }

    int64_t period = (int64_t)(busy_cycle - row->busy_cycle);

    row->address = seen->address;
    row->busy_cycle = busy_cycle;
    if (delta != row->stride) {
        row->stride = delta;
        row->run = 0;
        row->next = seen->address;
        return;
    }
    row->run += row->run < MOST_RUN;

    int64_t size = llabs(delta);
    int64_t step = size > port->block_bytes ? size : port->block_bytes;
    int64_t sign = delta < 0 ? -1 : 1;
    int64_t strides = 2 * port->latency_cycles / period + 1;
    int64_t reach = size * (strides < 4 * row->run ? strides : 4 * row->run) + step;
    int64_t ahead = sign * (int32_t)(row->next - seen->address);

    ahead = ahead > 0 ? ahead : step;
    if (ahead <= reach) {
        reach += size < port->block_bytes && step < BATCH_BYTES ? BATCH_BYTES - step : 0;
        for (; ahead <= reach && port->room > 0; ahead += step) {
            port->request(port, seen->address + (uint32_t)(sign * ahead));
        }
    }
    row->next = seen->address + (uint32_t)(sign * ahead);
}

const struct predictor PREDICTOR = {
    .state_bytes = ROWS * sizeof(struct row),
    .storage_bits = (uint64_t)ROWS * (23 + 32 + 32 + 32 + 6 + 16),
    .on_access = on_access,
};
