#include "sw/wave/suggest.h"

#include <inttypes.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/simulate/config.h"

enum {
    SUGGESTED_CYCLES = 2000
};

static void add_word(struct text *command, const char *word)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789_-+=.,:/@%";
    bool quoted = *word == '\0' || word[strspn(word, plain)] != '\0';

    text_add(command, quoted ? " '" : " ");
    for (; *word; word++) {
        if (*word == '\'') {
            text_add(command, "'\\''");
        } else {
            text_add_bytes(command, word, 1);
        }
    }
    text_add_bytes(command, "'", quoted);
}

/* Commands derive configurations of their own, so this names each key that is not `default`'s. */
static void add_settings(struct text *command, const spmkit_config *config)
{
    spmkit_error error;
    spmkit_config *blank = allocated(spmkit_config_create(&error));
    spmkit_config *usual = config_with_preset(blank, "default");

    for (size_t i = 0; i < spmkit_key_count(); i++) {
        const char *key = spmkit_key_name(i);
        uint64_t value = config_value(config, key);

        if (value != config_value(usual, key)) {
            text_add(command, value >> 24 ? " --set %s=0x%" PRIx64 : " --set %s=%" PRIu64, key,
                     value);
        }
    }
    spmkit_config_destroy(usual);
    spmkit_config_destroy(blank);
}

void wave_suggest(const struct trial *trial)
{
    const spmkit_options *options = &trial->options;
    bool has_signals =
        !config_value(trial->config, "spm.ideal") && !spmkit_config_model_only(trial->config);
    uint64_t cycle = trial->stop_cycle;
    struct text command = {0};

    if ((trial->end != TRIAL_TRAPPED && trial->end != TRIAL_FAILED) || !has_signals ||
        options->wave_path) {
        return;
    }
    text_add(&command, "spmkit %s --engine %s", options->without_core ? "replay" : "run",
             !options->engine || strcmp(options->engine, "model") == 0 ? "rtl" : options->engine);
    add_settings(&command, trial->config);
    for (size_t i = 0; i < options->host.directory_count; i++) {
        text_add(&command, " --dir");
        add_word(&command, options->host.directories[i]);
    }
    text_add(&command, " --wave failure.fst --wave-cycles %" PRIu64 "..%" PRIu64 " --gtkwave",
             cycle > SUGGESTED_CYCLES ? cycle - SUGGESTED_CYCLES : 0, cycle);
    add_word(&command, options->program);
    for (size_t i = 0; i < options->host.argument_count; i++) {
        text_add(&command, "%s", i == 0 ? " --" : "");
        add_word(&command, options->host.arguments[i]);
    }
    complain("to see the cycles before that, run this on the same input:");
    fprintf(stderr, "  %s\n", text_string(&command));
    text_free(&command);
}
