/* The data port without a core, also from several threads. */
#include <pthread.h>
#include <stdlib.h>

#include "greatest.h"
#include "tests/harness/simulation/rig.h"

enum {
    SPAN_BYTES = 1 << 18
};

static spmkit *create(const char *preset, spmkit_options options, spmkit_error *error)
{
    spmkit_config *config = spmkit_config_create(error);
    spmkit *simulation =
        spmkit_config_load(config, preset, error) ? spmkit_create(config, &options, error) : NULL;

    spmkit_config_destroy(config);
    return simulation;
}

struct job {
    const char *engine;
    bool right;
    spmkit_statistics statistics;
};

/* Any sizes, alignments and enables, against a plain array. */
static void *exercise(void *argument)
{
    struct job *job = argument;
    spmkit_error error;
    spmkit *simulation =
        create("default", (spmkit_options){.engine = job->engine, .without_core = true}, &error);
    uint8_t *shadow = calloc(1, SPAN_BYTES + 16);
    unsigned seed = 7;

    job->right = simulation != NULL;
    for (int turn = 0; turn < 8000 && job->right; turn++) {
        uint8_t bytes[16], enables[16], seen[16];
        uint32_t offset = rand_r(&seed) % 2 ? rand_r(&seed) % SPAN_BYTES : rand_r(&seed) % 64;
        spmkit_transfer transfer = {
            .address = 0x80000000 + offset, .bytes = bytes, .enables = enables};

        transfer.cycle = spmkit_cycle(simulation) + rand_r(&seed) % 4;
        transfer.size_bytes = 1 + rand_r(&seed) % 16;
        transfer.write = rand_r(&seed) % 2;
        for (uint32_t i = 0; i < transfer.size_bytes; i++) {
            bytes[i] = (uint8_t)rand_r(&seed);
            enables[i] = rand_r(&seed) % 5 ? 0xff : 0;
        }
        job->right = spmkit_request(simulation, &transfer, &error) &&
                     spmkit_peek(simulation, transfer.address, seen, transfer.size_bytes, &error);
        for (uint32_t i = 0; i < transfer.size_bytes && job->right; i++) {
            shadow[offset + i] = transfer.write && enables[i] ? bytes[i] : shadow[offset + i];
            job->right = seen[i] == shadow[offset + i] && (!enables[i] || bytes[i] == seen[i]);
        }
    }
    if (simulation != NULL) {
        spmkit_read_statistics(simulation, &job->statistics);
    }
    spmkit_destroy(simulation);
    free(shadow);
    return NULL;
}

TEST instances_in_threads_are_right_and_alike(void)
{
    struct job jobs[] = {
        {.engine = "rtl"}, {.engine = "rtl"}, {.engine = "model"}, {.engine = "lockstep"}};
    pthread_t threads[4];

    for (size_t i = 0; i < 4; i++) {
        ASSERT_EQ(0, pthread_create(&threads[i], NULL, exercise, &jobs[i]));
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < 4; i++) {
        ASSERTm(jobs[i].engine, jobs[i].right);
        ASSERT_EQ(
            0, memcmp(&jobs[0].statistics.whole, &jobs[i].statistics.whole, sizeof(spmkit_totals)));
    }
    ASSERT_GT(spmkit_counter(&jobs[0].statistics.whole, "write_backs"), 100);
    PASS();
}

TEST errors_are_returned_and_the_port_goes_on(const char *engine)
{
    spmkit_error error;
    spmkit *simulation =
        create("cache", (spmkit_options){.engine = engine, .without_core = true}, &error);
    uint32_t word;
    spmkit_transfer load = {.address = 0x40000000, .size_bytes = 4, .bytes = (uint8_t *)&word};

    ASSERT(!spmkit_request(simulation, &load, &error));
    ASSERT_STR_EQ("bus error: load from 0x40000000", error.message);
    load.address = 0xfffffffe;
    ASSERT(!spmkit_request(simulation, &load, &error));
    ASSERT(!spmkit_execute(simulation, &(spmkit_custom){0}, &error));
    ASSERT(!spmkit_set_register(simulation, 1, 0, &error));
    ASSERT(!spmkit_observe(simulation, NULL, &error));
    ASSERT(!spmkit_symbol(simulation, "main", &word));
    ASSERT_EQ(1000, spmkit_run(simulation, 1000).cycle);
    load.address = 0;
    ASSERT(spmkit_request(simulation, &load, &error));
    ASSERT_EQ(1000, load.cycle);
    ASSERT_EQ(209, load.latency_cycles);
    spmkit_destroy(simulation);
    PASS();
}

TEST options_that_clash_are_refused(void)
{
    const spmkit_bus bus = {0};
    const spmkit_options clashes[] = {
        {.without_core = true, .program = "a.elf"},
        {.without_core = true, .engine = "soc"},
        {.without_core = true, .memory = &bus},
        {.without_core = true, .engine = "rtl", .memory = &bus},
        {.without_core = true, .wave_path = "w.fst", .wave_window.function = "main"},
    };
    spmkit_error error;

    for (size_t i = 0; i < sizeof clashes / sizeof *clashes; i++) {
        ASSERT_EQ(NULL, create("cache", clashes[i], &error));
    }
    PASS();
}

/* The copy has four thousand million rows. */
TEST a_long_wait_for_the_dma_can_be_cut_short(const char *command, int status)
{
    const char *program = assemble("li s0, REGISTERS; li t0, 1; sw t0, 0x18(s0)\n"
                                   "li t0, DATA; sw t0, 0x80(s0); li t0, DIRECT; sw t0, 0x84(s0)\n"
                                   "li t0, 4096; sw t0, 0x88(s0); li t0, -1; sw t0, 0x8c(s0)\n"
                                   "sw t0, 0x98(s0); li t0, 1; sw t0, 0xa4(s0)");
    struct outcome run = shell("timeout -s KILL 60 %s %s", command, program);

    ASSERT_EQm(run.err, status, run.status);
    ASSERT_CONTAINS(run.err, "did not finish");
    PASS();
}

TEST the_example_runs(void)
{
    struct outcome run = shell("build/examples/bench");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "the slowest load took ");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(instances_in_threads_are_right_and_alike);
    RUN_TEST1(errors_are_returned_and_the_port_goes_on, "model");
    RUN_TEST1(errors_are_returned_and_the_port_goes_on, "rtl");
    RUN_TEST(options_that_clash_are_refused);
    RUN_TESTp(a_long_wait_for_the_dma_can_be_cut_short, "spmkit run --max-cycles 50k", 124);
    RUN_TESTp(a_long_wait_for_the_dma_can_be_cut_short,
              "spmkit run --engine model --max-cycles 50k", 124);
    RUN_TESTp(a_long_wait_for_the_dma_can_be_cut_short,
              "timeout --preserve-status -s INT 1 spmkit run --engine model", 130);
    RUN_TEST(the_example_runs);
    GREATEST_MAIN_END();
}
