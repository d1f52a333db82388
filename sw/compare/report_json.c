#include "sw/compare/report.h"
#include "sw/report/json.h"

/* With no contest, the ratios are geometric means. */
static json_t *entrant_object(const struct standings *standings, const struct contest *contest,
                              const struct entrant *entrant)
{
    const struct entrant *cache = standings->cache;
    const struct {
        const char *name;
        enum measure measure;
        const struct entrant *top, *bottom;
    } ratios[] = {
        {"speedup", MEASURE_CYCLES, cache, entrant},
        {"speedup_over_control", MEASURE_CYCLES, entrant->control, entrant},
        {"speedup_over_best_cache", MEASURE_CYCLES, standings->best_cache, entrant},
        {"region_speedup", MEASURE_REGION_CYCLES, cache, entrant},
        {"offchip_ratio", MEASURE_OFFCHIP_BYTES, entrant, cache},
        {"energy_ratio", MEASURE_ENERGY, entrant, cache},
    };
    json_t *object = json_pack("{ss ss?}", "name", entrant->name, "control",
                               entrant->control ? entrant->control->name : NULL);

    for (size_t index = 0; index < sizeof ratios / sizeof *ratios; index++) {
        json_object_set_new(
            object, ratios[index].name,
            report_figure(standings_ratio(standings, contest, ratios[index].measure,
                                          ratios[index].top, ratios[index].bottom)));
    }
    if (contest) {
        const struct result *result = standings_result(standings, contest, entrant);

        json_object_set_new(object, "same_output", json_boolean(result_counts(result)));
        report_add_trial(object, &result->trial);
    }
    return object;
}

static json_t *entrant_array(const struct standings *standings, const struct contest *contest)
{
    json_t *array = json_array();

    for (size_t index = 0; index < standings->count; index++) {
        json_array_append_new(array,
                              entrant_object(standings, contest, &standings->entrants[index]));
    }
    return array;
}

void compare_save_json(const struct standings *standings, const char *path)
{
    const struct comparison *comparison = standings->comparison;
    json_t *document = report_document("compare");
    json_t *programs = json_array();

    for (size_t program = 0; program < comparison->contest_count; program++) {
        const struct contest *contest = &comparison->contests[program];

        json_array_append_new(programs,
                              json_pack("{so sb so}", "program", report_text(contest->program),
                                        "same_output", standings_agree(standings, contest),
                                        "variants", entrant_array(standings, contest)));
    }
    json_object_set_new(document, "engine", report_text(comparison->options->engine));
    json_object_set_new(document, "config", report_config(comparison->options->config));
    json_object_set_new(document, "geometric_means", entrant_array(standings, NULL));
    json_object_set_new(document, "programs", programs);
    report_save(document, path);
}
