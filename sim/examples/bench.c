/* A test bench with no core: drives the RTL's data port, and checks the data and the timing. */
#include <inttypes.h>
#include <spmkit.h>

enum {
    WORDS = 32768 /* twice the SRAM */
};

static bool stream(spmkit *simulation, bool write, spmkit_error *error)
{
    uint64_t slowest = 0;

    for (uint32_t i = 0; i < WORDS; i++) {
        uint32_t word = write ? i * i : 0;
        spmkit_transfer transfer = {.cycle = spmkit_cycle(simulation) + 3, /* some idle cycles */
                                    .address = 0x80000000 + 4 * i,
                                    .size_bytes = sizeof word,
                                    .bytes = (uint8_t *)&word,
                                    .write = write};

        if (!spmkit_request(simulation, &transfer, error)) {
            return false;
        }
        if (word != i * i) {
            snprintf(error->message, sizeof error->message, "word %" PRIu32 " is wrong", i);
            return false;
        }
        slowest = transfer.latency_cycles > slowest ? transfer.latency_cycles : slowest;
    }
    printf("the slowest %s took %" PRIu64 " cycles\n", write ? "store" : "load", slowest);
    return true;
}

int main(void)
{
    spmkit_error error;
    spmkit_options options = {.engine = "rtl", .without_core = true};
    spmkit_config *config = spmkit_config_create(&error);
    spmkit *simulation = NULL;

    if (config && spmkit_config_load(config, "default", &error) &&
        spmkit_config_set(config, "memory.latency", "50", &error)) {
        simulation = spmkit_create(config, &options, &error);
    }
    spmkit_config_destroy(config);

    bool good = simulation && stream(simulation, true, &error) && stream(simulation, false, &error);

    if (good) {
        spmkit_statistics statistics;

        spmkit_read_statistics(simulation, &statistics);
        printf("%" PRIu64 " cycles, %" PRIu64 " misses\n", statistics.whole.cycles,
               spmkit_counter(&statistics.whole, "misses"));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    spmkit_destroy(simulation);
    return !good;
}
