// Joins the AXI ports of a Verilated top, named as spm_subsystem's, to off-chip memory.
#ifndef HARNESS_VERILATED_AXI_PORT_H
#define HARNESS_VERILATED_AXI_PORT_H

#include <cstring>

#include "harness/memory/axi_memory.h"

constexpr uint8_t axi_slave_error = 2;

// The fields of spm_pkg::axi_burst_t.
struct AxiBurst {
    uint64_t bits;

    uint8_t id() const
    {
        return static_cast<uint8_t>(bits >> 44);
    }
    uint32_t address() const
    {
        return static_cast<uint32_t>(bits >> 12);
    }
    uint32_t beats() const
    {
        return static_cast<uint8_t>(bits >> 4) + 1U;
    }
};

// Drives the inputs for `cycle` and carries out its handshakes; the caller then gives the clock
// edge. No AXI output of the subsystem depends on an input, so they need no evaluation first.
template <typename Top> inline void serve_axi(Top &top, axi_memory *memory, uint64_t cycle)
{
    top.axi_b_valid_i = axi_memory_response_cycle(memory) <= cycle;
    if (top.axi_b_valid_i && top.axi_b_ready_o) {
        top.axi_b_resp_i =
            memory->write_failed[memory->writes_answered % AXI_MOST_WRITES] ? axi_slave_error : 0;
        axi_memory_send_response(memory);
    }

    top.axi_r_valid_i = axi_memory_beat_cycle(memory) <= cycle;
    if (top.axi_r_valid_i) {
        const axi_read *read = axi_memory_oldest_read(memory);

        top.axi_r_id_i = read->id;
        top.axi_r_resp_i = read->failed ? axi_slave_error : 0;
        top.axi_r_last_i = read->sent_bytes + sizeof top.axi_r_data_i == read->bytes;
        std::memcpy(&top.axi_r_data_i, read->data + read->sent_bytes, sizeof top.axi_r_data_i);
        if (top.axi_r_ready_o) {
            axi_memory_send_beat(memory, cycle);
        }
    }

    if (top.axi_ar_valid_o) {
        top.axi_ar_ready_i = offchip_accept_cycle(&memory->offchip) <= cycle;
        if (top.axi_ar_ready_i) {
            const AxiBurst burst{top.axi_ar_o};

            axi_memory_accept_read(memory, cycle, burst.id(), burst.address(), burst.beats());
        }
    }

    if (top.axi_aw_valid_o) {
        top.axi_aw_ready_i = 1;
        axi_memory_accept_write(memory, AxiBurst{top.axi_aw_o}.address());
    }

    if (top.axi_w_valid_o) {
        top.axi_w_ready_i = memory->offchip.write_bus_cycle <= cycle;
        if (top.axi_w_ready_i) {
            axi_memory_accept_beat(memory, cycle,
                                   reinterpret_cast<const uint8_t *>(&top.axi_w_data_o),
                                   top.axi_w_strb_o, top.axi_w_last_o);
        }
    }
}

#endif
