#include "sw/wave/request.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/report/output.h"
#include "sw/simulate/process.h"
#include "sw/wave/views.h"
#include "sw/wave/whole.h"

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

void wave_prepare(struct wave_request *request, const struct system_options *options,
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

    /* The library explains what is wrong with any other name. */
    const char *suffix = strrchr(request->path, '.');

    trial->options.wave_path = request->path;
    if (suffix && (strcasecmp(suffix, ".fst") == 0 || strcasecmp(suffix, ".vcd") == 0)) {
        request->draft = draft_begin(request->path, suffix);
        trial->options.wave_path = draft_path(request->draft);
        if (strcasecmp(suffix, ".fst") == 0 && !draft_is_stream(request->draft)) {
            wave_guard_fst(draft_path(request->draft), request->path);
        }
    }
}

/* GTKWave takes a word that starts with a dash for an option, so the path is absolute. */
static void open_gtkwave(const char *views_path)
{
    char *path = realpath(views_path, NULL);
    const char *const words[] = {"gtkwave", path, NULL};

    if (process_run(words, (struct process_streams){STDIN_FILENO, STDERR_FILENO, STDERR_FILENO}) ==
        -1) {
        complain("cannot start gtkwave, which is in the package of that name: %s", strerror(errno));
    }
    free(path);
}

void wave_conclude(const struct wave_request *request, const struct trial *trial)
{
    if (!request->path || trial->end == TRIAL_REFUSED || trial->end == TRIAL_NOT_STARTED) {
        return;
    }
    if (!draft_is_stream(request->draft) && !wave_is_whole(draft_path(request->draft))) {
        give_up("cannot write %s in full; is the disk full?", request->path);
    }
    if (!draft_finish(request->draft)) {
        exit(STATUS_ERROR);
    }
    if (trial->statistics.wave_cycles == 0) {
        complain("%s is empty: the run ended in cycle %" PRIu64 ", and its window never opened",
                 request->path, trial->statistics.whole.cycles);
        return;
    }

    char *views_path = string_format("%s.gtkw", request->path);

    if (!views_write(views_path, request->path, request->views, trial)) {
        complain("%s has been saved by someone else, and is left as it is", views_path);
    }
    if (request->open && trial->end != TRIAL_INTERRUPTED) {
        fflush(stdout);
        open_gtkwave(views_path);
    }
    free(views_path);
}
