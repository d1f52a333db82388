#include "harness/config/value.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "model/plugin.h"

#define TOO_LARGE (UINT64_C(1) << 33)
#define MAX_DIVISOR 1000000 /* six decimal places */

static const struct {
    uint64_t step;        /* what K stands for, or 0 where there are no K, M and G */
    const char *words[6]; /* that may follow the number, ended by NULL */
    const char *example;
} units[] = {
    [UNIT_BYTES] = {1024, {"B", "iB", "i", "byte", "bytes"}, "a size such as 64K, 4096 or 0x1000"},
    [UNIT_COUNT] = {1024, {NULL}, "a whole number"},
    [UNIT_CYCLES] = {0, {"cycle", "cycles"}, "a whole number of cycles"},
    [UNIT_PERCENT] = {0, {"%"}, "a whole percentage such as 50"},
    [UNIT_HERTZ] = {1000, {"Hz"}, "a rate such as 100MHz"},
    [UNIT_PICOJOULES] = {0, {"pJ"}, "a whole number of picojoules"},
    [UNIT_ADDRESS] = {0, {NULL}, "an address such as 0x4000_0000"},
    [UNIT_FLAG] = {0, {NULL}, "0 or 1"},
    [UNIT_PREDICTOR] = {0,
                        {NULL},
                        "none, or the name of a C file in model/predictors such as stride"},
};

static const char prefixes[] = "KMG";

/* The number is digits / divisor. */
struct number {
    uint64_t digits;
    uint64_t divisor;
    bool has_comma;
};

static int digit_value(char character, unsigned base)
{
    int code = tolower((unsigned char)character);

    if (isdigit(code)) {
        return code - '0';
    }
    return base == 16 && isxdigit(code) ? code - 'a' + 10 : -1;
}

/* Returns what follows the number, or NULL if there is none. */
static const char *read_number(const char *text, struct number *number)
{
    unsigned base = strncasecmp(text, "0x", 2) == 0 ? 16 : 10;
    bool in_fraction = false;

    text += base == 16 ? 2 : 0;
    if (digit_value(*text, base) < 0) {
        return NULL;
    }
    for (*number = (struct number){.divisor = 1};; text++) {
        int digit = digit_value(*text, base);
        bool plain = base == 10 && !in_fraction;

        if (digit >= 0 && number->divisor < MAX_DIVISOR) {
            if (in_fraction || number->digits < TOO_LARGE) {
                number->digits = number->digits * base + digit;
            }
            number->divisor *= in_fraction ? 10 : 1;
        } else if (plain && *text == ',' && strspn(text + 1, "0123456789") == 3) {
            number->has_comma = true;
        } else if (plain && *text == '.' && number->digits < TOO_LARGE) {
            in_fraction = true;
        } else if (*text != '_') {
            return text;
        }
    }
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static bool parse_number(enum unit unit, const char *text, uint64_t *value)
{
    struct number number;
    const char *suffix = read_number(text, &number);

    if (!suffix) {
        return false;
    }
    suffix += strspn(suffix, " \t");

    uint64_t scale = 1;
    const char *prefix = *suffix ? strchr(prefixes, toupper((unsigned char)*suffix)) : NULL;
    if (prefix && units[unit].step) {
        for (const char *power = prefixes; power <= prefix; power++) {
            scale *= units[unit].step;
        }
        suffix++;
    }
    if (*suffix && !is_among(suffix, units[unit].words)) {
        return false;
    }

    /* "1.000" and "1,024K" mean different things in different countries. */
    if (scale == 1 ? number.divisor > 1 : number.has_comma) {
        return false;
    }
    if (number.digits / number.divisor >= TOO_LARGE) {
        *value = TOO_LARGE;
        return true;
    }
    uint64_t fraction = number.digits % number.divisor * scale;
    *value = number.digits / number.divisor * scale + fraction / number.divisor;
    return fraction % number.divisor == 0;
}

static bool parse_predictor(const char *text, uint64_t *value)
{
    for (*value = 0; *value < plugin_entry_count; ++*value) {
        if (strcasecmp(text, plugin_entries[*value].name) == 0) {
            return true;
        }
    }
    return false;
}

bool value_parse(enum unit unit, const char *text, uint64_t *value)
{
    static const char *const yes[] = {"on", "yes", "true", NULL};
    static const char *const no[] = {"off", "no", "false", NULL};

    if (unit == UNIT_PREDICTOR) {
        return parse_predictor(text, value);
    }
    if (unit == UNIT_FLAG && (is_among(text, yes) || is_among(text, no))) {
        *value = is_among(text, yes);
        return true;
    }
    return parse_number(unit, text, value);
}

struct value_text value_text(enum unit unit, uint64_t value)
{
    struct value_text result;

    if (unit == UNIT_PREDICTOR) {
        snprintf(result.text, sizeof result.text, "%s", plugin_entries[value].name);
        return result;
    }
    if (unit == UNIT_ADDRESS) {
        snprintf(result.text, sizeof result.text, "0x%08" PRIx64, value);
        return result;
    }

    int power = 0;
    if (unit == UNIT_BYTES || unit == UNIT_HERTZ) {
        for (; value && value % units[unit].step == 0 && prefixes[power]; power++) {
            value /= units[unit].step;
        }
    }
    snprintf(result.text, sizeof result.text, "%" PRIu64 "%.*s%s", value, power > 0,
             &prefixes[power ? power - 1 : 0], unit == UNIT_HERTZ ? "Hz" : "");
    return result;
}

const char *value_example(enum unit unit)
{
    return units[unit].example;
}
