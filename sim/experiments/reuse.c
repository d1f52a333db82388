/* The Markov paper's Figure 2. A reference is one load or store instruction. */
#include <math.h>
#include <stdlib.h>

#include "sim/experiments/figure.h"
#include "spmkit.h"
#include "sw/cli/message.h"
#include "sw/optimize/invocation.h"

enum {
    MOST_ACCESSES = 1 << 25,
    SLICE_CYCLES = 1 << 20,
    COLUMNS = 6,
    STACK_POINTER = 2
};

static const size_t element_counts[COLUMNS] = {1, 5, 50, 500, 5000, 50000};

struct trace {
    spmkit *simulation;
    uint64_t *accesses; /* the instruction's address, and below it the datum's */
    size_t count;
};

static void on_access(void *context, const spmkit_access *access)
{
    struct trace *trace = context;
    uint32_t into_frame = access->address - spmkit_register(trace->simulation, STACK_POINTER);

    if (trace->count < MOST_ACCESSES && into_frame >= 1024) {
        trace->accesses[trace->count++] = (uint64_t)access->pc << 32 | access->address;
    }
}

static void record(struct trace *trace, const struct program *program)
{
    struct strings arguments = {0};
    spmkit_error error;
    spmkit_config *config = allocated(spmkit_config_create(&error));
    spmkit_options options = {.program = text_string(&program->elf)};
    spmkit_observers observers = {.on_access = on_access, .context = trace};

    split_as_shell(text_string(&program->test), &arguments, NULL);
    options.host.arguments = (const char *const *)arguments.items;
    options.host.argument_count = arguments.count;
    options.host.transcript = allocated(spmkit_transcript_create(&error));
    trace->count = 0;
    trace->simulation = spmkit_create(config, &options, &error);
    if (!trace->simulation || !spmkit_observe(trace->simulation, &observers, &error)) {
        give_up("%s", error.message);
    }
    for (uint64_t cycle = SLICE_CYCLES;
         spmkit_run(trace->simulation, cycle).stop == SPMKIT_PAUSED && trace->count < MOST_ACCESSES;
         cycle += SLICE_CYCLES) {
    }
    spmkit_destroy(trace->simulation);
    spmkit_transcript_destroy(options.host.transcript);
    spmkit_config_destroy(config);
    strings_free(&arguments);
}

static int descending(const void *left, const void *right)
{
    return (*(const uint64_t *)left < *(const uint64_t *)right) -
           (*(const uint64_t *)left > *(const uint64_t *)right);
}

/* Takes one reference's sorted accesses, and overwrites them with each element's count. */
static void add_reference(uint64_t *accesses, size_t count, double covered[COLUMNS])
{
    size_t elements = 0;

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && accesses[end] == accesses[first]) {
            end++;
        }
        accesses[elements++] = end - first;
    }
    qsort(accesses, elements, sizeof *accesses, descending);
    for (size_t column = 0; column < COLUMNS; column++) {
        for (size_t rank = 0; rank < elements && rank < element_counts[column]; rank++) {
            covered[column] += (double)accesses[rank];
        }
    }
}

void reuse_figure(struct experiment *experiment)
{
    struct trace trace = {.accesses = allocated(calloc(MOST_ACCESSES, sizeof(uint64_t)))};
    struct figure figure = {
        .name = "markov-2",
        .title = "Figure 2. The share of each reference's accesses that go to its busiest elements",
        .x = {"elements", AXIS_NUMBER, true},
        .y = {"accesses, without those to the stack frame", AXIS_PERCENT, false},
    };

    for (size_t column = 0; column < COLUMNS; column++) {
        figure_column_at(&figure, (double)element_counts[column]);
    }
    for (size_t index = 0; index < experiment->program_count; index++) {
        double covered[COLUMNS] = {0};

        record(&trace, &experiment->programs[index]);
        qsort(trace.accesses, trace.count, sizeof(uint64_t), descending);
        for (size_t first = 0, end = 0; first < trace.count; first = end) {
            while (end < trace.count && trace.accesses[end] >> 32 == trace.accesses[first] >> 32) {
                end++;
            }
            add_reference(trace.accesses + first, end - first, covered);
        }
        figure_row(&figure, experiment->programs[index].name);
        for (size_t column = 0; column < COLUMNS; column++) {
            figure_value(&figure, covered[column] / (double)trace.count);
        }
    }
    figure_save(experiment, &figure);
    free(trace.accesses);
}
