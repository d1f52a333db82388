#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/hot_options.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"
#include "sw/optimize/invocation.h"
#include "sw/predict/forecast.h"
#include "sw/profile/loops/report.h"
#include "sw/report/json.h"
#include "sw/report/output.h"
#include "sw/simulate/config.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"
#include "sw/wave/suggest.h"

enum {
    TEXT_ROWS = 10,
    PAGE_ROWS = 50,

    /* The forecast's time follows the objects that it replays, and so must follow the run's. */
    INSTRUCTIONS_AN_OBJECT = 30000,
    LEAST_OBJECTS = 300,
    MOST_OBJECTS = 8000
};

struct order {
    struct system_options options;
    const char *allocators, *hot_size;
    const char *html_path, *callgrind_path, *objects_path;
    struct words training_lines;

    struct profile *profile;
    struct trial trial;
    struct code code;
    struct goal goal;
    struct trace training;
};

static struct profile *create_profile(const struct order *order)
{
    spmkit_error error;
    struct profile *profile =
        profile_create(order->options.programs.items[0], order->allocators, &error);

    if (!profile) {
        give_up("%s", error.message);
    }
    return profile;
}

static void add_objects(struct order *order, struct trace *trace, const struct profile *profile,
                        const struct trial *trial)
{
    uint64_t objects =
        LEAST_OBJECTS + trial->statistics.whole.instructions / INSTRUCTIONS_AN_OBJECT;

    trace_add(trace, profile, &order->code, objects < MOST_OBJECTS ? objects : MOST_OBJECTS);
}

/* A training run prints nothing, and changes no file. */
static void train(struct order *order, const char *line)
{
    struct profile *profile = create_profile(order);
    struct trial trial = order->trial;
    spmkit_host_options *host = &trial.options.host;
    struct strings arguments = {0};
    char *input_path = NULL;

    split_as_shell(line, &arguments, &input_path);
    host->arguments = (const char *const *)arguments.items;
    host->argument_count = arguments.count;
    host->transcript = allocated(spmkit_transcript_create(&trial.cause));
    host->input = input_path ? fopen(input_path, "rb") : NULL;
    if (input_path && !host->input) {
        give_up("cannot read %s: %s", input_path, strerror(errno));
    }
    profile_run(profile, &trial);
    if (trial.end != TRIAL_EXITED) {
        progress_end();
        complain("the training run '%s' failed: %s", line, trial.cause.message);
        exit(trial.status);
    }

    size_t error_bytes;
    const char *errors = spmkit_transcript_errors(host->transcript, &error_bytes);

    if (trial.status != 0 && error_bytes != 0) {
        progress_end();
        give_up("the training run '%s' exited with %d: %.*s", line, trial.status,
                (int)strcspn(errors, "\n"), errors);
    }
    add_objects(order, &order->training, profile, &trial);
    if (host->input) {
        fclose(host->input);
    }
    spmkit_transcript_destroy(host->transcript);
    strings_free(&arguments);
    free(input_path);
    profile_destroy(profile);
}

static void run(struct order *order)
{
    spmkit_host_options *host = &order->trial.options.host;
    const char *path = order->objects_path;
    struct draft *objects = path ? draft_begin(path, "") : NULL;

    if (objects) {
        profile_list_objects(order->profile, draft_file(objects));
    }
    host->input = stdin;
    host->output = progress_stream(stdout);
    host->errors = progress_stream(stderr);
    profile_run(order->profile, &order->trial);
    progress_end();
    if (order->trial.end == TRIAL_REFUSED || order->trial.end == TRIAL_NOT_STARTED) {
        draft_discard(objects);
    } else if (objects && !draft_finish(objects)) {
        exit(STATUS_ERROR);
    }
}

/* NULL if no heap object was used. */
static struct forecast *make_forecast(struct order *order)
{
    struct forecast *forecast = NULL;
    struct trace test = {0};

    add_objects(order, &test, order->profile, &order->trial);
    if (test.references != 0) {
        forecast = allocated(malloc(sizeof *forecast));
        forecast_make(forecast, order->training.runs ? &order->training : &test, &test,
                      &order->code, &order->goal, order->options.json_path || order->html_path);
    }
    trace_free(&test);
    return forecast;
}

static void write_sheet(struct summary *summary, const struct forecast *forecast,
                        const struct sheet *sheet)
{
    profile_write(summary, sheet);
    if (forecast) {
        forecast_write(forecast, sheet);
    }
    loops_write(summary->profile->loops, summary->trial->statistics.whole.cycles, sheet);
}

static void report(struct order *order)
{
    struct forecast *forecast = make_forecast(order);
    struct summary summary;

    summary_init(&summary, order->profile, &order->trial);
    fflush(stdout);
    write_sheet(&summary, forecast, &(struct sheet){.file = stderr, .most_rows = TEXT_ROWS});
    if (order->options.json_path) {
        json_t *document = report_document("profile");

        report_add_trial(document, &order->trial);
        profile_add_json(&summary, document);
        json_object_set_new(json_object_get(document, "heap"), "prediction",
                            forecast ? forecast_json(forecast) : json_null());
        loops_add_json(order->profile->loops, order->trial.statistics.whole.cycles, document);
        report_save(document, order->options.json_path);
    }
    if (order->html_path) {
        struct page page;

        page_begin(&page, "spmkit profile");
        write_sheet(&summary, forecast, &(struct sheet){.page = &page, .most_rows = PAGE_ROWS});
        page_save(&page, order->html_path);
    }
    if (order->callgrind_path) {
        profile_save_callgrind(&summary, order->callgrind_path);
    }
    summary_free(&summary);
    free(forecast);
}

static void prepare(struct order *order)
{
    const struct system_options *options = &order->options;
    uint32_t size_bytes = config_value(options->config, "spm.size");
    uint32_t direct_bytes = size_bytes - size_bytes / config_value(options->config, "spm.ways");
    uint32_t hot_bytes = hot_size_option(order->hot_size, options->config);

    options_check_output(options, order->html_path);
    options_check_output(options, order->callgrind_path);
    options_check_output(options, order->objects_path);
    order->profile = create_profile(order);
    order->code = code_create(order->profile->image);
    order->goal = (struct goal){
        .segment_bytes = hot_bytes      ? hot_bytes
                         : direct_bytes ? direct_bytes
                                        : size_bytes,
        .knows_stack = true,
    };
    order->trial = (struct trial){
        .config = options->config,
        .options = options_for_program(options, options->programs.items[0]),
        .max_cycles = options->max_cycles,
    };
    order->trial.options.host.notice = progress_notice;
}

int profile_command(int argc, char **argv)
{
    struct order order = {0};
    const struct flag flags[] = {
        {"html", "FILE", "also write the results as a page with plots", &order.html_path, 0},
        {"callgrind", "FILE", "also write them for KCachegrind", &order.callgrind_path, 0},
        {"objects", "FILE", "list every heap object as CSV", &order.objects_path, 0},
        {"allocator", "NAMES", "the program's own, as in pvPortMalloc,vPortFree", &order.allocators,
         0},
        {"hot-size", "BYTES", "of the hot segment (default: all ways but one)", &order.hot_size, 0},
        {NULL},
    };
    const struct flag_entry repeatable_flags[] = {
        {{"train", "'ARGS'", "fit the heap predictors to this other run; repeatable", NULL, 0},
         &order.training_lines},
        {{NULL}, NULL},
    };
    const struct syntax syntax = {
        .usage = "profile [options] PROG.elf [-- ARGS]",
        .description =
            "Runs a program, and reports on standard error its references, misses and stall\n"
            "cycles by function, by global and by allocation site, and how well its hot heap\n"
            "objects can be predicted. Exits as `run` does.",
        .examples = "  spmkit profile prog.elf -- input.txt\n"
                    "  spmkit profile --callgrind callgrind.out --allocator pvPortMalloc rtos.elf\n"
                    "  spmkit profile --hot-size 8K --train small.txt prog.elf -- large.txt\n",
        .engine = "model",
        .flags = flags,
        .repeatable_flags = repeatable_flags,
    };

    options_parse(&syntax, argc, argv, &order.options);
    prepare(&order);
    interrupt_catch();
    progress_begin(1 + order.training_lines.count);
    for (size_t index = 0; index < order.training_lines.count; index++) {
        train(&order, order.training_lines.items[index]);
    }
    run(&order);
    if (order.trial.end != TRIAL_EXITED) {
        complain("%s", order.trial.cause.message);
        wave_suggest(&order.trial);
    }
    if (order.trial.end != TRIAL_REFUSED && order.trial.end != TRIAL_NOT_STARTED) {
        report(&order);
    }
    trace_free(&order.training);
    code_free(&order.code);
    profile_destroy(order.profile);
    free(order.training_lines.items);
    options_free(&order.options);
    return order.trial.status;
}
