#include "tests/support/json.h"

#include <ctype.h>
#include <math.h>

#include "tests/support/shell.h"

json_t *scratch_json(const char *name)
{
    return keep_reachable(json_load_file(scratch_path(name), 0, NULL));
}

static json_t *element(json_t *array, const char *step)
{
    if (isdigit((unsigned char)*step)) {
        return json_array_get(array, strtoul(step, NULL, 10));
    }
    for (size_t index = 0; index < json_array_size(array); index++) {
        json_t *candidate = json_array_get(array, index);
        const char *name = json_string_value(json_object_get(candidate, "name"));

        if (name && strcmp(name, step) == 0) {
            return candidate;
        }
    }
    return NULL;
}

json_t *json_at(json_t *root, const char *path)
{
    while (*path) {
        int length = (int)strcspn(path, "/");
        const char *step = formatted("%.*s", length, path);

        root = json_is_array(root) ? element(root, step) : json_object_get(root, step);
        path += length + (path[length] == '/');
    }
    return root;
}

double number_at(json_t *root, const char *path)
{
    json_t *value = json_at(root, path);

    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *string_at(json_t *root, const char *path)
{
    json_t *value = json_at(root, path);

    return json_is_string(value) ? json_string_value(value) : "";
}
