#include "sw/predict/trace.h"

#include <math.h>
#include <string.h>

#include "firmware/include/spm_hot.h"
#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/predict/rules.h"
#include "sw/profile/sort.h"

enum {
    /* Larger sizes keep four significant bits. */
    EXACT_SIZE_BYTES = 256
};

struct timed_event {
    uint64_t tick;
    struct event event;
};

void tally_add(struct tally *sum, const struct tally *part, double factor)
{
    sum->objects += factor * part->objects;
    sum->references += factor * part->references;
    sum->bytes += factor * part->bytes;
    sum->byte_cycles += factor * part->byte_cycles;
}

static struct chain followed_chain(struct code *code, const struct chain *whole)
{
    struct chain chain = {0};
    uint32_t reach_bytes = 0;

    for (size_t depth = 0; depth < CHAIN_DEPTH && code_call_at(code, whole->pcs[depth]); depth++) {
        uint32_t frame_bytes =
            code_function(code, image_function_at(code->image, whole->pcs[depth]))->frame_bytes;

        chain.pcs[depth] = whole->pcs[depth];
        reach_bytes += frame_bytes;
        if (frame_bytes == 0 || reach_bytes > RULES_REACH_BYTES) {
            break;
        }
    }
    return chain;
}

static double granule_bytes(const struct sample *sample)
{
    return ceil(fmax(sample->size_bytes, 1) / SPM_HOT_GRANULE_BYTES) * SPM_HOT_GRANULE_BYTES;
}

/* Of a heap with very many live objects, some stand for their like. Large and much referenced ones
 * stand for themselves. */
static double chance(const struct owners *owners, const struct sample *sample, size_t most_objects)
{
    double share = fmax(granule_bytes(sample) / fmax(owners->heap.peak_bytes, 1),
                        (double)sample->references / fmax(owners->samples.references, 1));

    return owners->peak_objects <= most_objects / 2 ? 1 : fmin(1, share * (double)most_objects / 2);
}

static struct samples thinned(const struct owners *owners, size_t most_objects)
{
    struct samples samples = owners->samples;
    double credit[64] = {0};

    samples.items = allocated(calloc(samples.count + 1, sizeof *samples.items));
    samples.count = 0;
    for (size_t index = 0; index < owners->samples.count; index++) {
        const struct sample *sample = &owners->samples.items[index];
        double *own = &credit[sample->context % (sizeof credit / sizeof *credit)];
        double part = chance(owners, sample, most_objects);

        /* Every n-th object of a chain varies less than a random choice. */
        if (part == 1 || (*own += part) >= 0.5) {
            *own -= part < 1;
            samples.items[samples.count++] = *sample;
        }
    }
    while (samples.count > 2 * most_objects && samples.tick >> samples.period_bits > 64) {
        samples_thin_out(&samples);
    }
    return samples;
}

static uint32_t size_class(uint32_t size_bytes)
{
    return size_bytes <= EXACT_SIZE_BYTES
               ? size_bytes
               : size_bytes & ~(UINT32_MAX >> __builtin_clz(size_bytes) >> 4);
}

static int compare_events(const void *left, const void *right)
{
    return ASCENDING(((const struct timed_event *)left)->tick,
                     ((const struct timed_event *)right)->tick);
}

static void add_events(struct trace *trace, const struct samples *samples)
{
    size_t first = trace->count - samples->count;
    struct timed_event *events = allocated(calloc(2 * samples->count + 1, sizeof *events));

    for (size_t index = 0; index < samples->count; index++) {
        events[2 * index] =
            (struct timed_event){samples->items[index].birth, {first + index, false}};
        events[2 * index + 1] =
            (struct timed_event){samples->items[index].death, {first + index, true}};
    }
    array_sort(events, 2 * samples->count, sizeof *events, compare_events);
    trace->events =
        allocated(reallocarray(trace->events, 2 * trace->count + 1, sizeof(struct event)));
    for (size_t index = 0; index < 2 * samples->count; index++) {
        trace->events[2 * first + index] = events[index].event;
    }
    free(events);
}

void trace_add(struct trace *trace, const struct profile *profile, struct code *code,
               size_t most_objects)
{
    const struct owners *owners = &profile->owners;
    struct samples samples = thinned(owners, most_objects);
    struct chain *chains = allocated(calloc(owners->context_count + 1, sizeof *chains));

    for (size_t index = 0; index < owners->context_count; index++) {
        chains[index] = followed_chain(code, &owners->contexts[index].chain);
    }
    for (const struct sample *sample = samples.items; sample < samples.items + samples.count;
         sample++) {
        struct traced_object *object = APPEND(trace->objects, trace->count);
        double bytes = granule_bytes(sample);
        double fellows = 1 / chance(owners, sample, most_objects);
        struct tally one = {1, (double)sample->references, bytes,
                            bytes * (double)(sample->lifetime_cycles + 1)};

        *object = (struct traced_object){
            .held_bytes = fmin(bytes * fellows, INT32_MAX),
            .run = trace->runs,
            .chain = chains[sample->context],
            .size_bytes = size_class(sample->size_bytes),
            .stack_bytes = profile->main_sp - sample->sp,
        };
        tally_add(&object->tally, &one, fellows * samples_weight(&samples, sample));
        tally_add(&trace->total, &object->tally, 1);
    }
    add_events(trace, &samples);
    trace->runs++;
    trace->references += samples.references;
    trace->bytes += owners->heap.bytes;
    trace->peak_bytes = fmax(trace->peak_bytes, owners->heap.peak_bytes);
    free(chains);
    free(samples.items);
}

void trace_free(struct trace *trace)
{
    free(trace->objects);
    free(trace->events);
}

double trace_replay(const struct trace *trace, const float *costs, double threshold,
                    double segment_bytes)
{
    uint32_t *held = allocated(malloc((trace->count + 1) * sizeof *held));
    double references = 0;
    int64_t room = (int64_t)segment_bytes;

    for (const struct event *event = trace->events; event < trace->events + 2 * trace->count;
         event++) {
        const struct traced_object *object = &trace->objects[event->object];

        if (event->is_release) {
            room += held[event->object]; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
        } else {
            bool enters = (double)(room - object->held_bytes) >=
                          segment_bytes * reserved_part(threshold, costs[event->object]);

            held[event->object] = enters ? object->held_bytes : 0;
            room -= held[event->object];
            references += enters ? object->tally.references : 0;
        }
    }
    free(held);
    return references / fmax(trace->total.references, 1);
}
