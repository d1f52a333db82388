#include "sw/compare/variants.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

#include "sw/cli/message.h"
#include "sw/report/format.h"
#include "sw/simulate/config.h"

static const char *const presets[] = {"default", "a1", "a2", "a3", "a4"};

static bool is_scheme(const char *name)
{
    for (size_t index = 0; index < sizeof presets / sizeof *presets; index++) {
        if (strcasecmp(name, presets[index]) == 0) {
            return true;
        }
    }
    return strcasecmp(name, "cache") == 0 || strcasecmp(name, "ideal") == 0;
}

static size_t add(struct variants *variants, const char *name, enum role role,
                  spmkit_config *config)
{
    assert(variants->count < MAX_VARIANTS);
    struct variant *variant = &variants->items[variants->count];

    *variant = (struct variant){.role = role, .config = config};
    snprintf(variant->name, sizeof variant->name, "%s", name);
    return variants->count++;
}

/* A preset's block may be too large for the user's SRAM, or too small for their bus. */
static void set_nearest_block(spmkit_config *config, uint64_t block_bytes)
{
    uint64_t least = 2 * config_value(config, "axi.width");
    uint64_t most = config_value(config, "spm.size") / config_value(config, "spm.ways") / 2;

    config_assign(config, "spm.block",
                  block_bytes < least  ? least
                  : block_bytes > most ? most
                                       : block_bytes);
}

static spmkit_config *cache_with_block(const spmkit_config *system, uint64_t block_bytes)
{
    spmkit_config *config = config_with_preset(system, "cache");

    set_nearest_block(config, block_bytes ? block_bytes : config_value(config, "spm.block"));
    return config;
}

static size_t find_or_add_control(struct variants *variants, const spmkit_config *scheme)
{
    uint64_t block_bytes = config_value(scheme, "spm.block");
    char name[sizeof(struct cell) + sizeof "demand "];

    for (size_t index = 0; index < variants->count; index++) {
        const struct variant *variant = &variants->items[index];

        if (variant->role != ROLE_SCHEME &&
            config_value(variant->config, "spm.block") == block_bytes) {
            return index;
        }
    }
    snprintf(name, sizeof name, "demand %s", format_size(block_bytes).text);
    return add(variants, name, ROLE_CONTROL, cache_with_block(scheme, block_bytes));
}

static void add_scheme(struct variants *variants, const char *name, spmkit_config *config)
{
    size_t control = find_or_add_control(variants, config);

    variants->items[add(variants, name, ROLE_SCHEME, config)].control = control;
}

/* The user's settings over the preset, without the schemes that they named. */
static spmkit_config *chosen_config(const struct system_options *options, const char *preset)
{
    struct system_options rest = *options;

    rest.configs.items = allocated(calloc(options->configs.count + 1, sizeof(const char *)));
    rest.configs.count = 0;
    for (size_t index = 0; index < options->configs.count; index++) {
        if (!is_scheme(options->configs.items[index])) {
            rest.configs.items[rest.configs.count++] = options->configs.items[index];
        }
    }
    spmkit_config *config = options_over_preset(&rest, preset);
    free(rest.configs.items);
    return config;
}

/* The preset decides how to predict. Sizes and thresholds that the user has chosen stay theirs. */
static spmkit_config *scheme_config(const struct system_options *options, const char *preset)
{
    static const struct {
        const char *key, *if_both_have;
    } kept[] = {
        {"markov.rows", "markov.rows"},
        {"history.size", "predictor.history"},
    };
    spmkit_config *config = config_with_preset(options->config, preset);
    spmkit_config *chosen = chosen_config(options, preset);

    set_nearest_block(config, config_value(chosen, "spm.block"));
    config_assign(config, "spm.direct", config_value(chosen, "spm.direct"));
    config_assign(config, "markov.threshold", config_value(chosen, "markov.threshold"));
    for (size_t index = 0; index < sizeof kept / sizeof *kept; index++) {
        if (config_value(chosen, kept[index].if_both_have) &&
            config_value(config, kept[index].if_both_have)) {
            config_assign(config, kept[index].key, config_value(chosen, kept[index].key));
        }
    }
    spmkit_config_destroy(chosen);
    return config;
}

static void add_users_scheme(struct variants *variants, const struct system_options *options)
{
    for (size_t index = 0; index < variants->count; index++) {
        if (config_equal(variants->items[index].config, options->config)) {
            return;
        }
    }
    if (!config_value(options->config, "spm.ideal")) {
        add_scheme(variants,
                   spmkit_config_model_only(options->config) ? "yours (model only)" : "yours",
                   options_over_preset(options, "default"));
    }
}

static void add_candidates(struct variants *variants, const spmkit_config *system)
{
    /* Likely winners come first, because a candidate is dropped once it is slower than another. */
    static const uint64_t block_sizes[] = {256, 512, 128, 1024, 64, 32};
    static const struct {
        const char *name, *key, *value;
    } prefetchers[] = {
        {"next-line prefetch", "prefetch.next_line", "1"},
        {"a stride prefetcher (model only)", "prefetch.model", "stride"},
        {"no prefetch", "prefetch.next_line", "0"},
    };

    for (size_t kind = 0; kind < sizeof prefetchers / sizeof *prefetchers; kind++) {
        for (size_t size = 0; size < sizeof block_sizes / sizeof *block_sizes; size++) {
            spmkit_config *config = cache_with_block(system, block_sizes[size]);
            spmkit_error error;

            if (config_value(config, "spm.block") == block_sizes[size] &&
                spmkit_config_set(config, prefetchers[kind].key, prefetchers[kind].value, &error)) {
                add(variants, prefetchers[kind].name, ROLE_CANDIDATE, config);
            } else {
                spmkit_config_destroy(config);
            }
        }
    }
}

void variants_create(struct variants *variants, const struct system_options *options,
                     bool with_candidates)
{
    spmkit_config *ideal = config_with_preset(options->config, "ideal");

    variants->count = 0;
    add(variants, "cache", ROLE_CACHE, cache_with_block(options->config, 0));
    for (size_t index = 0; index < sizeof presets / sizeof *presets; index++) {
        add_scheme(variants, presets[index], scheme_config(options, presets[index]));
    }
    add_users_scheme(variants, options);
    if (with_candidates) {
        add_candidates(variants, options->config);
    }
    set_nearest_block(ideal, config_value(ideal, "spm.block"));
    add(variants, "ideal", ROLE_IDEAL, ideal);
}

void variants_destroy(struct variants *variants)
{
    while (variants->count) {
        spmkit_config_destroy(variants->items[--variants->count].config);
    }
}
