/* Damaged option values, and damaged files that the commands wrote for themselves. */
#include <glob.h>

#include "sw/predict/rules.h"
#include "tests/support/fuzz.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static const char *const words[] = {"0",
                                    "1",
                                    "9",
                                    " ",
                                    "\n",
                                    "..",
                                    ":",
                                    ",",
                                    "+",
                                    "-",
                                    "=",
                                    "K",
                                    "e",
                                    "\"",
                                    "'",
                                    "\\",
                                    "%n",
                                    "4294967295",
                                    "18446744073709551615",
                                    NULL};

static struct fuzz_text text;

#define IN_SCRATCH "cd \"$SCRATCH\" && ulimit -t 60 && "

/* The program is missing, so each command ends once it has read its options. */
FUZZER(option_values, 60)
{
    static const char *const options[][2] = {
        {"sweep -o none --vary", "spm.size=4K..64K,256K"},
        {"sweep -o none --vary", "markov.threshold=10..90:10"},
        {"sweep -o none --vary", "args='a, b',\"c\""},
        {"sweep -o none --vary spm.ways=2 --within", "2.5%"},
        {"run --set", "spm.size=64K"},
        {"run --max-cycles", "5e6"},
        {"run --wave w.vcd --wave-cycles", "1M+5k"},
        {"run --wave w.vcd --wave-marker wave --wave-passes", "3..5"},
        {"run --wave w.vcd --view", "dma,buses"},
    };
    const char *const *option = FUZZ_PICK(options);

    text.count = 0;
    fuzz_add(&text, "%s", option[1]);
    fuzz_damage(&text, words);

    /* The system passes no longer argument. */
    text.bytes[100000] = '\0';
    setenv("VALUE", text.bytes, 1);

    struct outcome run = shell(IN_SCRATCH "spmkit %s \"$VALUE\" missing.elf", option[0]);

    unsetenv("VALUE");
    ASSERT_EQm(run.err, 125, run.status);
    ASSERT_CONTAINS(run.err, "spmkit: ");
    PASS();
}

static void damage_members(json_t *object)
{
    static const char *const values[] = {"null",  "-1", "0",  "1e300",     "\"\"",
                                         "\"x\"", "[]", "{}", "{\"x\":1}", "9223372036854775807"};
    const char *key;
    json_t *value;

    json_object_foreach(object, key, value)
    {
        if (fuzz_below(12) == 0) {
            json_object_set_new(object, key, json_loads(FUZZ_PICK(values), JSON_DECODE_ANY, NULL));
        } else {
            damage_members(value);
        }
    }
}

FUZZER(stored_points, 15)
{
    const char *sweep = IN_SCRATCH "spmkit sweep -j 1 -o s --vary spm.size=4K,8K p.elf";
    glob_t points;

    ASSERT_EQ(0, shell("rm -rf \"$SCRATCH/s\"; %s", sweep).status);
    ASSERT_EQ(0, glob(scratch_path("s/points/*.json"), 0, NULL, &points));

    json_t *point = json_load_file(points.gl_pathv[0], 0, NULL);

    damage_members(point);
    json_dump_file(point, points.gl_pathv[0], 0);
    json_decref(point);
    globfree(&points);

    struct outcome run = shell("%s", sweep);

    ASSERTm(run.err, run.status == 0 || run.status == 125);
    PASS();
}

/* An optimized program carries these, and each link reads them. */
FUZZER(heap_rules, 300)
{
    static struct decision_code result;
    spmkit_error error = {""};
    struct image *image = image_open(scratch_path("p.elf"), &error);
    struct code code = code_create(image);

    text.count = 0;
    fuzz_add(&text, RULES_HEADER "0 65 30 all\n");
    for (uint32_t count = fuzz_below(12); count > 0; count--) {
        static const char *const forms[] = {"size", "stack", "call"};
        uint32_t form = fuzz_below(3);

        fuzz_add(&text, "%u %u %u ", 1 + fuzz_below(3), fuzz_word(), fuzz_word());
        fuzz_add(&text, "%s %u%s\n", forms[form], form == 2 ? fuzz_below(3) : fuzz_word(),
                 form == 2 ? " malloc main -" : "");
    }
    fuzz_damage(&text, words);
    if (rules_compile(text.bytes, &code, &result, &error)) {
        ASSERT(result.count > 0 && result.count <= RULES_MOST_WORDS);
    } else {
        ASSERT_CONTAINS(error.message, "heap rules");
    }
    code_free(&code);
    image_close(image);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    compile_firmware("p",
                     "#include <stdlib.h>\nvoid *volatile cell;\n"
                     "int main(void) { cell = malloc(4); cell = malloc(8); return 0; }\n",
                     "");
    RUN_TEST(option_values);
    RUN_TEST(stored_points);
    RUN_TEST(heap_rules);
    GREATEST_MAIN_END();
}
