#include "sw/sweep/slurm.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/simulate/process.h"

void add_shell_word(struct text *text, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";

    if (*word && !word[strspn(word, plain)]) {
        text_add(text, "%s", word);
        return;
    }
    text_add(text, "'");
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1) {
        text_add(text, "%.*s'\\''", (int)(quote - word), word);
    }
    text_add(text, "%s'", word);
}

void add_shell_words(struct text *text, char *const *words, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        text_add(text, "%s", index ? " " : "");
        add_shell_word(text, words[index]);
    }
}

static void add_real_path(struct text *text, const char *path)
{
    char resolved[PATH_MAX];

    if (!realpath(path, resolved)) {
        give_up("a Slurm job could not find %s: %s", path, strerror(errno));
    }
    add_shell_word(text, resolved);
}

/* The sweep's command line, with `role` added, for a job that starts in any folder. */
static void add_command(struct text *script, int argc, char **argv, const char *role)
{
    struct stat input;

    text_add(script, "cd ");
    add_real_path(script, ".");
    text_add(script, " && exec ");
    add_real_path(script, "/proc/self/exe");
    text_add(script, " sweep %s ", role);
    add_shell_words(script, argv + 1, (size_t)argc - 1);
    if (fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) && input.st_size > 0) {
        text_add(script, " <");
        add_real_path(script, "/dev/stdin");
    }
}

/* Returns the job's number, and empties the arguments. */
static unsigned long run_sbatch(struct strings *arguments)
{
    FILE *answer = allocated(tmpfile());
    char line[256] = "";
    int status = process_run((const char *const *)arguments->items,
                             (struct process_streams){STDIN_FILENO, fileno(answer), STDERR_FILENO});

    if (status == -1) {
        give_up("cannot run Slurm's sbatch: %s", strerror(errno));
    }
    strings_free(arguments);
    rewind(answer);

    unsigned long job = fgets(line, sizeof line, answer) ? strtoul(line, NULL, 10) : 0;
    if (status != 0 || job == 0) {
        give_up("Slurm did not accept the job");
    }
    fclose(answer);
    return job;
}

/* Slurm expands each % in the whole path of a log, the working directory included. */
static void add_log(struct strings *arguments, const char *folder, const char *pattern)
{
    char *resolved = allocated(realpath(folder, NULL));
    struct text path = {0};

    for (const char *letter = resolved; *letter; letter++) {
        text_add(&path, "%s%c", *letter == '%' ? "%" : "", *letter);
    }
    strings_add(arguments, "--output=%s/%s", text_string(&path), pattern);
    text_free(&path);
    free(resolved);
}

static struct strings job_arguments(int argc, char **argv, const char *role)
{
    struct strings arguments = {0};
    struct text script = {0};

    add_command(&script, argc, argv, role);
    strings_add(&arguments, "sbatch");
    strings_add(&arguments, "--parsable");
    strings_add(&arguments, "--job-name=spmkit-sweep");
    strings_add(&arguments, "--wrap=%s", script.bytes);
    text_free(&script);
    return arguments;
}

void slurm_submit(int argc, char **argv, const char *folder, size_t shards, size_t cores)
{
    char role[80];
    struct stat input;

    if (fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode)) {
        complain("a pipe cannot reach the jobs, so their input is empty; redirect a file with <");
    }
    snprintf(role, sizeof role, "--jobs %zu --shard \"$SLURM_ARRAY_TASK_ID/%zu\"", cores, shards);

    struct strings arguments = job_arguments(argc, argv, role);
    strings_add(&arguments, "--array=1-%zu", shards);
    strings_add(&arguments, "--cpus-per-task=%zu", cores);
    add_log(&arguments, folder, "shard-%a.log");
    unsigned long array = run_sbatch(&arguments);

    arguments = job_arguments(argc, argv, "--merge");
    strings_add(&arguments, "--dependency=afterany:%lu", array);
    add_log(&arguments, folder, "merge.log");
    unsigned long merge = run_sbatch(&arguments);

    printf(
        "Job array %lu runs %zu shards. Job %lu then merges them, and reports in %s/merge.log.\n",
        array, shards, merge, folder);
}
