/* The command line of a command that takes a configuration. Parsing gives up on any mistake. */
#ifndef SW_CLI_OPTIONS_H
#define SW_CLI_OPTIONS_H

#include "spmkit.h"

struct flag {
    const char *name;
    const char *value_name; /* NULL if it takes no value */
    const char *meaning;
    const char **value; /* receives the value, or the name if it takes none */
    char letter;        /* of its short form, or 0 */
};

struct words {
    const char **items;
    size_t count;
};

/* A flag, and for one that may be repeated, the list that collects its values. */
struct flag_entry {
    struct flag flag;
    struct words *list;
};

struct syntax {
    const char *usage;
    const char *description;
    const char *examples;
    const char *engine;       /* the default; NULL for a command that simulates nothing */
    bool needs_program;       /* takes an ELF though it simulates nothing */
    bool many_programs;       /* takes more than one ELF */
    bool varies_config;       /* checks the configurations that it derives, not the one given */
    bool makes_folder;        /* checks its outputs itself, as they may lie in that folder */
    const struct flag *flags; /* its own, ended by one with no name */
    const struct flag_entry *repeatable_flags; /* likewise, or NULL */
};

struct system_options {
    const char *engine;
    struct words configs;
    struct words settings;
    struct words directories;
    struct words programs;
    struct words arguments; /* after `--` */
    uint64_t max_cycles;
    const char *json_path; /* or NULL */
    spmkit_config *config; /* `default` with the configs and settings laid over it, and checked */
};

/* argv[0] is the command's name. Answers --help and exits. */
void options_parse(const struct syntax *syntax, int argc, char **argv,
                   struct system_options *options);
void options_free(struct system_options *options);

/* Applies each --set. */
void options_apply_settings(const struct system_options *options, spmkit_config *config);

/* The user's configs and settings laid over a preset, unchecked. The caller destroys it. */
spmkit_config *options_over_preset(const struct system_options *options, const char *preset);

/* A whole number as people write it: 5000000, 5,000,000, 5M or 5e6. */
bool options_read_count(const char *text, uint64_t *count);

/* Gives up if the command could not write its results to this path, or would destroy an input. */
void options_check_output(const struct system_options *options, const char *path);

/* The options of a simulation that has no streams yet. */
spmkit_options options_for_program(const struct system_options *options, const char *program);

#endif
