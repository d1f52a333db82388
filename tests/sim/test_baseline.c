/* Simulated cycles may not get worse than sim/baseline.txt. With --rewrite, writes that file. */
#include <math.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define BASELINE "sim/baseline.txt"

/* A line for each workload and variant: a key that is padded to a fixed width, and the cycles. */
static const char *measure(const char *memory, const char *options)
{
    struct outcome run = shell("spmkit compare --quick %s --json $SCRATCH/%s.json "
                               "build/firmware/workloads/*.elf",
                               options, memory);
    json_t *programs = json_at(scratch_json(formatted("%s.json", memory)), "programs");
    const char *lines = "";

    if (run.status != 0) {
        fputs(run.err, stderr);
        exit(EXIT_FAILURE);
    }
    for (size_t program = 0; program < json_array_size(programs); program++) {
        json_t *variants = json_at(json_array_get(programs, program), "variants");

        for (size_t index = 0; index < json_array_size(variants); index++) {
            json_t *variant = json_array_get(variants, index);

            lines = formatted("%s%-14s %-6s %-14s %10.0f\n", lines,
                              basename(string_at(variant, "program")), memory,
                              string_at(variant, "name"), number_at(variant, "cycles"));
        }
    }
    return lines;
}

TEST no_workload_takes_more_cycles(const char *lines)
{
    const char *baseline = file_contents(BASELINE, NULL);
    unsigned worse = 0;

    ASSERT_CONTAINS(lines, "spmv.elf");
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        const char *figure = memrchr(lines, ' ', end - lines);
        const char *key = formatted("\n%.*s", (int)(end - lines) - 10, lines);
        const char *known = strstr(baseline, key);
        double allowed = known ? strtod(known + strlen(key), NULL) : NAN;

        if (!(strtod(figure, NULL) <= allowed)) {
            printf("%.*s, and the baseline has %.0f\n", (int)(end - lines), lines, allowed);
            worse++;
        }
    }
    ASSERT_EQm("if these figures are meant, run `make baseline`", 0, worse);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    const char *lines = formatted("%s%s%s", measure("paper", ""), measure("ddr", "--config ddr"),
                                  measure("sdram", "--config sdram"));

    if (argc == 2 && strcmp(argv[1], "--rewrite") == 0) {
        const char *text =
            formatted("# Cycles of each workload at its small size, by memory and "
                      "variant. `make baseline` writes this file,\n# but for the handwritten "
                      "lines: the best that "
                      "gather and Markov calls by hand gave, on default or a1 to a4.\n%s%s",
                      lines, shell("grep '^[a-z].* handwritten ' " BASELINE).out);

        return shell("cp %s " BASELINE, scratch_file("baseline.txt", text)).status;
    }
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(no_workload_takes_more_cycles, lines);
    GREATEST_MAIN_END();
}
