#include <stdlib.h>
#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"
#include "sw/estimate/report.h"
#include "sw/report/output.h"
#include "sw/report/table.h"
#include "sw/simulate/config.h"

enum {
    MOST_VERSIONS = TABLE_MAX_COLUMNS - 1
};

struct request {
    const char *function, *size, *tree, *no_sharing, *no_incremental, *json_path, *html_path;
    const char *standard;
    struct words folders, defined, undefined, parameters, layers;
};

static int64_t parse_size(const char *option, const char *text)
{
    uint64_t size_bytes;

    if (!config_parse_size(text, &size_bytes)) {
        give_up("%s cannot be '%s'; write a size up to 32M, such as 512 or 4K", option, text);
    }
    return (int64_t)size_bytes;
}

static void add_hierarchy(struct estimate *estimate, const char *text)
{
    struct hierarchy hierarchy = {0};
    char *rest = arena_format(estimate->arena, "%s", text);

    for (const char *size; (size = strsep(&rest, ","));) {
        int64_t size_bytes = parse_size("--layers", size);

        if (hierarchy.layer_count &&
            size_bytes <= hierarchy.sizes_bytes[hierarchy.layer_count - 1]) {
            give_up("--layers takes growing sizes, as in 1K,32K, not '%s'", text);
        }
        ARENA_APPEND(estimate->arena, hierarchy.sizes_bytes, hierarchy.layer_count, size_bytes);
    }
    ARENA_APPEND(estimate->arena, estimate->hierarchies, estimate->hierarchy_count, hierarchy);
}

static void add_sizes(struct estimate *estimate, const char *text)
{
    char *rest = arena_format(estimate->arena, "%s", text);

    for (char *name; (name = strsep(&rest, ","));) {
        char *equals = strchr(name, '='), *end = NULL;
        const char *digits = equals ? equals + 1 + strspn(equals + 1, " ") : "";
        long long value = strtoll(digits, &end, strchr(digits, 'x') ? 16 : 10);

        name += strspn(name, " ");
        if (end == digits || end[strspn(end, " ")] || name == equals ||
            llabs(value / 2) > INT32_MAX) {
            give_up("--param takes NAME=NUMBER within 32 bits, as in n=100, not '%s'", text);
        }
        name[strcspn(name, " =")] = '\0';

        size_t at = 0;

        while (at < estimate->size_count && strcmp(estimate->sizes[at].name, name) != 0) {
            at++;
        }
        if (at == estimate->size_count) {
            ARENA_APPEND(estimate->arena, estimate->sizes, estimate->size_count,
                         (struct nest_size){.name = name});
        }
        estimate->sizes[at].value = value;
    }
}

static struct source_parser *create_parser(struct arena *arena, const struct request *request)
{
    const struct words *lists[] = {&request->folders, &request->defined, &request->undefined};
    const char **options = NULL;
    size_t count = 0;
    struct source_error error;

    for (int kind = 0; kind < 3; kind++) {
        for (size_t i = 0; i < lists[kind]->count; i++) {
            ARENA_APPEND(arena, options, count, arena_format(arena, "-%c", "IDU"[kind]));
            ARENA_APPEND(arena, options, count, lists[kind]->items[i]);
        }
        free(lists[kind]->items);
    }
    if (request->standard) {
        ARENA_APPEND(arena, options, count, arena_format(arena, "-std=%s", request->standard));
    }

    struct source_parser *parser = source_parser_create(options, count, &error);

    if (!parser) {
        give_up("%s", error.message);
    }
    return parser;
}

static void analyse(struct estimate *estimate, const struct request *request,
                    const struct words *files)
{
    struct source_parser *parser = create_parser(estimate->arena, request);
    struct source_error error;

    for (size_t i = 0; i < files->count; i++) {
        if (!estimate_add(estimate, parser, files->items[i], &error)) {
            give_up("%s", error.message);
        }
    }
    source_parser_destroy(parser);
    for (size_t i = 0; i < estimate->size_count; i++) {
        if (!estimate->sizes[i].is_used) {
            give_up(
                "--param %s: %s reads no integer of that name from outside; set a macro with -D",
                estimate->sizes[i].name, estimate->function);
        }
    }
    estimate_compare(estimate);
}

static void run(const struct request *request, const struct system_options *options)
{
    struct estimate estimate = {.arena = arena_create(),
                                .config = options->config,
                                .function = request->function,
                                .shares = !request->no_sharing,
                                .is_incremental = !request->no_incremental};
    struct report_options report = {request->size ? parse_size("--size", request->size) : -1,
                                    request->tree != NULL};

    for (size_t i = 0; i < request->parameters.count; i++) {
        add_sizes(&estimate, request->parameters.items[i]);
    }
    for (size_t i = 0; i < request->layers.count; i++) {
        add_hierarchy(&estimate, request->layers.items[i]);
    }
    analyse(&estimate, request, &options->programs);
    estimate_print(&estimate, report,
                   output_is_stdout(request->json_path) || output_is_stdout(request->html_path)
                       ? stderr
                       : stdout);
    if (request->json_path) {
        estimate_save_json(&estimate, request->json_path);
    }
    if (request->html_path) {
        estimate_save_html(&estimate, report, request->html_path);
    }
    estimate_free(&estimate);
}

int estimate_command(int argc, char **argv)
{
    struct request request = {0};
    const struct flag_entry repeatable[] = {
        {{"include-dir", "FOLDER", "look for headers there; repeatable", 0, 'I'}, &request.folders},
        {{"define", "NAME=VALUE", "define a macro; repeatable", 0, 'D'}, &request.defined},
        {{"undefine", "NAME", "undefine a macro; repeatable", 0, 'U'}, &request.undefined},
        {{"param", "NAME=N", "a size that is a parameter or a global; repeatable", 0, 'p'},
         &request.parameters},
        {{"layers", "SIZE,SIZE...", "the energy of these on-chip layers too; repeatable", 0, 0},
         &request.layers},
        {{NULL}, NULL},
    };
    const struct flag flags[] = {
        {"function", "NAME", "the function to analyse, with those that it calls", &request.function,
         'f'},
        {"std", "NAME", "the C standard, such as gnu89", &request.standard, 0},
        {"size", "SIZE", "list what goes in this size, not in the best one", &request.size, 0},
        {"tree", NULL, "list the copy candidates, of dropped versions too", &request.tree, 0},
        {"no-sharing", NULL, "give each copy its own space, as the paper does", &request.no_sharing,
         0},
        {"no-incremental", NULL, "analyse each version from scratch", &request.no_incremental, 0},
        {"json", "FILE", "also write the results as JSON", &request.json_path, 0},
        {"html", "FILE", "also write the results as a page with plots", &request.html_path, 0},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "estimate [options] --function NAME VERSION.c...",
        .description =
            "Reads versions of a C function, and says which to keep, how large a scratchpad it\n"
            "wants, and what goes in it. It runs nothing.",
        .examples = "  spmkit estimate --function encode plain.c fused.c\n"
                    "  spmkit estimate -I include -DN=512 --param rows=100 --function blur blur.c\n"
                    "  spmkit estimate --layers 1K,32K --html curves.html -f encode fused.c\n",
        .many_programs = true,
        .flags = flags,
        .repeatable_flags = repeatable,
    };
    struct system_options options;

    options_parse(&syntax, argc, argv, &options);
    if (!request.function) {
        give_up("name the function with --function; usage: spmkit %s", syntax.usage);
    }
    if (options.programs.count > MOST_VERSIONS) {
        give_up("at most %d versions can be compared at once", MOST_VERSIONS);
    }
    options_check_output(&options, request.json_path);
    options_check_output(&options, request.html_path);
    run(&request, &options);
    free(request.parameters.items);
    free(request.layers.items);
    options_free(&options);
    return EXIT_SUCCESS;
}
