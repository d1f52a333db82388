#include "greatest.h"
#include "rtl/regs/spm_regs.h"
#include "sw/energy/energy.h"
#include "sw/simulate/config.h"

static spmkit_config *cache;

TEST passes_through_the_table(void)
{
    ASSERT_IN_RANGE(5, energy_per_access_pj(cache, 2 << 10), 1e-9);
    ASSERT_IN_RANGE(10, energy_per_access_pj(cache, 8 << 10), 1e-9);
    ASSERT_IN_RANGE(20, energy_per_access_pj(cache, 32 << 10), 1e-9);
    ASSERT_IN_RANGE(27.6, energy_per_access_pj(cache, 64 << 10), 0.05);
    ASSERT_IN_RANGE(100, energy_per_access_pj(cache, 1 << 20), 1e-9);
    ASSERT_EQ(0, energy_per_access_pj(cache, 0));
    PASS();
}

TEST charges_each_memory_for_its_accesses(void)
{
    const spmkit_totals totals = {.counters = {
                                      [SPM_COUNTER_LOADS] = 60,
                                      [SPM_COUNTER_STORES] = 40,
                                      [SPM_COUNTER_READ_BYTES] = 64,
                                      [SPM_COUNTER_WRITE_BYTES] = 16,
                                      [SPM_COUNTER_MARKOV_TRANSITIONS] = 5,
                                  }};
    spmkit_config *config = config_with_preset(cache, "a1");

    /* With a flat table, every on-chip access costs 7 pJ. */
    config_assign(config, "energy.sram_8k", 7);
    config_assign(config, "energy.sram_32k", 7);
    config_assign(config, "energy.sram_1m", 7);
    config_assign(config, "energy.offchip", 1000);
    struct energy energy = energy_of_run(config, &totals);
    spmkit_config_destroy(config);

    ASSERT_EQ(7 * 110, energy.sram_pj);
    ASSERT_EQ(7 * 100, energy.tags_pj);
    ASSERT_EQ(7 * 10, energy.predictor_pj);
    ASSERT_EQ(10000, energy.offchip_pj);
    ASSERT_EQ(11540, energy.total_pj);
    ASSERT_EQ(0, energy_of_run(cache, &totals).predictor_pj);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    spmkit_error error;

    GREATEST_MAIN_BEGIN();
    cache = spmkit_config_create(&error);
    RUN_TEST(passes_through_the_table);
    RUN_TEST(charges_each_memory_for_its_accesses);
    GREATEST_MAIN_END();
}
