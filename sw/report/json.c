#include "sw/report/json.h"

#include <math.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/energy/energy.h"
#include "sw/report/figures.h"
#include "sw/report/output.h"
#include "sw/simulate/config.h"

enum {
    FORMAT = 1
};

json_t *report_document(const char *command)
{
    return allocated(
        json_pack("{si ss ss}", "format", FORMAT, "version", SPMKIT_VERSION, "command", command));
}

void report_save(json_t *document, const char *path)
{
    char *text = allocated(json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(15)));
    size_t length = strlen(text);

    text[length] = '\n';
    output_write(path, text, length + 1);
    free(text);
    json_decref(document);
}

json_t *report_text(const char *text)
{
    json_t *string = json_string(text);

    if (!string) {
        char *ascii = allocated(strdup(text));

        for (char *byte = ascii; *byte; byte++) {
            *byte = *byte & 0x80 ? '?' : *byte;
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

json_t *report_figure(double figure)
{
    return isfinite(figure) ? json_real(figure) : json_null();
}

static void add_count(json_t *object, const char *name, uint64_t count)
{
    json_object_set_new(object, name, json_integer((json_int_t)count));
}

json_t *report_config(const spmkit_config *config)
{
    const char *model_only = spmkit_config_model_only(config);
    json_t *object = json_object();

    for (size_t index = 0; index < spmkit_key_count(); index++) {
        add_count(object, spmkit_key_name(index), config_value(config, spmkit_key_name(index)));
    }
    json_object_set_new(object, "prefetch.model", report_text(model_only ? model_only : "none"));
    return object;
}

static void add_totals(json_t *object, const spmkit_config *config, const spmkit_totals *totals)
{
    struct energy energy = energy_of_run(config, totals);
    json_t *counters = json_object();

    add_count(object, "cycles", totals->cycles);
    add_count(object, "instructions", totals->instructions);
    add_count(object, "stall_cycles", totals->stall_cycles);
    add_count(object, "training_cycles", totals->training_cycles);
    add_count(object, "prefetch_cycles", totals->prefetch_cycles);
    json_object_set_new(object, "hit_rate", report_figure(hit_rate(totals)));
    add_count(object, "offchip_bytes", offchip_bytes(totals));
    json_object_set_new(object, "energy_pj", json_real(round(energy.total_pj)));
    json_object_set_new(object, "energy",
                        json_pack("{sf sf sf sf}", "sram_pj", round(energy.sram_pj), "tags_pj",
                                  round(energy.tags_pj), "predictor_pj", round(energy.predictor_pj),
                                  "offchip_pj", round(energy.offchip_pj)));
    for (size_t index = 0; index < spmkit_counter_count(); index++) {
        add_count(counters, spmkit_counter_name(index), totals->counters[index]);
    }
    json_object_set_new(object, "counters", counters);
}

void report_add_trial(json_t *object, const struct trial *trial)
{
    const spmkit_host_options *host = &trial->options.host;
    spmkit_storage storage = spmkit_config_storage(trial->config);
    json_t *arguments = json_array();

    for (size_t index = 0; index < host->argument_count; index++) {
        json_array_append_new(arguments, report_text(host->arguments[index]));
    }
    json_object_set_new(object, "program", report_text(trial->options.program));
    json_object_set_new(object, "arguments", arguments);
    json_object_set_new(object, "engine", report_text(trial->options.engine));
    json_object_set_new(object, "model_only",
                        json_boolean(spmkit_config_model_only(trial->config)));
    json_object_set_new(object, "stop", json_string(trial_end_name(trial->end)));
    json_object_set_new(object, "exit_code", json_integer(trial->status));
    if (trial->end != TRIAL_EXITED) {
        json_object_set_new(object, "message", report_text(trial->cause.message));
    }
    json_object_set_new(object, "host_seconds", json_real(round(trial->host_seconds * 1e6) / 1e6));
    add_totals(object, trial->config, &trial->statistics.whole);
    if (trial->statistics.has_region) {
        json_t *region = json_object();

        add_totals(region, trial->config, &trial->statistics.region);
        json_object_set_new(object, "region", region);
    }
    add_count(object, "tag_bytes", storage.tag_bytes);
    add_count(object, "predictor_bytes", storage.predictor_bytes);
    json_object_set_new(object, "config", report_config(trial->config));
}
