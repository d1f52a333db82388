#include "sw/trace/replay.h"
#include "sw/cli/commands.h"
#include "sw/cli/ending.h"
#include "sw/cli/message.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"

int replay_command(int argc, char **argv)
{
    struct wave_request wave = {0};
    const char *quiet = NULL;
    const struct flag flags[] = {
        WAVE_FLAGS(wave),
        {"quiet", NULL, "print no report", &quiet, 'q'},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "replay [options] TRACE.din",
        .description =
            "Replays an address trace in Dinero's din format on the subsystem, with no core, and\n"
            "reports as `run` does. The trace may be gzipped, and - is standard input.",
        .examples = "  spmkit replay cc1.din.gz\n"
                    "  spmkit replay --config cache --set spm.size=8K --json cache.json cc1.din\n"
                    "  spmkit replay --engine rtl --wave cc1.fst --wave-cycles ..5k cc1.din\n",
        .engine = "model",
        .flags = flags,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);
    if (options.arguments.count != 0 || options.directories.count != 0) {
        give_up("a trace takes no arguments, and opens no files in a --dir");
    }

    struct trial trial = {
        .config = options.config,
        .options = {.engine = options.engine,
                    .program = options.programs.items[0],
                    .without_core = true},
        .max_cycles = options.max_cycles,
    };
    wave_prepare(&wave, &options, &trial);

    interrupt_catch();
    progress_begin(1);
    replay_run(&trial);
    progress_end();
    report_ending(argv[0], &trial, &options, &wave, quiet != NULL);
    options_free(&options);
    return trial.status;
}
