/* A Verilated spm_subsystem, as a clock and pins. Each geometry is a shared object. */
#ifndef TESTS_RTL_BENCH_DEVICE_H
#define TESTS_RTL_BENCH_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_BEAT_BYTES = 32
};

/* clang-format off */
#define INPUT_PINS(PIN, DATA) \
    PIN(rst_ni) PIN(obi_req_i) PIN(obi_addr_i) PIN(obi_we_i) PIN(obi_be_i) PIN(obi_wdata_i) \
    PIN(ext_valid_i) PIN(ext_funct3_i) PIN(ext_rs1_i) PIN(ext_rs2_i) \
    PIN(axi_ar_ready_i) PIN(axi_aw_ready_i) PIN(axi_w_ready_i) PIN(axi_b_valid_i) \
    PIN(axi_b_resp_i) PIN(axi_r_valid_i) PIN(axi_r_id_i) PIN(axi_r_resp_i) PIN(axi_r_last_i) \
    DATA(axi_r_data_i)

#define OUTPUT_PINS(PIN, DATA) \
    PIN(obi_gnt_o) PIN(obi_rvalid_o) PIN(obi_rdata_o) PIN(obi_err_o) PIN(axi_ar_valid_o) \
    PIN(axi_ar_o) PIN(axi_r_ready_o) PIN(axi_aw_valid_o) PIN(axi_aw_o) PIN(axi_w_valid_o) \
    PIN(axi_w_strb_o) PIN(axi_w_last_o) PIN(axi_b_ready_o) PIN(error_o) PIN(quiet_o) \
    PIN(ext_ready_o) PIN(ext_result_o) PIN(ext_err_o) DATA(axi_w_data_o)
/* clang-format on */

#define PIN_FIELD(name) uint64_t name;
#define DATA_FIELD(name) uint8_t name[MOST_BEAT_BYTES];

struct pins {
    INPUT_PINS(PIN_FIELD, DATA_FIELD)
    OUTPUT_PINS(PIN_FIELD, DATA_FIELD)
};

/* Whether `quiet_o` promises that the next edge changes nothing. */
static inline bool is_at_rest(const struct pins *pins)
{
    bool takes_request = (pins->obi_req_i || pins->ext_valid_i) && pins->obi_gnt_o;

    return pins->rst_ni && pins->quiet_o && !takes_request && !pins->axi_r_valid_i &&
           !pins->axi_b_valid_i;
}

struct device;

struct device_ops {
    /* Every flip-flop and RAM word starts with random bits. */
    struct device *(*create)(uint32_t seed);
    void (*destroy)(struct device *device);

    /* Applies the inputs, gives a clock edge, and reads the next cycle's outputs. Returns NULL, or
     * what was broken: an assertion, the promise of `quiet_o`, or that no output follows an input.
     */
    const char *(*step)(struct device *device, struct pins *pins);

    /* Cycles so far in which the two ports of a RAM met in a word that one of them wrote. */
    uint64_t (*collisions)(void);
};

/* The parameters that the bench needs to know. */
struct geometry {
    uint32_t size_bytes, block_bytes, ways, way_bytes, beat_bytes;
    uint32_t max_burst_beats, reads, copy_queue, counter_bits;
    uint32_t dtlb_entries, sub_pages, stamp_bits, features;
    uint32_t direct_base, register_base, cacheable_first, cacheable_last;
};

/* Both take a name in tests/rtl/geometries, and end the program if they fail. DEVICES in the
 * environment names another folder of devices than that of `make test`. */
const struct device_ops *device_load(const char *name);
struct geometry geometry_load(const char *name);

#endif
