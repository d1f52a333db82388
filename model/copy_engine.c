#include "model/copy_engine.h"

#include "model/subsystem.h"

void copy_engine_start(struct copy_engine *engine, uint32_t depth)
{
    engine->next_cycle = NEVER;
    engine->offer_cycle = NEVER;
    engine->depth = depth;
    engine->registers.field[COPY_ROWS] = depth > 0;
}

static void rest(struct copy_engine *engine, uint64_t cycle)
{
    engine->state = WALKER_IDLE;
    engine->next_cycle = cycle;
}

/* Nothing is left to move from `cycle` on, but copies finish in order. */
static void abandon(struct copy_engine *engine, uint64_t cycle)
{
    uint64_t finished_cycle = later(cycle, engine->drained_cycle) + 1;

    timeline_add(&engine->finishes, finished_cycle);
    rest(engine, finished_cycle);
}

static void offer(struct subsystem *spm, uint32_t first, uint64_t cycle)
{
    struct copy_engine *engine = &spm->copy_engine;
    struct piece *piece = &engine->piece;
    bool ends_row = same_unit(first, engine->row_last, spm->geometry.span_bytes);

    piece->offset += first - piece->first;
    piece->first = first;
    piece->last = ends_row ? engine->row_last : first | (spm->geometry.span_bytes - 1);
    piece->ends_copy = ends_row && engine->walking.field[COPY_ROWS] == 1;
    engine->state = WALKER_OFFER;
    engine->next_cycle = NEVER;
    engine->offer_cycle =
        piece->outbound == engine->flying_outbound ? cycle : later(cycle, engine->drained_cycle);
    sequencer_nudge(&spm->sequencer, engine->offer_cycle);
}

static bool meets(uint64_t first, uint64_t end, uint64_t window, uint64_t window_bytes)
{
    return end > window && first < window + window_bytes;
}

static void check_row(struct subsystem *spm, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct copy_engine *engine = &spm->copy_engine;
    const uint32_t *field = engine->walking.field;
    bool outbound = engine->piece.outbound;
    uint32_t first = field[outbound ? COPY_DESTINATION : COPY_SOURCE];
    uint32_t offset = field[outbound ? COPY_SOURCE : COPY_DESTINATION] - geometry->direct_base;
    uint64_t end = (uint64_t)first + field[COPY_BYTES];

    if (end > UINT64_C(1) << 32 ||
        (uint64_t)offset + field[COPY_BYTES] >
            (uint64_t)spm->maintenance.direct_ways * geometry->way_bytes ||
        meets(first, end, geometry->direct_base, geometry->size_bytes) ||
        meets(first, end, geometry->register_base, SPM_REGISTER_WINDOW_BYTES)) {
        regs_raise(&spm->regs, SPM_ERROR_COPY_REFUSED, field[COPY_SOURCE]);
        abandon(engine, cycle + 1);
        return;
    }
    engine->row_last = (uint32_t)(end - 1);
    engine->piece.first = first;
    engine->piece.offset = offset;
    offer(spm, first, cycle + 1);
}

void copy_engine_step(struct subsystem *spm)
{
    struct copy_engine *engine = &spm->copy_engine;
    const struct copy *head = &engine->queue[engine->taken % MOST_QUEUED_COPIES];
    uint64_t cycle = engine->next_cycle;

    if (engine->state == WALKER_CHECK) {
        check_row(spm, cycle);
    } else if (engine->taken == engine->started) {
        engine->next_cycle = NEVER;
    } else if (head->queued_cycle > cycle) {
        engine->next_cycle = head->queued_cycle;
    } else {
        engine->taken++;
        engine->walking = *head;
        engine->piece.outbound = is_direct(&spm->geometry, head->field[COPY_SOURCE]);
        engine->state = WALKER_CHECK;
        engine->next_cycle = cycle + 1;
        if (head->field[COPY_BYTES] == 0 || head->field[COPY_ROWS] == 0) {
            abandon(engine, cycle + 1);
        }
    }
}

void copy_engine_take(struct subsystem *spm, uint64_t cycle, uint64_t over_cycle)
{
    struct copy_engine *engine = &spm->copy_engine;
    uint32_t *field = engine->walking.field;

    engine->offer_cycle = NEVER;
    engine->drained_cycle = over_cycle;
    engine->flying_outbound = engine->piece.outbound;
    if (engine->piece.ends_copy) {
        timeline_add(&engine->finishes, over_cycle);
        rest(engine, cycle + 1);
    } else if (engine->piece.last == engine->row_last) {
        field[COPY_ROWS]--;
        field[COPY_SOURCE] += field[COPY_SOURCE_STRIDE];
        field[COPY_DESTINATION] += field[COPY_DESTINATION_STRIDE];
        engine->state = WALKER_CHECK;
        engine->next_cycle = cycle + 1;
    } else {
        offer(spm, engine->piece.last + 1, cycle + 1);
    }
}

uint32_t copy_engine_finished(const struct copy_engine *engine, uint64_t cycle)
{
    return engine->finishes.count - timeline_under_way(&engine->finishes, cycle);
}

/* A copy can last for hours, so the user may end the wait with an error. */
static void stall(struct subsystem *spm, struct register_access *access, uint64_t known_cycle)
{
    struct copy_engine *engine = &spm->copy_engine;

    subsystem_stall(spm, access, known_cycle);
    if (++access->stalls % PATIENCE_STEPS == 0 && engine->gives_up != NULL) {
        access->error = engine->gives_up(engine->context, access->cycle);
    }
}

void copy_engine_wait(struct subsystem *spm, struct register_access *access, uint32_t ticket)
{
    const struct copy_engine *engine = &spm->copy_engine;

    while (!access->error && copy_engine_finished(engine, access->cycle) != engine->started &&
           (int32_t)(copy_engine_finished(engine, access->cycle) - ticket) < 0) {
        stall(spm, access, timeline_next(&engine->finishes, access->cycle));
    }
}

void copy_engine_read(const struct copy_engine *engine, struct register_access *access)
{
    uint32_t field = (access->offset - SPM_REG_DMA_SOURCE) / 4;

    if (field < COPY_FIELDS) {
        access->data = engine->registers.field[field];
    } else if (access->offset == SPM_REG_DMA_STARTED) {
        access->data = engine->started;
    } else if (access->offset == SPM_REG_DMA_FINISHED) {
        access->data = copy_engine_finished(engine, access->cycle);
    }
}

void copy_engine_write(struct subsystem *spm, struct register_access *access)
{
    struct copy_engine *engine = &spm->copy_engine;
    uint32_t field = (access->offset - SPM_REG_DMA_SOURCE) / 4;

    if (engine->depth == 0) {
        access->error |= access->offset == SPM_REG_DMA_START;
    } else if (field < COPY_FIELDS) {
        engine->registers.field[field] = access->data;
    } else if (access->offset == SPM_REG_DMA_WAIT) {
        copy_engine_wait(spm, access, access->data);
    } else if (access->offset == SPM_REG_DMA_START) {
        while (engine->started - engine->taken == engine->depth) {
            stall(spm, access, NEVER);
            if (access->error) {
                return;
            }
        }
        engine->registers.queued_cycle = access->cycle + 1;
        engine->queue[engine->started++ % MOST_QUEUED_COPIES] = engine->registers;
        if (engine->state == WALKER_IDLE && engine->next_cycle == NEVER) {
            engine->next_cycle = access->cycle + 1;
        }
    }
}
