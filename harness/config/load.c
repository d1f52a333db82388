/* Presets and INI files. */
#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <ini.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/config/config.h"
#include "harness/error.h"

enum {
    MAX_FILE_BYTES = 1 << 20,
    MAX_BASE_DEPTH = 8
};

struct loader {
    spmkit_config *config;
    const char *path;
    unsigned depth;
    const char *rest; /* the text that inih has not seen */
    int line;
    bool has_set_key;
    bool failed;
    spmkit_error cause;
};

static bool load(spmkit_config *config, const char *name, const char *relative_to, unsigned depth,
                 spmkit_error *error);

/* Hands inih one line without its indentation and its comment. inih would take an indented line as
 * more of the value above, cut a long comment in two, and keep `# note` as part of a value. */
static char *next_line(char *line, int capacity, void *context)
{
    struct loader *loader = context;

    if (!*loader->rest || loader->failed) {
        return NULL;
    }
    const char *start = loader->rest + strspn(loader->rest, " \t");
    const char *end = start + strcspn(start, "\r\n");
    size_t length = strcspn(start, "#;\r\n");

    loader->line++;
    loader->rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    while (length && isspace((unsigned char)start[length - 1])) {
        length--;
    }
    if (length >= (size_t)capacity) {
        loader->failed = !fail(&loader->cause, "a setting has at most %d characters", capacity - 1);
        return NULL;
    }
    snprintf(line, capacity, "%.*s", (int)length, start);
    return line;
}

static bool apply(struct loader *loader, const char *section, const char *name, const char *value)
{
    if (!*section && strcasecmp(name, "base") == 0) {
        if (loader->has_set_key) {
            return fail(&loader->cause, "base would undo the keys above it; put it first");
        }
        return load(loader->config, value, loader->path, loader->depth + 1, &loader->cause);
    }
    loader->has_set_key = true;

    char key[2 * INI_MAX_LINE];
    section += strspn(section, " \t");
    int section_length = strchr(name, '.') ? 0 : (int)strlen(section);
    while (section_length && isspace((unsigned char)section[section_length - 1])) {
        section_length--;
    }
    snprintf(key, sizeof key, "%.*s%s%s", section_length, section, section_length ? "." : "", name);
    return spmkit_config_set(loader->config, key, value, &loader->cause);
}

static int on_setting(void *context, const char *section, const char *name, const char *value)
{
    struct loader *loader = context;
    char unquoted[INI_MAX_LINE];
    int length = (int)strlen(value);
    int quotes = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];

    snprintf(unquoted, sizeof unquoted, "%.*s", length - 2 * quotes, value + quotes);
    loader->failed = !apply(loader, section, name, unquoted);
    return !loader->failed;
}

/* The caller frees the text. */
static char *read_text(const char *path, spmkit_error *error)
{
    FILE *file = fopen(path, "re");
    char *text = file ? malloc(MAX_FILE_BYTES + 1) : NULL;
    size_t size = text ? fread(text, 1, MAX_FILE_BYTES + 1, file) : 0;
    bool good = false;

    if (!text || ferror(file)) {
        fail(error, "cannot read %s: %s", path, strerror(errno));
    } else if (memchr(text, '\0', size)) {
        fail(error, "%s is not a text file in UTF-8; save it as one", path);
    } else if (size > MAX_FILE_BYTES) {
        fail(error, "%s is too large for a configuration, which has at most 1 MiB", path);
    } else {
        text[size] = '\0';
        good = true;
    }
    if (file) {
        fclose(file);
    }
    if (!good) {
        free(text);
        return NULL;
    }
    return text;
}

static bool load_file(spmkit_config *config, const char *path, unsigned depth, spmkit_error *error)
{
    char *text = read_text(path, error);
    struct loader loader = {.config = config, .path = path, .depth = depth, .rest = text};

    if (!text) {
        return false;
    }

    /* Text pasted from a page brings no-break spaces with it. */
    for (char *space = text; (space = strstr(space, "\xc2\xa0"));) {
        memset(space, ' ', 2);
    }
    int bad_line = ini_parse_stream(next_line, &loader, on_setting, &loader);
    free(text);

    if (bad_line && !(loader.failed && bad_line == loader.line)) {
        return fail(error, "%s:%d: expected `key = value` or `[section]`", path, bad_line);
    }
    if (loader.failed) {
        return fail(error, "%s:%d: %s", path, loader.line, loader.cause.message);
    }
    return true;
}

static bool fail_unknown_preset(const char *name, spmkit_error *error)
{
    char pattern[PATH_MAX];
    glob_t found;

    snprintf(pattern, sizeof pattern, "%s/sim/presets/*.ini", spmkit_data_directory());
    if (glob(pattern, 0, NULL, &found) != 0) {
        return fail(error, "no presets in %s/sim/presets; set SPMKIT_DATA to the folder with sim/",
                    spmkit_data_directory());
    }
    fail(error, "'%.200s' is neither a file nor a preset; the presets are", name);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        const char *preset = basename(found.gl_pathv[index]);
        size_t used = strlen(error->message);

        snprintf(error->message + used, sizeof error->message - used, "%s %.*s", index ? "," : "",
                 (int)strcspn(preset, "."), preset);
    }
    globfree(&found);
    return false;
}

/* A relative path starts in the folder of the file `relative_to`. */
static bool load(spmkit_config *config, const char *name, const char *relative_to, unsigned depth,
                 spmkit_error *error)
{
    bool is_bare = !strpbrk(name, "./");
    char path[PATH_MAX];

    if (depth > MAX_BASE_DEPTH) {
        return fail(error, "bases nest more than %d deep; does '%s' lead back to itself?",
                    MAX_BASE_DEPTH, name);
    }
    if (is_bare) {
        snprintf(path, sizeof path, "%s/sim/presets/%s.ini", spmkit_data_directory(), name);
        for (char *letter = basename(path); *letter; letter++) {
            *letter = (char)tolower((unsigned char)*letter);
        }
        if (access(path, F_OK) == 0) {
            return load_file(config, path, depth, error);
        }
    }

    int folder_length = name[0] == '/' ? 0 : (int)(basename(relative_to) - relative_to);
    snprintf(path, sizeof path, "%.*s%s", folder_length, relative_to, name);
    if (is_bare && access(path, F_OK) != 0) {
        return fail_unknown_preset(name, error);
    }
    return load_file(config, path, depth, error);
}

bool spmkit_config_load(spmkit_config *config, const char *preset_or_path, spmkit_error *error)
{
    spmkit_config changed = *config;

    if (!load(&changed, preset_or_path, "", 0, error)) {
        return false;
    }
    *config = changed;
    return true;
}
