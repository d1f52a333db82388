#include "sw/sweep/store.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/report/json.h"
#include "sw/report/output.h"
#include "sw/simulate/config.h"

static void make_folders(const char *folder)
{
    struct text path = {0};

    text_add(&path, "%s/points/", folder);
    for (char *slash = path.bytes; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path.bytes, 0777) != 0 && errno != EEXIST) {
            give_up("cannot create the folder %s: %s", path.bytes, strerror(errno));
        }
        *slash = '/';
    }
    if (access(path.bytes, W_OK) != 0) {
        give_up("cannot write in %s: %s", path.bytes, strerror(errno));
    }
    text_free(&path);
}

static void add_word(struct text *key, const char *word)
{
    text_add_bytes(key, word, strlen(word) + 1);
}

/* A version number would miss a user's own predictor, or their change to the RTL. */
static void add_simulator(struct text *key, const struct store *store)
{
    const char *engine = store->plan->options->engine;
    char hardware[PATH_MAX];

    add_word(key, inputs_digest(store->inputs, "/proc/self/exe").text);
    add_word(key, engine);
    if (strcmp(engine, "model") != 0) {
        snprintf(hardware, sizeof hardware, "%s/build/engines/sources", spmkit_data_directory());
        add_word(key, inputs_digest(store->inputs, hardware).text);
    }
}

static void digest_task(struct store *store, size_t index, bool checks_output)
{
    const struct task *task = &store->plan->tasks[index];
    const struct words *directories = &store->plan->options->directories;
    struct text key = {0};

    if (access(task->program, R_OK) != 0) {
        give_up("cannot read %s: %s", task->program, strerror(errno));
    }
    store->programs[index] = inputs_digest(store->inputs, task->program);
    add_simulator(&key, store);
    text_add(&key, "%d %zu ", checks_output, directories->count);
    for (size_t number = 0; number < directories->count; number++) {
        add_word(&key, directories->items[number]);
    }
    add_word(&key, store->programs[index].text);
    add_word(&key, task->program);
    for (size_t number = 0; number < task->arguments.count; number++) {
        add_word(&key, task->arguments.items[number]);
    }
    store->tasks[index] = digest_bytes(key.bytes, key.length);
    text_free(&key);
}

void store_open(struct store *store, const struct plan *plan, const char *folder,
                bool checks_output)
{
    char place[PATH_MAX];

    if (!getcwd(place, sizeof place)) {
        give_up("cannot find the working directory: %s", strerror(errno));
    }
    *store = (struct store){
        .plan = plan,
        .folder = folder,
        .inputs = inputs_create(),
        .programs = allocated(calloc(plan->task_count, sizeof(struct digest))),
        .tasks = allocated(calloc(plan->task_count, sizeof(struct digest))),
        .place = digest_bytes(place, strlen(place)),
    };
    for (size_t index = 0; index < plan->task_count; index++) {
        digest_task(store, index, checks_output);
    }
    make_folders(folder);
}

void store_close(struct store *store)
{
    inputs_destroy(store->inputs);
    free(store->programs);
    free(store->tasks);
}

static void locate(const struct store *store, const struct point *point, char path[PATH_MAX])
{
    struct text key = {0};

    add_word(&key, store->tasks[point->task - store->plan->tasks].text);
    for (size_t index = 0; index < spmkit_key_count(); index++) {
        uint64_t value = config_value(point->design->config, spmkit_key_name(index));

        text_add_bytes(&key, (const char *)&value, sizeof value);
    }
    snprintf(path, PATH_MAX, "%s/points/%s.json", store->folder,
             digest_bytes(key.bytes, key.length).text);
    text_free(&key);
}

void store_note_input(const struct store *store, json_t *inputs, const char *path, bool refused)
{
    json_t *name = report_text(path);
    struct text digest = {0};

    /* JSON cannot hold a path that is not UTF-8, so a run that reads one is never reused. */
    if (strcmp(json_string_value(name), path) != 0) {
        text_add(&digest, "unnamed");
    } else if (refused) {
        text_add(&digest, "refused in %s", store->place.text);
    } else {
        text_add(&digest, "%s", inputs_digest(store->inputs, path).text);
    }
    if (!json_object_get(inputs, json_string_value(name))) {
        json_object_set_new(inputs, json_string_value(name), json_string(digest.bytes));
    }
    text_free(&digest);
    json_decref(name);
}

static const char *changed_input(const struct store *store, json_t *inputs, bool saved)
{
    static const char refused[] = "refused in ";
    const char *path;
    json_t *value;

    json_object_foreach(inputs, path, value)
    {
        const char *digest = json_is_string(value) ? json_string_value(value) : "";
        bool holds = strcmp(digest, "unnamed") == 0 ? !saved
                     : strncmp(digest, refused, strlen(refused)) == 0
                         ? digest_is(store->place, digest + strlen(refused))
                         : digest_is(inputs_digest(store->inputs, path), digest);

        if (!holds || strcmp(digest, DIGEST_OF_A_STREAM) == 0) {
            return path;
        }
    }
    return NULL;
}

const char *store_changed_input(const struct store *store, const struct point *point,
                                json_t *inputs)
{
    const char *program = point->task->program;
    struct digest at_start = store->programs[point->task - store->plan->tasks];

    return digest_is(inputs_digest(store->inputs, program), at_start.text)
               ? changed_input(store, inputs, false)
               : program;
}

/* A run that ended by itself holds for any limit that it is within. */
static bool suits_limit(json_t *result, uint64_t max_cycles)
{
    const char *stop;
    json_int_t cycles, limit = 0;
    double energy;
    int status;

    if (json_unpack(result, "{ss sI sF si s?I}", "stop", &stop, "cycles", &cycles, "energy_pj",
                    &energy, "exit_code", &status, "max_cycles", &limit) != 0) {
        return false;
    }
    return (uint64_t)limit == max_cycles ||
           (strcmp(stop, trial_end_name(TRIAL_CYCLE_LIMIT)) != 0 && (uint64_t)cycles <= max_cycles);
}

json_t *store_load(const struct store *store, const struct point *point)
{
    char path[PATH_MAX];
    struct text text = {0};

    locate(store, point, path);
    json_t *result = text_add_file(&text, path) ? json_loads(text_string(&text), 0, NULL) : NULL;
    json_t *inputs = json_object_get(result, "inputs");

    text_free(&text);
    if (!json_is_object(inputs) || !suits_limit(result, store->plan->options->max_cycles) ||
        changed_input(store, inputs, true)) {
        json_decref(result);
        return NULL;
    }
    return result;
}

void store_save(const struct store *store, const struct point *point)
{
    char path[PATH_MAX];
    char *text = allocated(json_dumps(point->result, JSON_COMPACT | JSON_REAL_PRECISION(15)));

    locate(store, point, path);
    output_write(path, text, strlen(text));
    free(text);
}
