#include <inttypes.h>

#include "greatest.h"
#include "harness/config/boot.h"
#include "harness/config/keys.h"
#include "model/plugin.h"
#include "rtl/regs/spm_regs.h"
#include "tests/support/shell.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static spmkit_error error;

static spmkit_config initial(void)
{
    spmkit_config *created = spmkit_config_create(&error);
    spmkit_config config = *created;

    spmkit_config_destroy(created);
    return config;
}

static bool load_text(spmkit_config *config, const char *text)
{
    return spmkit_config_load(config, scratch_file("test.ini", text), &error);
}

TEST reads_values_as_people_write_them(void)
{
    static const struct {
        const char *key, *text;
        uint64_t value;
    } cases[] = {
        {"spm.size", "32K", 32768},
        {"spm.size", "32KiB", 32768},
        {"spm.size", "32 kB", 32768},
        {"spm.size", "32 KBytes", 32768},
        {"spm.size", "32768", 32768},
        {"spm.size", "32,768", 32768},
        {"spm.size", "0x8000", 32768},
        {"spm.size", "0.5M", 524288},
        {"SPM.Size", "2mb", 2097152},
        {"spm.block", "64 B", 64},
        {"spm.block", "064", 64},
        {"memory.size", "1.5G", 1610612736},
        {"markov.rows", "1K", 1024},
        {"markov.threshold", "30%", 30},
        {"memory.latency", "25 cycles", 25},
        {"core.clock", "62.5 MHz", 62500000},
        {"map.direct", "0X2000_00AB", 0x200000ab},
        {"prefetch.next_line", "On", 1},
        {"prefetch.next_line", "false", 0},
    };

    for (size_t index = 0; index < COUNT(cases); index++) {
        spmkit_config config = initial();
        uint64_t value;

        ASSERTm(error.message,
                spmkit_config_set(&config, cases[index].key, cases[index].text, &error));
        ASSERT(spmkit_config_get(&config, cases[index].key, &value, &error));
        ASSERT_EQ_FMTm(cases[index].text, cases[index].value, value, "%" PRIu64);
    }
    PASS();
}

TEST refuses_values_that_it_would_have_to_guess(void)
{
    static const char *const sizes[] = {
        "",
        "K",
        "-64K",
        "64Q",
        "64K64",
        "1,024K",
        "4.096",
        "1,5M",
        "1.1K",
        "0x",
        "4G",
        "512",
        "1e4",
        "64 K B",
        "4295032832",
        "18446744073709617152",
        "17179869185G",
    };

    for (size_t index = 0; index < COUNT(sizes); index++) {
        spmkit_config config = initial();

        ASSERT_FALSEm(sizes[index], spmkit_config_set(&config, "spm.size", sizes[index], &error));
        ASSERT_CONTAINS(error.message, "spm.size cannot be");
        ASSERT_EQ(65536, config.spm_size);
    }
    PASS();
}

TEST reads_back_the_text_of_each_limit(void)
{
    for (const struct key *key = config_keys; key->name; key++) {
        uint32_t most = key->unit == UNIT_PREDICTOR ? plugin_entry_count - 1 : key->most;
        const uint32_t values[] = {key->least, key->initial, most, most - 1};

        for (size_t index = 0; index < COUNT(values); index++) {
            uint64_t value;

            ASSERTm(key->name,
                    value_parse(key->unit, value_text(key->unit, values[index]).text, &value));
            ASSERT_EQm(key->name, values[index], value);
        }
    }
    PASS();
}

TEST suggests_the_nearest_key(void)
{
    static const char *const cases[][2] = {
        {"spm.sise", "did you mean 'spm.size'"},
        {"latency", "did you mean 'memory.latency'"},
        {"prefetch.next-line", "did you mean 'prefetch.next_line'"},
        {"mem.latency", "did you mean 'memory.latency'"},
        {"colour", "`spmkit export` lists the keys"},
    };
    spmkit_config config = initial();

    for (size_t index = 0; index < COUNT(cases); index++) {
        ASSERT_FALSE(spmkit_config_set(&config, cases[index][0], "1", &error));
        ASSERT_CONTAINS(error.message, cases[index][1]);
    }
    PASS();
}

TEST reads_files_as_people_save_them(void)
{
    const char *const texts[] = {
        "spm.size = 32K\nmemory.latency = 60\n",
        "[spm]\nsize=32K\n[memory]\nlatency=60",
        "\xef\xbb\xbf[spm]\r\nsize = 32K\r\n\r\n[memory]\r\nlatency = 60\r\n",
        "\xef\xbb\xbf# a note\r\nspm.size = 32K\r\nmemory.latency = 60\r\n",
        "spm.size = 32K\rmemory.latency = 60\r",
        "[ SPM ]\n  Ways = 4\n  Size = \"32K\"\n\tmemory.latency: 60\n",
        "; note\nspm.size = 32K # note\nmemory.latency = 60;note\n",
        "spm.size\u00a0=\u00a032\u00a0KiB\nmemory.latency = 60\n",
        "spm.size = 8K\nspm.size = 32K\nmemory.latency = 60\n",
        formatted("#%5000s\nspm.size = 32K%300s# x\nmemory.latency = 60\n", "spm.ways = 2", ""),
    };
    spmkit_config expected = initial();

    expected.spm_size = 32768;
    expected.memory_latency = 60;
    for (size_t index = 0; index < COUNT(texts); index++) {
        spmkit_config config = initial();

        ASSERTm(error.message, load_text(&config, texts[index]));
        ASSERTm(texts[index], memcmp(&expected, &config, sizeof config) == 0);
    }
    PASS();
}

TEST names_the_line_of_a_mistake_and_changes_nothing(void)
{
    const char *const cases[][2] = {
        {"spm.size = 32K\r\n\r\nspm.wayz = 2\r\nbad\r\n", "test.ini:3: unknown key 'spm.wayz'"},
        {"spm.size = 32K\nspm.ways 2\nspm.wayz = 2\n", "test.ini:2: expected `key = value`"},
        {"[spm\n", "test.ini:1: expected"},
        {"spm.size =\n", "test.ini:1: spm.size cannot be ''"},
        {"spm.size = 32K\nbase = a1\n", "test.ini:2: base would undo"},
        {"base = test.ini\n", "lead back to itself"},
        {"base = a9\n", "the presets are a1, a2"},
        {formatted("spm.size = %0300d\n", 1), "test.ini:1: a setting has at most"},
    };
    const spmkit_config expected = initial();

    for (size_t index = 0; index < COUNT(cases); index++) {
        spmkit_config config = initial();

        ASSERT_FALSEm(cases[index][0], load_text(&config, cases[index][0]));
        ASSERT_CONTAINS(error.message, cases[index][1]);
        ASSERT_MEM_EQ(&expected, &config, sizeof config);
    }
    PASS();
}

TEST refuses_what_is_no_configuration(void)
{
    const char *const cases[][2] = {
        {scratch_path("absent.ini"), "No such file"},
        {scratch_path("."), "Is a directory"},
        {"/dev/zero", "not a text file"},
        {scratch_file("huge.ini", formatted("%2000000s", "")), "at most 1 MiB"},
    };
    spmkit_config config = initial();

    for (size_t index = 0; index < COUNT(cases); index++) {
        ASSERT_FALSE(spmkit_config_load(&config, cases[index][0], &error));
        ASSERT_CONTAINS(error.message, cases[index][1]);
    }
    PASS();
}

TEST finds_a_base_beside_its_file(void)
{
    spmkit_config config = initial();

    scratch_file("my board.ini", "base = A2\nmemory.latency = 30\nspm.block = 128\n");
    ASSERTm(error.message, load_text(&config, "base = my board.ini\nspm.block = 256\n"));
    ASSERT_EQ(2, config.markov_scheme);
    ASSERT_EQ(30, config.memory_latency);
    ASSERT_EQ(256, config.spm_block);
    PASS();
}

/* `compare` relies on this for its caches and controls. */
TEST cache_undoes_every_scheme_and_keeps_the_memory(void)
{
    static const char *const schemes[] = {"default", "cache", "a1", "a2", "a3", "a4", "ideal"};
    static const char *const boards[] = {"ddr", "sdram", "fpga", "virt"};

    for (size_t board = 0; board < COUNT(boards); board++) {
        spmkit_config expected = initial();

        ASSERTm(error.message, spmkit_config_load(&expected, boards[board], &error));
        for (size_t scheme = 0; scheme < COUNT(schemes); scheme++) {
            spmkit_config config = expected;

            ASSERTm(error.message, spmkit_config_load(&config, schemes[scheme], &error));
            ASSERTm(error.message, spmkit_config_check(&config, &error));
            ASSERT(spmkit_config_load(&config, "cache", &error));
            ASSERTm(schemes[scheme], memcmp(&expected, &config, sizeof config) == 0);
        }
    }
    PASS();
}

TEST names_the_cause_and_the_fix_of_an_impossible_system(void)
{
    static const char *const cases[][2] = {
        {"spm.size=48K", "choose 32K or 64K"},
        {"spm.ways=3", "choose 2 or 4"},
        {"dma.queue=1", "choose 0 or 2"},
        {"markov.rows=8", "choose 0 or 16"},
        {"spm.size=4K\nspm.block=1K", "raise spm.size to 8K"},
        {"axi.width=32", "raise spm.block to 64"},
        {"memory.width=16", "raise axi.width"},
        {"spm.direct=8K", "multiple of 16K up to 48K"},
        {"spm.direct=64K", "multiple of 16K up to 48K"},
        {"markov.scheme=2", "set markov.rows"},
        {"map.cacheable_first=0x80000004", "as 0x80000000 does"},
        {"map.cacheable_last=0x90000000", "as 0x8fffffff does"},
        {"map.cacheable_first=0x2000\nmap.cacheable_last=0xfff", "is past"},
        {"map.direct=0x40001000", "multiple of 64K"},
        {"map.registers=0x4000f000", "overlaps map.direct"},
        {"map.uart=0x8ffffff8", "overlaps the memory"},
        {"map.exit=0x41002004", "overlaps map.uart"},
    };

    for (size_t index = 0; index < COUNT(cases); index++) {
        spmkit_config config = initial();

        ASSERTm(error.message, load_text(&config, cases[index][0]));
        ASSERT_FALSEm(cases[index][0], spmkit_config_check(&config, &error));
        ASSERT_CONTAINS(error.message, cases[index][1]);
    }
    PASS();
}

static int64_t boot_value(const char *text, uint32_t offset)
{
    spmkit_config config = initial();
    struct boot_write writes[BOOT_MAX_WRITES];
    size_t count = load_text(&config, text) ? boot_writes(&config, writes) : 0;

    for (size_t index = 0; index < count; index++) {
        if (writes[index].offset == offset) {
            return writes[index].value;
        }
    }
    return -1;
}

TEST boots_with_the_configured_policy(void)
{
    ASSERT_EQ(2, boot_value("spm.direct = 32K", SPM_REG_DIRECT_WAYS));
    ASSERT_EQ(25, boot_value("base = ddr", SPM_REG_LATENCY_CYCLES));
    ASSERT_EQ(7, boot_value("memory.outstanding = 64", SPM_REG_READ_LIMIT));
    ASSERT_EQ(3, boot_value("memory.outstanding = 4", SPM_REG_READ_LIMIT));
    ASSERT_EQ(1, boot_value("memory.outstanding = 1", SPM_REG_READ_LIMIT));
    ASSERT_EQ(SPM_ENABLE_NEXT_LINE, boot_value("prefetch.next_line = 1", SPM_REG_PREFETCH_ENABLE));
    ASSERT_EQ(3, boot_value("base = a3", SPM_REG_MARKOV_SCHEME));
    ASSERT_EQ(-1, boot_value("base = cache", SPM_REG_MARKOV_SCHEME));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(reads_values_as_people_write_them);
    RUN_TEST(refuses_values_that_it_would_have_to_guess);
    RUN_TEST(reads_back_the_text_of_each_limit);
    RUN_TEST(suggests_the_nearest_key);
    RUN_TEST(reads_files_as_people_save_them);
    RUN_TEST(names_the_line_of_a_mistake_and_changes_nothing);
    RUN_TEST(refuses_what_is_no_configuration);
    RUN_TEST(finds_a_base_beside_its_file);
    RUN_TEST(cache_undoes_every_scheme_and_keeps_the_memory);
    RUN_TEST(names_the_cause_and_the_fix_of_an_impossible_system);
    RUN_TEST(boots_with_the_configured_policy);
    GREATEST_MAIN_END();
}
