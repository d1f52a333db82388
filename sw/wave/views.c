#include "sw/wave/views.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/report/output.h"
#include "sw/simulate/config.h"

#define ALL_VIEWS "buses,controller,dma,predictors,dtlb"
#define SIGNATURE "[*] Written by spmkit, which replaces it unless this line is gone\n"

/* GTKWave's flags for a trace. */
#define SHOW_ENUMERATED (1ULL << 32)

enum {
    SHOW_HEX = 0x2,
    SHOW_DECIMAL = 0x4,
    SHOW_BINARY = 0x8,
    SHOW_RIGHT = 0x20,
    SHOW_COMMENT = 0x200,
    SHOW_ASCII = 0x800,
    SHOW_TRANSLATED = 0x2000,
    GROUP_BEGIN = 0x800000,
    GROUP_END = 0x1000000
};

struct writer {
    struct text file;
    const spmkit_config *config;
    const char *instance;
    char group[128]; /* empty while its signals are left out */
    unsigned filters;
};

static void end_group(struct writer *writer)
{
    if (writer->group[0] != '\0') {
        text_add(&writer->file, "@%x\n-%s\n", GROUP_END | SHOW_COMMENT, writer->group);
    }
    writer->group[0] = '\0';
}

/* A group that names keys is there if any of them is not 0. */
static void begin_group(struct writer *writer, const char *title, char *keys)
{
    bool built = *keys == '\0';

    for (char *rest, *key = strtok_r(keys, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        built = built || config_value(writer->config, key) != 0;
    }
    end_group(writer);
    if (built) {
        snprintf(writer->group, sizeof writer->group, "%s", title);
        text_add(&writer->file, "@%x\n-%s\n", GROUP_BEGIN | SHOW_COMMENT, title);
    }
}

static void add_signal(struct writer *writer, const char *format, const char *width,
                       const char *signal, const char *label)
{
    char *key;
    uint64_t bits = strtoul(width, &key, 10);
    unsigned flags = strcmp(format, "hex") == 0       ? SHOW_HEX | SHOW_RIGHT
                     : strcmp(format, "decimal") == 0 ? SHOW_DECIMAL | SHOW_RIGHT
                     : strcmp(format, "binary") == 0  ? SHOW_BINARY | SHOW_RIGHT
                     : strcmp(format, "text") == 0    ? SHOW_ASCII | SHOW_RIGHT
                                                      : SHOW_TRANSLATED | SHOW_BINARY | SHOW_RIGHT;

    if (flags & SHOW_TRANSLATED) {
        /* An FST file brings its own names, and a VCD file needs ours. */
        text_add(&writer->file, "@%llx\n^%u %s/sim/views/names/%s.txt\n", SHOW_ENUMERATED | flags,
                 ++writer->filters, spmkit_data_directory(), format);
    } else {
        text_add(&writer->file, "@%x\n", flags);
    }
    text_add(&writer->file, "+{%s} %s.%s", label, writer->instance, signal);
    bits *= *key == '*' ? config_value(writer->config, key + 1) : 1;
    text_add(&writer->file, bits > 1 ? "[%u:0]\n" : "\n", (unsigned)bits - 1);
}

static void add_view(struct writer *writer, const char *name)
{
    char *path = string_format("%s/sim/views/%s.view", spmkit_data_directory(), name);
    FILE *view = fopen(path, "r");
    char line[256];

    if (!view) {
        give_up("cannot read %s: %s", path, strerror(errno));
    }
    while (fgets(line, sizeof line, view)) {
        char words[4][128] = {""};

        if (sscanf(line, "[%63[^]]] %127[^\n]", words[0], words[1]) >= 1) {
            begin_group(writer, words[0], words[1]);
        } else if (line[0] != '#' && writer->group[0] != '\0' &&
                   sscanf(line, "%127s %127s %127s %127[^\n]", words[0], words[1], words[2],
                          words[3]) == 4) {
            add_signal(writer, words[0], words[1], words[2], words[3]);
        }
    }
    end_group(writer);
    fclose(view);
    free(path);
}

/* With no writer, only checks the names. */
static void add_views(struct writer *writer, const char *names)
{
    char *copy = allocated(strdup(names ? names : ALL_VIEWS));

    for (char *rest, *name = strtok_r(copy, ", ", &rest); name;
         name = strtok_r(NULL, ", ", &rest)) {
        char *listed = string_format(",%s,", name);

        if (!strstr("," ALL_VIEWS ",", listed)) {
            give_up("unknown view '%s'; the views are " ALL_VIEWS, name);
        }
        if (writer) {
            add_view(writer, name);
        }
        free(listed);
    }
    free(copy);
}

void views_check(const char *names)
{
    add_views(NULL, names);
}

bool views_write(const char *path, const char *waveform, const char *names,
                 const struct trial *trial)
{
    struct text old = {0};
    bool ours =
        !text_add_file(&old, path) || strncmp(text_string(&old), SIGNATURE, strlen(SIGNATURE)) == 0;
    struct writer writer = {
        .config = trial->config,
        .instance = strcmp(trial->options.engine, "soc") == 0 ? "TOP.spm_soc_sim.u_soc.u_subsystem"
                                                              : "TOP.spm_subsystem",
    };

    text_free(&old);
    if (!ours) {
        return false;
    }

    /* With its own path in it, GTKWave finds the waveform again after both have moved. */
    char *wave_path = allocated(realpath(waveform, NULL));

    text_add(&writer.file, SIGNATURE);
    if (!strpbrk(wave_path, "\r\n")) {
        text_add(&writer.file, "[dumpfile] \"%s\"\n[savefile] \"%s.gtkw\"\n", wave_path, wave_path);
    }
    text_add(&writer.file, "[size] 1500 900\n*-10.0 -1\n[sst_expanded] 0\n[signals_width] 330\n");
    add_view(&writer, "core");
    add_views(&writer, names);
    output_write(path, writer.file.bytes, writer.file.length);
    text_free(&writer.file);
    free(wave_path);
    return true;
}
