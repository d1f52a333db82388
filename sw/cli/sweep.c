#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/report/json.h"
#include "sw/report/output.h"
#include "sw/simulate/interrupt.h"
#include "sw/sweep/report.h"
#include "sw/sweep/runner.h"
#include "sw/sweep/slurm.h"

struct choices {
    struct words varied;
    const char *folder, *html_path, *within, *jobs, *any_output, *shard, *merge, *slurm;
};

static size_t parse_count(const char *option, const char *text)
{
    char *end;
    long count = strtol(text, &end, 10);

    if (*end || count < 1 || count > MAX_POINTS) {
        give_up("%s takes a number from 1 to 100000, not '%s'", option, text);
    }
    return (size_t)count;
}

static struct shard parse_shard(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;

    if (*end || number < 1 || number > count || count > MAX_POINTS) {
        give_up("--shard takes I/N, with I from 1 to N, as in 2/8, not '%s'", text);
    }
    return (struct shard){(size_t)number - 1, (size_t)count};
}

static double parse_margin(const char *text)
{
    char *end;
    double percent = strtod(text, &end);

    if (end == text || end[*end == '%'] || !(percent >= 0 && percent <= 1e6)) {
        give_up("--within takes a percentage, such as 5 or 2.5%%, not '%s'", text);
    }
    return percent / 100;
}

static void check_outputs(const struct system_options *options, const struct choices *choices,
                          const struct plan *plan)
{
    options_check_output(options, options->json_path);
    options_check_output(options, choices->html_path);
    for (size_t task = 0; task < plan->task_count; task++) {
        for (size_t index = 0; index < plan->tasks[task].arguments.count; index++) {
            output_spare(options->json_path, plan->tasks[task].arguments.items[index]);
            output_spare(choices->html_path, plan->tasks[task].arguments.items[index]);
        }
    }
    for (const struct dimension *dimension = plan->dimensions;
         dimension < plan->dimensions + plan->dimension_count; dimension++) {
        for (size_t index = 0; index < dimension->values.count; index++) {
            output_spare(options->json_path, dimension->values.items[index]);
            output_spare(choices->html_path, dimension->values.items[index]);
        }
    }
}

static void report(const struct plan *plan, const struct choices *choices, double margin)
{
    const char *json_path = plan->options->json_path;
    bool is_stdout_taken = output_is_stdout(json_path) || output_is_stdout(choices->html_path);
    struct rankings rankings;
    char path[PATH_MAX];

    rankings_create(&rankings, plan, margin);
    snprintf(path, sizeof path, "%s/results.csv", choices->folder);
    sweep_save_points_csv(&rankings, path);
    snprintf(path, sizeof path, "%s/means.csv", choices->folder);
    sweep_save_means_csv(&rankings, path);

    json_t *document = sweep_json(&rankings);
    if (json_path) {
        report_save(json_incref(document), json_path);
    }
    snprintf(path, sizeof path, "%s/results.json", choices->folder);
    report_save(document, path);
    if (choices->html_path) {
        sweep_save_html(&rankings, choices->html_path);
    }
    sweep_print(&rankings, is_stdout_taken ? stderr : stdout);
    rankings_destroy(&rankings);
}

static int conclude(const struct plan *plan, const struct choices *choices, double margin)
{
    struct strings lines = {0};
    size_t finished = 0;

    for (size_t index = 0; index < plan->point_count; index++) {
        finished += plan->points[index].result != NULL;
    }
    if (interrupt_status()) {
        complain("interrupted with %zu of %zu points done; the same command goes on from there",
                 finished, plan->point_count);
        return interrupt_status();
    }
    if (choices->shard) {
        printf("Shard %s has finished %zu of the %zu points.\n", choices->shard, finished,
               plan->point_count);
    } else if (finished || !choices->merge) {
        report(plan, choices, margin);
    }

    size_t failed = sweep_list_failures(plan, &lines);
    for (size_t index = 0; index < lines.count; index++) {
        complain("%s", lines.items[index]);
    }
    strings_free(&lines);
    return failed ? STATUS_ERROR : EXIT_SUCCESS;
}

static int sweep(const struct system_options *options, const struct choices *choices, int argc,
                 char **argv)
{
    if (!choices->folder || !*choices->folder) {
        give_up("name a folder for the results with -o DIR");
    }
    if (choices->shard && choices->merge) {
        give_up("--merge reports all the shards, so it takes no --shard");
    }
    struct run_request request = {
        .shard = choices->shard ? parse_shard(choices->shard) : (struct shard){0, 1},
        .jobs = choices->jobs ? parse_count("--jobs", choices->jobs) : 0,
        .checks_output = !choices->any_output,
        .only_loads = choices->merge,
    };
    double margin = parse_margin(choices->within);
    int status = EXIT_SUCCESS;
    struct plan plan;
    struct store store;

    plan_create(&plan, options, &choices->varied);
    store_open(&store, &plan, choices->folder, request.checks_output);
    check_outputs(options, choices, &plan);

    /* The jobs repeat this command line with --shard or --merge. */
    if (choices->slurm && !choices->shard && !choices->merge) {
        slurm_submit(argc, argv, choices->folder, parse_count("--slurm", choices->slurm),
                     request.jobs ? request.jobs : 1);
    } else {
        interrupt_catch();
        sweep_run(&plan, &store, request);
        status = conclude(&plan, choices, margin);
    }
    store_close(&store);
    plan_destroy(&plan);
    return status;
}

int sweep_command(int argc, char **argv)
{
    struct choices choices = {.within = "5"};
    const struct flag_entry repeatable_flags[] = {
        {{"vary", "KEY=V1,V2...", "values of a key, of `config` or of `args`; repeatable", 0, 0},
         &choices.varied},
        {{NULL}, NULL},
    };
    const struct flag flags[] = {
        {"output", "DIR", "the folder for finished points, CSV and JSON", &choices.folder, 'o'},
        {"html", "FILE", "also write the results as a page with charts", &choices.html_path, 0},
        {"within", "PERCENT", "how close to the best is enough (default: 5)", &choices.within, 0},
        {"jobs", "N", "use N cores, not all; with --slurm, for each shard", &choices.jobs, 'j'},
        {"any-output", NULL, "let the program's output differ between points", &choices.any_output,
         0},
        {"slurm", "N", "submit N shards as a job array, and their merge", &choices.slurm, 0},
        {"shard", "I/N", "run only the Ith of N shares of the points", &choices.shard, 0},
        {"merge", NULL, "report the points that are saved, and run none", &choices.merge, 0},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "sweep [options] --vary KEY=V1,V2... -o DIR PROG.elf... [-- ARGS]",
        .description =
            "Runs each program on every combination of the varied values, marks the Pareto front\n"
            "of cycles, energy and on-chip bytes, and names the smallest scratchpad that is close\n"
            "to the best. Points that DIR already holds are not run again. A range such as "
            "4K..64K\n"
            "doubles if its key is a power of two, and 10..90:10 counts in steps.",
        .examples =
            "  spmkit sweep --vary spm.size=4K..256K -o sizes prog.elf -- input.txt\n"
            "  spmkit sweep --vary config=cache,default --vary args=small,full -o out *.elf\n",
        .engine = "model",
        .many_programs = true,
        .varies_config = true,
        .makes_folder = true,
        .flags = flags,
        .repeatable_flags = repeatable_flags,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);
    int status = sweep(&options, &choices, argc, argv);

    free(choices.varied.items);
    options_free(&options);
    return status;
}
