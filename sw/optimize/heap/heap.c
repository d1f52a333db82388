#include "sw/optimize/heap/heap.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/heap/layer.h"
#include "sw/optimize/heap/residents.h"
#include "sw/optimize/plan.h"
#include "sw/predict/choice.h"
#include "sw/report/format.h"
#include "sw/simulate/config.h"
#include "sw/simulate/parallel.h"

/* Below this share of the cycles in stalls, the direct ways have nothing to gain. */
#define LEAST_STALL_SHARE 0.01

enum {
    TRACED_OBJECTS = 8000,
    ALTERNATIVES = 1,
    MOST_WAY_COUNTS = 3,
    DIVISIONS = 16,

    /* The spill segment leaves room for larger inputs, within a part of the memory. */
    SPILL_GROWTH = 16,
    SPILL_PARTS_OF_MEMORY = 16,

    /* Segments are whole multiples of this, which also pays for the linker's padding. */
    STEP_BYTES = 64,
    USUAL_DIRECT_BASE = 0x40000000
};

struct training_profile {
    struct profile *profile;
    struct trial trial;
};

struct study {
    struct optimizer *optimizer;
    const struct subject *subject;
    struct training_profile *runs;
    struct code code;
    struct trace trace;
    struct residents residents;
    struct costs heap_costs;
    uint64_t allocations;
    uint32_t most_direct_bytes;

    bool has_layer;
    struct family family;
    struct goal goal;
    struct choice choice, fallback;
};

static void run_profile(void *context, size_t index)
{
    struct training_profile *run = (struct training_profile *)context + index;

    profile_run(run->profile, &run->trial);
}

static bool has_symbol(const struct study *study, const char *name)
{
    return image_symbol(study->code.image, name) != NULL;
}

/* The stack goes on below the direct window, where nothing else may lie. */
static bool can_move_stack(const struct study *study)
{
    const spmkit_config *config = study->subject->config;

    return study->goal.knows_stack && config_value(config, "map.direct") == USUAL_DIRECT_BASE &&
           config_value(config, "map.cacheable_first") == 0 &&
           config_value(config, "history.address") > USUAL_DIRECT_BASE &&
           study->code.image->functions.items[0].address > USUAL_DIRECT_BASE;
}

static void profile_training(struct study *study)
{
    const struct subject *subject = study->subject;
    spmkit_error error;

    study->runs = allocated(calloc(subject->run_count, sizeof *study->runs));
    for (size_t run = 0; run < subject->run_count; run++) {
        study->runs[run].trial = optimizer_trial(study->optimizer, subject->elf, run);
        study->runs[run].profile = profile_create(subject->elf, subject->allocators, &error);
        if (!study->runs[run].profile) {
            give_up("%s", error.message);
        }
    }
    parallel_for(subject->run_count, run_profile, study->runs);
    study->code = code_create(study->runs->profile->image);
    study->goal.knows_stack = has_symbol(study, "spm_start") && !subject->emits;
    for (size_t run = 0; run < subject->run_count; run++) {
        const struct profile *profile = study->runs[run].profile;

        trace_add(&study->trace, profile, &study->code, TRACED_OBJECTS / subject->run_count + 500);
        residents_add(&study->residents, profile, can_move_stack(study));
        costs_add(&study->heap_costs, &profile->owners.heap.costs);
        study->allocations += profile->owners.heap.objects;
    }
    residents_rank(&study->residents, subject->emits);

    /* Another bus manager cannot reach the direct ways. */
    bool shares_memory = has_symbol(study, "spm_clean") || has_symbol(study, "spm_invalidate") ||
                         has_symbol(study, "spm_flush") || has_symbol(study, "spm_clean_all") ||
                         has_symbol(study, "spm_flush_all");

    study->most_direct_bytes = shares_memory ? 0 : subject->most_direct_bytes;
}

static uint32_t in_steps(double bytes)
{
    return (uint32_t)(bytes / STEP_BYTES) * STEP_BYTES;
}

/* What the user's own linker script leaves for the heap, which may be far less than the memory. */
static double script_room_bytes(const struct image *image)
{
    const struct symbol *start = image_symbol(image, "__heap_start");
    const struct symbol *end = image_symbol(image, "__heap_end");

    end = end ? end : image_symbol(image, "__stack");
    return start && end && end->address >= start->address ? (double)(end->address - start->address)
                                                          : INFINITY;
}

static uint32_t spill_size(const struct study *study, double peak_bytes)
{
    const spmkit_config *config = study->subject->config;
    double wish = fmax(SPILL_GROWTH * peak_bytes, 4.0 * (double)config_value(config, "spm.size"));

    /* Only spmkit's runtime is sure to have all of the configured memory. */
    double bytes =
        study->family.is_runtime && !study->subject->emits
            ? fmin(wish, (double)config_value(config, "memory.size") / SPILL_PARTS_OF_MEMORY)
            : fmin(2 * peak_bytes + 1024, (double)config_value(config, "spm.size"));

    return in_steps(fmin(bytes, script_room_bytes(study->code.image) / SPILL_PARTS_OF_MEMORY));
}

/* Gives the candidate the hot heap, and describes it. */
static void add_hot_heap(struct study *study, struct candidate *candidate, uint32_t segment_bytes,
                         bool is_direct, struct text *description)
{
    struct goal goal = study->goal;
    struct choice choice = study->choice, fallback = study->fallback;

    goal.segment_bytes = segment_bytes;
    if (segment_bytes) {
        choice_retune(&choice, &study->trace, segment_bytes);
        choice_retune(&fallback, &study->trace, segment_bytes);
    }

    struct verdicts *bound = choice_verdicts(&choice, &study->trace, &study->code, &goal);
    struct verdicts *unbound = choice_verdicts(&fallback, &study->trace, &study->code, &goal);
    struct layer layer = {
        .family = &study->family,
        .segment_bytes = segment_bytes,
        .spill_bytes = goal.spills ? spill_size(study, bound->warm_bytes) : 0,
        .is_direct = is_direct,
        .rules = bound->rules.bytes,
        .code_words = bound->code.count,
        .fallback = &unbound->code,
        .is_foreign = !study->family.is_runtime || study->subject->emits,
        .notes_main_sp = choice.predictor->last == VARIABLE_STACK,
    };

    if (goal.packs_all) {
        layer.segment_bytes = layer.spill_bytes;
        layer.spill_bytes = spill_size(study, (double)study->trace.peak_bytes - bound->warm_bytes);
        layer.spills_cold = true;
    }
    layer_add(&layer, candidate);
    text_add(description, "hot objects in %s of %s (predictor %s, %.0f instructions)",
             format_size(layer.segment_bytes ? layer.segment_bytes : layer.spill_bytes).text,
             is_direct ? "direct ways" : "managed memory", choice.predictor->name,
             bound->code.mean_instructions);
    if (goal.packs_all) {
        text_add(description, ", the others in %s more", format_size(layer.spill_bytes).text);
    }
    verdicts_destroy(bound);
    verdicts_destroy(unbound);
}

/* Takes the parts of `draft`. */
static void propose(struct study *study, struct candidate *draft, struct text *description)
{
    struct candidate *candidate =
        optimizer_propose(study->optimizer, (struct site){0}, "%s", text_string(description));

    draft->pass = candidate->pass;
    draft->description = candidate->description;
    draft->group = ALTERNATIVES;

    /* The segments' allocator saves some tens of cycles an object. The share of the stalls is low,
     * so that prefetching goes first: its gain grows with the input, and that of placement shrinks.
     */
    draft->expected_cycles = (study->heap_costs.stall_cycles + study->subject->stall_cycles) / 16 +
                             50 * study->allocations;
    *candidate = *draft;
    text_free(description);
}

static void propose_hot_heap(struct study *study, uint32_t segment_bytes, bool is_direct)
{
    struct candidate draft = {.direct_bytes = is_direct ? segment_bytes : 0};
    struct text description = {0};

    add_hot_heap(study, &draft, segment_bytes, is_direct, &description);
    propose(study, &draft, &description);
}

/* The heap's part of the direct ways with which they get the most references. */
static uint32_t divide(struct study *study, uint32_t direct_bytes)
{
    struct choice choice = study->choice;
    uint32_t best_bytes = 0;
    double best = -1;

    choice_retune(&choice, &study->trace, direct_bytes);
    for (int part = 0; study->has_layer && part <= DIVISIONS; part++) {
        struct selection rivals =
            residents_select(&study->residents, direct_bytes / DIVISIONS * part, NULL);
        uint32_t taken = rivals.global_bytes + rivals.stack_bytes;
        uint32_t bytes = in_steps(fmax(0, (double)direct_bytes - taken - (taken ? STEP_BYTES : 0)));
        double references = (double)rivals.references +
                            (double)study->trace.references *
                                choice_share(&choice, &study->trace, &study->trace, bytes);

        if (references > best * 1.002) {
            best = references;
            best_bytes = bytes;
        }
    }
    return best_bytes;
}

static struct candidate draft_direct(struct study *study, uint32_t direct_bytes,
                                     struct text *description)
{
    uint32_t segment_bytes = divide(study, direct_bytes);
    uint32_t room_bytes =
        segment_bytes < direct_bytes ? direct_bytes - segment_bytes - STEP_BYTES : 0;
    struct candidate draft = {.direct_bytes = direct_bytes};

    if (study->has_layer) {
        add_hot_heap(study, &draft, segment_bytes, segment_bytes != 0, description);
    }

    struct selection rivals = residents_select(&study->residents, room_bytes, &draft);

    if (rivals.global_count) {
        text_add(description, "%s%s", description->length ? ", " : "", rivals.densest->name);
    }
    if (rivals.global_count > 1) {
        text_add(description, " and %zu more of the globals", rivals.global_count - 1);
    }
    if (rivals.stack_bytes) {
        text_add(description, "%sthe top %s of the stack", description->length ? ", " : "",
                 format_size(rivals.stack_bytes).text);
    }
    if (rivals.references) {
        text_add(description, " in direct ways");
    }
    if (!study->has_layer) {
        draft.direct_bytes = in_steps(rivals.global_bytes + rivals.stack_bytes + STEP_BYTES);
    }
    return draft;
}

static void propose_direct(struct study *study, uint32_t direct_bytes)
{
    struct text description = {0}, unused = {0};
    uint32_t scale = study->subject->rehearsal_scale;
    struct candidate draft = draft_direct(study, direct_bytes, &description);

    /* Fewer ways hold all that this would. */
    if (!description.length || draft.direct_bytes + study->subject->way_bytes <= direct_bytes) {
        candidate_clear(&draft);
        text_free(&description);
        return;
    }
    if (scale && direct_bytes / scale > 2 * STEP_BYTES) {
        draft.understudy = allocated(malloc(sizeof draft));
        *draft.understudy = draft_direct(study, direct_bytes / scale, &unused);
        text_free(&unused);
    }
    propose(study, &draft, &description);
}

/* Only a link tells which globals have sections of their own, and which calls it redirects. */
static void probe(struct study *study)
{
    struct candidate draft = {.direct_bytes = study->most_direct_bytes};
    bool checks_layer = study->has_layer && !study->family.is_runtime;
    struct text description = {0};
    spmkit_error error;

    if (study->most_direct_bytes) {
        residents_select(&study->residents, study->most_direct_bytes - STEP_BYTES, &draft);
    }
    if (checks_layer) {
        add_hot_heap(study, &draft, STEP_BYTES, false, &description);
        text_free(&description);
    } else if (!draft.direct_sections.count) {
        candidate_clear(&draft);
        return;
    }

    const char *elf = optimizer_build(study->optimizer, &draft, &error);
    struct image *image = elf ? image_open(elf, &error) : NULL;

    residents_confirm(&study->residents, image ? image : study->code.image,
                      config_value(study->subject->config, "map.direct"), study->most_direct_bytes);
    if (checks_layer && (!image || !family_is_covered(&study->family, image, &error))) {
        optimizer_decline(study->optimizer, (struct site){0}, "the heap stays as it is: %s",
                          error.message);
        study->has_layer = false;
    }
    image_close(image);
}

static void choose_predictor(struct study *study)
{
    const struct subject *subject = study->subject;
    struct profile *first = study->runs->profile;
    uint32_t address_bits = 0;
    spmkit_error reason;

    for (size_t run = 0; run < subject->run_count; run++) {
        address_bits |= study->runs[run].profile->owners.address_bits;
    }
    study->choice.predictor = &no_predictor;
    if (costs_references(&study->heap_costs) == 0) {
        return;
    }
    study->has_layer =
        family_find(&study->family, first->image, &first->allocators, address_bits, &reason);
    if (!study->has_layer) {
        optimizer_decline(study->optimizer, (struct site){0}, "the heap stays as it is: %s",
                          reason.message);
        return;
    }
    study->goal.spills = subject->hot_bytes == 0;
    study->goal.segment_bytes =
        subject->hot_bytes ? subject->hot_bytes : subject->most_direct_bytes;
    study->goal.only = predictor_named("size");
    study->fallback = choose(&study->trace, &study->code, &study->goal);
    study->goal.only = subject->hot_predictor ? predictor_named(subject->hot_predictor) : NULL;
    study->choice = choose(&study->trace, &study->code, &study->goal);
    json_object_update_new(optimizer_details(study->optimizer),
                           json_pack("{ss ss sI sI}", "predictor", study->choice.predictor->name,
                                     "metric", metric_names[study->choice.metric], "references",
                                     (json_int_t)study->trace.references, "peak_bytes",
                                     (json_int_t)study->trace.peak_bytes));
}

static void propose_all(struct study *study)
{
    const struct subject *subject = study->subject;
    uint32_t ways = study->most_direct_bytes / subject->way_bytes;
    uint32_t counts = ways < MOST_WAY_COUNTS ? ways : MOST_WAY_COUNTS;

    if (subject->hot_bytes) {
        uint32_t bytes = in_steps(subject->hot_bytes + STEP_BYTES - 1);

        if (study->has_layer && bytes <= study->most_direct_bytes) {
            propose_hot_heap(study, bytes, true);
        }
        if (study->has_layer) {
            propose_hot_heap(study, bytes, false);
        }
        return;
    }
    if (study->has_layer && !subject->forced) {
        propose_hot_heap(study, 0, false);
    }
    for (uint32_t count = 1; count <= counts; count++) {
        propose_direct(study, ways * count / counts * subject->way_bytes);
    }
    if (study->has_layer && (subject->forced || study->choice.predictor != &no_predictor)) {
        study->goal.packs_all = !subject->forced;
        propose_hot_heap(study, 0, false);
    }
}

void heap_propose(struct optimizer *optimizer)
{
    struct study *study = allocated(calloc(1, sizeof *study));
    const struct subject *subject = optimizer_subject(optimizer);

    study->optimizer = optimizer;
    study->subject = subject;
    profile_training(study);
    if (!subject->forced && !subject->hot_bytes &&
        (double)subject->stall_cycles < LEAST_STALL_SHARE * (double)subject->cycles) {
        study->most_direct_bytes = 0;
    }
    if (subject->hot_bytes) {
        study->residents.count = 0;
    }
    choose_predictor(study);
    probe(study);
    propose_all(study);

    code_free(&study->code);
    trace_free(&study->trace);
    free(study->residents.globals);
    free(study->family.members.items);
    for (size_t run = 0; run < subject->run_count; run++) {
        profile_destroy(study->runs[run].profile);
    }
    free(study->runs);
    free(study);
}
