#include <stdlib.h>
#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/ending.h"
#include "sw/cli/message.h"
#include "sw/gdb/session.h"
#include "sw/report/output.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"
#include "sw/trace/commit_log.h"

struct attachments {
    const char *gdb_port; /* each as typed, or NULL */
    const char *log_path;
    struct gdb_link link;
    struct draft *log;
};

/* As gdb's own `target remote`, the port may follow a colon. */
static uint16_t parse_port(const char *text)
{
    uint64_t port;

    if (!options_read_count(text + (*text == ':'), &port) || port > UINT16_MAX) {
        give_up("--gdb takes a port, such as 3333, and not '%s'; it listens on 127.0.0.1 alone",
                text);
    }
    return (uint16_t)port;
}

static bool start_log(void *context, spmkit *simulation, spmkit_error *error)
{
    struct attachments *attachments = context;

    attachments->log = draft_begin(attachments->log_path, "");

    spmkit_observers observers = {.on_instruction = commit_log_write,
                                  .context = draft_file(attachments->log)};

    return spmkit_observe(simulation, &observers, error);
}

static bool serve_gdb(struct trial *trial, spmkit *simulation)
{
    struct gdb_link *link = &((struct attachments *)trial->context)->link;

    complain("waiting for gdb-multiarch: target remote 127.0.0.1:%u", link->port);

    bool alive = gdb_serve(link, simulation, trial->max_cycles);

    gdb_link_close(link);
    return alive;
}

static void attach(struct attachments *attachments, const struct system_options *options,
                   struct trial *trial)
{
    if ((attachments->gdb_port || attachments->log_path) && strcmp(options->engine, "soc") == 0) {
        give_up("--gdb and --log-commits need the C core; use --engine rtl or model");
    }
    options_check_output(options, attachments->log_path);
    trial->context = attachments;
    if (attachments->log_path) {
        trial->prepare = start_log;
    }
    if (attachments->gdb_port) {
        gdb_link_open(&attachments->link, parse_port(attachments->gdb_port));
        trial->debug = serve_gdb;
    }
}

int run_command(int argc, char **argv)
{
    struct wave_request wave = {0};
    struct attachments attachments = {0};
    const char *every_cycle = NULL;
    const char *quiet = NULL;
    const struct flag flags[] = {
        WAVE_FLAGS(wave),
        WAVE_PROGRAM_FLAGS(wave),
        {"gdb", "PORT", "wait for gdb on 127.0.0.1; 0 takes a free port", &attachments.gdb_port, 0},
        {"log-commits", "FILE", "log each instruction, as Spike does", &attachments.log_path, 0},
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
                    "  spmkit run --wave prog.fst --wave-cycles 1M+5k --gtkwave prog.elf\n"
                    "  spmkit run --gdb 3333 prog.elf\n",
        .engine = "rtl",
        .flags = flags,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);

    struct trial trial = {
        .config = options.config,
        .options = options_for_program(&options, options.programs.items[0]),
        .max_cycles = options.max_cycles,
    };
    wave_prepare(&wave, &options, &trial);
    attach(&attachments, &options, &trial);
    trial.options.every_cycle = every_cycle != NULL;
    trial.options.host.notice = progress_notice;
    trial.options.host.input = stdin;
    trial.options.host.output = progress_stream(stdout);
    trial.options.host.errors = progress_stream(stderr);

    interrupt_catch();
    progress_begin(1);
    trial_run(&trial);
    progress_end();

    bool logged = !attachments.log || draft_finish(attachments.log);

    report_ending(argv[0], &trial, &options, &wave, quiet != NULL);
    options_free(&options);
    return logged ? trial.status : STATUS_ERROR;
}
