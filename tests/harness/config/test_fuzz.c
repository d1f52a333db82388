/* Damaged values and files. What is accepted must be in range, survive an export, and run. */
#include "harness/config/keys.h"
#include "tests/support/fuzz.h"
#include "tests/support/shell.h"

static const char *const words[] = {"0",  "9",        "0x",         ",000",         ".",  ".5",
                                    "_",  "K",        "G",          "iB",           "-",  "%",
                                    "%s", "%n",       " ",          "\t",           "\r", "\n",
                                    "=",  "[",        "]",          "\"",           "#",  ";",
                                    ":",  "base",     "a1",         "on",           "Hz", "none",
                                    "e9", "\xc2\xa0", "4294967296", "\xef\xbb\xbf", NULL};

static struct fuzz_text text;
static const char *path;

static const struct key *any_key(void)
{
    return &config_keys[fuzz_below(spmkit_key_count())];
}

static uint32_t likely_value(const struct key *key)
{
    for (int tries = 0; tries < 20; tries++) {
        uint32_t value = fuzz_below(2) ? 1U << fuzz_below(32) : fuzz_word();

        if (value >= key->least && value <= key->most) {
            return value;
        }
    }
    return fuzz_below(2) ? key->least : key->most;
}

TEST survives_an_export(const spmkit_config *config)
{
    spmkit_error error;
    spmkit_config copy = {0};

    for (const struct key *key = config_keys; key->name; key++) {
        ASSERTm(key->name, key_read(key, config) - key->least <= key->most - key->least);
    }
    if (!spmkit_config_check(config, &error)) {
        PASS();
    }
    remove(path);

    FILE *file = fopen(path, "w");

    ASSERTm(error.message, spmkit_config_export(config, "ini", file, &error));
    fclose(file);
    ASSERTm(error.message, spmkit_config_load(&copy, path, &error));
    ASSERT_MEM_EQ(config, &copy, sizeof copy);
    PASS();
}

static spmkit_config preset(const char *name)
{
    spmkit_error error;
    spmkit_config *made = spmkit_config_create(&error);
    spmkit_config config = *made;

    spmkit_config_destroy(made);
    spmkit_config_load(&config, name, &error);
    return config;
}

FUZZER(damaged_values, 200)
{
    const spmkit_config before = preset("default");
    spmkit_config config = before;

    for (int i = 0; i < 50; i++) {
        const struct key *key = any_key();
        spmkit_error error = {""};

        config = before;
        text.count = 0;
        fuzz_add(&text, fuzz_below(2) ? "%u" : "%#x", likely_value(key));
        fuzz_damage(&text, words);
        if (spmkit_config_set(&config, key->name, text.bytes, &error)) {
            ASSERTm(text.bytes, key_read(key, &config) - key->least <= key->most - key->least);
        } else {
            ASSERT_CONTAINS(error.message, key->name);
            ASSERT_MEM_EQ(&before, &config, sizeof config);
        }
        text.count = 0;
        fuzz_add(&text, "%s", key->name);
        fuzz_damage(&text, words);
        ASSERT(key_find(text.bytes, &error) || error.message[0]);
    }
    return survives_an_export(&config);
}

FUZZER(damaged_files, 1500)
{
    const spmkit_config before = preset("cache");
    spmkit_config config = before;
    spmkit_error error;

    text.count = 0;
    fuzz_add(&text, "base = %s\n[spm]\nsize = 32K # a note\n", fuzz_below(9) ? "a2" : "fuzz.ini");
    for (uint32_t count = fuzz_below(4); count > 0; count--) {
        const struct key *key = any_key();

        fuzz_add(&text, "%s = %u\n", key->name, likely_value(key));
    }
    fuzz_damage(&text, words);
    fuzz_save(path, text.bytes, text.count);
    if (spmkit_config_load(&config, path, &error)) {
        return survives_an_export(&config);
    }
    ASSERT_CONTAINS(error.message, path);
    ASSERT_MEM_EQ(&before, &config, sizeof config);
    PASS();
}

FUZZER(odd_hardware, 150)
{
    spmkit_config config = preset(fuzz_below(2) ? "default" : "a3");
    spmkit_error error;

    for (int i = 0; i < 60; i++) {
        const struct key *key = any_key();
        spmkit_config changed = config;
        char value[16];

        sprintf(value, "%u", likely_value(key));
        if (spmkit_config_set(&changed, key->name, value, &error) &&
            spmkit_config_check(&changed, &error)) {
            config = changed;
        }
    }
    CHECK_CALL(survives_an_export(&config));

    spmkit *simulation = spmkit_create(&config, &(spmkit_options){.without_core = true}, &error);
    uint32_t stride = 4 * fuzz_below(64);

    ASSERTm(error.message, simulation);
    for (uint32_t i = 0; i < 400; i++) {
        uint32_t address = 0x80000000 + i % 200 * (stride + 4);
        uint32_t word = i < 200 ? ~address : 0;
        spmkit_transfer transfer = {.address = address,
                                    .size_bytes = sizeof word,
                                    .bytes = (uint8_t *)&word,
                                    .write = i < 200};

        ASSERTm(error.message, spmkit_request(simulation, &transfer, &error));
        ASSERT_EQ(~address, word);
    }
    spmkit_destroy(simulation);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    path = scratch_path("fuzz.ini");
    RUN_TEST(damaged_values);
    RUN_TEST(damaged_files);
    RUN_TEST(odd_hardware);
    GREATEST_MAIN_END();
}
