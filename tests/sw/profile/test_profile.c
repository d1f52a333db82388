#include <stdlib.h>

#include "greatest.h"
#include "sw/profile/profile.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static const char *known(const char *options)
{
    return compile_firmware("known", "#include <known.c>\n",
                            formatted("-I tests/sw/profile/programs %s", options));
}

static json_t *profile_of(const char *program, const char *options)
{
    shell("rm -f $SCRATCH/profile.json; spmkit profile %s --json $SCRATCH/profile.json %s", options,
          program);
    return scratch_json("profile.json");
}

static json_t *site_of_size(json_t *report, double size_bytes)
{
    size_t index;
    json_t *site;

    json_array_foreach(json_at(report, "heap/sites"), index, site)
    {
        if (number_at(site, "most_size_bytes") == size_bytes) {
            return site;
        }
    }
    return NULL;
}

static double sum_of(json_t *list, const char *name)
{
    double sum = 0;

    for (size_t index = 0; index < json_array_size(list); index++) {
        sum += number_at(json_array_get(list, index), name);
    }
    return sum;
}

TEST objects_have_their_accesses_and_chains(const char *options)
{
    static const struct {
        int size_bytes, loads, stores;
        const char *function, *caller;
    } expected[] = {
        {100, 1000, 11, "by_tail_call", "main"}, {200, 2000, 22, "calls_malloc", "by_wrapper"},
        {300, 3000, 33, "inlined", "main"},      {400, 4400, 44, "by_realloc", "main"},
        {500, 5000, 55, "by_realloc", "main"},   {640, 6000, 66, "after_longjmp", "main"},
        {704, 7000, 77, "from_pool", "main"},    {8, 0, 100, "from_pool", "main"},
        {800, 8000, 88, "after_trap", "main"},
    };
    json_t *report = profile_of(known(options), "--allocator pool_get,free=pool_put");

    for (size_t index = 0; index < sizeof expected / sizeof *expected; index++) {
        json_t *site = site_of_size(report, expected[index].size_bytes);

        ASSERT_STR_EQ(expected[index].function, string_at(site, "function"));
        ASSERT_STR_EQ(expected[index].caller, string_at(site, "chains/0/calls/1/function"));
        ASSERT_EQ(expected[index].loads, number_at(site, "loads"));
        ASSERT_EQ(expected[index].stores, number_at(site, "stores"));
    }
    ASSERT_CONTAINS(string_at(site_of_size(report, 200), "file"), "known.c");
    ASSERT_EQ(atoi(shell("grep -n 'kept = malloc' tests/sw/profile/programs/known.c").out),
              number_at(site_of_size(report, 200), "line"));
    ASSERT_STR_EQ("by_inlining", string_at(site_of_size(report, 300), "inlined_at/function"));
    ASSERT_EQ(8, number_at(site_of_size(report, 8), "chains/0/peak_bytes"));
    ASSERT_EQ(5, number_at(report, "globals/pool/loads"));
    ASSERT_EQ(640, number_at(report, "globals/table/stores"));
    ASSERT_EQ(640, number_at(report, "globals/flag/references"));
    ASSERT_EQ(1, number_at(report, "globals/beside_flag/references"));
    ASSERT_EQ(11, number_at(report, "functions/leave/calls"));
    PASS();
}

TEST parts_add_up_to_a_plain_run(const char *system)
{
    const char *program = "build/firmware/workloads/store.elf -- tiny";

    shell("spmkit run %s --json $SCRATCH/run.json %s", system, program);

    json_t *run = scratch_json("run.json");
    json_t *report = profile_of(program, system);
    const char *const names[][2] = {{"misses", "counters/misses"},
                                    {"stall_cycles", "stall_cycles"}};

    ASSERT_EQ(number_at(run, "cycles"), number_at(report, "cycles"));
    ASSERT_EQ(number_at(run, "cycles"), sum_of(json_at(report, "functions"), "cycles"));
    for (size_t index = 0; index < 2; index++) {
        const char *name = names[index][0];
        double data =
            sum_of(json_at(report, "globals"), name) + sum_of(json_at(report, "heap/sites"), name) +
            number_at(json_at(report, "stack"), name) + number_at(json_at(report, "other"), name);

        ASSERT_EQ(number_at(run, names[index][1]), sum_of(json_at(report, "functions"), name));
        ASSERT_EQ(number_at(run, names[index][1]), data);
    }

    /* Beside these, it has made some accesses to registers. */
    double counted = number_at(run, "counters/loads") + number_at(run, "counters/stores");

    ASSERT_IN_RANGE(counted + 100, number_at(report, "references"), 100);
    PASS();
}

TEST other_formats_hold_the_same_figures(void)
{
    const char *program = known("");
    struct outcome run = shell("cd $SCRATCH && spmkit profile --json all.json --html all.html "
                               "--callgrind calls.out --objects objects.csv %s",
                               program);
    json_t *report = scratch_json("all.json");

    /* A line after `calls=` holds inclusive costs. */
    const char *own = "awk '/^calls=/ {getline; next} /^0x/ {c += $3; l += $6} END {print c, l}'";
    const char *inclusive =
        "awk '/^cfn=by_wrapper/ {getline; getline; print ($6 > 2000 && $6 < 2200)}'";

    ASSERT_EQ(3, run.status);
    ASSERT_CONTAINS(run.err, "by_inlining known.c:");
    ASSERT_STR_EQ(formatted("%.0f %.0f\n", number_at(report, "cycles"),
                            sum_of(json_at(report, "functions"), "loads")),
                  shell("%s $SCRATCH/calls.out", own).out);
    ASSERT_STR_EQ("1\n", shell("%s $SCRATCH/calls.out", inclusive).out);
    ASSERT_STR_EQ("2000 22\n",
                  shell("awk -F, '$2 == 200 {print $5, $6}' $SCRATCH/objects.csv").out);
    ASSERT_CONTAINS(file_contents(scratch_path("all.html"), NULL), "<svg");
    PASS();
}

TEST memory_does_not_follow_the_length_of_the_run(void)
{
    const char *program = compile_firmware("churn",
                                           "#include <stdlib.h>\n"
                                           "int *volatile ring[64];\n"
                                           "int main(void) {\n"
                                           "    for (int i = 0; i < 400000; i++) { free(ring[i % "
                                           "64]); *(ring[i % 64] = malloc(16)) = i; }\n"
                                           "}\n",
                                           "");
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);
    struct profile *profile = profile_create(program, NULL, &error);
    struct trial trial = {.config = config, .options.program = program, .max_cycles = UINT64_MAX};
    const struct samples *samples = &profile->owners.samples;
    double estimate = 0;

    profile_run(profile, &trial);
    for (size_t index = 0; index < samples->count; index++) {
        estimate += samples_weight(samples, &samples->items[index]);
    }
    ASSERT_EQ(400000, profile->owners.heap.objects);
    ASSERT_EQ(64, profile->owners.object_count);
    ASSERT(samples->capacity < 50000);
    ASSERT_IN_RANGE(400000, estimate, 8000);
    profile_destroy(profile);
    spmkit_config_destroy(config);
    PASS();
}

TEST refuses(const char *options, const char *cause)
{
    struct outcome run = shell("spmkit profile %s", options);

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, cause);
    PASS();
}

TEST a_stripped_program_still_has_totals(void)
{
    struct outcome run = shell("spmkit profile %s", known("-s"));

    ASSERT_EQ(3, run.status);
    ASSERT_CONTAINS(run.err, "has no symbols");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
#define STORE " build/firmware/workloads/store.elf"
    GREATEST_MAIN_BEGIN();
    RUN_TESTp(objects_have_their_accesses_and_chains, "");
    RUN_TESTp(objects_have_their_accesses_and_chains, "-Os -msave-restore -mno-relax");
    RUN_TESTp(parts_add_up_to_a_plain_run, "--engine model --set spm.size=4K");
    RUN_TESTp(parts_add_up_to_a_plain_run, "--engine rtl --config cache");
    RUN_TEST(other_formats_hold_the_same_figures);
    RUN_TEST(memory_does_not_follow_the_length_of_the_run);
    RUN_TEST(a_stripped_program_still_has_totals);
    RUN_TESTp(refuses, "--allocator nowhere" STORE, "no function 'nowhere'");
    RUN_TESTp(refuses, "--allocator grab=malloc" STORE, "'grab' is no role");
    RUN_TESTp(refuses, "--hot-size big" STORE, "--hot-size cannot be 'big'");
    RUN_TESTp(refuses, "--train nonsense" STORE, "the training run 'nonsense' exited with 2");
    RUN_TESTp(refuses, "README.md", "README.md is not a linked 32-bit RISC-V program");
    GREATEST_MAIN_END();
}
