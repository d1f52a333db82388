/* The data that a run's accesses go to: globals, the stack and heap objects. */
#ifndef SW_PROFILE_OWNERS_H
#define SW_PROFILE_OWNERS_H

#include "sw/profile/calls.h"
#include "sw/profile/samples.h"
#include "sw/profile/shadow.h"

/* Owners are numbered: none, the slices of the stack from its top, the globals, and the objects. */
enum {
    STACK_SLICE_BYTES = 64,
    STACK_SLICES = 1024, /* the last one takes all that is deeper, and other stacks */
    FIRST_STACK_SLICE = 1,
    FIRST_GLOBAL = FIRST_STACK_SLICE + STACK_SLICES
};

struct heap_object {
    uint32_t address; /* 0 while the owner is unused */
    uint32_t size_bytes;
    uint32_t sp;
    uint32_t context;
    uint32_t beneath; /* the global that it was carved from; while unused, the next unused owner */
    uint64_t birth_tick, birth_cycle;
};

struct heap_totals {
    struct costs costs;
    uint64_t hot_references; /* to objects in a hot segment */
    uint64_t objects, bytes;
    uint64_t lifetime_cycles;
    uint64_t live_bytes, peak_bytes;
    uint32_t least_bytes, most_bytes;
};

/* The objects of one call chain. */
struct context {
    struct chain chain;
    struct heap_totals totals;
};

struct address_range {
    uint32_t first, size_bytes;
};

struct owners {
    struct costs *costs; /* of each owner */
    size_t count;
    struct shadow shadow;
    uint32_t stack_top, stack_depth;

    uint32_t first_object;
    struct heap_object *objects; /* from `first_object` on */
    size_t object_count;
    uint32_t unused;

    struct heap_totals heap;
    uint32_t address_bits; /* that any object has had */
    size_t live_objects, peak_objects;
    struct context *contexts;
    size_t context_count;
    struct index context_index;
    struct samples samples;
    struct address_range hot_segments[2];

    /* Optional. Told of each object when it is freed, or when the run ends. */
    void (*on_object)(void *listener, const struct heap_object *object, const struct costs *costs,
                      const struct chain *chain, uint64_t end_cycle);
    void *listener;
};

void owners_init(struct owners *owners, const struct image *image);
void owners_free(struct owners *owners);

/* The owner of an address that has none in the shadow: a slice of the stack, or 0. */
uint32_t owners_claim_stack(struct owners *owners, uint32_t address, uint32_t sp);

void owners_allocate(struct owners *owners, uint32_t address, const struct request *request,
                     uint64_t cycle);

/* The object that starts at this address, or 0. It gets no more accesses until it is shown. */
uint32_t owners_hide(struct owners *owners, uint32_t address);
void owners_show(struct owners *owners, uint32_t owner);

/* Ends the life of a hidden object. */
void owners_release(struct owners *owners, uint32_t owner, uint64_t cycle);

/* Ends the life of all that is left. */
void owners_finish(struct owners *owners, uint64_t cycle);

void heap_totals_add(struct heap_totals *sum, const struct heap_totals *part);

#endif
