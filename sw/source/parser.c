/* Runs libclang with the macros and header folders that gcc has. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cc/cc.h"
#include "sw/simulate/process.h"
#include "sw/source/builder.h"
#include "sw/strings.h"

#define MACROS_PATH "/predefined-macros.h"

struct words {
    const char **items;
    size_t count;
};

struct source_parser {
    struct arena *arena;
    struct words arguments;
    const char *macros;
};

static void add(struct arena *arena, struct words *words, const char *word)
{
    ARENA_APPEND(arena, words->items, words->count, word ? arena_format(arena, "%s", word) : NULL);
}

/* Options that change what a program means, other than through macros. */
static bool changes_language(const char *option)
{
    static const char *const prefixes[] = {
        "-std=",         "-ansi",          "-fsigned-char",   "-funsigned-char",
        "-fshort-enums", "-fshort-wchar",  "-fpack-struct",   "-fgnu89-inline",
        "-fwrapv",       "-ffreestanding", "-fms-extensions", "-fsingle-precision-constant"};

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (starts_with(option, prefixes[i])) {
            return true;
        }
    }
    return false;
}

/* Closes the file. */
static char *read_back(struct arena *arena, int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    char *text = arena_allocate(arena, size > 0 ? (size_t)size + 1 : 1);

    if (size > 0 && pread(file, text, (size_t)size, 0) != size) {
        text[0] = '\0';
    }
    close(file);
    return text;
}

/* Runs `spmkit cc`, and keeps its output as the macros. Returns its messages, or NULL. */
static char *ask_compiler(struct source_parser *parser, struct words command,
                          struct source_error *error)
{
    int output = memfd_create("output", MFD_CLOEXEC);
    int messages = memfd_create("messages", MFD_CLOEXEC);

    add(parser->arena, &command, NULL);

    pid_t child = fork();

    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        dup2(messages, STDERR_FILENO);
        setenv("LC_ALL", "C", 1);
        _exit(cc_command((int)command.count - 1, (char **)command.items));
    }

    int status = process_wait(child);

    parser->macros = read_back(parser->arena, output);

    char *text = read_back(parser->arena, messages);
    const char *cause = strstr(text, "error: ");

    if (status != 0) {
        cause = cause ? cause + strlen("error: ") : text;
        snprintf(error->message, sizeof error->message, "the compiler failed: %.*s",
                 (int)strcspn(cause, "\n"), cause);
        return NULL;
    }
    return text;
}

static bool is_among(struct words words, const char *word)
{
    for (size_t i = 0; i < words.count; i++) {
        if (strcmp(words.items[i], word) == 0) {
            return true;
        }
    }
    return false;
}

static void add_folders(struct source_parser *parser, char *messages, struct words own_folders)
{
    const char *option = NULL;

    for (char *line; (line = strsep(&messages, "\n")) && !starts_with(line, "End of search");) {
        if (starts_with(line, "#include ")) {
            option = strchr(line, '<') ? "-isystem" : "-iquote";
        } else if (option && line[0] == ' ') {
            add(parser->arena, &parser->arguments, is_among(own_folders, line + 1) ? "-I" : option);
            add(parser->arena, &parser->arguments, line + 1);
        }
    }
}

struct source_parser *source_parser_create(const char *const *options, size_t option_count,
                                           struct source_error *error)
{
    static const char *const fixed[] = {"--target=riscv32-unknown-elf",
                                        "-xc",
                                        "-std=gnu17",
                                        "-undef",
                                        "-nostdinc",
                                        "-Wno-everything",
                                        "-ferror-limit=0",
                                        "-fno-spell-checking",
                                        "-include",
                                        MACROS_PATH};
    static const char *const question[] = {"cc", "-E", "-dM", "-Wp,-v", "-xc", "/dev/null"};
    struct arena *arena = arena_create();
    struct source_parser *parser = ARENA_NEW(arena, struct source_parser, 1);
    struct words command = {0}, own_folders = {0};

    parser->arena = arena;
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        add(arena, &parser->arguments, fixed[i]);
    }
    for (size_t i = 0; i < sizeof question / sizeof *question; i++) {
        add(arena, &command, question[i]);
    }
    for (size_t i = 0; i < option_count; i++) {
        const char *option = options[i], *value = i + 1 < option_count ? options[i + 1] : "";

        if (strcmp(option, "-include") == 0) {
            add(arena, &parser->arguments, option);
            add(arena, &parser->arguments, value);
            i++;
        } else if (starts_with(option, "-M") || starts_with(option, "-save-temps")) {
            i += strlen(option) == 3 && strchr("FTQ", option[2]); /* they would write files */
        } else {
            add(arena, &command, option);
        }
        if (starts_with(option, "-I")) {
            add(arena, &own_folders, option[2] ? option + 2 : value);
        } else if (changes_language(option)) {
            add(arena, &parser->arguments, option);
        }
    }

    char *messages = libclang_load(error) ? ask_compiler(parser, command, error) : NULL;

    if (!messages) {
        source_parser_destroy(parser);
        return NULL;
    }
    add_folders(parser, messages, own_folders);
    return parser;
}

void source_parser_destroy(struct source_parser *parser)
{
    if (parser) {
        arena_destroy(parser->arena);
    }
}

/* System headers may use what only gcc knows, which matters only if the program uses it too. */
static bool find_error(CXTranslationUnit translation, const char *path, struct source_error *error)
{
    struct arena *arena = arena_create();
    bool found = false;

    for (unsigned i = 0; !found && i < clang.getNumDiagnostics(translation); i++) {
        CXDiagnostic diagnostic = clang.getDiagnostic(translation, i);
        CXSourceLocation location = clang.getDiagnosticLocation(diagnostic);
        enum CXDiagnosticSeverity severity = clang.getDiagnosticSeverity(diagnostic);
        CXFile file;
        unsigned line;

        found = severity == CXDiagnostic_Fatal ||
                (severity == CXDiagnostic_Error && !clang.Location_isInSystemHeader(location));
        if (found) {
            clang.getExpansionLocation(location, &file, &line, NULL, NULL);
            snprintf(error->message, sizeof error->message, "%s:%u: %s",
                     file ? libclang_take(arena, clang.getFileName(file)) : path, line,
                     libclang_take(arena, clang.getDiagnosticSpelling(diagnostic)));
        }
        clang.disposeDiagnostic(diagnostic);
    }
    arena_destroy(arena);
    return found;
}

struct source_unit *source_parse(const struct source_parser *parser, const char *path,
                                 struct source_error *error)
{
    struct CXUnsavedFile macros = {MACROS_PATH, parser->macros, strlen(parser->macros)};
    struct source_unit *unit = NULL;
    CXTranslationUnit translation;
    struct stat status;

    if (access(path, R_OK) != 0 || stat(path, &status) != 0) {
        snprintf(error->message, sizeof error->message, "%s: %s", path, strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        snprintf(error->message, sizeof error->message, "%s: not a regular file", path);
        return NULL;
    }

    CXIndex index = clang.createIndex(0, 0);

    if (clang.parseTranslationUnit2(
            index, path, parser->arguments.items, (int)parser->arguments.count, &macros, 1,
            CXTranslationUnit_DetailedPreprocessingRecord, &translation) != CXError_Success) {
        snprintf(error->message, sizeof error->message, "%s: libclang cannot read it", path);
    } else {
        unit = find_error(translation, path, error) ? NULL : build_unit(translation, path, error);
        clang.disposeTranslationUnit(translation);
    }
    clang.disposeIndex(index);
    return unit;
}
