#include "sw/sweep/dimension.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/simulate/config.h"

enum {
    MAX_VALUES = 10000
};

/* The length of the text before its first comma outside quotes. */
static size_t span_outside_quotes(const char *text)
{
    const char *end = text;
    char quote = 0;

    for (; *end && (quote || *end != ','); end++) {
        if (*end == '\\' && quote != '\'' && end[1]) {
            end++;
        } else if (quote ? *end == quote : *end == '"' || *end == '\'') {
            quote = quote ? 0 : *end;
        }
    }
    if (quote) {
        give_up("a quote is not closed in: %s", text);
    }
    return (size_t)(end - text);
}

/* The caller frees the copy. */
static char *trimmed(const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--) {
        text++;
    }
    while (length && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    return allocated(strndup(text, length));
}

static uint64_t read_number(const char *key, const char *text, size_t length)
{
    spmkit_error error;
    spmkit_config *config = allocated(spmkit_config_create(&error));
    char *value = trimmed(text, length);

    if (!spmkit_config_set(config, key, value, &error)) {
        give_up("%s", error.message);
    }
    uint64_t number = config_value(config, key);

    free(value);
    spmkit_config_destroy(config);
    return number;
}

bool dimension_is_size(const struct dimension *dimension)
{
    return strstr(dimension->name, ".size") || strcmp(dimension->name, "spm.block") == 0 ||
           strcmp(dimension->name, "spm.direct") == 0;
}

static void add_number(struct dimension *dimension, uint64_t number, const char *text)
{
    size_t count = dimension->values.count;

    for (size_t index = 0; index < count; index++) {
        if (dimension->numbers[index] == number) {
            return;
        }
    }
    if (count == MAX_VALUES) {
        give_up("--vary %s has more than %d values", dimension->name, MAX_VALUES);
    }
    *APPEND(dimension->numbers, count) = number;
    if (dimension->kind == VARY_PREDICTOR) {
        strings_add(&dimension->values, "%s", text);
    } else if (dimension_is_size(dimension) && number && number % 1024 == 0) {
        bool in_mebibytes = number % (1 << 20) == 0;

        strings_add(&dimension->values, "%" PRIu64 "%c", number >> (in_mebibytes ? 20 : 10),
                    in_mebibytes ? 'M' : 'K');
    } else {
        strings_add(&dimension->values, "%" PRIu64, number);
    }
}

static bool takes_powers_of_two(const char *key)
{
    size_t index = 0;

    while (strcmp(spmkit_key_name(index), key) != 0) {
        index++;
    }
    return strstr(spmkit_key_meaning(index), "power of two");
}

static void add_range(struct dimension *dimension, const char *range)
{
    const char *key = dimension->name;
    const char *dots = strstr(range, "..");
    const char *colon = strchrnul(dots, ':');
    uint64_t first = read_number(key, range, (size_t)(dots - range));
    uint64_t last = read_number(key, dots + 2, (size_t)(colon - dots - 2));
    uint64_t step = *colon ? read_number(key, colon + 1, strlen(colon + 1)) : 1;
    bool doubles = !*colon && takes_powers_of_two(key);

    if (first > last || (doubles ? first : step) == 0) {
        give_up("the range %s=%s never reaches its end; write it as 4K..64K or 10..90:10", key,
                range);
    }
    for (uint64_t number = first; number <= last; number += doubles ? number : step) {
        add_number(dimension, number, range);
    }
}

static void add_value(struct dimension *dimension, const char *value)
{
    if (dimension->kind == VARY_CONFIG || dimension->kind == VARY_ARGUMENTS) {
        if (!strings_have(&dimension->values, value)) {
            strings_add(&dimension->values, "%s", value);
        }
    } else if (dimension->kind == VARY_NUMBER && strstr(value, "..")) {
        add_range(dimension, value);
    } else {
        add_number(dimension, read_number(dimension->name, value, strlen(value)), value);
    }
}

void dimension_parse(struct dimension *dimension, const char *text)
{
    const char *rest = strchr(text, '=');

    if (!rest || !rest[1 + strspn(rest + 1, ", \t")]) {
        give_up("--vary takes KEY=V1,V2..., as in spm.size=16K,64K, not '%s'", text);
    }
    char *name = trimmed(text, (size_t)(rest - text));

    *dimension = (struct dimension){0};
    for (size_t index = 0; name[index] && index + 1 < sizeof dimension->name; index++) {
        dimension->name[index] = (char)tolower((unsigned char)name[index]);
    }
    free(name);
    dimension->kind = strcmp(dimension->name, "config") == 0           ? VARY_CONFIG
                      : strcmp(dimension->name, "args") == 0           ? VARY_ARGUMENTS
                      : strcmp(dimension->name, "prefetch.model") == 0 ? VARY_PREDICTOR
                                                                       : VARY_NUMBER;
    while (*rest++) {
        size_t length =
            dimension->kind == VARY_ARGUMENTS ? span_outside_quotes(rest) : strcspn(rest, ",");
        char *value = trimmed(rest, length);

        if (*value) {
            add_value(dimension, value);
        }
        free(value);
        rest += length;
    }
}

void dimension_free(struct dimension *dimension)
{
    strings_free(&dimension->values);
    free(dimension->numbers);
}
