#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/compare/report.h"
#include "sw/report/output.h"
#include "sw/simulate/interrupt.h"

static bool has_figures(const struct comparison *comparison)
{
    for (size_t program = 0; program < comparison->contest_count; program++) {
        for (size_t index = 0; index + 1 < comparison->variants.count; index++) {
            enum trial_end end = comparison->contests[program].results[index].trial.end;

            if (end != TRIAL_NOT_STARTED && end != TRIAL_REFUSED) {
                return true;
            }
        }
    }
    return false;
}

static void report(const struct comparison *comparison, const char *json_path,
                   const char *html_path)
{
    struct standings standings;

    standings_init(&standings, comparison);
    compare_print(&standings,
                  output_is_stdout(json_path) || output_is_stdout(html_path) ? stderr : stdout);
    if (json_path) {
        compare_save_json(&standings, json_path);
    }
    if (html_path) {
        compare_save_html(&standings, html_path);
    }
}

int compare_command(int argc, char **argv)
{
    const char *baseline = NULL;
    const char *quick = NULL;
    const char *html_path = NULL;
    const struct flag flags[] = {
        {"html", "FILE", "also write the results as a page with charts", &html_path, 0},
        {"baseline", "PLAIN.elf", "run this unoptimized build on the caches", &baseline, 0},
        {"quick", NULL, "leave out the search for the best cache", &quick, 0},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "compare [options] PROG.elf... [-- ARGS]",
        .description =
            "Runs a program on a plain cache, on default and a1 to a4 beside their demand-only\n"
            "controls, on the best cache and on ideal memory, and checks that all give the same\n"
            "output. Several programs get a summary with geometric means.",
        .examples = "  spmkit compare prog.elf -- input.txt\n"
                    "  spmkit compare --config ddr --set spm.block=256 prog.elf\n"
                    "  spmkit compare --baseline plain.elf tuned.elf\n",
        .engine = "model",
        .many_programs = true,
        .flags = flags,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);
    if (baseline && options.programs.count > 1) {
        give_up("--baseline is one program's plain build; name one program with it");
    }
    options_check_output(&options, html_path);
    output_spare(options.json_path, baseline);
    output_spare(html_path, baseline);

    struct comparison *comparison = comparison_create(&options, baseline, !quick);
    interrupt_catch();
    comparison_run(comparison);
    if (has_figures(comparison)) {
        report(comparison, options.json_path, html_path);
    }

    int status = comparison_verdict(comparison);
    comparison_destroy(comparison);
    options_free(&options);
    return status;
}
