#include <math.h>
#include <stdbool.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

/* Walks a 16 KiB array as often as its argument, the file `rounds` or its input says. */
static const char source[] =
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n"
    "#include <spm.h>\n"
    "volatile int data[4096];\n"
    "int main(int argc, char **argv) {\n"
    "    const char *mode = argc > 1 ? argv[1] : \"\";\n"
    "    FILE *file = !strcmp(mode, \"input\") ? stdin : fopen(\"rounds\", \"r\");\n"
    "    int rounds = atoi(mode) ? atoi(mode) : ROUNDS;\n"
    "    if (file) fscanf(file, \"%d\", &rounds);\n"
    "    if (!strcmp(mode, \"fail\")) return fputs(\"no such luck\\n\", stderr), 3;\n"
    "    while (rounds--) for (int i = 0; i < 4096; i += 8) data[i]++;\n"
    "    if (!strcmp(mode, \"counter\")) printf(\"%d\", (int)spm_counter(SPM_COUNTER_MISSES));\n"
    "    fprintf(fopen(\"written\", \"w\"), \"%ld\\n\", (long)clock());\n"
    "    return 0;\n"
    "}\n";

static struct outcome sweep(const char *options)
{
    return shell("cd $SCRATCH && spmkit sweep --config cache %s </dev/null", options);
}

static double figure(const char *folder, const char *path)
{
    return number_at(scratch_json(formatted("%s/results.json", folder)), path);
}

static const char *text_of(const char *name)
{
    return file_contents(scratch_path(name), NULL);
}

TEST the_answer_is_the_smallest_that_holds_the_data(void)
{
    struct outcome run = sweep("--vary spm.size=4K..128K -o a/b --html a/b/page.html walk.elf");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "The smallest scratchpad within 5% of the best is 16 KiB");
    ASSERT_EQ(16384, figure("a/b", "smallest/spm_bytes"));
    ASSERT_CONTAINS(text_of("a/b/page.html"), "<h1>The smallest scratchpad");
    ASSERT_CONTAINS(text_of("a/b/page.html"), "<svg");
    ASSERT_EQ(1, shell("test -e $SCRATCH/written").status);

    ASSERT_EQ(0, sweep("--vary spm.size=4K..128K -o a/b --within 10000% walk.elf").status);
    ASSERT_EQ(4096, figure("a/b", "smallest/spm_bytes"));
    PASS();
}

TEST each_memory_has_its_own_answer(void)
{
    struct outcome run = sweep("--vary spm.size=4K..64K --vary memory.latency=1,200 --within 200 "
                               "-o memories walk.elf");

    ASSERT_CONTAINS(run.out, "With 1-cycle memory at 8 B a cycle, it is 4 KiB");
    ASSERT_CONTAINS(run.out, "With 200-cycle memory at 8 B a cycle, it is 16 KiB");
    PASS();
}

TEST a_point_has_the_cycles_of_run(void)
{
    ASSERT_EQ(0, sweep("--any-output --vary ' SPM.Size = 8 kB, 8192,' --vary config=a2 "
                       "--vary config=ddr --set spm.block=64 -o one walk.elf -- 3")
                     .status);
    shell("cd $SCRATCH && spmkit run --engine model --config a2 --config ddr --set spm.block=64 "
          "--set spm.size=8K --json run.json walk.elf -- 3; rm written");
    ASSERT_EQ(number_at(scratch_json("run.json"), "cycles"), figure("one", "points/0/cycles"));
    ASSERT(isnan(figure("one", "points/1/cycles")));
    ASSERT_CONTAINS(text_of("one/means.csv"), "spm.size,config,config2,cycles,");
    PASS();
}

static bool dominates(json_t *one, json_t *other)
{
    static const char *const measures[] = {"cycles", "energy_pj", "onchip_bytes"};
    int better = 0, worse = 0;

    for (int index = 0; index < 3; index++) {
        better += number_at(one, measures[index]) < number_at(other, measures[index]);
        worse += number_at(one, measures[index]) > number_at(other, measures[index]);
    }
    return better && !worse;
}

TEST means_and_the_pareto_front_follow_their_definitions(void)
{
    ASSERT_EQ(0, sweep("--vary spm.size=4K..64K --vary spm.block=16..128 --vary args=2,8 "
                       "--vary prefetch.next_line=0..1 -o front walk.elf")
                     .status);
    json_t *results = scratch_json("front/results.json");
    json_t *means = json_at(results, "geometric_means");
    size_t on_front = 0;

    ASSERT_EQ(40, json_array_size(means));
    for (size_t index = 0; index < 40; index++) {
        json_t *mean = json_array_get(means, index);
        double product = number_at(results, formatted("points/%zu/cycles", index)) *
                         number_at(results, formatted("points/%zu/cycles", index + 40));
        bool beaten = false;

        for (size_t other = 0; other < 40; other++) {
            beaten |= dominates(json_array_get(means, other), mean);
        }
        ASSERT_EQ(round(sqrt(product)), number_at(mean, "cycles"));
        ASSERT_EQ(!beaten, json_is_true(json_at(mean, "pareto")));
        on_front += !beaten;
    }
    ASSERT(on_front > 1 && on_front < 40);
    PASS();
}

TEST a_killed_sweep_resumes(void)
{
    const char *options = "-j 1 --vary memory.latency=1..60 walk.elf";

    shell("cd $SCRATCH; spmkit sweep --config cache %s -o killed -- 100 & "
          "until ls killed/points/*.json; do sleep 0.01; done; kill -9 $!; wait",
          options);
    ASSERT_EQ(1, shell("test -e $SCRATCH/killed/results.csv").status);
    ASSERT_CONTAINS(sweep(formatted("%s -o killed -- 100", options)).out, "saved earlier");
    sweep(formatted("%s -o whole -- 100", options));
    ASSERT_STR_EQ(text_of("whole/means.csv"), text_of("killed/means.csv"));

    shell("cd $SCRATCH; set -- killed/points/*.json; truncate -s 100 $1; : >$2; echo {} >$3");
    ASSERT_CONTAINS(sweep(formatted("%s -o killed -- 100", options)).out, "57 saved earlier");
    PASS();
}

/* The cycles of a one-point sweep after the command, negated if they were saved earlier. */
static double cycles_after(const char *command, const char *options)
{
    struct outcome run = shell("cd $SCRATCH; %s spmkit sweep -o keyed %s", command, options);

    return (strstr(run.out, "saved earlier") ? -1 : 1) * figure("keyed", "points/0/cycles");
}

TEST nothing_that_changed_is_served_from_the_store(void)
{
    compile_firmware("longer", source, "-DROUNDS=40");
    double first = cycles_after("cp walk.elf p.elf;", "p.elf");

    ASSERT_EQ(-first, cycles_after("touch p.elf;", "p.elf"));
    ASSERT(cycles_after("cp -p longer.elf p.elf;", "p.elf") > first);
    ASSERT_EQ(-first, cycles_after("cp walk.elf p.elf;", "p.elf"));
    ASSERT(cycles_after("", "p.elf -- 50") > first);
    ASSERT(cycles_after("", "--set memory.latency=900 p.elf") > first);

    /* No argument names this file, and its size and time stay the same. */
    double few = cycles_after("echo 30 >rounds; touch -r p.elf rounds;", "p.elf");
    ASSERT(few > first);
    ASSERT_EQ(-few, cycles_after("", "p.elf"));
    ASSERT(cycles_after("echo 90 >rounds; touch -r p.elf rounds;", "p.elf") > few);
    ASSERT_EQ(first, cycles_after("rm rounds;", "p.elf"));

    few = cycles_after("echo 30 |", "p.elf -- input");
    ASSERT(few > first);
    ASSERT_EQ(-few, cycles_after("echo 30 |", "p.elf -- input"));
    ASSERT(cycles_after("echo 90 |", "p.elf -- input") > few);

    ASSERT(cycles_after("cp \"$ROOT/build/spmkit\" .; echo >>spmkit; PATH=.:$PATH", "p.elf") > 0);
    PASS();
}

TEST failed_points_are_reported_and_the_rest_go_on(void)
{
    struct outcome run = sweep("--vary spm.size=3K,32K --vary args=2,fail,9999 --max-cycles 1M "
                               "-o failing walk.elf");

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "spm.size=3K, and 2 more, failed: spm.size is 3K, but must be");
    ASSERT_CONTAINS(run.err, "walk.elf fail on spm.size=32K failed: it exited with 3: no such");
    ASSERT_CONTAINS(run.err, "reached the limit of --max-cycles");
    ASSERT_CONTAINS(run.out, "the 1 of 3 programs and inputs that ran");
    ASSERT_CONTAINS(text_of("failing/results.csv"), "walk.elf,fail,32768,failed,,");

    run = sweep("--vary spm.size=32K --vary args=2,9999 --max-cycles 1G -o failing walk.elf");
    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, ", 1 saved earlier");
    PASS();
}

TEST output_must_not_depend_on_the_point(void)
{
    ASSERT_CONTAINS(sweep("-o differs walk.elf -- counter").err, "standard output differs");
    ASSERT_EQ(0, sweep("--any-output -o differs walk.elf -- counter").status);
    PASS();
}

TEST shards_merge_into_the_whole(void)
{
    const char *options = "--vary spm.size=4K..64K --vary args=2,3 walk.elf";

    sweep(formatted("%s -o unsharded", options));
    ASSERT_CONTAINS(sweep(formatted("%s -o shards --shard 1/3", options)).out, "4 of the 10");
    sweep(formatted("%s -o shards --shard 3/3", options));
    ASSERT_CONTAINS(sweep(formatted("%s -o shards --merge", options)).err,
                    "and 2 more, failed: no shard has saved it");
    sweep(formatted("%s -o shards --shard 2/3", options));
    ASSERT_EQ(0, sweep(formatted("%s -o shards --merge", options)).status);
    ASSERT_STR_EQ(text_of("unsharded/means.csv"), text_of("shards/means.csv"));
    PASS();
}

TEST slurm_jobs_repeat_the_command_line(void)
{
    scratch_file("sbatch", "#!/bin/sh\n"
                           "for word; do case $word in\n"
                           "    --wrap=*) script=${word#*=} ;;\n"
                           "    --array=*) last=${word#*-*-*-} ;;\n"
                           "    --dependency=*|--output=*) echo $word >&2 ;;\n"
                           "esac; done\n"
                           "for SLURM_ARRAY_TASK_ID in $(seq ${last:-1}); do\n"
                           "    export SLURM_ARRAY_TASK_ID; (cd /; sh -c \"$script\" >&2)\n"
                           "done\n"
                           "echo '7;cluster'\n");
    struct outcome run = shell("cd $SCRATCH; chmod +x sbatch; PATH=.:$PATH spmkit sweep --slurm 2 "
                               "--vary spm.size=8K,32K -o 'a %%b' walk.elf -- 2 \"it's \\$HOME\"");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "Shard 2/2 has finished 1 of the 2");
    ASSERT_CONTAINS(run.err, "--dependency=afterany:7\n");
    ASSERT_CONTAINS(run.err, "/a %%b/shard-%a.log\n");
    ASSERT_STR_EQ("it's $HOME",
                  string_at(scratch_json("a %b/results.json"), "points/1/arguments/1"));
    PASS();
}

TEST names_stay_text(void)
{
    struct outcome run = shell("cd $SCRATCH; cp walk.elf '=1+1,\"<i>.elf'; spmkit sweep -o names "
                               "--vary spm.ways=2,4 --vary \"args=2 'a, b',3\" --html names.html "
                               "=1*.elf");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(text_of("names/results.csv"), "\n\"'=1+1,\"\"<i>.elf\",\"2 'a, b'\",2,ok,");
    ASSERT_CONTAINS(text_of("names.html"), "&lt;i&gt;.elf");
    ASSERT(!strstr(text_of("names.html"), "<i>"));
    PASS();
}

TEST mistakes_are_named_before_anything_runs(void)
{
    static const char *const cases[][2] = {
        {"--vary spm.sise=4K", "did you mean 'spm.size'"},
        {"--vary spm.size=", "--vary takes KEY=V1,V2"},
        {"--vary spm.size=4K,big", "big"},
        {"--vary spm.size=64K..4K", "never reaches its end"},
        {"--vary spm.ways=1 --vary spm.ways=2", "varied twice"},
        {"--vary config=cache,a9", "neither a file nor a preset"},
        {"--vary memory.latency=1..1000 --vary timer.divider=1..1000", "at most 100,000 points"},
        {"--vary \"args='a\"", "a quote is not closed"},
        {"--shard 0/2", "--shard takes I/N"},
        {"--within five", "--within takes a percentage"},
        {"missing.elf", "cannot read missing.elf"},
    };

    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        struct outcome run = sweep(formatted("%s -o never walk.elf", cases[index][0]));

        ASSERT_EQm(cases[index][0], 125, run.status);
        ASSERT_CONTAINS(run.err, cases[index][1]);
    }
    ASSERT_EQ(1, shell("test -e $SCRATCH/never").status);
    ASSERT_CONTAINS(sweep("-o out --json walk.elf walk.elf").err, "is an input");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    compile_firmware("walk", source, "-DROUNDS=20");
    RUN_TEST(the_answer_is_the_smallest_that_holds_the_data);
    RUN_TEST(each_memory_has_its_own_answer);
    RUN_TEST(a_point_has_the_cycles_of_run);
    RUN_TEST(means_and_the_pareto_front_follow_their_definitions);
    RUN_TEST(a_killed_sweep_resumes);
    RUN_TEST(nothing_that_changed_is_served_from_the_store);
    RUN_TEST(failed_points_are_reported_and_the_rest_go_on);
    RUN_TEST(output_must_not_depend_on_the_point);
    RUN_TEST(shards_merge_into_the_whole);
    RUN_TEST(slurm_jobs_repeat_the_command_line);
    RUN_TEST(names_stay_text);
    RUN_TEST(mistakes_are_named_before_anything_runs);
    GREATEST_MAIN_END();
}
