/* Each rule of the bus checkers fires under Verilator when it is broken, and no sooner.
 *
 * A script gives the pins of each cycle; those that it does not name are low. */
#include "greatest.h"
#include "tests/rtl/bench/device.h"
#include "tests/rtl/bench/random.h"
#include "tests/support/shell.h"

#define BURST(id, address, beats, size)                                                            \
    ((uint64_t)(id) << 44 | (uint64_t)(address) << 12 | ((beats)-1) << 4 | (size) << 1)

#define REQ .obi_req_i = 1, .obi_be_i = 0xf
#define GRANT REQ, .obi_gnt_o = 1
#define AR(...) .axi_ar_valid_o = 1, .axi_ar_ready_i = 1, .axi_ar_o = BURST(__VA_ARGS__)
#define AW(...) .axi_aw_valid_o = 1, .axi_aw_ready_i = 1, .axi_aw_o = BURST(0, __VA_ARGS__)
#define R(id, last)                                                                                \
    .axi_r_valid_i = 1, .axi_r_ready_o = 1, .axi_r_id_i = (id), .axi_r_last_i = (last)
#define W(last) .axi_w_valid_o = 1, .axi_w_ready_i = 1, .axi_w_last_o = (last)
#define B .axi_b_valid_i = 1, .axi_b_ready_o = 1

/* The last cycle breaks the rule. */
struct script {
    const char *rule;
    size_t length;
    struct pins cycles[4];
};

#define SCRIPT(rule, ...)                                                                          \
    {                                                                                              \
        rule, COUNT_OF(((struct pins[]){__VA_ARGS__})),                                            \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* clang-format off */
static const struct script puppet_scripts[] = {
    SCRIPT("OBI request: valid fell", {REQ}, {0}),
    SCRIPT("u_request.StaysStable", {REQ}, {REQ, .obi_addr_i = 4}),
    SCRIPT("u_request.StaysStable", {REQ, .obi_we_i = 1}, {REQ, .obi_we_i = 1, .obi_wdata_i = 1}),
    SCRIPT("u_request.StaysStable", {REQ}, {REQ, .obi_wdata_i = 1}, {REQ, .obi_we_i = 1}),
    SCRIPT("u_request.StaysStable", {REQ}, {.obi_req_i = 1, .obi_be_i = 1}),
    SCRIPT("SomeByteEnabled", {.obi_req_i = 1, .obi_gnt_o = 1}),
    SCRIPT("OneAtATime", {GRANT}, {GRANT}),
    SCRIPT("OneAtATime", {GRANT, .obi_rvalid_o = 1}),
    SCRIPT("ResponseWasRequested", {GRANT}, {.obi_rvalid_o = 1}, {.obi_rvalid_o = 1}),

    SCRIPT("u_ar.StaysValid", {.axi_ar_valid_o = 1}, {0}),
    SCRIPT("u_ar.StaysStable", {.axi_ar_valid_o = 1}, {AR(1, 0, 1, 0)}),
    SCRIPT("ReadIsLegal", {AR(0, 0xff0, 2, 3)}, {AR(0, 0xff8, 2, 3)}),
    SCRIPT("ReadIsLegal", {AR(0, 0, 16, 3)}, {AR(0, 0, 17, 3)}),
    SCRIPT("ReadIsLegal", {AR(0, 0, 1, 4)}),
    SCRIPT("AXI R: valid fell", {AR(0, 0, 1, 3)}, {.axi_r_valid_i = 1}, {0}),
    SCRIPT("u_r.StaysStable",
           {.axi_r_valid_i = 1}, {.axi_r_valid_i = 1, .axi_r_data_i = {[7] = 1}}),
    SCRIPT("u_r.StaysStable",
           {.axi_r_valid_i = 1}, {.axi_r_valid_i = 1, .axi_r_resp_i = 2}),
    SCRIPT("ReadWasRequested", {AR(1, 0, 1, 3)}, {R(2, 1)}),
    SCRIPT("ReadWasRequested", {AR(1, 0, 1, 3)}, {R(65, 1)}),
    SCRIPT("ReadWasRequested", {AR(1, 0, 1, 3), R(1, 1)}),
    SCRIPT("ReadWasRequested", {AR(1, 0, 1, 3)}, {R(1, 1)}, {R(1, 1)}),
    SCRIPT("ReadLastIsLast", {AR(1, 0, 2, 3)}, {R(1, 1)}),
    SCRIPT("ReadLastIsLast", {AR(1, 0, 2, 3)}, {R(1, 0)}, {R(1, 0)}),

    SCRIPT("u_aw.StaysValid", {.axi_aw_valid_o = 1}, {0}),
    SCRIPT("u_aw.StaysStable", {.axi_aw_valid_o = 1}, {AW(8, 1, 0)}),
    SCRIPT("WriteIsLegal", {AW(0xff0, 2, 3)}, {AW(0xff8, 2, 3)}),
    SCRIPT("AXI W: valid fell", {.axi_w_valid_o = 1}, {0}),
    SCRIPT("u_w.StaysStable", {.axi_w_valid_o = 1}, {W(0), .axi_w_data_o = {1}}),
    SCRIPT("u_w.StaysStable", {.axi_w_valid_o = 1}, {W(0), .axi_w_strb_o = 0x80}),
    SCRIPT("LengthMatchesData", {W(1)}, {AW(0, 2, 3)}),
    SCRIPT("LengthMatchesData", {W(0)}, {W(1)}, {AW(0, 1, 3)}),
    SCRIPT("DataMatchesLength", {AW(0, 2, 3)}, {W(1)}),
    SCRIPT("DataMatchesLength", {AW(0, 2, 3), W(0)}, {W(0)}),
    SCRIPT("StrobesMatchAddress", {AW(2, 1, 1)}, {W(1), .axi_w_strb_o = 0x1c}),
    SCRIPT("AddressMatchesStrobes", {W(1), .axi_w_strb_o = 0x0e}, {AW(2, 1, 1)}),
    SCRIPT("ResponseFollowsWrite", {AW(0, 1, 3)}, {B}),
    SCRIPT("ResponseFollowsWrite", {W(1)}, {B}),
    SCRIPT("ResponseFollowsWrite", {AW(0, 1, 3), W(1)}, {B}, {B}),

    SCRIPT("QuietLasts", {.quiet_o = 1}, {0}),
    SCRIPT("QuietLasts", {.quiet_o = 1}, {.quiet_o = 1, .axi_ar_valid_o = 1}),
    SCRIPT("changed while quiet: spm_subsystem__DOT__restless_q",
           {.error_o = 1}, {.quiet_o = 1}, {.quiet_o = 1, .error_o = 1}),
};

/* These play the core and memory alone, to show that the checkers are bound into the real thing. */
static const struct script subsystem_scripts[] = {
    SCRIPT("SomeByteEnabled", {.obi_req_i = 1}),
    SCRIPT("OBI request: valid fell", {REQ}, {REQ}, {0}),
    SCRIPT("ReadWasRequested", {.axi_r_valid_i = 1}),
    SCRIPT("ResponseFollowsWrite", {.axi_b_valid_i = 1}),
};
/* clang-format on */

#define COPY_PIN(name) memcpy(&pins.name, &script->cycles[i].name, sizeof pins.name);

TEST last_cycle_is_caught(const char *geometry, const struct script *script)
{
    const struct device_ops *ops = device_load(geometry);
    struct device *device = ops->create(1);
    struct pins pins = {0};
    const char *broken = ops->step(device, &pins);
    size_t i = 0;

    greatest_set_test_suffix(script->rule);
    for (; i < script->length && !broken; i++) {
        INPUT_PINS(COPY_PIN, COPY_PIN)
        if (strcmp(geometry, "puppet") == 0) {
            OUTPUT_PINS(COPY_PIN, COPY_PIN)
        }
        pins.rst_ni = 1;
        broken = ops->step(device, &pins);
    }
    broken = formatted("%s", broken ? broken : "nothing fired");
    ops->destroy(device);
    ASSERT_CONTAINS(broken, script->rule);
    ASSERT_EQ_FMT(script->length, i, "%zu");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < COUNT_OF(puppet_scripts); i++) {
        RUN_TESTp(last_cycle_is_caught, "puppet", &puppet_scripts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(subsystem_scripts); i++) {
        RUN_TESTp(last_cycle_is_caught, "tiny", &subsystem_scripts[i]);
    }
    GREATEST_MAIN_END();
}
