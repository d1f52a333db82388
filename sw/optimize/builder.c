#include "sw/optimize/builder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/image.h"
#include "sw/optimize/includes.h"
#include "sw/optimize/workshop.h"
#include "sw/simulate/parallel.h"

struct builder {
    const struct invocation *invocation;
    const struct unit *units;
    const struct subject *subject;

    pthread_mutex_t lock;
    struct strings keys, objects; /* all that decides an object's contents, and its path */
};

/* One file to compile. */
struct job {
    const char *name;
    struct text text; /* empty if the file is read where it is */
    struct strings options;
    struct text messages;
    char *object;
};

struct build {
    struct builder *builder;
    struct candidate merged;
    bool is_unchanged;
    char *folder;
    struct text headers; /* the generated ones, together */
    struct job *jobs;    /* the user's inputs in order, then the generated sources */
    size_t job_count;
};

struct builder *builder_create(const struct invocation *invocation, const struct unit *units,
                               const struct subject *subject)
{
    struct builder *builder = allocated(malloc(sizeof *builder));

    *builder = (struct builder){invocation, units, subject, .lock = PTHREAD_MUTEX_INITIALIZER};
    return builder;
}

void builder_destroy(struct builder *builder)
{
    strings_free(&builder->keys);
    strings_free(&builder->objects);
    free(builder);
}

char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? string_format("%.*s", (int)(slash - path) + (slash == path), path)
                 : string_format(".");
}

static char *find_object(struct builder *builder, const char *key)
{
    char *object = NULL;

    pthread_mutex_lock(&builder->lock);
    for (size_t index = 0; !object && index < builder->keys.count; index++) {
        if (strcmp(builder->keys.items[index], key) == 0) {
            object = builder->objects.items[index];
        }
    }
    pthread_mutex_unlock(&builder->lock);
    return object;
}

static void compile_anew(struct build *build, struct job *job, const char *key)
{
    struct builder *builder = build->builder;
    const char *name = basename(job->name);
    char *folder = workshop_folder();
    char *source = job->text.length ? workshop_write(folder, name, &job->text) : NULL;

    /* A linker script may pick sections by their object's name. */
    const char *suffix = strrchr(name, '.');
    int stem = (int)(suffix ? (size_t)(suffix - name) : strlen(name));
    char *object = string_format("%s/%.*s.o", folder, stem, name);

    if (source) {
        strings_add(&job->options, "-I%s", build->folder);

        /* So that two runs give one ELF. */
        strings_add(&job->options, "-fdebug-prefix-map=%s/=", folder);
        strings_add(&job->options, "-fdebug-prefix-map=%s/=", build->folder);
    }
    strings_add(&job->options, "-c");
    strings_add(&job->options, "%s", source ? source : job->name);
    strings_add(&job->options, "-o");
    strings_add(&job->options, "%s", object);
    if (workshop_cc(&job->options, &job->messages)) {
        pthread_mutex_lock(&builder->lock);
        strings_add(&builder->keys, "%s", key);
        strings_add(&builder->objects, "%s", object);
        pthread_mutex_unlock(&builder->lock);
    }
    free(object);
    free(source);
    free(folder);
}

static void compile(void *context, size_t index)
{
    struct build *build = context;
    struct job *job = &build->jobs[index];
    struct text key = {0};

    if (!job->name) {
        return;
    }
    text_add(&key, "%s\n%s\n%s", job->name, text_string(&job->text),
             job->text.length ? text_string(&build->headers) : "");
    for (size_t option = 0; option < job->options.count; option++) {
        bool is_quiet = strcmp(job->options.items[option], "-w") == 0;

        text_add(&key, "%s", is_quiet ? "" : job->options.items[option]);
    }
    if (!find_object(build->builder, key.bytes)) {
        compile_anew(build, job, key.bytes);
    }
    job->object = find_object(build->builder, key.bytes);
    text_free(&key);
}

/* The headers keep their names too, for __FILE__ and the debugger. */
static void keep_headers(struct job *job)
{
    const char *here = job->name[0] == '/' ? "" : "/proc/self/cwd/";
    char *home = folder_of(job->name);
    char *route = string_format("%s%.*s", here, (int)(basename(job->name) - job->name), job->name);

    if (!includes_reroute(&job->text, home, route)) {
        strings_add(&job->options, "-iquote%s", home);
    }
    if (*here) {
        strings_add(&job->options, "-ffile-prefix-map=%s=", here);
    }
    free(route);
    free(home);
}

static void add_user_jobs(struct build *build)
{
    const struct invocation *invocation = build->builder->invocation;
    const struct unit *unit = build->builder->units;

    for (size_t index = 0; index < invocation->input_count; index++) {
        const struct input *input = &invocation->inputs[index];
        struct job *job = APPEND(build->jobs, build->job_count);

        if (!input->language) {
            continue;
        }
        job->name = input_path(invocation, input);
        if (input_is_c(input) && edits_apply(&build->merged.edits, &unit++->file, &job->text)) {
            keep_headers(job);
        }
        strings_add_all(&job->options, &invocation->options);
        strings_add(&job->options, "-g");
        strings_add(&job->options, "-x%s", input->language);
        if (build->merged.direct_sections.count) {
            strings_add(&job->options, "-fdata-sections");
        }
        if (!build->is_unchanged) {
            strings_add(&job->options, "-w");
        }
    }
}

/* Of the user's options, only the machine's apply to generated code. */
static void add_generated_jobs(struct build *build)
{
    const struct strings *options = &build->builder->invocation->options;

    for (size_t index = 0; index < build->merged.file_count; index++) {
        const struct generated_file *file = &build->merged.files[index];

        free(workshop_write(build->folder, file->name, &file->text));
        if (!generated_file_is_source(file)) {
            text_add(&build->headers, "%s", strstr(file->name, ".ld") ? "" : file->text.bytes);
            continue;
        }

        struct job *job = APPEND(build->jobs, build->job_count);
        job->name = file->name;
        text_add(&job->text, "%s", file->text.bytes);
        if (strstr(file->name, ".S")) {
            strings_add(&job->options, "-g0"); /* the assembler would note the temporary folder */
        }
        for (size_t option = 0; option < options->count; option++) {
            if (strncmp(options->items[option], "-m", 2) == 0) {
                strings_add(&job->options, "%s", options->items[option]);
            }
            option += gcc_takes_value(options->items[option]);
        }
    }
}

static void start_from_main(struct candidate *merged)
{
    text_add(candidate_file(merged, "spm_fit_main.c"),
             "#include \"spm_fit.h\"\n"
             "int __real_main(int, char **, char **);\n"
             "int __wrap_main(int count, char **arguments, char **environment)\n{\n"
             "    spm_fit_start();\n"
             "    return __real_main(count, arguments, environment);\n}\n");
    strings_add(&merged->link_options, "-Wl,--wrap=main");
}

static bool link_objects(const struct build *build, const char *elf, struct text *messages)
{
    const struct invocation *invocation = build->builder->invocation;
    struct strings arguments = {0};
    size_t next = 0;

    if (!build->is_unchanged) {
        strings_add(&arguments, "-Xlinker");
        strings_add(&arguments, "--script=%s/" PLAN_SCRIPT, build->folder);
    }
    for (size_t index = 0; index < invocation->words.count; index++) {
        bool is_input =
            next < invocation->input_count && invocation->inputs[next].position == index;
        const char *object = is_input ? build->jobs[next++].object : NULL;

        strings_add(&arguments, "%s", object ? object : invocation->words.items[index]);
    }
    for (; next < build->job_count; next++) {
        strings_add(&arguments, "%s", build->jobs[next].object);
    }
    strings_add_all(&arguments, &build->merged.link_options);
    if (!build->is_unchanged) {
        strings_add(&arguments, "-lspm");
    }
    strings_add(&arguments, "-o");
    strings_add(&arguments, "%s", elf);

    bool linked = workshop_cc(&arguments, messages);
    strings_free(&arguments);
    return linked;
}

static char *build_once(struct builder *builder, const struct plan *plan, uint32_t image_bytes,
                        struct text *messages)
{
    struct build build = {builder, .is_unchanged = !plan->count, .folder = workshop_folder()};
    char *elf = string_format("%s/program.elf", build.folder);
    bool good = true;

    if (!build.is_unchanged) {
        build.merged = plan_merge(plan, builder->subject, image_bytes);
        if (builder->invocation->own_startup) {
            start_from_main(&build.merged);
        }
    }
    add_user_jobs(&build);
    add_generated_jobs(&build);
    parallel_for(build.job_count, compile, &build);
    for (struct job *job = build.jobs; job < build.jobs + build.job_count; job++) {
        good &= !job->name || job->object;
        text_add(messages, "%s", text_string(&job->messages));
        text_free(&job->messages);
        text_free(&job->text);
        strings_free(&job->options);
    }
    if (!good || !link_objects(&build, elf, messages)) {
        builder_discard(elf);
        elf = NULL;
    }
    candidate_clear(&build.merged);
    text_free(&build.headers);
    free(build.jobs);
    free(build.folder);
    return elf;
}

char *builder_build(struct builder *builder, const struct plan *plan, struct text *messages)
{
    char *elf = build_once(builder, plan, 0, messages);
    uint32_t image_bytes = 0;
    spmkit_error error = {"the linker left no room for the initial values of the direct ways"};
    bool good = true;

    /* Only a link tells how much room they need. */
    if (elf && !image_fill(elf, &image_bytes)) {
        builder_discard(elf);
        elf = build_once(builder, plan, image_bytes, messages);
        good = !elf || image_fill(elf, &image_bytes);
    }
    FOR_EACH_CANDIDATE (candidate, plan) {
        if (elf && good && candidate->after_link) {
            good = candidate->after_link(candidate->context, elf, &error);
        }
    }
    if (!good) {
        text_add(messages, "error: %s\n", error.message);
        builder_discard(elf);
        return NULL;
    }
    return elf;
}

void builder_discard(char *elf)
{
    if (elf) {
        char *folder = folder_of(elf);

        workshop_remove(folder);
        free(folder);
        free(elf);
    }
}

char *builder_cause(const struct text *messages)
{
    static const char *const signs[] = {"undefined reference", "multiple definition",
                                        "ld: ", "error"};
    const char *text = text_string(messages);
    const char *cause = NULL;

    for (size_t index = 0; !cause && index < sizeof signs / sizeof *signs; index++) {
        cause = strstr(text, signs[index]);
    }
    cause = cause ? cause : text;
    return string_format("%.*s", (int)strcspn(cause, "\n"), cause);
}
