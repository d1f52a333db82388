#include "sw/wave/request.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/simulate/config.h"
#include "sw/wave/views.h"

enum {
    SUGGESTED_CYCLES = 2000
};

struct range {
    uint64_t first;
    uint64_t end; /* one past the last, or 0 for none */
};

static struct range parse_range(const char *option, const char *text, uint64_t least)
{
    char *first = allocated(strdup(text));
    char *dots = strstr(first, "..");
    char *mark = dots ? dots : first + strcspn(first, "+-:");
    char kind = *mark;
    const char *second = mark + (dots ? 2 : kind != '\0');
    struct range range = {.first = least};
    uint64_t number = 0;

    *mark = '\0';
    bool good = (*first || dots) && (!*first || options_read_count(first, &range.first)) &&
                (*second ? options_read_count(second, &number) : kind != '+');

    if (*second || kind == '\0') {
        range.end = kind == '+' ? range.first + number : (kind ? number : range.first) + 1;
        good = good && range.end > range.first;
    }
    if (!good || range.first < least) {
        give_up("--%s cannot be '%s'; write a range from %" PRIu64 " up, such as 3..5, 3.. or 3+2",
                option, text, least);
    }
    free(first);
    return range;
}

void wave_prepare(const struct wave_request *request, const struct system_options *options,
                  struct trial *trial)
{
    spmkit_wave_window *window = &trial->options.wave_window;

    if (!request->path) {
        if (request->cycles || request->function || request->marker || request->passes ||
            request->views || request->open) {
            give_up("name a file for the waveform, as in --wave prog.fst");
        }
        return;
    }
    options_check_output(options, request->path);
    views_check(request->views);
    if (request->cycles) {
        struct range range = parse_range("wave-cycles", request->cycles, 0);

        window->first_cycle = range.first;
        window->end_cycle = range.end;
    }
    if (request->passes) {
        struct range range = parse_range("wave-passes", request->passes, 1);

        if (!request->function && !request->marker) {
            give_up("--wave-passes needs --wave-function or --wave-marker");
        }
        window->first_pass = range.first;
        window->last_pass = range.end ? range.end - 1 : 0;
    }
    window->function = request->function;
    window->marker = request->marker;
    trial->options.wave_path = request->path;
}

static void add_word(struct text *command, const char *word)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789_-+=.,:/@%";
    bool quoted = *word == '\0' || word[strspn(word, plain)] != '\0';

    text_add(command, quoted ? " '" : " ");
    for (; *word; word++) {
        if (*word == '\'') {
            text_add(command, "'\\''");
        } else {
            text_add_bytes(command, word, 1);
        }
    }
    text_add_bytes(command, "'", quoted);
}

static void add_words(struct text *command, const char *option, struct words words)
{
    for (size_t i = 0; i < words.count; i++) {
        text_add(command, "%s", option);
        add_word(command, words.items[i]);
    }
}

/* GTKWave takes a word that starts with a dash for an option, so the path is absolute. */
static void open_gtkwave(const char *views_path)
{
    char *path = realpath(views_path, NULL);
    char *arguments[] = {(char[]){"gtkwave"}, path, NULL};
    posix_spawn_file_actions_t actions;
    pid_t child;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

    int failure = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);

    if (failure != 0) {
        complain("cannot start gtkwave, which is in the package of that name: %s",
                 strerror(failure));
    } else {
        waitpid(child, NULL, 0);
    }
    posix_spawn_file_actions_destroy(&actions);
    free(path);
}

void wave_conclude(const struct wave_request *request, const struct trial *trial)
{
    if (!request->path || trial->end == TRIAL_REFUSED || trial->end == TRIAL_NOT_STARTED) {
        return;
    }
    if (trial->statistics.wave_cycles == 0) {
        complain("%s is empty: the run ended in cycle %" PRIu64 ", and its window never opened",
                 request->path, trial->statistics.whole.cycles);
        return;
    }

    char *views_path = string_format("%s.gtkw", request->path);

    if (!views_write(views_path, request->views, trial)) {
        complain("%s has been saved by someone else, and is left as it is", views_path);
    }
    if (request->open && trial->end != TRIAL_INTERRUPTED) {
        fflush(stdout);
        open_gtkwave(views_path);
    }
    free(views_path);
}

void wave_suggest(const char *command, const struct system_options *options,
                  const struct trial *trial)
{
    bool has_signals =
        !config_value(trial->config, "spm.ideal") && !spmkit_config_model_only(trial->config);
    uint64_t cycle = trial->stop_cycle;
    struct text line = {0};

    if ((trial->end != TRIAL_TRAPPED && trial->end != TRIAL_FAILED) || !has_signals ||
        trial->options.wave_path) {
        return;
    }
    text_add(&line, "spmkit %s --engine %s", command,
             strcmp(options->engine, "model") == 0 ? "rtl" : options->engine);
    add_words(&line, " --config", options->configs);
    add_words(&line, " --set", options->settings);
    add_words(&line, " --dir", options->directories);
    text_add(&line, " --wave failure.fst --wave-cycles %" PRIu64 "..%" PRIu64 " --gtkwave",
             cycle > SUGGESTED_CYCLES ? cycle - SUGGESTED_CYCLES : 0, cycle);
    add_words(&line, "", options->programs);
    if (options->arguments.count != 0) {
        text_add(&line, " --");
        add_words(&line, "", options->arguments);
    }
    complain("to see the cycles before that, run this on the same input:");
    fprintf(stderr, "  %s\n", text_string(&line));
    text_free(&line);
}
