#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"
#include "sw/report/json.h"
#include "sw/report/run_report.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"

static void report(const struct trial *trial, const char *json_path, bool quiet)
{
    if (trial->end != TRIAL_EXITED) {
        complain("%s", trial->cause.message);
    }
    if (trial->end == TRIAL_REFUSED || trial->end == TRIAL_NOT_STARTED) {
        return;
    }
    if (!quiet) {
        fflush(stdout);
        run_report_print(trial, stderr);
    }
    if (json_path) {
        json_t *document = report_document("run");

        report_add_trial(document, trial);
        report_save(document, json_path);
    }
}

int run_command(int argc, char **argv)
{
    const char *wave_path = NULL;
    const char *every_cycle = NULL;
    const char *quiet = NULL;
    const struct flag flags[] = {
        {"wave", "FILE.fst", "write a waveform for GTKWave", &wave_path, 0},
        {"every-cycle", NULL, "evaluate the RTL even while it is quiet", &every_cycle, 0},
        {"quiet", NULL, "print no report", &quiet, 'q'},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "run [options] PROG.elf [-- ARGS]",
        .description =
            "Runs a program, and reports on standard error where its cycles went. Exits with the\n"
            "program's status, 124 at the cycle limit, and 125 after an error or an unhandled "
            "trap.",
        .examples = "  spmkit run prog.elf -- input.txt\n"
                    "  spmkit run --config a2 --config ddr --set spm.size=32K prog.elf\n"
                    "  spmkit run --wave prog.fst --max-cycles 100k prog.elf\n",
        .engine = "rtl",
        .flags = flags,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);
    options_check_output(&options, wave_path);

    struct trial trial = {
        .config = options.config,
        .options = options_for_program(&options, options.programs.items[0]),
        .max_cycles = options.max_cycles,
    };
    trial.options.wave_path = wave_path;
    trial.options.every_cycle = every_cycle != NULL;
    trial.options.host.notice = progress_notice;
    trial.options.host.input = stdin;
    trial.options.host.output = progress_stream(stdout);
    trial.options.host.errors = progress_stream(stderr);

    interrupt_catch();
    progress_begin(1);
    trial_run(&trial);
    progress_end();
    report(&trial, options.json_path, quiet != NULL);
    options_free(&options);
    return trial.status;
}
