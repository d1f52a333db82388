#include "sw/profile/calls.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"

/* gcc would read two counts at once just after they were written one by one, which stalls the host.
 */
#ifndef __clang__
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

/* These bound the memory for programs that call without ever returning. */
enum {
    MOST_TAIL_CALLS = 16,
    MOST_FRAMES = 1 << 20,
    MOST_PARKED = 256,

    /* gcc's -msave-restore routines return with a frame of up to this size. */
    MILLICODE_FRAME_BYTES = 64
};

void calls_init(struct calls *calls, const struct image *image, uint32_t pc)
{
    *calls = (struct calls){
        .image = image,
        .task.function = image_function_at(image, pc),
        .parked = allocated(calloc(MOST_PARKED, sizeof *calls->parked)),
        .functions = allocated(calloc(image->functions.count, sizeof *calls->functions)),
        .edge_index = {.key_bytes = 2 * sizeof(uint32_t), .item_bytes = sizeof(struct edge)},
    };
}

void calls_free(struct calls *calls)
{
    for (size_t index = 0; index < calls->parked_count; index++) {
        free(calls->parked[index].frames);
    }
    free(calls->task.frames);
    free(calls->parked);
    free(calls->functions);
    free(calls->edges);
    index_free(&calls->edge_index);
}

static inline void pass_time(struct calls *calls, uint64_t cycle)
{
    calls->functions[calls->task.function].cycles += cycle - calls->cycle;
    calls->task.spent.cycles += cycle - calls->cycle;
    calls->cycle = cycle;
}

static inline void pop(struct calls *calls, struct task *task)
{
    const struct frame *frame = &task->frames[--task->depth];
    struct effort *inclusive = &calls->edges[frame->edge].inclusive;

    costs_add(&inclusive->costs, &task->spent.costs);
    costs_subtract(&inclusive->costs, &frame->at_entry.costs);
    inclusive->cycles += task->spent.cycles - frame->at_entry.cycles;
    task->function = frame->caller;
}

static void end_task(struct calls *calls, struct task *task)
{
    while (task->depth != 0) {
        pop(calls, task);
    }
    free(task->frames);
    *task = (struct task){.function = task->function};
}

uint32_t calls_edge(struct calls *calls, const spmkit_jump *jump)
{
    struct edge key = {.pc = jump->pc, .callee = image_function_at(calls->image, jump->target)};
    size_t edge = index_find(&calls->edge_index, calls->edges, calls->edge_count, &key);

    if (edge == calls->edge_count) {
        *APPEND(calls->edges, calls->edge_count) = key;
    }
    return edge;
}

void calls_enter(struct calls *calls, const spmkit_jump *jump, uint32_t edge, bool tail)
{
    struct task *task = &calls->task;
    uint32_t tail_calls =
        tail ? 1 + (task->depth ? task->frames[task->depth - 1].tail_calls : 0) : 0;

    pass_time(calls, jump->cycle);
    if (tail_calls > MOST_TAIL_CALLS || task->depth == MOST_FRAMES) {
        tail_calls -= tail_calls > MOST_TAIL_CALLS;
        pop(calls, task);
    }
    if (task->depth == task->capacity) {
        task->capacity = 2 * task->capacity + 16;
        task->frames = allocated(reallocarray(task->frames, task->capacity, sizeof *task->frames));
    }

    struct frame *frame = &task->frames[task->depth++];

    frame->pc = jump->pc;
    frame->sp = jump->sp;
    frame->caller = task->function;
    frame->edge = edge;
    frame->tail_calls = tail_calls;
    frame->at_entry.costs.accesses[0] = task->spent.costs.accesses[0];
    frame->at_entry.costs.accesses[1] = task->spent.costs.accesses[1];
    frame->at_entry.costs.misses = task->spent.costs.misses;
    frame->at_entry.costs.stall_cycles = task->spent.costs.stall_cycles;
    frame->at_entry.cycles = task->spent.cycles;
    task->function = calls->edges[edge].callee;
    calls->edges[edge].calls++;
    calls->functions[task->function].calls++;
}

/* The frames that this return ends, or 0 if it does not lead back to the task's latest call. */
static inline size_t frames_ended(const struct task *task, uint32_t target, uint32_t sp)
{
    size_t count = task->depth ? task->frames[task->depth - 1].tail_calls + 1 : 1;

    if (count > task->depth) {
        return 0;
    }

    const struct frame *call = &task->frames[task->depth - count];

    return target - call->pc <= 4 && call->sp - sp <= MILLICODE_FRAME_BYTES ? count : 0;
}

static bool has_frame_around(const struct task *task, uint32_t sp)
{
    return task->depth != 0 && task->frames[task->depth - 1].sp <= sp && sp <= task->frames[0].sp;
}

static void resume(struct calls *calls, size_t index)
{
    calls->task = calls->parked[index];
    calls->task.trap_sp = 0;
    memmove(&calls->parked[index], &calls->parked[index + 1],
            (--calls->parked_count - index) * sizeof *calls->parked);
}

/* Leaves a new task running at `pc`. */
static void park(struct calls *calls, uint32_t pc)
{
    struct task running = calls->task;

    if (calls->parked_count == MOST_PARKED) {
        resume(calls, 0);
        end_task(calls, &calls->task);
    }
    calls->parked[calls->parked_count++] = running;
    calls->task = (struct task){.function = image_function_at(calls->image, pc)};
}

/* A return that leads elsewhere: into another task, or up the stack as longjmp does. */
__attribute__((noinline)) static void find_way(struct calls *calls, uint32_t target, uint32_t sp)
{
    park(calls, target);
    for (size_t index = calls->parked_count; index-- > 0;) {
        if (frames_ended(&calls->parked[index], target, sp)) {
            resume(calls, index);
            return;
        }
    }
    for (size_t index = calls->parked_count; index-- > 0;) {
        if (has_frame_around(&calls->parked[index], sp)) {
            struct task *task = &calls->task;

            resume(calls, index);
            while (task->depth != 0 && task->frames[task->depth - 1].sp <= sp) {
                pop(calls, task);
            }
            task->function = image_function_at(calls->image, target);
            task->request.depth = task->request.depth <= task->depth ? task->request.depth : 0;
            return;
        }
    }
}

void calls_return(struct calls *calls, const spmkit_jump *jump)
{
    size_t count = frames_ended(&calls->task, jump->target, jump->sp);

    pass_time(calls, jump->cycle);
    if (count == 0) {
        find_way(calls, jump->target, jump->sp);
        count = frames_ended(&calls->task, jump->target, jump->sp);
    }
    while (count-- > 0) {
        pop(calls, &calls->task);
    }
}

void calls_trap(struct calls *calls, const spmkit_jump *jump)
{
    pass_time(calls, jump->cycle);
    calls->task.trap_sp = jump->sp;
    park(calls, jump->target);
}

void calls_trap_return(struct calls *calls, const spmkit_jump *jump)
{
    pass_time(calls, jump->cycle);
    end_task(calls, &calls->task);
    for (size_t index = calls->parked_count; index-- > 0;) {
        if (calls->parked[index].trap_sp == jump->sp) {
            resume(calls, index);
            break;
        }
    }
    calls->task.function = image_function_at(calls->image, jump->target);
}

void calls_finish(struct calls *calls, uint64_t cycle)
{
    pass_time(calls, cycle);
    end_task(calls, &calls->task);
    for (size_t index = 0; index < calls->parked_count; index++) {
        end_task(calls, &calls->parked[index]);
    }
}

struct chain calls_chain(const struct calls *calls)
{
    struct chain chain = {0};
    size_t length = 0;

    for (size_t depth = calls->task.depth; depth-- > 0 && length < CHAIN_DEPTH;) {
        if (calls->task.frames[depth].tail_calls == 0) {
            chain.pcs[length++] = calls->task.frames[depth].pc;
        }
    }
    return chain;
}
