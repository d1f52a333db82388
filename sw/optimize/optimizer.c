#include "sw/optimize/optimizer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/includes.h"
#include "sw/optimize/irregular/census.h"
#include "sw/optimize/rehearsal.h"
#include "sw/simulate/config.h"
#include "sw/simulate/parallel.h"
#include "sw/simulate/progress.h"
#include "sw/source/arena.h"

#define TELLING_SECONDS 3.0

void optimizer_tell(struct optimizer *optimizer, const char *format, ...)
{
    double now = wall_seconds();
    struct text text = {0};
    va_list arguments;

    stop_if_interrupted();
    if (now - optimizer->told_seconds < TELLING_SECONDS) {
        return;
    }
    optimizer->told_seconds = now;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    progress_end();
    complain("[%.0f s] %s", now - optimizer->start_seconds, text.bytes);
    text_free(&text);
}

static void read_units(struct optimizer *optimizer)
{
    const struct invocation *invocation = &optimizer->invocation;

    optimizer->subject.whole_program = true;
    for (size_t index = 0; index < invocation->input_count; index++) {
        const struct input *input = &invocation->inputs[index];

        if (!input_is_c(input)) {
            optimizer->subject.whole_program = false;
            continue;
        }

        struct user_file *file = &APPEND(optimizer->units, optimizer->unit_count)->file;
        file->path = string_format("%s", input_path(invocation, input));
        text_add(&file->text, "%s", "");
        if (!text_add_file(&file->text, file->path)) {
            give_up("cannot read %s: %s", file->path, strerror(errno));
        }
    }
    for (size_t index = 0; index < invocation->options.count; index++) {
        if (strncmp(invocation->options.items[index], "-L", 2) == 0) {
            optimizer->subject.whole_program = false;
        }
    }
}

static void read_symbols(struct optimizer *optimizer)
{
    struct trial trial = optimizer_trial(optimizer, optimizer->subject.elf, 0);
    spmkit *simulation = spmkit_create(trial.config, &trial.options, &trial.cause);
    uint32_t address;

    if (!simulation) {
        give_up("%s", trial.cause.message);
    }
    if (spmkit_symbol(simulation, "spm_direct_split", &address) ||
        config_value(trial.config, "spm.direct")) {
        optimizer->subject.most_direct_bytes = 0;
    }
    optimizer->subject.maps_pages = spmkit_symbol(simulation, "spm_dtlb_map", &address);
    if (!optimizer->subject.emits && spmkit_symbol(simulation, "spm_heap_untouched", &address) &&
        spmkit_symbol(simulation, "sbrk", &address)) {
        spmkit_symbol(simulation, "__heap_start", &optimizer->subject.heap_start);
    }
    spmkit_destroy(simulation);
}

void optimizer_open(struct optimizer *optimizer)
{
    struct subject *subject = &optimizer->subject;
    struct text messages = {0};

    optimizer->start_seconds = optimizer->told_seconds = wall_seconds();
    optimizer->details = allocated(json_object());
    optimizer->heat = heat_map_create();
    read_units(optimizer);
    optimizer->builder = builder_create(&optimizer->invocation, optimizer->units, subject);
    subject->elf = builder_build(optimizer->builder, &optimizer->plan, &messages);
    stop_if_interrupted();
    fputs(text_string(&messages), stderr);
    text_free(&messages);
    if (!subject->elf) {
        give_up("the unchanged program does not build");
    }
}

void optimizer_begin(struct optimizer *optimizer, bool any_status)
{
    struct subject *subject = &optimizer->subject;
    const struct training *training = &optimizer->training;

    optimizer_open(optimizer);
    optimizer_tell(optimizer, "running the unchanged program");
    training_record(&optimizer->training, subject->elf, optimizer->heat, any_status);
    subject->run_count = training->count;
    optimizer->run_cycles = allocated(calloc(training->count, sizeof *optimizer->run_cycles));
    for (size_t run = 0; run < training->count; run++) {
        subject->cycles += optimizer->run_cycles[run] = training->runs[run].totals.cycles;
        subject->stall_cycles += training->runs[run].totals.stall_cycles;
    }
    optimizer->cycles = subject->cycles;
    optimizer->stall_cycles = subject->stall_cycles;

    uint32_t size = (uint32_t)config_value(subject->config, "spm.size");
    subject->way_bytes = size / (uint32_t)config_value(subject->config, "spm.ways");
    subject->most_direct_bytes = size - subject->way_bytes;
    subject->rehearsal_scale = rehearsal_scale(optimizer);
    read_symbols(optimizer);
}

void optimizer_link_again(struct optimizer *optimizer)
{
    struct text messages = {0};

    builder_discard(builder_build(optimizer->builder, &optimizer->plan, &messages));
    text_free(&messages);
    stop_if_interrupted();
}

void optimizer_free(struct optimizer *optimizer)
{
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        candidate_clear(&optimizer->remarks[index]->candidate);
        free(optimizer->remarks[index]->reason);
        free(optimizer->remarks[index]);
    }
    for (struct unit *unit = optimizer->units; unit < optimizer->units + optimizer->unit_count;
         unit++) {
        if (unit->parsed) {
            source_unit_destroy((struct source_unit *)unit->parsed);
        }
        free(unit->file.path);
        text_free(&unit->file.text);
        strings_free(&unit->file.early_macros);
    }
    for (size_t index = 0; index < optimizer->lent_count; index++) {
        spmkit_transcript_destroy(optimizer->lent_transcripts[index]);
    }
    builder_discard((char *)optimizer->subject.elf);
    builder_discard(optimizer->elf);
    builder_destroy(optimizer->builder);
    census_destroy(optimizer->census);
    heat_map_destroy(optimizer->heat);
    json_decref(optimizer->details);
    plan_free(&optimizer->plan);
    strings_free(&optimizer->names);
    training_free(&optimizer->training);
    invocation_free(&optimizer->invocation);
    free(optimizer->lent_transcripts);
    free(optimizer->remarks);
    free(optimizer->units);
    free(optimizer->run_cycles);
    free(optimizer->steps);
}

const struct subject *optimizer_subject(const struct optimizer *optimizer)
{
    return &optimizer->subject;
}

struct parsing {
    struct unit *units;
    const struct source_parser *parser;
    struct source_error *errors;
};

/* Why a changed copy of the file could mean something else, or NULL. */
static const char *copy_obstacle(const struct unit *unit)
{
    if (unit->parsed->includes_itself) {
        return "it includes itself";
    }
    if (unit->parsed->redefined_keyword) {
        return arena_format(unit->parsed->arena, "a macro redefines the keyword %s",
                            unit->parsed->redefined_keyword);
    }
    if (unit->parsed->has_counter) {
        return "it or its headers use __COUNTER__, which copied code would advance";
    }
    if (unit->parsed->has_namesake && !includes_are_plain(text_string(&unit->file.text))) {
        return "it names a header by a macro or __has_include, and has another's namesake beside "
               "it";
    }
    return NULL;
}

static void parse(void *context, size_t index)
{
    struct parsing *parsing = context;
    struct unit *unit = &parsing->units[index];

    unit->parsed = source_parse(parsing->parser, unit->file.path, &parsing->errors[index]);

    const char *obstacle = unit->parsed ? copy_obstacle(unit) : NULL;

    if (obstacle) {
        snprintf(parsing->errors[index].message, sizeof parsing->errors->message, "%s", obstacle);
        source_unit_destroy((struct source_unit *)unit->parsed);
        unit->parsed = NULL;
    }
    for (size_t macro = 0; unit->parsed && macro < unit->parsed->early_macro_count; macro++) {
        strings_add(&unit->file.early_macros, "%s", unit->parsed->early_macros[macro]);
    }
}

const struct unit *optimizer_units(struct optimizer *optimizer, size_t *count)
{
    const struct strings *options = &optimizer->invocation.options;
    struct source_error error;

    *count = optimizer->unit_count;
    if (optimizer->is_parsed || !*count) {
        return optimizer->units;
    }
    optimizer->is_parsed = true;

    struct source_parser *parser =
        source_parser_create((const char *const *)options->items, options->count, &error);
    if (!parser) {
        stop_if_interrupted();
        give_up("%s", error.message);
    }

    struct parsing parsing = {optimizer->units, parser, allocated(calloc(*count, sizeof error))};
    parallel_for(*count, parse, &parsing);
    for (size_t index = 0; index < *count; index++) {
        if (!optimizer->units[index].parsed) {
            optimizer_decline(optimizer, (struct site){optimizer->units[index].file.path, 1},
                              "no pass can change this file: %s", parsing.errors[index].message);
        }
    }
    free(parsing.errors);
    source_parser_destroy(parser);
    return optimizer->units;
}

bool node_is_editable(const struct source_node *node)
{
    return node->range.is_exact && node->range.file->is_main;
}

struct span node_span(const struct unit *unit, const struct source_node *node)
{
    const struct source_range *range = &node->range;

    return range->file->is_main ? (struct span){&unit->file, range->begin, range->end}
                                : (struct span){.file = &unit->file};
}

struct site node_site(const struct source_node *node)
{
    return (struct site){node->range.file->path, node->range.line};
}

struct heat optimizer_node_heat(const struct optimizer *optimizer, const struct source_node *node)
{
    return heat_map_sum(optimizer->heat, node->range.file->path, node->range.line,
                        node->range.end_line);
}

const struct census *optimizer_census(struct optimizer *optimizer)
{
    if (!optimizer->census) {
        optimizer->census = census_create(optimizer);
    }
    return optimizer->census;
}

__attribute__((format(printf, 3, 0))) static struct remark *
add_remark(struct optimizer *optimizer, struct site site, const char *format, va_list arguments)
{
    struct remark *remark = allocated(calloc(1, sizeof *remark));
    struct text description = {0};

    text_add_list(&description, format, arguments);
    remark->candidate.pass = optimizer->pass;
    remark->candidate.description = description.bytes;
    remark->candidate.site.line = site.line;
    if (site.file) {
        strings_add(&optimizer->names, "%s", site.file);
        remark->candidate.site.file = optimizer->names.items[optimizer->names.count - 1];
    }
    optimizer->remarks =
        array_grow(optimizer->remarks, optimizer->remark_count, sizeof(struct remark *));
    return optimizer->remarks[optimizer->remark_count++] = remark;
}

struct candidate *optimizer_propose(struct optimizer *optimizer, struct site site,
                                    const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct remark *remark = add_remark(optimizer, site, format, arguments);
    va_end(arguments);
    return &remark->candidate;
}

void optimizer_decline(struct optimizer *optimizer, struct site site, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_remark(optimizer, site, format, arguments)->state = REMARK_DECLINED;
    va_end(arguments);
}

json_t *optimizer_details(struct optimizer *optimizer)
{
    if (!json_object_get(optimizer->details, optimizer->pass)) {
        json_object_set_new(optimizer->details, optimizer->pass, allocated(json_object()));
    }
    return json_object_get(optimizer->details, optimizer->pass);
}

const char *optimizer_build(struct optimizer *optimizer, struct candidate *instrumentation,
                            spmkit_error *error)
{
    const struct candidate *only = instrumentation;
    struct text messages = {0};
    char *elf = builder_build(optimizer->builder, &(struct plan){&only, 1}, &messages);
    char *cause = builder_cause(&messages);
    const char *path = NULL;

    stop_if_interrupted();
    snprintf(error->message, sizeof error->message, "%s", cause);
    if (elf) {
        strings_add(&optimizer->names, "%s", elf);
        path = optimizer->names.items[optimizer->names.count - 1];
    }
    candidate_clear(instrumentation);
    text_free(&messages);
    free(cause);
    free(elf);
    return path;
}

struct trial optimizer_trial(struct optimizer *optimizer, const char *elf, size_t run)
{
    struct trial trial = training_trial(&optimizer->training, elf, run);

    optimizer->lent_transcripts =
        array_grow(optimizer->lent_transcripts, optimizer->lent_count, sizeof(spmkit_transcript *));
    optimizer->lent_transcripts[optimizer->lent_count++] = trial.options.host.transcript;
    return trial;
}
