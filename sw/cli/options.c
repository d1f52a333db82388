#include "sw/cli/options.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/report/output.h"

enum {
    MAX_FLAGS = 24,
    FIRST_LONG_CODE = 256
};

static void append(struct words *words, const char *word)
{
    words->items = allocated(reallocarray(words->items, words->count + 1, sizeof *words->items));
    words->items[words->count++] = word;
}

_Noreturn static void print_help(const struct syntax *syntax, const struct flag_entry *entries)
{
    printf("usage: spmkit %s\n\n%s\n\n", syntax->usage, syntax->description);
    for (const struct flag_entry *entry = entries; entry->flag.name; entry++) {
        const struct flag *flag = &entry->flag;
        int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");

        width += printf("--%s %s", flag->name, flag->value_name ? flag->value_name : "");
        printf("%*s%s", width < 26 ? 28 - width : 2, "", flag->meaning);
        if (strcmp(flag->name, "engine") == 0) {
            printf(" (default: %s)", syntax->engine);
        }
        putchar('\n');
    }
    printf("\nExamples:\n%s", syntax->examples);
    exit(EXIT_SUCCESS);
}

static void read_flags(const struct flag_entry *entries, int argc, char **argv,
                       struct words *operands)
{
    struct option long_options[MAX_FLAGS + 1] = {0};
    char letters[2 * MAX_FLAGS + 3] = "-:";
    char *letter = letters + strlen(letters);

    for (int index = 0; entries[index].flag.name; index++) {
        const struct flag *flag = &entries[index].flag;

        long_options[index] = (struct option){
            .name = flag->name,
            .has_arg = flag->value_name ? required_argument : no_argument,
            .val = flag->letter ? flag->letter : FIRST_LONG_CODE + index,
        };
        if (flag->letter) {
            letter += sprintf(letter, "%c%s", flag->letter, flag->value_name ? ":" : "");
        }
    }

    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, letters, long_options, NULL);

        if (code == -1) {
            return;
        }
        if (code == ':') {
            give_up("%s needs a value; see `spmkit %s --help`", word, argv[0]);
        }
        if (code == '?') {
            give_up("unknown option %s; see `spmkit %s --help`", word, argv[0]);
        }
        if (code == 1) {
            append(operands, optarg);
        }
        for (const struct flag_entry *entry = entries; entry->flag.name; entry++) {
            if (long_options[entry - entries].val != code) {
                continue;
            }
            if (entry->list) {
                append(entry->list, optarg);
            } else {
                *entry->flag.value = entry->flag.value_name ? optarg : entry->flag.name;
            }
        }
    }
}

bool options_read_count(const char *text, uint64_t *count)
{
    static const char prefixes[] = "KMG";
    char *digits = allocated(calloc(strlen(text) + 1, 1));
    char *end = digits;

    for (const char *character = text; *character; character++) {
        bool groups = *character == ',' && strspn(character + 1, "0123456789") == 3;

        if (*character != '_' && !groups) {
            *end++ = *character;
        }
    }
    double cycles = strtod(digits, &end);
    bool has_digits = end != digits;
    const char *prefix = *end ? strchr(prefixes, toupper((unsigned char)*end)) : NULL;
    if (prefix) {
        cycles = round(cycles * pow(1000, (double)(prefix - prefixes + 1)));
        end++;
    }
    bool good = has_digits && !*end && cycles >= 0 && cycles < 0x1p63 && cycles == floor(cycles);

    *count = good ? (uint64_t)cycles : 0;
    free(digits);
    return good;
}

static uint64_t parse_cycles(const char *text)
{
    uint64_t cycles;

    if (!options_read_count(text, &cycles) || cycles == 0) {
        give_up("--max-cycles cannot be '%s'; write a number such as 5000000, 5M or 5e6", text);
    }
    return cycles;
}

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text + strspn(text, " \t");
}

static void apply_setting(spmkit_config *config, const char *setting)
{
    char *key = allocated(strdup(setting));
    char *equals = strchr(key, '=');
    spmkit_error error;

    if (!equals) {
        give_up("--set takes KEY=VALUE, as in spm.size=32K, not '%s'", setting);
    }
    *equals = '\0';
    if (!spmkit_config_set(config, trim(key), trim(equals + 1), &error)) {
        give_up("%s", error.message);
    }
    free(key);
}

void options_apply_settings(const struct system_options *options, spmkit_config *config)
{
    for (size_t index = 0; index < options->settings.count; index++) {
        apply_setting(config, options->settings.items[index]);
    }
}

spmkit_config *options_over_preset(const struct system_options *options, const char *preset)
{
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);
    bool good = config && spmkit_config_load(config, preset, &error);

    for (size_t index = 0; good && index < options->configs.count; index++) {
        good = spmkit_config_load(config, options->configs.items[index], &error);
    }
    if (!good) {
        give_up("%s", error.message);
    }
    options_apply_settings(options, config);
    return config;
}

static void check_programs(const struct syntax *syntax, const struct words *programs,
                           const char *command)
{
    size_t most = syntax->many_programs ? SIZE_MAX : syntax->engine || syntax->needs_program;

    if (most > 0 && programs->count == 0) {
        give_up("no program was named; usage: spmkit %s", syntax->usage);
    }
    if (programs->count > most && most > 0) {
        give_up("unexpected '%s'; put the program's own arguments after --", programs->items[most]);
    }
    if (programs->count > most) {
        give_up("unexpected '%s'; see `spmkit %s --help`", programs->items[0], command);
    }
}

void options_parse(const struct syntax *syntax, int argc, char **argv,
                   struct system_options *options)
{
    const char *max_cycles = NULL;
    const char *help = NULL;
    const struct flag_entry for_configuration[] = {
        {{"config", "PRESET|FILE", "lay a preset or an INI file over `default`; repeatable", 0, 0},
         &options->configs},
        {{"set", "KEY=VALUE", "set one key; `spmkit export` lists them; repeatable", 0, 0},
         &options->settings},
    };
    const struct flag_entry for_simulation[] = {
        {{"engine", "NAME", "rtl, model, lockstep or soc", &options->engine, 0}, NULL},
        {{"max-cycles", "N", "stop a run after N cycles", &max_cycles, 0}, NULL},
        {{"dir", "PATH", "let the program open files there too; repeatable", 0, 0},
         &options->directories},
        {{"json", "FILE", "also write the results as JSON", &options->json_path, 0}, NULL},
    };
    struct flag_entry entries[MAX_FLAGS + 1] = {0};
    struct flag_entry *entry = mempcpy(entries, for_configuration, sizeof for_configuration);

    if (syntax->engine) {
        entry = mempcpy(entry, for_simulation, sizeof for_simulation);
    }
    for (const struct flag_entry *own = syntax->repeatable_flags; own && own->flag.name; own++) {
        *entry++ = *own;
    }
    for (const struct flag *flag = syntax->flags; flag->name; flag++) {
        assert(entry < entries + MAX_FLAGS - 1);
        entry++->flag = *flag;
    }
    entry->flag = (struct flag){"help", NULL, "show this text", &help, 'h'};

    *options = (struct system_options){0};
    read_flags(entries, argc, argv, &options->programs);
    for (int index = optind; index < argc; index++) {
        append(&options->arguments, argv[index]);
    }
    if (help) {
        print_help(syntax, entries);
    }
    check_programs(syntax, &options->programs, argv[0]);
    options->max_cycles = max_cycles ? parse_cycles(max_cycles) : UINT64_MAX;
    options->config = options_over_preset(options, "default");
    if (!options->engine && syntax->engine) {
        options->engine = spmkit_config_model_only(options->config) ? "model" : syntax->engine;
    }

    spmkit_error error;
    if (!syntax->varies_config && !spmkit_config_check(options->config, &error)) {
        give_up("%s", error.message);
    }
    if (!syntax->makes_folder) {
        options_check_output(options, options->json_path);
    }
}

void options_free(struct system_options *options)
{
    free(options->configs.items);
    free(options->settings.items);
    free(options->directories.items);
    free(options->programs.items);
    free(options->arguments.items);
    spmkit_config_destroy(options->config);
}

void options_check_output(const struct system_options *options, const char *path)
{
    const struct words *inputs[] = {&options->programs, &options->configs};

    if (!path) {
        return;
    }
    for (size_t kind = 0; kind < sizeof inputs / sizeof inputs[0]; kind++) {
        for (size_t index = 0; index < inputs[kind]->count; index++) {
            output_spare(path, inputs[kind]->items[index]);
        }
    }
    output_check(path);
}

spmkit_options options_for_program(const struct system_options *options, const char *program)
{
    return (spmkit_options){
        .engine = options->engine,
        .program = program,
        .host.arguments = options->arguments.items,
        .host.argument_count = options->arguments.count,
        .host.directories = options->directories.items,
        .host.directory_count = options->directories.count,
    };
}
