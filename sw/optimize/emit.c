/* --emit: the plan as files for the user's own build, all in one folder. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/optimize/includes.h"
#include "sw/optimize/optimizer.h"
#include "sw/report/output.h"

#define MAKEFILE "spm_fit.mk"
#define UNDEFINING_HEADER "spm_fit_undefine.h"
#define QUIET_HEADER "spm_fit_quiet.h"

struct emission {
    struct candidate output; /* only its files are used */
    struct text sources, replaced, flags;
};

static bool is_same_folder(const char *left, const char *right)
{
    struct stat first, second;

    return stat(left, &first) == 0 && stat(right, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void emit_check(const struct invocation *invocation, const char *folder)
{
    for (size_t index = 0; index < invocation->input_count; index++) {
        const char *path = input_path(invocation, &invocation->inputs[index]);
        char *home = folder_of(path);

        if (invocation->inputs[index].language && is_same_folder(home, folder)) {
            give_up("--emit %s would write beside %s; give it a folder of its own", folder, path);
        }
        free(home);
    }

    char *path = string_format("%s/" MAKEFILE, folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST) {
            give_up("cannot make %s: %s", path, strerror(errno));
        }
    }
    output_check(path);
    free(path);
}

static bool has_file(const struct emission *emission, const char *name)
{
    for (size_t index = 0; index < emission->output.file_count; index++) {
        if (strcmp(emission->output.files[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* As one word of a Makefile's list, which a shell will read. */
static void add_word(struct text *list, const char *prefix, const char *word)
{
    text_add(list, " %s", prefix);
    for (; *word; word++) {
        bool is_plain = !strchr(" \t\n\"'`$&|;<>()*?[]{}#~\\!", *word);

        text_add(list, "%s%s%c", is_plain ? "" : "\\", *word == '$' ? "$" : "", *word);
    }
}

static void add_file(struct emission *emission, const char *name, const struct text *text)
{
    text_add_bytes(candidate_file(&emission->output, name), text_string(text), text->length);
    if (generated_file_is_source(&emission->output.files[emission->output.file_count - 1])) {
        add_word(&emission->sources, "$(SPM_FIT)/", name);
    }
}

static void add_runtime_file(struct emission *emission, const char *path);

/* Adds the firmware's headers that a text includes, and gives the text as it finds them here. */
static struct text follow_includes(struct emission *emission, const char *text, const char *home)
{
    static const char directive[] = "#include ";
    struct text result = {0};

    for (const char *line; (line = strstr(text, directive));) {
        const char *name = line + strlen(directive) + 1;
        int length = (int)strcspn(name, "\">\n");
        char *beside = string_format("%s/%.*s", home, length, name);
        char *public =
            string_format("%s/firmware/include/%.*s", spmkit_data_directory(), length, name);
        const char *path = access(beside, R_OK) == 0   ? beside
                           : access(public, R_OK) == 0 ? public
                                                       : NULL;

        text_add_bytes(&result, text, (size_t)(name - text));
        text_add(&result, "%s", path ? basename(path) : "");
        text = path ? name + length : name;
        if (path) {
            add_runtime_file(emission, path);
        }
        free(beside);
        free(public);
    }
    text_add(&result, "%s", text);
    return result;
}

static void add_runtime_file(struct emission *emission, const char *path)
{
    const char *base = basename(path);
    const char *suffix = strrchr(base, '.');
    bool keeps_name =
        strncmp(base, "spm", 3) == 0 || !suffix || strlen(suffix) != 2 || suffix[1] == 'h';
    char *name = string_format("%s%s", keeps_name ? "" : "spm_", base);
    struct text text = {0};

    if (!has_file(emission, name)) {
        size_t place = emission->output.file_count;
        char *home = folder_of(path);

        if (!text_add_file(&text, path)) {
            give_up("cannot read %s: %s", path, strerror(errno));
        }
        add_file(emission, name, &text);

        struct text flat = follow_includes(emission, text_string(&text), home);
        text_free(&emission->output.files[place].text);
        emission->output.files[place].text = flat;
        free(home);
    }
    text_free(&text);
    free(name);
}

static void add_with_headers(struct emission *emission, const char *name, const struct text *text)
{
    char *home = string_format("%s/firmware/include", spmkit_data_directory());
    struct text unused = follow_includes(emission, text_string(text), home);

    add_file(emission, name, text);
    text_free(&unused);
    free(home);
}

static char *absolute_folder(const char *folder)
{
    char *path = realpath(folder, NULL);

    if (!path) {
        give_up("cannot find %s: %s", folder, strerror(errno));
    }

    char *with_slash = string_format("%s%s", path, path[1] ? "/" : "");
    free(path);
    return with_slash;
}

/* A relative path, so that a project can move as a whole. It ends with a slash. */
static struct text route_between(const char *from_folder, const char *to_folder)
{
    char *from = absolute_folder(from_folder), *to = absolute_folder(to_folder);
    struct text route = {0};
    size_t shared = 0;

    for (size_t index = 0; from[index] && from[index] == to[index]; index++) {
        shared = from[index] == '/' ? index + 1 : shared;
    }
    for (const char *rest = from + shared; *rest; rest++) {
        text_add(&route, "%s", *rest == '/' ? "../" : "");
    }
    text_add(&route, "%s", to + shared);
    free(from);
    free(to);
    return route;
}

static void add_transformed(struct emission *emission, const struct user_file *file,
                            struct text *text, const char *folder)
{
    char *name = string_format("%s", basename(file->path));
    char *home = folder_of(file->path);
    struct text route = route_between(folder, home);

    for (unsigned number = 2; has_file(emission, name); number++) {
        free(name);
        name = string_format("%u_%s", number, basename(file->path));
    }
    if (!includes_reroute(text, home, text_string(&route))) {
        add_word(&emission->flags, "-iquote", home);
    }
    add_with_headers(emission, name, text);
    add_word(&emission->replaced, "", file->path);
    text_free(&route);
    free(home);
    free(name);
}

/* Adds a header, unless it is empty, and starts each source so far with it. */
static void include_first(struct emission *emission, const char *name, struct text *header)
{
    for (size_t index = 0; header->length && index < emission->output.file_count; index++) {
        struct generated_file *file = &emission->output.files[index];
        struct text text = {0};

        if (generated_file_is_source(file)) {
            text_add(&text, "#include \"%s\"\n", name);
            text_add_bytes(&text, text_string(&file->text), file->text.length);
            text_free(&file->text);
            file->text = text;
        }
    }
    if (header->length) {
        add_file(emission, name, header);
    }
    text_free(header);
}

/* The user's build compiles the runtime with the user's -D and -include. */
static void hide_macros(struct emission *emission, const struct optimizer *optimizer)
{
    struct text header = {0};

    for (size_t unit = 0; !header.length && unit < optimizer->unit_count; unit++) {
        const struct strings *macros = &optimizer->units[unit].file.early_macros;

        for (size_t index = 0; index < macros->count; index++) {
            text_add(&header, "#undef %s\n", macros->items[index]);
        }
    }
    include_first(emission, UNDEFINING_HEADER, &header);
}

/* It may have -Werror too. As system headers, the sources would hide theirs from -MMD. */
static void silence_warnings(struct emission *emission)
{
    static const char *const warnings[] = {"pragmas",
                                           "aggregate-return",
                                           "bad-function-cast",
                                           "cast-align",
                                           "cast-qual",
                                           "conversion",
                                           "declaration-after-statement",
                                           "inline",
                                           "jump-misses-init",
                                           "long-long",
                                           "maybe-uninitialized",
                                           "nested-externs",
                                           "padded",
                                           "pedantic",
                                           "redundant-decls",
                                           "shadow",
                                           "sign-compare",
                                           "sign-conversion",
                                           "type-limits",
                                           "uninitialized",
                                           "unused-but-set-variable",
                                           "unused-variable"};
    struct text header = {0};

    text_add(&header, "/* Generated code is right in spite of these warnings. */\n"
                      "#ifndef __ASSEMBLER__\n");
    for (size_t index = 0; index < sizeof warnings / sizeof *warnings; index++) {
        text_add(&header, "#pragma GCC diagnostic ignored \"-W%s\"\n", warnings[index]);
    }
    text_add(&header, "#endif\n");
    include_first(emission, QUIET_HEADER, &header);
}

static void add_makefile(struct emission *emission, const struct candidate *merged)
{
    struct text *makefile = candidate_file(&emission->output, MAKEFILE);

    text_add(
        makefile,
        "# Include this file. Compile SPM_FIT_SOURCES in place of SPM_FIT_REPLACED, and all\n"
        "# sources with SPM_FIT_CFLAGS. Link with SPM_FIT_LDFLAGS before your own -T, and call\n"
        "# spm_fit_start() first in main. The spm_*.c files need C99 or later.\n"
        "SPM_FIT := $(patsubst %%/,%%,$(dir $(lastword $(MAKEFILE_LIST))))\n"
        "SPM_FIT_REPLACED :=%s\n"
        "SPM_FIT_SOURCES :=%s\n"
        "SPM_FIT_CFLAGS := -misa-spec=2.2 -I$(SPM_FIT)%s%s\n"
        "SPM_FIT_LDFLAGS := -Wl,-T,$(SPM_FIT)/" PLAN_SCRIPT,
        text_string(&emission->replaced), text_string(&emission->sources),
        text_string(&emission->flags), merged->direct_sections.count ? " -fdata-sections" : "");
    for (size_t index = 0; index < merged->link_options.count; index++) {
        add_word(makefile, "", merged->link_options.items[index]);
    }
    text_add(makefile, "\n");
}

/* Only a folder that an earlier --emit filled may have its files replaced. */
static void write_files(const struct candidate *output, const char *folder)
{
    char *mark = string_format("%s/" MAKEFILE, folder);
    bool is_ours = access(mark, F_OK) == 0;
    struct strings paths = {0};

    for (size_t index = 0; index < output->file_count; index++) {
        strings_add(&paths, "%s/%s", folder, output->files[index].name);
        if (!is_ours && access(paths.items[index], F_OK) == 0) {
            give_up("--emit would replace %s; give it a folder of its own", paths.items[index]);
        }
    }

    /* The files belong together, so none is replaced until the disk has taken all. */
    struct draft **drafts = allocated(calloc(output->file_count + 1, sizeof(struct draft *)));

    for (size_t index = 0; index < output->file_count; index++) {
        const struct text *text = &output->files[index].text;

        drafts[index] = draft_begin(paths.items[index], "");
        draft_write(drafts[index], text_string(text), text->length);
    }
    for (size_t index = output->file_count; index-- > 0;) {
        if (!draft_finish(drafts[index])) {
            exit(STATUS_ERROR);
        }
    }
    free(drafts);
    strings_free(&paths);
    free(mark);
}

void emit(const struct optimizer *optimizer, const char *folder)
{
    struct candidate merged = plan_merge(&optimizer->plan, &optimizer->subject, 0);
    struct emission emission = {0};

    for (size_t index = 0; index < merged.file_count; index++) {
        add_with_headers(&emission, merged.files[index].name, &merged.files[index].text);
    }
    for (size_t index = 0; index < merged.runtime.count; index++) {
        char *path =
            string_format("%s/firmware/%s", spmkit_data_directory(), merged.runtime.items[index]);

        add_runtime_file(&emission, path);
        free(path);
    }
    hide_macros(&emission, optimizer);
    for (size_t index = 0; index < optimizer->unit_count; index++) {
        struct text text = {0};

        if (edits_apply(&merged.edits, &optimizer->units[index].file, &text)) {
            add_transformed(&emission, &optimizer->units[index].file, &text, folder);
        }
        text_free(&text);
    }
    silence_warnings(&emission);
    add_makefile(&emission, &merged);
    write_files(&emission.output, folder);
    text_free(&emission.sources);
    text_free(&emission.replaced);
    text_free(&emission.flags);
    candidate_clear(&emission.output);
    candidate_clear(&merged);
}
