/* Follows a run's calls, for the call graph and the call chains. It keeps a stack of frames for
 * each task, and finds its way again after longjmp, a trap or a switch of tasks. */
#ifndef SW_PROFILE_CALLS_H
#define SW_PROFILE_CALLS_H

#include "sw/profile/allocators.h"
#include "sw/profile/costs.h"
#include "sw/profile/index.h"

enum {
    CHAIN_DEPTH = 5
};

/* The calling instructions, innermost first, and then zeros. A tail call leaves none. */
struct chain {
    uint32_t pcs[CHAIN_DEPTH];
};

struct effort {
    struct costs costs;
    uint64_t cycles;
};

struct edge {
    uint32_t pc;
    uint32_t callee;
    uint64_t calls;
    struct effort inclusive;
};

struct frame {
    uint32_t pc; /* of the call */
    uint32_t sp;
    uint32_t caller;
    uint32_t edge;
    uint32_t tail_calls; /* in a row, up to this one */
    struct effort at_entry;
};

/* A call of an allocator that has not returned yet. */
struct request {
    size_t depth; /* 0 if there is none */
    struct chain chain;
    uint32_t size_bytes;
    uint32_t sp;
    uint32_t resized; /* the object that realloc was given, or 0 */
};

struct task {
    struct frame *frames;
    size_t depth, capacity;
    uint32_t function;
    uint32_t trap_sp;    /* while a trap has it parked, else 0 */
    struct effort spent; /* while it ran */
    struct request request;
};

struct function_time {
    uint64_t calls;
    uint64_t cycles; /* without its callees' */
};

struct calls {
    const struct image *image;
    struct task task;
    struct task *parked;
    size_t parked_count;
    uint64_t cycle;

    struct function_time *functions; /* as in the image */
    struct edge *edges;
    size_t edge_count;
    struct index edge_index;
};

void calls_init(struct calls *calls, const struct image *image, uint32_t pc);
void calls_free(struct calls *calls);

/* The edge of the call graph for this jump. */
uint32_t calls_edge(struct calls *calls, const spmkit_jump *jump);

void calls_enter(struct calls *calls, const spmkit_jump *jump, uint32_t edge, bool tail);
void calls_return(struct calls *calls, const spmkit_jump *jump);
void calls_trap(struct calls *calls, const spmkit_jump *jump);
void calls_trap_return(struct calls *calls, const spmkit_jump *jump);

/* Ends every call that is still open. */
void calls_finish(struct calls *calls, uint64_t cycle);

struct chain calls_chain(const struct calls *calls);

#endif
