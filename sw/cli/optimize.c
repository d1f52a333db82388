#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/commands.h"
#include "sw/cli/hot_options.h"
#include "sw/cli/message.h"
#include "sw/optimize/memo/memo.h"
#include "sw/optimize/optimizer.h"
#include "sw/report/output.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"

#define MOST_EFFORT 1000

struct request {
    const char *output, *only, *force, *emit_folder, *html_path, *allocators, *effort, *any_status;
    const char *hot_size, *hot_predictor;
    const char *mark_loops;
    struct words training_lines;
};

/* How many words, from this one on, are an option of spmkit's own. */
static int own_words(const struct flag *flags, const char *word)
{
    static const struct flag common[] = {
        {"config", .value_name = ""},     {"set", .value_name = ""}, {"engine", .value_name = ""},
        {"max-cycles", .value_name = ""}, {"dir", .value_name = ""}, {"json", .value_name = ""},
        {"train", .value_name = ""},      {"help", .letter = 'h'},   {NULL},
    };
    size_t length = strcspn(word, "=");

    for (const struct flag *flag = flags ? flags : common; flag->name; flag++) {
        if (word[0] == '-' && flag->letter && word[1] == flag->letter) {
            return 1 + (flag->value_name && !word[2]);
        }
        if (strncmp(word, "--", 2) == 0 && length == 2 + strlen(flag->name) &&
            strncmp(word + 2, flag->name, length - 2) == 0) {
            return 1 + (flag->value_name && !word[length]);
        }
    }
    return flags ? own_words(NULL, word) : 0;
}

/* Leaves spmkit's own options and the input files in `own`. */
static void divide_arguments(const struct flag *flags, int argc, char **argv, struct strings *own,
                             struct invocation *invocation)
{
    struct strings options = {0}, for_gcc = {0};
    int index = 1;

    while (index < argc && strcmp(argv[index], "--") != 0) {
        int count = own_words(flags, argv[index]);
        struct strings *list = count ? &options : &for_gcc;

        for (count = count ? count : 1 + gcc_takes_value(argv[index]); count && index < argc;
             count--) {
            strings_add(list, "%s", argv[index++]);
        }
    }
    invocation_read(invocation, &for_gcc);
    strings_add(own, "%s", argv[0]);
    for (size_t input = 0; input < invocation->input_count; input++) {
        strings_add(own, "%s", input_path(invocation, &invocation->inputs[input]));
    }
    strings_add_all(own, &options);
    while (index < argc) {
        strings_add(own, "%s", argv[index++]);
    }
    strings_free(&options);
    strings_free(&for_gcc);
}

static double parse_effort(const char *text)
{
    char *end;
    double effort = strtod(text, &end);

    if (*end || !(effort > 0 && effort <= MOST_EFFORT)) {
        give_up("--effort cannot be '%s'; write a factor such as 0.5 or 4, up to %d", text,
                MOST_EFFORT);
    }
    return effort;
}

static bool is_same_name(const char *path, const char *other)
{
    return other && strcmp(path, other) == 0 && strcmp(path, "/dev/null") != 0;
}

static void check_request(const struct request *request, const struct system_options *options,
                          const struct invocation *invocation)
{
    if (!request->output) {
        give_up("name the program to write with -o, as in -o prog.elf");
    }
    passes_check(request->only);
    if (is_same_name(request->output, options->json_path) ||
        is_same_name(request->output, request->html_path)) {
        give_up("%s is the program; write the report to another file", request->output);
    }
    options_check_output(options, request->output);
    options_check_output(options, request->html_path);
    for (size_t index = 0; index < invocation->options.count; index++) {
        const char *option = invocation->options.items[index];

        output_spare(request->output, strncmp(option, "-T", 2) == 0 ? option + 2 : option);
    }
    if (request->emit_folder) {
        emit_check(invocation, request->emit_folder);
    }
}

static void copy_program(const char *elf, const char *path)
{
    struct text bytes = {0};

    if (!text_add_file(&bytes, elf)) {
        give_up("cannot read %s: %s", elf, strerror(errno));
    }
    output_write(path, bytes.bytes, bytes.length);
    text_free(&bytes);
}

static void mark_loops(struct optimizer *optimizer, const char *path)
{
    spmkit_error error;

    interrupt_catch();
    optimizer_open(optimizer);
    optimizer->pass = "memo";

    const char *elf = memo_build_marked(optimizer, &error);

    optimize_print_remarks(optimizer, stderr);
    if (!elf) {
        give_up("the program does not build with markers: %s", error.message);
    }
    copy_program(elf, path);
}

static void write_results(const struct optimizer *optimizer, const struct request *request,
                          const char *json_path)
{
    copy_program(optimizer->elf ? optimizer->elf : optimizer->subject.elf, request->output);
    if (request->emit_folder) {
        emit(optimizer, request->emit_folder);
    }
    if (json_path) {
        optimize_save_json(optimizer, json_path);
    }
    if (request->html_path) {
        optimize_save_html(optimizer, request->html_path);
    }
    bool is_taken = output_is_stdout(json_path) || output_is_stdout(request->html_path) ||
                    output_is_stdout(request->output);
    optimize_print_summary(optimizer, is_taken ? stderr : stdout);
}

static void optimize(struct optimizer *optimizer, const struct request *request)
{
    interrupt_catch();
    progress_begin(1);
    optimizer_begin(optimizer, request->any_status);
    passes_run(optimizer, request->only);
    search(optimizer);
    optimizer_link_again(optimizer);
    progress_end();
    optimize_print_remarks(optimizer, stderr);
    for (size_t index = 0; request->force && index < optimizer->remark_count; index++) {
        if (optimizer->remarks[index]->is_wrong) {
            give_up("the forced build was not written: %s", optimizer->remarks[index]->reason);
        }
    }
}

int optimize_command(int argc, char **argv)
{
    struct request request = {.effort = "1"};
    const struct flag flags[] = {
        {"output", "PROG.elf", "the program to write", &request.output, 'o'},
        {"only", "PASS,...", "of markov, gather, ahead, tile, heap, memo, policy", &request.only,
         0},
        {"force", NULL, "apply all that is safe, whether it pays or not", &request.force, 0},
        {"effort", "FACTOR", "allow more or fewer trial builds (default: 1)", &request.effort, 0},
        {"emit", "DIR", "also write sources for your own build", &request.emit_folder, 0},
        {"allocator", "NAMES", "the program's own allocator", &request.allocators, 0},
        {"hot-size", "BYTES", "one hot heap segment of this size", &request.hot_size, 0},
        {"hot-predictor", "NAME", HOT_PREDICTOR_NAMES, &request.hot_predictor, 0},
        {"any-status", NULL, "let training runs exit with any status", &request.any_status, 0},
        {"mark-loops", NULL, "only add loop markers, for `spmkit profile`", &request.mark_loops, 0},
        {"html", "FILE", "also write the results as a page", &request.html_path, 0},
        {NULL},
    };
    const struct flag_entry repeatable_flags[] = {
        {{"train", "'ARGS'", "a training run's arguments, and < FILE; repeatable", NULL, 0},
         &request.training_lines},
        {{NULL}, NULL},
    };
    const struct syntax syntax = {
        .usage = "optimize [gcc options] [options] FILE... -o PROG.elf",
        .description =
            "Fits an unchanged C program to the scratchpad. It builds the files as `spmkit cc`\n"
            "does, tries each pass's changes on the training inputs, and keeps those that save\n"
            "cycles and leave the results the same. Your files are only read.",
        .examples = "  spmkit optimize -O2 *.c -o prog.elf --train 'small.txt' --train '-n 50'\n"
                    "  spmkit optimize main.c -lm -o prog.elf --only gather,tile --emit fitted\n",
        .engine = "model",
        .many_programs = true,
        .flags = flags,
        .repeatable_flags = repeatable_flags,
    };
    struct optimizer optimizer = {0};
    struct system_options options;
    struct strings own = {0};

    divide_arguments(flags, argc, argv, &own, &optimizer.invocation);
    options_parse(&syntax, (int)own.count, own.items, &options);
    check_request(&request, &options, &optimizer.invocation);
    optimizer.effort = parse_effort(request.effort);
    optimizer.subject =
        (struct subject){.config = options.config,
                         .forced = request.force,
                         .emits = request.emit_folder,
                         .hot_bytes = hot_size_option(request.hot_size, options.config),
                         .hot_predictor = hot_predictor_option(request.hot_predictor),
                         .allocators = request.allocators};
    training_init(&optimizer.training, &options, request.output, &request.training_lines);

    if (request.mark_loops) {
        mark_loops(&optimizer, request.output);
    } else {
        optimize(&optimizer, &request);
        write_results(&optimizer, &request, options.json_path);
    }
    optimizer_free(&optimizer);
    options_free(&options);
    strings_free(&own);
    free(request.training_lines.items);
    return EXIT_SUCCESS;
}
