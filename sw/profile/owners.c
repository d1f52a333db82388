#include "sw/profile/owners.h"

#include <stdlib.h>

#include "sw/optimize/text.h"

enum {
    /* An access this far above sp is to the stack, wherever that is. */
    NEAR_SP_BYTES = 2048,

    /* Hits come in batches, by when a function may have given up its frame. */
    LEAF_FRAME_BYTES = 256,
    MOST_STACK_BYTES = 64 << 20
};

void owners_init(struct owners *owners, const struct image *image)
{
    static const char *const segments[] = {"spm_hot_memory", "spm_hot_spill_memory"};

    owners->shadow = shadow_create();
    owners->first_object = FIRST_GLOBAL + image->globals.count;
    owners->context_index =
        (struct index){.key_bytes = sizeof(struct chain), .item_bytes = sizeof(struct context)};
    while (owners->count < owners->first_object) {
        *APPEND(owners->costs, owners->count) = (struct costs){0};
    }
    for (size_t index = 0; index < image->globals.count; index++) {
        const struct symbol *global = &image->globals.items[index];

        shadow_paint(&owners->shadow, global->address, global->size_bytes, FIRST_GLOBAL + index);
    }
    for (size_t index = 0; index < sizeof segments / sizeof *segments; index++) {
        const struct symbol *segment = image_symbol(image, segments[index]);

        if (segment) {
            owners->hot_segments[index] =
                (struct address_range){segment->address, segment->size_bytes};
        }
    }
}

void owners_free(struct owners *owners)
{
    shadow_free(&owners->shadow);
    index_free(&owners->context_index);
    free(owners->costs);
    free(owners->objects);
    free(owners->contexts);
    free(owners->samples.items);
}

uint32_t owners_claim_stack(struct owners *owners, uint32_t address, uint32_t sp)
{
    uint32_t depth = owners->stack_top - sp;

    if (depth > owners->stack_depth && depth < MOST_STACK_BYTES &&
        owners->stack_top - address - 1 < depth &&
        shadow_owner(&owners->shadow, sp) < FIRST_GLOBAL) {
        owners->stack_depth = depth;
    }
    if (owners->stack_top - address > owners->stack_depth + LEAF_FRAME_BYTES &&
        address - (sp - LEAF_FRAME_BYTES) >= NEAR_SP_BYTES) {
        return 0;
    }

    uint32_t slice = (owners->stack_top - 1 - address) / STACK_SLICE_BYTES;
    uint32_t owner = FIRST_STACK_SLICE + (slice < STACK_SLICES ? slice : STACK_SLICES - 1);

    shadow_paint(&owners->shadow, address & ~3U, 4, owner);
    return owner;
}

static struct heap_object *object_of(const struct owners *owners, uint32_t owner)
{
    return &owners->objects[owner - owners->first_object];
}

/* Whole words keep the shadow coarse. An empty object gets one, so that free finds it. */
static void paint(struct owners *owners, const struct heap_object *object, uint32_t owner)
{
    uint32_t size_bytes = object->size_bytes ? object->size_bytes : 1;

    shadow_paint(&owners->shadow, object->address,
                 object->address % 4 == 0 ? (size_bytes + 3) & ~3U : size_bytes, owner);
}

uint32_t owners_hide(struct owners *owners, uint32_t address)
{
    uint32_t owner = shadow_owner(&owners->shadow, address);

    if (owner < owners->first_object || object_of(owners, owner)->address != address) {
        return 0;
    }
    paint(owners, object_of(owners, owner), object_of(owners, owner)->beneath);
    return owner;
}

void owners_show(struct owners *owners, uint32_t owner)
{
    paint(owners, object_of(owners, owner), owner);
}

void heap_totals_add(struct heap_totals *sum, const struct heap_totals *part)
{
    if (sum->objects == 0 || part->least_bytes < sum->least_bytes) {
        sum->least_bytes = part->least_bytes;
    }
    sum->most_bytes = part->most_bytes > sum->most_bytes ? part->most_bytes : sum->most_bytes;
    costs_add(&sum->costs, &part->costs);
    sum->hot_references += part->hot_references;
    sum->objects += part->objects;
    sum->bytes += part->bytes;
    sum->lifetime_cycles += part->lifetime_cycles;
}

static void add_live_bytes(struct heap_totals *totals, uint32_t size_bytes)
{
    totals->live_bytes += size_bytes;
    if (totals->live_bytes > totals->peak_bytes) {
        totals->peak_bytes = totals->live_bytes;
    }
}

static uint32_t new_owner(struct owners *owners)
{
    uint32_t owner = owners->unused;

    if (owner) {
        owners->unused = object_of(owners, owner)->beneath;
        owners->costs[owner] = (struct costs){0};
        return owner;
    }
    *APPEND(owners->costs, owners->count) = (struct costs){0};
    *APPEND(owners->objects, owners->object_count) = (struct heap_object){0};
    return owners->count - 1;
}

/* An arena that is reset frees its objects unseen, and then hands their bytes out again. An object
 * that holds the whole of the new one, and more, is a pool that it is carved from. */
static void release_overlapped(struct owners *owners, uint32_t address, uint32_t size_bytes,
                               uint64_t cycle)
{
    for (uint64_t at = address; at <= (uint64_t)address + size_bytes - (size_bytes != 0); at += 4) {
        uint32_t owner = shadow_owner(&owners->shadow, at);

        if (owner >= owners->first_object) {
            const struct heap_object *old = object_of(owners, owner);

            if (old->address < address && old->size_bytes / 2 > size_bytes) {
                return;
            }
            paint(owners, old, old->beneath);
            owners_release(owners, owner, cycle);
        } else if (at - address > 256) {
            return;
        }
    }
}

void owners_allocate(struct owners *owners, uint32_t address, const struct request *request,
                     uint64_t cycle)
{
    size_t context = index_find(&owners->context_index, owners->contexts, owners->context_count,
                                &request->chain);

    if (context == owners->context_count) {
        APPEND(owners->contexts, owners->context_count)->chain = request->chain;
    }
    release_overlapped(owners, address, request->size_bytes, cycle);

    uint32_t beneath = shadow_owner(&owners->shadow, address);
    uint32_t owner = new_owner(owners);

    *object_of(owners, owner) = (struct heap_object){
        .address = address,
        .size_bytes = request->size_bytes,
        .sp = request->sp,
        .context = context,
        .beneath = beneath < owners->first_object ? beneath : 0,
        .birth_tick = samples_tick(&owners->samples),
        .birth_cycle = cycle,
    };
    owners_show(owners, owner);
    owners->address_bits |= address;
    add_live_bytes(&owners->heap, request->size_bytes);
    add_live_bytes(&owners->contexts[context].totals, request->size_bytes);
    if (++owners->live_objects > owners->peak_objects) {
        owners->peak_objects = owners->live_objects;
    }
}

static bool is_hot(const struct owners *owners, uint32_t address)
{
    const struct address_range *segments = owners->hot_segments;

    return address - segments[0].first < segments[0].size_bytes ||
           address - segments[1].first < segments[1].size_bytes;
}

void owners_release(struct owners *owners, uint32_t owner, uint64_t cycle)
{
    struct heap_object *object = object_of(owners, owner);
    struct context *context = &owners->contexts[object->context];
    uint64_t references = costs_references(&owners->costs[owner]);
    struct heap_totals one = {
        .costs = owners->costs[owner],
        .hot_references = is_hot(owners, object->address) ? references : 0,
        .objects = 1,
        .bytes = object->size_bytes,
        .lifetime_cycles = cycle - object->birth_cycle,
        .least_bytes = object->size_bytes,
        .most_bytes = object->size_bytes,
    };
    struct sample sample = {
        .birth = object->birth_tick,
        .death = samples_tick(&owners->samples),
        .references = references,
        .lifetime_cycles = one.lifetime_cycles,
        .size_bytes = object->size_bytes,
        .sp = object->sp,
        .context = object->context,
    };

    if (object->address == 0) {
        return;
    }
    samples_add(&owners->samples, &sample, owners->peak_objects);
    heap_totals_add(&owners->heap, &one);
    heap_totals_add(&context->totals, &one);
    owners->heap.live_bytes -= object->size_bytes;
    context->totals.live_bytes -= object->size_bytes;
    owners->live_objects--;
    if (owners->on_object) {
        owners->on_object(owners->listener, object, &one.costs, &context->chain, cycle);
    }
    *object = (struct heap_object){.beneath = owners->unused};
    owners->unused = owner;
}

void owners_finish(struct owners *owners, uint64_t cycle)
{
    for (size_t index = 0; index < owners->object_count; index++) {
        if (owners->objects[index].address != 0) {
            owners_release(owners, owners->first_object + index, cycle);
        }
    }
}
