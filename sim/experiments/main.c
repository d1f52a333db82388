/* experiments SPMKIT FOLDER PROGRAMS.ini [ELF...] makes the papers' figures in FOLDER.
 *
 * TRAIN and ARGS in the environment are the arguments of those ELFs, and PAPERS picks papers. */
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/experiments/experiment.h"
#include "sw/cli/message.h"

static const struct paper {
    const char *name, *title;
    void (*make_figures)(struct experiment *experiment);
} papers[] = {
    {"markov", "Yemliha et al.: SPM management using Markov chain based data access prediction",
     markov_figures},
    {"estimation", "Hu et al.: Memory hierarchy usage estimation for global loop transformations",
     estimation_figures},
    {"memo", "Mock: A feasibility study for methods of effective memoization optimization",
     memo_figures},
    {"heap", "Seidl and Zorn: Predicting references to dynamically allocated objects",
     heap_figures},
    {NULL},
};

static const char *from_environment(const char *name, const char *otherwise)
{
    const char *value = getenv(name);

    return value && *value ? value : otherwise;
}

static struct program *add_program(struct experiment *all, const char *name)
{
    struct program *program = APPEND(all->programs, all->program_count);

    snprintf(program->name, sizeof program->name, "%s", name);
    return program;
}

static int on_setting(void *context, const char *section, const char *name, const char *value)
{
    struct experiment *all = context;
    struct program *program = all->program_count ? &all->programs[all->program_count - 1] : NULL;

    if (!program || strcmp(program->name, section) != 0) {
        program = add_program(all, section);
    }
    struct text *field = strcasecmp(name, "papers") == 0    ? &program->papers
                         : strcasecmp(name, "elf") == 0     ? &program->elf
                         : strcasecmp(name, "sources") == 0 ? &program->sources
                         : strcasecmp(name, "train") == 0   ? &program->train
                         : strcasecmp(name, "test") == 0    ? &program->test
                                                            : NULL;
    if (field) {
        text_add(field, "%s%s", field->length ? " " : "", value);
    }
    return field && *section;
}

static void read_programs(struct experiment *all, const char *path, char **elfs)
{
    int line = ini_parse(path, on_setting, all);

    if (line < 0) {
        give_up("cannot read %s", path);
    }
    if (line > 0) {
        give_up("%s:%d: expected [NAME], or one of papers, elf, sources, train and test", path,
                line);
    }
    for (; *elfs; elfs++) {
        struct program *program = add_program(all, basename(*elfs));
        const char *test = from_environment("ARGS", "");

        text_add(&program->papers, "markov heap");
        text_add(&program->elf, "%s", *elfs);
        text_add(&program->test, "%s", test);
        text_add(&program->train, "%s", from_environment("TRAIN", test));
    }
}

static void run_paper(struct experiment *experiment, const struct experiment *all,
                      const struct paper *paper)
{
    for (size_t index = 0; index < all->program_count; index++) {
        if (strcasestr(text_string(&all->programs[index].papers), paper->name)) {
            *APPEND(experiment->programs, experiment->program_count) = all->programs[index];
        }
    }
    printf("\n%s\n", paper->title);
    page_element(&experiment->page, "h2", paper->title);
    paper->make_figures(experiment);
    free(experiment->programs);
    experiment->programs = NULL;
    experiment->program_count = 0;
}

int main(int argc, char **argv)
{
    static struct experiment all;

    if (argc < 4) {
        give_up("usage: experiments SPMKIT FOLDER PROGRAMS.ini [ELF...]");
    }
    struct experiment experiment = {.spmkit = argv[1], .folder = argv[2]};
    char *path = string_format("%s/index.html", experiment.folder);

    read_programs(&all, argv[3], argv + 4);
    page_begin(&experiment.page, "spmkit experiments");
    page_element(&experiment.page, "h1", "The four papers' figures, measured with spmkit.");
    page_element(&experiment.page, "p", "docs/experiments.md sets them beside the published ones.");
    for (const struct paper *paper = papers; paper->name; paper++) {
        if (strcasestr(from_environment("PAPERS", paper->name), paper->name)) {
            run_paper(&experiment, &all, paper);
        }
    }
    page_save(&experiment.page, path);
    printf("\nThe plots are in %s, and each figure's CSV is beside it.\n", path);
    free(path);
    return experiment.failures ? STATUS_ERROR : EXIT_SUCCESS;
}
