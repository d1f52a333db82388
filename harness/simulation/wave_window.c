#include "harness/simulation/wave_window.h"

#include <stdlib.h>
#include <string.h>

#include "firmware/include/spm_marker.h"
#include "harness/error.h"
#include "harness/memory/offchip.h"

enum {
    MOST_ENTRIES = 64,
    NAME_SLOTS = 1 << 14,

    /* No instruction but an access takes longer, and the engine knows an access's own pc. */
    LEAD_CYCLES = 64
};

struct wave_window {
    struct wave wave;
    struct program *program;
    char *path;
    uint64_t first_cycle;
    uint64_t end_cycle;
    uint64_t first_pass;
    uint64_t last_pass;

    /* A pass begins at one of the function's entries, or at the marker, whose successor ends it. */
    size_t entry_count;
    uint32_t entries[MOST_ENTRIES];
    int marker;

    uint64_t passes;
    uint64_t depth;
    uint32_t return_address;
    uint32_t sp;

    struct {
        bool known;
        uint32_t pc;
        const char *name;
    } names[NAME_SLOTS];
};

static const char *function_at(struct wave *wave, uint32_t pc)
{
    struct wave_window *window = (struct wave_window *)wave;
    size_t slot = pc / 2 % NAME_SLOTS;

    if (window->program != NULL && (!window->names[slot].known || window->names[slot].pc != pc)) {
        window->names[slot].known = true;
        window->names[slot].pc = pc;
        window->names[slot].name = program_locate(window->program, pc).function;
    }
    return window->names[slot].name;
}

static bool find_marker(struct wave_window *window, const char *name, spmkit_error *error)
{
    static const struct {
        const char *name;
        int begin;
    } markers[] = {
        {"wave", SPM_MARKER_WAVE_BEGIN},
        {"region", SPM_MARKER_REGION_BEGIN},
        {"training", SPM_MARKER_TRAINING_BEGIN},
        {"prefetch", SPM_MARKER_PREFETCH_BEGIN},
    };

    for (size_t i = 0; i < sizeof markers / sizeof *markers; i++) {
        if (strcmp(name, markers[i].name) == 0) {
            window->marker = markers[i].begin;
            return true;
        }
    }
    return fail(error, "unknown marker '%s'; use wave, region, training or prefetch", name);
}

static bool find_triggers(struct wave_window *window, const spmkit_wave_window *choice,
                          spmkit_error *error)
{
    if (choice->function == NULL && choice->marker == NULL) {
        window->wave.first_cycle = window->first_cycle;
        window->wave.end_cycle = window->end_cycle;
        return true;
    }
    if (window->program == NULL) {
        return fail(error, "with no program, a waveform's window can only be a range of cycles");
    }
    if (choice->function != NULL && choice->marker != NULL) {
        return fail(error, "a waveform's window follows a function or a marker, not both");
    }
    if (choice->marker != NULL) {
        return find_marker(window, choice->marker, error);
    }
    window->entry_count =
        program_function_entries(window->program, choice->function, window->entries, MOST_ENTRIES);
    return window->entry_count != 0 ||
           fail(error,
                "the program has no function '%s'; if the compiler inlined it, mark it "
                "__attribute__((noinline)) or use a marker",
                choice->function);
}

struct wave_window *wave_window_create(const char *path, const spmkit_wave_window *choice,
                                       struct program *program, spmkit_error *error)
{
    struct wave_window *window = calloc(1, sizeof *window);

    if (window == NULL || (window->path = strdup(path)) == NULL) {
        free(window);
        fail(error, "out of memory");
        return NULL;
    }
    window->wave.path = window->path;
    window->wave.function_at = function_at;
    window->program = program;
    window->first_cycle = choice->first_cycle;
    window->end_cycle = choice->end_cycle != 0 ? choice->end_cycle : UINT64_MAX;
    window->first_pass = choice->first_pass;
    window->last_pass = choice->last_pass != 0 ? choice->last_pass : UINT64_MAX;
    if (!find_triggers(window, choice, error)) {
        wave_window_destroy(window);
        return NULL;
    }
    return window;
}

void wave_window_destroy(struct wave_window *window)
{
    if (window != NULL) {
        free(window->path);
        free(window);
    }
}

struct wave *wave_window_wave(struct wave_window *window)
{
    return &window->wave;
}

static void begin_pass(struct wave_window *window, uint64_t cycle)
{
    window->passes++;
    if (window->passes >= window->first_pass && window->passes <= window->last_pass) {
        window->wave.first_cycle = later(cycle, window->first_cycle);
        window->wave.end_cycle = window->end_cycle;
    }
}

static void end_pass(struct wave_window *window, uint64_t cycle)
{
    window->wave.end_cycle = earlier(cycle, window->wave.end_cycle);
    if (window->passes >= window->last_pass || cycle >= window->end_cycle) {
        window->entry_count = 0;
    }
}

bool wave_window_may_open(const struct wave_window *window, uint32_t pc)
{
    for (size_t i = 0; i < window->entry_count; i++) {
        if (window->entries[i] == pc) {
            return true;
        }
    }
    return false;
}

uint64_t wave_window_step_cycle(const struct wave_window *window, uint64_t cycle)
{
    if (cycle >= window->end_cycle) {
        return UINT64_MAX;
    }
    if (window->depth != 0 && window->entry_count != 0) {
        return 0;
    }
    return cycle < window->wave.end_cycle
               ? later(window->wave.first_cycle, LEAD_CYCLES) - LEAD_CYCLES
               : UINT64_MAX;
}

/* A call is over when its frame is gone and the core has returned: to the caller, or to wherever
 * longjmp has pointed ra. */
void wave_window_follow(struct wave_window *window, uint64_t cycle, uint32_t pc,
                        uint32_t return_address, uint32_t sp)
{
    window->wave.pc = pc;
    if (window->entry_count == 0) {
        return;
    }

    bool has_returned = pc == window->return_address || pc == return_address;

    if (window->depth != 0 && sp >= window->sp && has_returned) {
        window->depth = 0;
        end_pass(window, cycle);
    }
    if (window->depth == 0 && wave_window_may_open(window, pc)) {
        window->depth = 1;
        window->return_address = return_address;
        window->sp = sp;
        begin_pass(window, cycle);
    }
}

void wave_window_mark(struct wave_window *window, uint64_t cycle, int marker)
{
    if (window->marker == 0) {
        return;
    }
    if (marker == window->marker && window->depth++ == 0) {
        begin_pass(window, cycle);
    } else if (marker == window->marker + 1 && window->depth != 0 && --window->depth == 0) {
        end_pass(window, cycle);
    }
}
