#include "sw/sweep/plan.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/invocation.h"
#include "sw/simulate/config.h"

static size_t multiply(size_t count, size_t factor)
{
    if (count * factor > MAX_POINTS) {
        give_up("a sweep has at most 100,000 points; vary less at a time");
    }
    return count * factor;
}

/* The last dimension changes fastest. */
static void choose(const struct dimension *dimensions, size_t count, size_t number, size_t *choices)
{
    while (count--) {
        choices[count] = number % dimensions[count].values.count;
        number /= dimensions[count].values.count;
    }
}

/* Presets may vary twice, as schemes and memories do. The second column is then "config2". */
static void add_dimension(struct plan *plan, struct dimension dimension)
{
    size_t configs = 1;

    for (size_t index = 0; index < plan->dimension_count; index++) {
        configs += plan->dimensions[index].kind == VARY_CONFIG;
        if (dimension.kind != VARY_CONFIG &&
            strcmp(plan->dimensions[index].name, dimension.name) == 0) {
            give_up("%s is varied twice; give all its values to one --vary", dimension.name);
        }
    }
    if (dimension.kind == VARY_CONFIG && configs > 1) {
        snprintf(dimension.name, sizeof dimension.name, "config%zu", configs);
    }
    plan->dimensions[plan->dimension_count++] = dimension;
}

/* Varied presets come after --config and before --set, and varied keys last. */
static spmkit_config *configure(const struct plan *plan, const size_t *choices,
                                const spmkit_config *start)
{
    spmkit_error error;
    spmkit_config *config = allocated(spmkit_config_copy(start, &error));
    bool good = true;

    for (size_t index = 0; good && index < plan->dimension_count; index++) {
        const struct dimension *dimension = &plan->dimensions[index];

        good = dimension->kind != VARY_CONFIG ||
               spmkit_config_load(config, dimension->values.items[choices[index]], &error);
    }
    options_apply_settings(plan->options, config);
    for (size_t index = 0; good && index < plan->dimension_count; index++) {
        const struct dimension *dimension = &plan->dimensions[index];

        good = dimension->kind == VARY_CONFIG ||
               spmkit_config_set(config, dimension->name, dimension->values.items[choices[index]],
                                 &error);
    }
    if (!good) {
        give_up("%s", error.message);
    }
    return config;
}

static void create_design(const struct plan *plan, struct design *design, size_t number)
{
    struct text name = {0};

    choose(plan->dimensions, plan->dimension_count, number, design->choices);
    for (size_t index = 0; index < plan->dimension_count; index++) {
        text_add(&name, "%s%s=%s", index ? " " : "", plan->dimensions[index].name,
                 plan->dimensions[index].values.items[design->choices[index]]);
    }
    design->name = name.bytes ? name.bytes : allocated(strdup("as configured"));
    design->config = configure(plan, design->choices, plan->options->config);
    design->spm_bytes = config_value(design->config, "spm.size");

    spmkit_error error;
    if (spmkit_config_check(design->config, &error)) {
        spmkit_storage storage = spmkit_config_storage(design->config);

        design->onchip_bytes = design->spm_bytes + storage.tag_bytes + storage.predictor_bytes;
    }
}

/* Its file name, unless another program has that too. */
static const char *short_name(const struct words *programs, const char *program)
{
    for (size_t index = 0; index < programs->count; index++) {
        const char *other = programs->items[index];

        if (other != program && strcmp(basename(other), basename(program)) == 0) {
            return program;
        }
    }
    return basename(program);
}

static void create_task(const struct system_options *options, struct task *task,
                        const struct dimension *dimensions, size_t count, size_t number)
{
    size_t choices[MAX_DIMENSIONS];
    struct text name = {0};

    choose(dimensions, count, number, choices);
    text_add(&name, "%s", short_name(&options->programs, task->program));
    for (size_t index = 0; index < options->arguments.count; index++) {
        strings_add(&task->arguments, "%s", options->arguments.items[index]);
    }
    for (size_t index = 0; index < count; index++) {
        const char *value = dimensions[index].values.items[choices[index]];

        split_as_shell(value, &task->arguments, NULL);
        text_add(&name, " %s", value);
    }
    task->name = allocated(strdup(text_string(&name)));
    text_free(&name);
}

void plan_create(struct plan *plan, const struct system_options *options,
                 const struct words *varied)
{
    struct dimension arguments[MAX_DIMENSIONS];
    size_t argument_dimensions = 0;
    size_t argument_sets = 1;

    *plan = (struct plan){.options = options, .design_count = 1};
    if (varied->count > MAX_DIMENSIONS) {
        give_up("a sweep has at most %d of --vary", MAX_DIMENSIONS);
    }
    for (size_t index = 0; index < varied->count; index++) {
        struct dimension dimension;

        dimension_parse(&dimension, varied->items[index]);
        if (dimension.kind == VARY_ARGUMENTS) {
            arguments[argument_dimensions++] = dimension;
            argument_sets = multiply(argument_sets, dimension.values.count);
        } else {
            add_dimension(plan, dimension);
            plan->design_count = multiply(plan->design_count, dimension.values.count);
        }
    }
    plan->task_count = multiply(argument_sets, options->programs.count);
    plan->point_count = multiply(plan->design_count, plan->task_count);
    plan->designs = allocated(calloc(plan->design_count, sizeof *plan->designs));
    plan->tasks = allocated(calloc(plan->task_count, sizeof *plan->tasks));
    plan->points = allocated(calloc(plan->point_count, sizeof *plan->points));

    for (size_t index = 0; index < plan->design_count; index++) {
        create_design(plan, &plan->designs[index], index);
    }
    for (size_t index = 0; index < plan->task_count; index++) {
        plan->tasks[index].program = options->programs.items[index / argument_sets];
        create_task(options, &plan->tasks[index], arguments, argument_dimensions,
                    index % argument_sets);
    }
    for (size_t index = 0; index < plan->point_count; index++) {
        plan->points[index].task = &plan->tasks[index / plan->design_count];
        plan->points[index].design = &plan->designs[index % plan->design_count];
    }
    while (argument_dimensions) {
        dimension_free(&arguments[--argument_dimensions]);
    }
}

void plan_destroy(struct plan *plan)
{
    for (size_t index = 0; index < plan->point_count; index++) {
        json_decref(plan->points[index].result);
        free(plan->points[index].failure);
    }
    for (size_t index = 0; index < plan->task_count; index++) {
        strings_free(&plan->tasks[index].arguments);
        free(plan->tasks[index].name);
    }
    for (size_t index = 0; index < plan->design_count; index++) {
        spmkit_config_destroy(plan->designs[index].config);
        free(plan->designs[index].name);
    }
    for (size_t index = 0; index < plan->dimension_count; index++) {
        dimension_free(&plan->dimensions[index]);
    }
    free(plan->points);
    free(plan->tasks);
    free(plan->designs);
}

spmkit_options plan_options(const struct plan *plan, const struct task *task)
{
    spmkit_options options = options_for_program(plan->options, task->program);

    options.host.arguments = (const char *const *)task->arguments.items;
    options.host.argument_count = task->arguments.count;
    return options;
}
