#include "tests/rtl/bench/bench.h"

#include <err.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/rtl/bench/driver.h"
#include "tests/support/shell.h"

void bench_fail(struct bench *bench, const char *format, ...)
{
    char text[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bench->failure = formatted("cycle %" PRIu64 ": %s", bench->cycle, text);
    longjmp(bench->after_failure, 1);
}

void bench_print(const struct bench *bench, const char *format, ...)
{
    va_list arguments;

    printf("%8" PRIu64 "  ", bench->cycle);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

static void step(struct bench *bench)
{
    const char *broken = bench->ops->step(bench->device, &bench->pins);

    REQUIRE(bench, !broken, "%s", broken);
    bench->cycle++;
}

/* One edge is enough. */
static void reset(struct bench *bench)
{
    struct pins *pins = &bench->pins;

    LOG(bench, "reset");
    COVER(bench, RESET_READING, bench->memory.read_count > 0);
    COVER(bench, RESET_WRITING, bench->memory.answered != bench->memory.announced);
    COVER(bench, RESET_ACCESS, bench->port.outstanding);
    COVER(bench, RESET_INSTRUCTION, pins->ext_valid_i);
    pins->rst_ni = pins->obi_req_i = pins->ext_valid_i = pins->axi_r_valid_i = pins->axi_b_valid_i =
        0;
    do {
        step(bench);
        REQUIRE(bench,
                !(pins->axi_ar_valid_o | pins->axi_aw_valid_o | pins->axi_w_valid_o |
                  pins->obi_rvalid_o | pins->error_o),
                "an output is active in reset");
    } while (chance(&bench->random, 25));
    pins->rst_ni = 1;

    bench->port = (struct port){0};
    bench->tables = (struct tables){.faults = 1};
    bench->memo = (struct memo){0};
    hostile_reset(&bench->memory);
    reference_reset(bench);
}

void bench_tick(struct bench *bench)
{
    const struct pins *pins = &bench->pins;

    if (bench->cycle == bench->reset_cycle) {
        reset(bench);
        longjmp(bench->after_reset, 1);
    }
    port_tick(bench);
    hostile_tick(bench);
    reference_tick(bench);

    bench->coverage->busy_cycles += !pins->quiet_o;

    bool rests = is_at_rest(pins);
    COVER(bench, QUIET, rests);
    COVER(bench, QUIET_WAITING, rests && bench->port.outstanding);
    step(bench);
}

void bench_idle(struct bench *bench, unsigned cycles)
{
    for (unsigned i = 0; i < cycles; i++) {
        bench_tick(bench);
    }
}

void bench_settle(struct bench *bench)
{
    for (uint32_t cycles = 0; !bench->pins.quiet_o || !hostile_idle(&bench->memory); cycles++) {
        REQUIRE(bench, cycles < bench->patience_cycles, "the subsystem never comes to rest");
        bench_tick(bench);
    }
}

static void run(struct bench *bench, bench_scenario *scenario)
{
    if (setjmp(bench->after_failure) == 0) {
        reset(bench);
        bench->features = drive_read(bench, SPM_REG_FEATURES);
        scenario(bench);
        bench->reset_cycle = 0;
        drive_final_checks(bench);
    }
}

const char *bench_run(const char *geometry, uint32_t seed, bench_scenario *scenario,
                      struct coverage *coverage)
{
    struct coverage ignored = {0};
    struct bench *bench = calloc(1, sizeof *bench);

    if (!bench) {
        errx(EXIT_FAILURE, "out of memory");
    }
    bench->geometry = geometry_load(geometry);
    bench->ops = device_load(geometry);
    bench->device = bench->ops->create(seed);
    bench->random = seed;
    bench->patience_cycles = 100000;
    bench->reference.salt = random_bits(&bench->random);
    bench->logs = getenv("BENCH_LOG") != NULL;
    bench->coverage = coverage ? coverage : &ignored;
    bench->memory.temper = (struct temper){.capacity = MOST_BURSTS};

    uint64_t collisions = bench->ops->collisions();
    run(bench, scenario);
    bench->coverage->cases[CASE_RAM_COLLISION] += bench->ops->collisions() - collisions;
    bench->coverage->cycles += bench->cycle;
    bench->coverage->features = bench->features;

    const char *failure =
        bench->failure ? formatted("%s, seed %u, %s", geometry, seed, bench->failure) : NULL;
    bench->ops->destroy(bench->device);
    reference_destroy(&bench->reference);
    free(bench);
    return failure;
}
