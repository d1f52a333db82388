/* The JSON files that commands write, for tests. */
#ifndef TESTS_SUPPORT_JSON_H
#define TESTS_SUPPORT_JSON_H

#include <jansson.h>

/* Reads a file of the scratch folder. NULL if it is missing or no JSON. */
json_t *scratch_json(const char *name);

/* Follows a path such as "counters/misses" or "programs/0/variants/a2". In an array, a step is an
 * index or an element's "name". NULL if nothing is there. */
json_t *json_at(json_t *root, const char *path);

/* Not a number if there is none at the path, so that every comparison with it fails. */
double number_at(json_t *root, const char *path);

/* Empty if there is none at the path. */
const char *string_at(json_t *root, const char *path);

#endif
