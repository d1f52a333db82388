#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define MIXED "tests/sw/optimize/heap/programs/mixed.c"
#define POOL "tests/sw/optimize/heap/programs/pool.c"
#define OWN_NAMES "-DALLOCATE=pool_get -DRELEASE=pool_free"
#define TRAINING "--train '700 20000'"
#define TEST_INPUT "1000 60000"

struct result {
    const char *output;
    json_t *report;
    double share;
};

static struct result measure(const char *program, const char *options, const char *arguments)
{
    struct outcome run = shell("rm -f $SCRATCH/profile.json; spmkit profile %s --json "
                               "$SCRATCH/profile.json $SCRATCH/%s -- %s",
                               options, program, arguments);
    json_t *report = scratch_json("profile.json");

    return (struct result){run.status == 0 ? run.out : run.err, report,
                           number_at(report, "heap/hot_references") /
                               number_at(report, "heap/references")};
}

/* Builds plain.elf and fitted.elf, and returns the remarks. */
static const char *optimize(const char *sources, const char *options)
{
    struct outcome run = shell("rm -f $SCRATCH/fitted.elf; spmkit cc %s -o $SCRATCH/plain.elf && "
                               "spmkit optimize --only heap %s %s -o $SCRATCH/fitted.elf",
                               sources, sources, options);

    return formatted("%s%s", run.out, run.err);
}

TEST placement_speeds_up_another_input(void)
{
    ASSERT_CONTAINS(optimize("firmware/workloads/heap/flows.c", "--train '1500 20000 7'"),
                    "heap: applied: hot objects");

    struct result plain = measure("plain.elf", "", "2000 60000 1");
    struct result fitted = measure("fitted.elf", "", "2000 60000 1");
    double cycles = number_at(plain.report, "cycles");
    double saved =
        number_at(plain.report, "stall_cycles") - number_at(fitted.report, "stall_cycles");

    ASSERT_STR_EQ(plain.output, fitted.output);
    ASSERT_EQ(0, plain.share);
    ASSERT(fitted.share > 0.9);
    ASSERT(cycles / (cycles - saved) > 2);
    PASS();
}

TEST a_full_segment_costs_little(void)
{
    const char *source = scratch_file(
        "many.c",
        "#include <stdlib.h>\n"
        "int main(int argc, char **argv) {\n"
        "    for (int left = atoi(argv[1]); left; left--) ++*(volatile int *)calloc(8, 4);\n"
        "    return 0;\n}\n");
    const double objects = 20000, most_cycles_each = 110;

    ASSERT_CONTAINS(optimize(source, "--force --hot-size 1024 --train 20"), "heap: applied");
    ASSERT_LT(number_at(measure("fitted.elf", "", "20000").report, "cycles") -
                  number_at(measure("plain.elf", "", "20000").report, "cycles"),
              objects * most_cycles_each);
    PASS();
}

TEST two_runs_give_one_file(void)
{
    ASSERT_EQ(0, shell("mv $SCRATCH/fitted.elf $SCRATCH/first.elf").status);
    optimize(scratch_path("many.c"), "--force --hot-size 1024 --train 20");
    ASSERT_EQ(0, shell("cmp $SCRATCH/fitted.elf $SCRATCH/first.elf").status);
    PASS();
}

TEST a_small_board_keeps_its_heap(void)
{
    const char *script =
        scratch_file("small.ld", "__flash = 0x80000000; __flash_size = 256K;\n"
                                 "__ram = 0x80100000; __ram_size = 3M;\nINCLUDE picolibc.ld\n");
    const char *source = scratch_file(
        "late.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                  "int main(int argc, char **argv) {\n"
                  "    for (int left = 4000; left; left--) ++*(volatile int *)calloc(8, 4);\n"
                  "    void *volatile large = malloc(atoi(argv[1]));\n"
                  "    return puts(large ? \"room\" : \"none\") < 0;\n}\n");

    ASSERT_CONTAINS(optimize(formatted("-T %s %s", script, source), "--train 100"),
                    "heap: applied");
    ASSERT_STR_EQ("room\n",
                  shell("spmkit run -q --engine model $SCRATCH/fitted.elf -- 2200000").out);
    PASS();
}

/* The hot objects and their index take 20,000 bytes, and all objects 68,000. */
TEST finds_the_hot_objects(const char *gcc_options, const char *allocator, const char *predictor)
{
    const char *remarks = optimize(formatted(MIXED " %s", gcc_options),
                                   formatted("--force --hot-size 20K " TRAINING " %s", allocator));
    struct result plain = measure("plain.elf", allocator, TEST_INPUT);
    struct result fitted = measure("fitted.elf", allocator, TEST_INPUT);

    ASSERT_CONTAINS(
        remarks,
        formatted("applied: hot objects in 20 KiB of direct ways (predictor %s,", predictor));
    ASSERT_STR_EQ(plain.output, fitted.output);

    /* With an allocator of the program's own, the index stays in the library's heap. */
    ASSERTm(formatted("%f", fitted.share), fitted.share > (*allocator ? 0.65 : 0.9));

    json_t *predict = json_at(fitted.report, "functions/spm_hot_predict");

    ASSERT(number_at(predict, "cycles") / number_at(predict, "calls") < 28);
    PASS();
}

TEST the_control_takes_objects_as_they_come(void)
{
    ASSERT_CONTAINS(optimize(MIXED, "--force --hot-size 20K --hot-predictor none " TRAINING),
                    "predictor none");
    ASSERT_IN_RANGE(0.42, measure("fitted.elf", "", TEST_INPUT).share, 0.04);
    PASS();
}

TEST rules_survive_another_link(void)
{
    const char *sources = "$SCRATCH/out/*.[cS] -I$SCRATCH/out -Wl,-T,$SCRATCH/out/spm_fit.ld "
                          "$(grep -o -e '-Wl,--wrap=[a-z_]*' $SCRATCH/out/spm_fit.mk)";
    const char *padding = scratch_file("padding.c", "__attribute__((constructor)) void pad(void)\n"
                                                    "{ __asm__(\".fill 3001, 2, 1\"); }\n");

    ASSERT_CONTAINS(optimize(MIXED, "--force --hot-size 20K --emit $SCRATCH/out " TRAINING),
                    "predictor chain3");
    ASSERT_STR_EQ("", shell("spmkit cc -c -fno-omit-frame-pointer -mno-relax " MIXED
                            " -o $SCRATCH/mixed.o && "
                            "spmkit cc %s $SCRATCH/mixed.o %s -o $SCRATCH/again.elf",
                            padding, sources)
                          .err);
    ASSERT(measure("again.elf", "", TEST_INPUT).share > 0.9);

    /* With no rules to be seen it stays unbound, as after another toolchain's link. */
    shell("cd $SCRATCH && sed -i s/spm_hot_rules,/hidden,/ out/spm_hot_layer.S && "
          "spmkit cc mixed.o %s -o unbound.elf && riscv64-unknown-elf-objcopy --rename-section "
          ".hidden=.spm_hot_rules unbound.elf",
          sources);

    struct result unbound = measure("unbound.elf", "", TEST_INPUT);

    ASSERT_STR_EQ(measure("plain.elf", "", TEST_INPUT).output, unbound.output);
    ASSERT(unbound.share < 0.6);
    ASSERT_EQ(0, shell("spmkit bind $SCRATCH/unbound.elf").status);
    ASSERT(measure("unbound.elf", "", TEST_INPUT).share > 0.9);
    PASS();
}

TEST declines(const char *sources, const char *options, const char *reason)
{
    const char *remarks = optimize(sources, formatted("--force --train '50 500' %s", options));

    ASSERT_CONTAINS(remarks, reason);
    ASSERT_EQ(0, measure("fitted.elf", options, "50 500").share);
    PASS();
}

TEST globals_and_the_stack_move_to_the_direct_ways(void)
{
    const char *source = scratch_file(
        "tables.c",
        "#include <stdio.h>\n#include <stdlib.h>\n"
        "unsigned counts[2000], weights[512] = {5, 6, 7}, early[64], stream[200000], state = 1;\n"
        "__attribute__((constructor)) void start(void) { early[1] = 9; }\n"
        "unsigned draw(unsigned n) { return (unsigned long long)(state = state * 69069 + 1) * n >> "
        "32; }\n"
        "int dive(int n) { volatile int frame[20]; frame[n % 20] = n;\n"
        "    return n ? dive(n - 1) + frame[n % 20] : 0; }\n"
        "int main(int argc, char **argv) { unsigned sum = 0;\n"
        "    for (int i = 0; i < 20000; i++) { stream[draw(200000)]++;\n"
        "        sum += counts[draw(2000)] += weights[draw(512)] + early[draw(64)]; }\n"
        "    for (int i = 0; i < 200; i++) sum += dive(atoi(argv[1]));\n"
        "    printf(\"%u\\n\", argc > 2 ? (unsigned)__builtin_frame_address(0) >> 16 : sum); }\n");

    ASSERT_CONTAINS(optimize(source, "--force --train 10"), "of the stack in direct ways");

    /* This input takes the stack far below the direct window. */
    struct result fitted = measure("fitted.elf", "", "2000");

    ASSERT_STR_EQ(measure("plain.elf", "", "2000").output, fitted.output);
    ASSERT_EQ(0x40, (unsigned)number_at(fitted.report, "globals/counts/address") >> 24);
    ASSERT_EQ(0x40, (unsigned)number_at(fitted.report, "globals/weights/address") >> 24);
    ASSERT_EQ(0x80, (unsigned)number_at(fitted.report, "globals/early/address") >> 24);
    ASSERT_EQ(0x80, (unsigned)number_at(fitted.report, "globals/stream/address") >> 24);
    ASSERT_STR_EQ(formatted("%d\n", 0x4000), measure("fitted.elf", "", "10 where").output);
    ASSERT_CONTAINS(measure("fitted.elf", "", "200000").output, "stack overflow");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(placement_speeds_up_another_input);
    RUN_TEST(a_full_segment_costs_little);
    RUN_TEST(two_runs_give_one_file);
    RUN_TEST(a_small_board_keeps_its_heap);
    RUN_TESTp(finds_the_hot_objects, "", "", "chain3");
    RUN_TESTp(finds_the_hot_objects, "-DBY_SIZE", "", "size");
    RUN_TESTp(finds_the_hot_objects, "-DBY_STACK", "", "sp");
    RUN_TESTp(finds_the_hot_objects, "-O0 -march=rv32i", "", "chain4");
    RUN_TESTp(finds_the_hot_objects, "--oslib=semihost --crt0=semihost -Wl,--defsym=__ram_size=1M",
              "", "chain3");
    RUN_TESTp(finds_the_hot_objects, "-flto", "", "chain3");
    RUN_TESTp(finds_the_hot_objects, POOL " " OWN_NAMES, "--allocator pool_get,pool_free",
              "chain3");
    RUN_TEST(the_control_takes_objects_as_they_come);
    RUN_TEST(rules_survive_another_link);
    RUN_TESTp(declines, MIXED " -include " POOL " " OWN_NAMES, "--allocator pool_get,pool_free",
              "main frees from within the allocator's file");
    RUN_TESTp(declines, MIXED " " POOL " " OWN_NAMES, "--allocator pool_get", "names no free");
    RUN_TEST(globals_and_the_stack_move_to_the_direct_ways);
    GREATEST_MAIN_END();
}
