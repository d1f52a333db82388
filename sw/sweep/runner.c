#include "sw/sweep/runner.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/report/json.h"
#include "sw/simulate/config.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/parallel.h"
#include "sw/simulate/progress.h"

struct runner {
    struct plan *plan;
    const struct store *store;
    struct run_request request;
    struct point **pending;
    size_t pending_count;
    size_t *unchecked_tasks; /* those that have pending points, and no reference yet */
    size_t unchecked_count;
    spmkit_transcript **references; /* of each task; NULL unless it ran well on `ideal` */
    atomic_flag told_of_refusal;
};

struct run {
    struct runner *runner;
    struct trial trial;
    spmkit_transcript *transcript;
    json_t *inputs;
};

static void on_input(void *context, const char *path, bool refused)
{
    struct run *run = context;

    store_note_input(run->runner->store, run->inputs, path, refused);
}

static void on_refusal(void *context, const char *message)
{
    struct run *run = context;

    if (!atomic_flag_test_and_set(&run->runner->told_of_refusal)) {
        progress_notice(NULL, message);
    }
}

/* The caller releases the transcript and the inputs. */
static void simulate(struct run *run, const struct task *task, const spmkit_config *config,
                     const char *engine)
{
    const struct plan *plan = run->runner->plan;
    spmkit_host_options *host = &run->trial.options.host;

    run->trial = (struct trial){
        .config = config,
        .options = plan_options(plan, task),
        .max_cycles = plan->options->max_cycles,
    };
    run->trial.options.engine = engine;
    run->transcript = allocated(spmkit_transcript_create(&run->trial.cause));
    run->inputs = json_object();
    host->input = inputs_open_standard(run->runner->store->inputs);
    host->transcript = run->transcript;
    host->replay = run->runner->references[task - plan->tasks];
    host->on_input = on_input;
    host->notice = on_refusal;
    host->context = run;
    trial_run(&run->trial);
    fclose(host->input);
}

static void run_reference(void *context, size_t job)
{
    struct run run = {.runner = context};
    const struct plan *plan = run.runner->plan;
    size_t task = run.runner->unchecked_tasks[job];
    spmkit_config *ideal = config_with_preset(plan->options->config, "ideal");

    simulate(&run, &plan->tasks[task], ideal, "model");
    if (run.trial.end == TRIAL_EXITED && run.trial.status == 0) {
        run.runner->references[task] = run.transcript;
    } else {
        spmkit_transcript_destroy(run.transcript);
    }
    json_decref(run.inputs);
    spmkit_config_destroy(ideal);
}

__attribute__((format(printf, 2, 3))) static void fail_point(struct point *point,
                                                             const char *format, ...)
{
    struct text failure = {0};
    va_list arguments;

    va_start(arguments, format);
    text_add_list(&failure, format, arguments);
    va_end(arguments);
    point->failure = failure.bytes;
}

static void judge(struct point *point)
{
    const char *message = json_string_value(json_object_get(point->result, "message"));

    if (message) {
        fail_point(point, "%s", message);
    }
}

/* The last line that it printed to standard error is most likely its reason. */
static void describe_exit(const struct run *run, struct text *message)
{
    size_t end;
    const char *errors = spmkit_transcript_errors(run->transcript, &end);

    while (end && errors[end - 1] == '\n') {
        end--;
    }
    const char *newline = memrchr(errors, '\n', end);
    const char *line = newline ? newline + 1 : errors;
    size_t length = end - (size_t)(line - errors);

    text_add(message, "it exited with %d%s%.*s", run->trial.status, length ? ": " : "",
             length < 200 ? (int)length : 200, line);
}

static json_t *describe(const struct run *run)
{
    const struct trial *trial = &run->trial;
    const spmkit_transcript *reference = trial->options.host.replay;
    json_t *result = report_document("sweep");
    struct text message = {0};
    spmkit_error difference;
    bool is_checked = reference && trial->end == TRIAL_EXITED;
    bool is_same = is_checked && spmkit_transcript_same(reference, run->transcript, &difference);

    report_add_trial(result, trial);
    if (trial->end == TRIAL_EXITED && trial->status != 0) {
        describe_exit(run, &message);
    } else if (is_checked && !is_same) {
        text_add(&message, "its result is not that under ideal: %s; --any-output allows that",
                 difference.message);
    }
    if (message.bytes) {
        json_object_set_new(result, "message", report_text(message.bytes));
    }
    if (trial->max_cycles != UINT64_MAX) {
        json_object_set_new(result, "max_cycles", json_integer((json_int_t)trial->max_cycles));
    }
    json_object_set_new(result, "same_output", is_checked ? json_boolean(is_same) : json_null());
    json_object_set(result, "inputs", run->inputs);
    text_free(&message);
    return result;
}

static void keep(const struct run *run, struct point *point)
{
    const struct store *store = run->runner->store;
    const char *changed = store_changed_input(store, point, run->inputs);

    if (run->trial.end == TRIAL_REFUSED) {
        fail_point(point, "%s", run->trial.cause.message);
    } else if (changed) {
        fail_point(point, "%s changed during the sweep, or is a pipe, which only one run can read",
                   changed);
    } else {
        point->result = describe(run);
        judge(point);

        /* The host may be to blame for a failed simulation, and the input of the reference for a
         * difference, so the next sweep tries those again. */
        if (run->trial.end != TRIAL_FAILED &&
            !json_is_false(json_object_get(point->result, "same_output"))) {
            store_save(store, point);
        }
    }
}

static void run_point(void *context, size_t job)
{
    struct run run = {.runner = context};
    struct point *point = run.runner->pending[job];

    simulate(&run, point->task, point->design->config, run.runner->plan->options->engine);
    if (!interrupt_status()) {
        keep(&run, point);
    }
    spmkit_transcript_destroy(run.transcript);
    json_decref(run.inputs);
}

static struct point *point_of_shard(const struct runner *runner, size_t job)
{
    return &runner->plan->points[runner->request.shard.index + job * runner->request.shard.count];
}

static void load_point(void *context, size_t job)
{
    struct runner *runner = context;
    struct point *point = point_of_shard(runner, job);
    spmkit_error error;

    if (!spmkit_config_check(point->design->config, &error)) {
        fail_point(point, "%s", error.message);
    } else if ((point->result = store_load(runner->store, point))) {
        point->resumed = true;
        judge(point);
    } else if (runner->request.only_loads) {
        fail_point(point, "no shard has saved it; without --merge, the sweep runs it");
    }
}

void sweep_run(struct plan *plan, const struct store *store, struct run_request request)
{
    size_t count =
        (plan->point_count + request.shard.count - 1 - request.shard.index) / request.shard.count;
    struct runner runner = {
        .plan = plan,
        .store = store,
        .request = request,
        .references = allocated(calloc(plan->task_count, sizeof(spmkit_transcript *))),
        .pending = allocated(calloc(count + 1, sizeof(struct point *))),
        .told_of_refusal = ATOMIC_FLAG_INIT,
    };
    const struct task *latest = NULL;

    parallel_for_jobs(request.jobs, count, load_point, &runner);
    for (size_t job = 0; job < count; job++) {
        struct point *point = point_of_shard(&runner, job);

        if (point->result || point->failure) {
            continue;
        }
        runner.pending[runner.pending_count++] = point;
        if (request.checks_output && point->task != latest) {
            latest = point->task;
            *APPEND(runner.unchecked_tasks, runner.unchecked_count) =
                (size_t)(latest - plan->tasks);
        }
    }

    progress_begin(runner.unchecked_count + runner.pending_count);
    parallel_for_jobs(request.jobs, runner.unchecked_count, run_reference, &runner);
    parallel_for_jobs(request.jobs, runner.pending_count, run_point, &runner);
    progress_end();

    for (size_t task = 0; task < plan->task_count; task++) {
        spmkit_transcript_destroy(runner.references[task]);
    }
    free(runner.references);
    free(runner.unchecked_tasks);
    free(runner.pending);
}
