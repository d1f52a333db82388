#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/experiments/experiment.h"
#include "sw/cli/message.h"
#include "sw/optimize/invocation.h"
#include "sw/simulate/process.h"
#include "sw/sweep/digest.h"
#include "sw/sweep/slurm.h"

/* Returns the status of wait(). */
static int spawn_logged(const struct strings *words, const char *log_path, const char *line)
{
    FILE *log = fopen(log_path, "ae");

    if (!log) {
        give_up("cannot write %s: %s", log_path, strerror(errno));
    }
    fprintf(log, "\n$ spmkit %s %s\n", words->items[1], line);
    fflush(log);

    int status = process_run((const char *const *)words->items,
                             (struct process_streams){PROCESS_NOTHING, fileno(log), fileno(log)});

    if (status == -1) {
        give_up("cannot run %s: %s", words->items[0], strerror(errno));
    }
    fclose(log);
    return status;
}

json_t *run_spmkit(struct experiment *experiment, const char *command, const char *format, ...)
{
    char *json_path = string_format("%s/thread-%d.json", experiment->folder, gettid());
    char *log_path = string_format("%s/log.txt", experiment->folder);
    struct strings words = {0};
    struct text line = {0};
    va_list arguments;

    va_start(arguments, format);
    text_add_list(&line, format, arguments);
    va_end(arguments);
    strings_add(&words, "%s", experiment->spmkit);
    strings_add(&words, "%s", command);
    strings_add(&words, "--json");
    strings_add(&words, "%s", json_path);
    split_as_shell(line.bytes, &words, NULL);
    unlink(json_path);

    int status = spawn_logged(&words, log_path, line.bytes);
    json_t *result = json_load_file(json_path, 0, NULL);

    if (status != 0) {
        complain("`spmkit %s %s` failed; see %s", command, line.bytes, log_path);
        experiment->failures++;
    }
    unlink(json_path);
    strings_free(&words);
    text_free(&line);
    free(json_path);
    free(log_path);
    return result;
}

struct word quoted(const char *word)
{
    struct text text = {0};
    struct word result;

    add_shell_word(&text, word);
    snprintf(result.text, sizeof result.text, "%s", text.bytes);
    text_free(&text);
    return result;
}

struct word build_with(struct experiment *experiment, const struct program *program,
                       const char *options)
{
    char *line =
        string_format("%s --train %s %s", options, quoted(text_string(&program->train)).text,
                      text_string(&program->sources));
    char *path = string_format("%s/builds/%s.elf", experiment->folder,
                               digest_bytes(line, strlen(line)).text);

    if (program->sources.length && access(path, F_OK) != 0) {
        json_decref(run_spmkit(experiment, "optimize", "%s -o %s", line, quoted(path).text));
    }
    struct word word = access(path, F_OK) == 0 ? quoted(path) : (struct word){""};

    free(line);
    free(path);
    return word;
}

json_t *json_find(json_t *root, const char *format, ...)
{
    struct text path = {0};
    va_list arguments;

    va_start(arguments, format);
    text_add_list(&path, format, arguments);
    va_end(arguments);
    for (char *rest = path.bytes, *step; (step = strsep(&rest, "/"));) {
        root = json_is_array(root) ? json_array_get(root, strtoul(step, NULL, 10))
                                   : json_object_get(root, step);
    }
    text_free(&path);
    return root;
}

double number_of(json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}
