/* The parts that every JSON file shares. docs/commands.md describes them. */
#ifndef SW_REPORT_JSON_H
#define SW_REPORT_JSON_H

#include <jansson.h>

#include "sw/simulate/trial.h"

/* A new object with `format`, `version` and `command`. */
json_t *report_document(const char *command);

/* Writes the document atomically, and releases it. */
void report_save(json_t *document, const char *path);

/* A path or an argument. JSON is UTF-8, so in any other text each byte past ASCII becomes '?'. */
json_t *report_text(const char *text);

/* null if it is not a number. */
json_t *report_figure(double figure);

json_t *report_config(const spmkit_config *config);

/* Adds what was run, how it ended and all that it counted. */
void report_add_trial(json_t *object, const struct trial *trial);

#endif
