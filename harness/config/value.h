/* The values of keys, as people write them. */
#ifndef HARNESS_CONFIG_VALUE_H
#define HARNESS_CONFIG_VALUE_H

#include <stdbool.h>
#include <stdint.h>

enum unit {
    UNIT_BYTES,
    UNIT_COUNT,
    UNIT_CYCLES,
    UNIT_PERCENT,
    UNIT_HERTZ,
    UNIT_PICOJOULES,
    UNIT_ADDRESS,
    UNIT_FLAG,
    UNIT_PREDICTOR /* a name, kept as its index in plugin_entries */
};

/* False if the text is no whole number of this unit. A huge one gives a value above 2^32. */
bool value_parse(enum unit unit, const char *text, uint64_t *value);

struct value_text {
    char text[256]; /* holds any file name */
};

/* Text that value_parse reads back. */
struct value_text value_text(enum unit unit, uint64_t value);

/* What to write, such as "a size such as 64K". */
const char *value_example(enum unit unit);

#endif
