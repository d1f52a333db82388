/* `make bench`: the speed of each engine beside its peers. docs/performance.md has the method.
 *
 * Usage: bench WORKLOAD..., in the project's root. */
#include "sim/bench/measure.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "build/bench/"
#define REPORT FOLDER "report.json"
#define OURS(engine, preset)                                                                       \
    "build/spmkit run --json " REPORT " --engine " engine " --config " preset " {}"

/* At the full size, the simulators of RTL run only this workload, and `soc` none. */
#define LONG_RTL_WORKLOAD "spmv"

enum {
    MOST_WORKLOADS = 16,
    START_UP_ROUNDS = 10,
    FAST_ROUNDS = 3
};

enum peer {
    SPIKE,
    QEMU,
    PICORV32,
    SOC,
    PEERS
};

static const struct simulator {
    const char *name;
    const char *command;
    bool simulates_rtl;
} simulators[] = {
    [SPIKE] = {"spike --dc",
               "spike --isa=rv32imc_zicsr --dc=256:4:64 "
               "-m0x41000000:0x20000,0x80000000:0x10000000 {}",
               false},
    [QEMU] = {"qemu -icount",
              "qemu-system-riscv32 -machine none -cpu rv32 -m 2304M -icount 0 -semihosting "
              "-display none -device loader,cpu-num=0,file={}",
              false},
    [PICORV32] = {"picorv32", "picorv32-sim {}", true},
    [SOC] = {"soc cache", OURS("soc", "cache"), true},
    {"model ideal", OURS("model", "ideal"), false},
    {"model cache", OURS("model", "cache"), false},
    {"model default", OURS("model", "default"), false},
    {"model a1", OURS("model", "a1"), false},
    {"model a2", OURS("model", "a2"), false},
    {"model a3", OURS("model", "a3"), false},
    {"model a4", OURS("model", "a4"), false},
    {"rtl cache", OURS("rtl", "cache"), true},
    {"rtl default", OURS("rtl", "default"), true},
    {"rtl a1", OURS("rtl", "a1"), true},
    {"rtl a2", OURS("rtl", "a2"), true},
    {"rtl a3", OURS("rtl", "a3"), true},
    {"rtl a4", OURS("rtl", "a4"), true},
};

#define SIMULATORS (sizeof simulators / sizeof *simulators)

struct bench {
    char **workloads;
    size_t workload_count;
    bool present[SIMULATORS];
    bool failed;
};

struct row {
    double speeds[MOST_WORKLOADS]; /* million instructions a second, or 0 if it did not run */
    double peak_mib;
};

static bool is_ours(const struct simulator *simulator)
{
    return strstr(simulator->command, REPORT) != NULL;
}

static double reported_instructions(void)
{
    json_t *report = json_load_file(REPORT, 0, NULL);
    double instructions = json_number_value(json_object_get(report, "instructions"));

    json_decref(report);
    return instructions;
}

/* Also finds out which simulators are there, and lets ours build what they need. */
static void time_start_up(struct bench *bench)
{
    printf("%-14s %12s %10s\n", "start-up", "milliseconds", "peak MiB");
    for (size_t i = 0; i < SIMULATORS; i++) {
        const char *command = simulators[i].command;
        struct measurement run = {0};
        double seconds = INFINITY;
        enum verdict verdict = VERDICT_RAN;

        for (int round = 0; round < START_UP_ROUNDS && verdict == VERDICT_RAN; round++) {
            verdict = measure(command, FOLDER "nothing.elf", &run);
            seconds = fmin(seconds, run.wall_seconds);
        }
        bench->present[i] = verdict == VERDICT_RAN;
        bench->failed |= verdict != VERDICT_RAN && is_ours(&simulators[i]);
        printf("%-14s ", simulators[i].name);
        if (verdict == VERDICT_RAN) {
            printf("%12.1f %10.1f\n", seconds * 1000, run.peak_mib);
        } else if (verdict == VERDICT_NOT_FOUND) {
            printf("left out: no %.*s on PATH\n", (int)strcspn(command, " "), command);
        } else {
            printf("left out: this failed: %s\n", command);
        }
    }
}

static size_t rounds(size_t simulator, const char *size, const char *workload)
{
    if (!simulators[simulator].simulates_rtl) {
        return FAST_ROUNDS;
    }
    return strcmp(size, "small") == 0 ||
           (simulator != SOC && strcmp(workload, LONG_RTL_WORKLOAD) == 0);
}

/* The simulators take turns, so that a change in the machine's load meets them all. */
static void time_workload(struct bench *bench, const char *size, size_t workload, struct row *rows)
{
    const char *name = bench->workloads[workload];
    struct measurement run;
    char elf[256];

    /* A peer runs the plain loops, as ours do when they find no predictor. */
    snprintf(elf, sizeof elf, FOLDER "%s-%s.elf", name, size);
    bench->failed |= measure(OURS("model", "ideal"), elf, &run) != VERDICT_RAN;

    double plain_instructions = reported_instructions();

    for (size_t turn = 0; turn < FAST_ROUNDS * SIMULATORS; turn++) {
        size_t i = turn % SIMULATORS;
        const struct simulator *simulator = &simulators[i];

        if (!bench->present[i] || turn / SIMULATORS >= rounds(i, size, name)) {
            continue;
        }
        if (measure(simulator->command, elf, &run) != VERDICT_RAN) {
            printf("%s failed on %s\n", simulator->name, elf);
            bench->failed = true;
            continue;
        }

        double instructions = is_ours(simulator) ? reported_instructions() : plain_instructions;
        double *speed = &rows[i].speeds[workload];

        *speed = fmax(*speed, instructions / run.cpu_seconds / 1e6);
        rows[i].peak_mib = fmax(rows[i].peak_mib, run.peak_mib);
    }
}

/* The geometric mean of the row's speeds, or of their ratios to a peer's, where both ran. */
static double mean(const struct row *row, const struct row *peer)
{
    double logarithms = 0;
    unsigned count = 0;

    for (size_t i = 0; i < MOST_WORKLOADS; i++) {
        double divisor = peer != NULL ? peer->speeds[i] : 1;

        if (row->speeds[i] > 0 && divisor > 0) {
            logarithms += log(row->speeds[i] / divisor);
            count++;
        }
    }
    return count != 0 ? exp(logarithms / count) : 0;
}

static void print_figure(double figure)
{
    if (figure > 0) {
        printf(" %9.*f", figure < 10 ? 2 : figure < 100, figure);
    } else {
        printf(" %9s", "-");
    }
}

static void print_tables(const struct bench *bench, const char *size, const struct row *rows)
{
    printf("\nMillion instructions a second, %s inputs\n%-14s", size, "");
    for (size_t workload = 0; workload < bench->workload_count; workload++) {
        printf(" %9s", bench->workloads[workload]);
    }
    printf(" %9s %9s\n", "mean", "peak MiB");
    for (size_t i = 0; i < SIMULATORS; i++) {
        printf("%-14s", simulators[i].name);
        for (size_t workload = 0; workload < bench->workload_count; workload++) {
            print_figure(rows[i].speeds[workload]);
        }
        print_figure(mean(&rows[i], NULL));
        print_figure(rows[i].peak_mib);
        putchar('\n');
    }

    printf("\nTimes the speed of each peer, %s inputs\n%-14s", size, "");
    for (size_t peer = 0; peer < PEERS; peer++) {
        printf(" %9.*s", (int)strcspn(simulators[peer].name, " "), simulators[peer].name);
    }
    for (size_t i = PEERS; i < SIMULATORS; i++) {
        printf("\n%-14s", simulators[i].name);
        for (size_t peer = 0; peer < PEERS; peer++) {
            print_figure(mean(&rows[i], &rows[peer]));
        }
    }
    putchar('\n');
}

static void time_size(struct bench *bench, const char *size)
{
    struct row rows[SIMULATORS] = {0};

    for (size_t workload = 0; workload < bench->workload_count; workload++) {
        time_workload(bench, size, workload, rows);
    }
    print_tables(bench, size, rows);
}

int main(int argc, char **argv)
{
    struct bench bench = {.workloads = argv + 1, .workload_count = (size_t)argc - 1};

    if (bench.workload_count > MOST_WORKLOADS) {
        fprintf(stderr, "bench: at most %d workloads\n", MOST_WORKLOADS);
        return EXIT_FAILURE;
    }
    setlinebuf(stdout);
    time_start_up(&bench);
    time_size(&bench, "small");
    time_size(&bench, "full");
    return bench.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
