#include <stdlib.h>
#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"
#include "sw/report/json.h"
#include "sw/report/output.h"

static void write_text(const spmkit_config *config, const char *format, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = allocated(open_memstream(&text, &size));
    spmkit_error error;

    if (!spmkit_config_export(config, format, memory, &error)) {
        give_up("%s", error.message);
    }
    fclose(memory);
    output_write(path, allocated(text), size);
    free(text);
}

int export_command(int argc, char **argv)
{
    const char *format = NULL;
    const char *path = "-";
    const char *json_path = NULL;
    const struct flag flags[] = {
        {"format", "ini|c|sv", "by default the output's extension, or ini", &format, 0},
        {"output", "FILE", "where to write it, in place of standard output", &path, 'o'},
        {"json", "FILE", "also write the keys as JSON", &json_path, 0},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "export [options]",
        .description =
            "Writes a configuration as an INI file with every key and its meaning, as C\n"
            "start-up code that sets the registers, or as SystemVerilog parameters.",
        .examples = "  spmkit export --config a2\n"
                    "  spmkit export --config a2 --config fpga -o spm_config_pkg.sv\n",
        .flags = flags,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);
    options_check_output(&options, path);
    options_check_output(&options, json_path);
    if (!format) {
        const char *dot = strrchr(basename(path), '.');

        format = dot ? dot + 1 : "ini";
    }
    write_text(options.config, format, path);
    if (json_path) {
        json_t *document = report_document("export");

        json_object_set_new(document, "config", report_config(options.config));
        report_save(document, json_path);
    }
    options_free(&options);
    return EXIT_SUCCESS;
}
