#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"
#include "sw/profile/loops/report.h"
#include "sw/profile/report.h"
#include "sw/report/json.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"

enum {
    TEXT_ROWS = 10,
    PAGE_ROWS = 50
};

struct order {
    struct system_options options;
    const char *allocators;
    const char *html_path, *callgrind_path, *objects_path;
};

static void write_sheet(struct summary *summary, const struct trial *trial,
                        const struct sheet *sheet)
{
    profile_write(summary, sheet);
    loops_write(summary->profile->loops, trial->statistics.whole.cycles, sheet);
}

static void report(const struct order *order, struct profile *profile, const struct trial *trial)
{
    struct summary summary;

    summary_init(&summary, profile, trial);
    fflush(stdout);
    write_sheet(&summary, trial, &(struct sheet){.file = stderr, .most_rows = TEXT_ROWS});
    if (order->options.json_path) {
        json_t *document = report_document("profile");

        report_add_trial(document, trial);
        profile_add_json(&summary, document);
        loops_add_json(profile->loops, trial->statistics.whole.cycles, document);
        report_save(document, order->options.json_path);
    }
    if (order->html_path) {
        struct page page;

        page_begin(&page, "spmkit profile");
        write_sheet(&summary, trial, &(struct sheet){.page = &page, .most_rows = PAGE_ROWS});
        page_save(&page, order->html_path);
    }
    if (order->callgrind_path) {
        profile_save_callgrind(&summary, order->callgrind_path);
    }
    summary_free(&summary);
}

int profile_command(int argc, char **argv)
{
    struct order order = {0};
    const struct flag flags[] = {
        {"html", "FILE", "also write the results as a page with plots", &order.html_path, 0},
        {"callgrind", "FILE", "also write them for KCachegrind", &order.callgrind_path, 0},
        {"objects", "FILE", "list every heap object as CSV", &order.objects_path, 0},
        {"allocator", "NAMES", "the program's own allocator, as in pvPortMalloc,vPortFree",
         &order.allocators, 0},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "profile [options] PROG.elf [-- ARGS]",
        .description = "Runs a program, and reports its references, misses and stall cycles by\n"
                       "function, by global and by allocation site.",
        .examples = "  spmkit profile prog.elf -- input.txt\n",
        .engine = "model",
        .flags = flags,
    };
    struct system_options *options = &order.options;
    spmkit_error error;

    options_parse(&syntax, argc, argv, options);
    options_check_output(options, order.html_path);
    options_check_output(options, order.callgrind_path);

    const char *program = options->programs.items[0];
    struct profile *profile = profile_create(program, order.allocators, &error);
    struct trial trial = {
        .config = options->config,
        .options = options_for_program(options, program),
        .max_cycles = options->max_cycles,
    };

    if (!profile) {
        give_up("%s", error.message);
    }
    trial.options.host.notice = progress_notice;
    trial.options.host.input = stdin;
    trial.options.host.output = progress_stream(stdout);
    trial.options.host.errors = progress_stream(stderr);
    FILE *objects = order.objects_path ? fopen(order.objects_path, "w") : NULL;
    if (objects) {
        profile_list_objects(profile, objects);
    }
    interrupt_catch();
    progress_begin(1);
    profile_run(profile, &trial);
    progress_end();
    if (trial.end != TRIAL_EXITED) {
        complain("%s", trial.cause.message);
    }
    if (trial.end != TRIAL_REFUSED && trial.end != TRIAL_NOT_STARTED) {
        report(&order, profile, &trial);
    }
    profile_destroy(profile);
    options_free(options);
    return trial.status;
}
