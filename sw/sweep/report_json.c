#include "sw/report/json.h"
#include "sw/sweep/report.h"

static json_t *varied_values(const struct plan *plan, const struct design *design)
{
    json_t *values = json_object();

    for (size_t index = 0; index < plan->dimension_count; index++) {
        const struct dimension *dimension = &plan->dimensions[index];
        size_t choice = design->choices[index];

        json_object_set_new(values, dimension->name,
                            dimension->kind == VARY_NUMBER
                                ? json_integer((json_int_t)dimension->numbers[choice])
                                : report_text(dimension->values.items[choice]));
    }
    return values;
}

static json_t *add_standing(json_t *object, const struct plan *plan, const struct score *score)
{
    json_int_t onchip_bytes = (json_int_t)score->design->onchip_bytes;

    json_object_set_new(object, "values", varied_values(plan, score->design));
    json_object_set_new(object, "onchip_bytes",
                        onchip_bytes ? json_integer(onchip_bytes) : json_null());
    json_object_set_new(object, "pareto", json_boolean(score->pareto));
    return object;
}

static json_t *score_object(const struct plan *plan, const struct score *score)
{
    if (!score) {
        return json_null();
    }
    return add_standing(json_pack("{so so sI}", "cycles", report_figure(score->cycles), "energy_pj",
                                  report_figure(score->energy_pj), "spm_bytes",
                                  (json_int_t)score->design->spm_bytes),
                        plan, score);
}

static json_t *add_answer(json_t *object, const struct plan *plan, const struct ranking *ranking)
{
    json_object_set_new(object, "best", score_object(plan, ranking->fastest));
    json_object_set_new(object, "smallest", score_object(plan, ranking->smallest));
    return object;
}

static json_t *task_object(const struct task *task)
{
    json_t *arguments = json_array();

    for (size_t index = 0; index < task->arguments.count; index++) {
        json_array_append_new(arguments, report_text(task->arguments.items[index]));
    }
    return json_pack("{so so}", "program", report_text(task->program), "arguments", arguments);
}

static json_t *point_object(const struct rankings *rankings, const struct point *point)
{
    json_t *object = point->result ? json_incref(point->result) : task_object(point->task);

    if (!point->result) {
        json_object_set_new(object, "stop", json_string(trial_end_name(TRIAL_REFUSED)));
        json_object_set_new(object, "message", report_text(point->failure));
        json_object_set_new(object, "config", report_config(point->design->config));
    }
    json_object_set_new(object, "status", json_string(point->failure ? "failed" : "ok"));
    json_object_set_new(object, "resumed", json_boolean(point->resumed));
    return add_standing(object, rankings->plan, rankings_score(rankings, point));
}

json_t *sweep_json(const struct rankings *rankings)
{
    const struct plan *plan = rankings->plan;
    json_t *document = report_document("sweep");
    json_t *programs = json_array(), *means = json_array(), *points = json_array();

    for (size_t index = 0; index < plan->task_count; index++) {
        json_array_append_new(programs, add_answer(task_object(&plan->tasks[index]), plan,
                                                   &rankings->of_tasks[index]));
    }
    for (size_t index = 0; index < plan->design_count; index++) {
        json_array_append_new(means, score_object(plan, &rankings->overall.scores[index]));
    }
    for (size_t index = 0; index < plan->point_count; index++) {
        json_array_append_new(points, point_object(rankings, &plan->points[index]));
    }
    json_object_set_new(document, "engine", report_text(plan->options->engine));
    json_object_set_new(document, "within", json_real(rankings->margin));
    add_answer(document, plan, &rankings->overall);
    json_object_set_new(document, "config", report_config(plan->options->config));
    json_object_set_new(document, "programs", programs);
    json_object_set_new(document, "geometric_means", means);
    json_object_set_new(document, "points", points);
    return document;
}
