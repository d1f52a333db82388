#include "harness/config/keys.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "harness/error.h"

enum {
    COMPARED_CHARACTERS = 64
};

const struct key config_keys[] = {
#define KEY(name, field, unit, initial, least, most, meaning)                                      \
    {name, offsetof(struct spmkit_config, field), UNIT_##unit, initial, least, most, meaning},
#include "harness/config/keys.def"
#undef KEY
    {NULL},
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Levenshtein's distance. */
static size_t edit_distance(const char *typed, const char *name)
{
    size_t length = strnlen(typed, COMPARED_CHARACTERS);
    size_t row[COMPARED_CHARACTERS + 1] = {0};

    for (size_t column = 0; column <= length; column++) {
        row[column] = column;
    }
    for (; *name; name++) {
        size_t diagonal = row[0]++;

        for (size_t column = 1; column <= length; column++) {
            size_t replaced = diagonal + (tolower((unsigned char)typed[column - 1]) != *name);

            diagonal = row[column];
            row[column] = smaller(replaced, smaller(row[column], row[column - 1]) + 1);
        }
    }
    return row[length];
}

/* NULL if no key is close. A name with its section left out counts as close. */
static const struct key *nearest_key(const char *typed)
{
    const struct key *nearest = NULL;
    size_t best = strlen(typed) / 3 + 2;

    for (const struct key *key = config_keys; key->name; key++) {
        size_t distance = smaller(edit_distance(typed, key->name),
                                  edit_distance(typed, strchr(key->name, '.') + 1) + 1);
        if (distance < best) {
            best = distance;
            nearest = key;
        }
    }
    return nearest;
}

const struct key *key_find(const char *name, spmkit_error *error)
{
    for (const struct key *key = config_keys; key->name; key++) {
        if (strcasecmp(key->name, name) == 0) {
            return key;
        }
    }

    const struct key *nearest = nearest_key(name);
    if (nearest) {
        fail(error, "unknown key '%.80s'; did you mean '%s'?", name, nearest->name);
    } else {
        fail(error, "unknown key '%.80s'; `spmkit export` lists the keys", name);
    }
    return NULL;
}

uint32_t key_read(const struct key *key, const struct spmkit_config *config)
{
    return *(const uint32_t *)((const char *)config + key->offset);
}

void key_write(const struct key *key, struct spmkit_config *config, uint32_t value)
{
    *(uint32_t *)((char *)config + key->offset) = value;
}

size_t spmkit_key_count(void)
{
    return sizeof config_keys / sizeof *config_keys - 1;
}

const char *spmkit_key_name(size_t index)
{
    return index < spmkit_key_count() ? config_keys[index].name : NULL;
}

const char *spmkit_key_meaning(size_t index)
{
    return index < spmkit_key_count() ? config_keys[index].meaning : NULL;
}
