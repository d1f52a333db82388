// Drives the subsystem's sockets as other platforms would. Its argument picks how memory answers.
#include <spmkit_tlm.h>

#include <cstdio>
#include <cstring>
#include <string>

#include "rtl/regs/spm_regs.h"

using namespace sc_core;

#define CHECK(condition) check(condition, #condition, __LINE__)

namespace
{

constexpr uint32_t memory_base = 0x80000000, memory_bytes = 1 << 20;
constexpr uint32_t registers = 0x41000000, direct = 0x40000000;
constexpr unsigned latency_cycles = 30;

int failures;
bool done;

void check(bool holds, const char *text, int line)
{
    if (!holds) {
        std::printf("line %d: %s\n", line, text);
        failures++;
    }
}

struct Bench : sc_module {
    tlm_utils::simple_initiator_socket<Bench> core{"core"};
    tlm_utils::simple_target_socket<Bench> port{"port"};
    std::vector<uint8_t> bytes = std::vector<uint8_t>(memory_bytes);
    const sc_time period;
    const bool waits;
    sc_time taken;

    Bench(const sc_module_name &name, const sc_time &clock_period, bool memory_waits)
        : sc_module(name), period(clock_period), waits(memory_waits)
    {
        port.register_b_transport(this, &Bench::serve);
        port.register_transport_dbg(this, &Bench::copy);
        sc_spawn([this] {
            moves_data();
            sees_dirty_data();
            reports_errors();
            works_in_the_background();
            serves_two_initiators();
            executes_instructions();
            done = true;
        });
    }

    unsigned copy(tlm::tlm_generic_payload &payload)
    {
        const uint64_t offset = payload.get_address() - memory_base;
        const uint8_t *enables = payload.get_byte_enable_ptr();

        for (unsigned i = 0; i < payload.get_data_length(); i++) {
            if (offset + i >= memory_bytes) {
                return 0;
            }
            if (payload.is_read()) {
                payload.get_data_ptr()[i] = bytes[offset + i];
            } else if (enables == nullptr || enables[i] != 0) {
                bytes[offset + i] = payload.get_data_ptr()[i];
            }
        }
        return payload.get_data_length();
    }

    void serve(tlm::tlm_generic_payload &payload, sc_time &delay)
    {
        delay += period * latency_cycles;
        if (waits) {
            wait(delay);
            delay = SC_ZERO_TIME;
        }
        payload.set_response_status(copy(payload) != 0 ? tlm::TLM_OK_RESPONSE
                                                       : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }

    tlm::tlm_response_status send(tlm::tlm_generic_payload &payload)
    {
        const sc_time start = sc_time_stamp();
        sc_time delay;

        core->b_transport(payload, delay);
        wait(delay);
        taken = sc_time_stamp() - start;
        return payload.get_response_status();
    }

    static spmkit_transfer transfer(bool write, uint32_t address, void *data, uint32_t size_bytes)
    {
        return {0, address, size_bytes, static_cast<uint8_t *>(data), nullptr, write, 0, 0};
    }

    tlm::tlm_response_status move(bool write, uint32_t address, void *data, uint32_t size_bytes)
    {
        tlm::tlm_generic_payload payload;

        spmkit_tlm::describe(payload, transfer(write, address, data, size_bytes));
        return send(payload);
    }

    void store(uint32_t address, uint32_t word)
    {
        CHECK(move(true, address, &word, 4) == tlm::TLM_OK_RESPONSE);
    }

    uint32_t load(uint32_t address)
    {
        uint32_t word = 0;

        CHECK(move(false, address, &word, 4) == tlm::TLM_OK_RESPONSE);
        return word;
    }

    void moves_data()
    {
        char text[] = "0123456789", other[] = "abcdefghij", back[sizeof text];
        uint8_t every_other[] = {0xff, 0};
        tlm::tlm_generic_payload payload;

        store(registers + SPM_REG_PREFETCH_ENABLE, 0);
        load(memory_base + 0x5000);
        CHECK(taken == period * (latency_cycles + 10));
        load(memory_base + 0x5000);
        CHECK(taken == period * 2);

        CHECK(move(true, memory_base + 29, text, sizeof text) == tlm::TLM_OK_RESPONSE);
        spmkit_tlm::describe(payload, transfer(true, memory_base + 29, other, sizeof other));
        payload.set_byte_enable_ptr(every_other);
        payload.set_byte_enable_length(sizeof every_other);
        CHECK(send(payload) == tlm::TLM_OK_RESPONSE);
        CHECK(move(false, memory_base + 29, back, sizeof back) == tlm::TLM_OK_RESPONSE);
        CHECK(std::strcmp(back, "a1c3e5g7i9") == 0);
    }

    void sees_dirty_data()
    {
        const sc_time start = sc_time_stamp();
        char seen[3] = "", poked[] = "XY";

        CHECK(bytes[29] == 0);
        CHECK(spmkit_tlm::transport_debug(core, transfer(false, memory_base + 29, seen, 2)));
        CHECK(std::strcmp(seen, "a1") == 0);
        CHECK(spmkit_tlm::transport_debug(core, transfer(true, memory_base + 32, poked, 2)));
        CHECK(!spmkit_tlm::transport_debug(core, transfer(false, 0x90000000, seen, 2)));
        CHECK(!spmkit_tlm::transport_debug(core, transfer(false, registers, seen, 2)));
        CHECK(sc_time_stamp() == start);

        store(registers + SPM_REG_RANGE_COMMAND, SPM_RANGE_CLEAN | SPM_RANGE_ALL);
        CHECK(std::strcmp(reinterpret_cast<char *>(&bytes[29]), "a1cXY5g7i9") == 0);
    }

    void reports_errors()
    {
        uint32_t words[2];
        tlm::tlm_generic_payload payload;

        CHECK(move(false, 0x90000000, words, 4) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
        CHECK(move(false, direct, words, 4) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
        spmkit_tlm::describe(payload, transfer(false, memory_base, words, sizeof words));
        payload.set_streaming_width(4);
        CHECK(send(payload) == tlm::TLM_BURST_ERROR_RESPONSE);
        payload.set_streaming_width(8);
        payload.set_address(UINT64_C(1) << 32 | memory_base);
        CHECK(send(payload) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }

    // The copy is unaligned, so memory must keep the bytes beside it.
    void works_in_the_background()
    {
        std::memset(&bytes[0x8000], 7, 16);
        store(registers + SPM_REG_DIRECT_WAYS, 1);
        store(direct, 0x04030201);
        store(registers + SPM_REG_DMA_SOURCE, direct);
        store(registers + SPM_REG_DMA_DESTINATION, memory_base + 0x8001);
        store(registers + SPM_REG_DMA_BYTES, 3);
        store(registers + SPM_REG_DMA_START, 1);
        CHECK(bytes[0x8001] == 7);
        wait(period * 200);
        CHECK(std::memcmp(&bytes[0x8000], "\7\1\2\3\7", 5) == 0);
    }

    void serves_two_initiators()
    {
        const auto work = [this](uint32_t first) {
            for (uint32_t address = first; address < first + 0x20000; address += 0x400) {
                store(address, address);
            }
            for (uint32_t address = first; address < first + 0x20000; address += 0x400) {
                CHECK(load(address) == address);
            }
        };
        sc_process_handle other = sc_spawn([&] { work(memory_base + 0x40000); });

        work(memory_base + 0x80000);
        if (!other.terminated()) {
            wait(other.terminated_event());
        }
    }

    // With tracking off, nothing has a stamp, and no sub-page can be given an owner.
    void executes_instructions()
    {
        tlm::tlm_generic_payload payload;
        auto *custom = new spmkit_tlm::Custom;

        payload.set_extension(custom);
        custom->funct3 = 3;
        custom->rs1 = memory_base;
        CHECK(send(payload) == tlm::TLM_OK_RESPONSE && custom->executed);
        CHECK(custom->result == 0xffffff && taken == period * 3);
        custom->funct3 = 2;
        CHECK(send(payload) == tlm::TLM_GENERIC_ERROR_RESPONSE && !custom->executed);
        custom->funct3 = 7;
        CHECK(send(payload) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
};

} // namespace

int sc_main(int, char **argv)
{
    const std::string mode = argv[1];
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);

    sc_set_time_resolution(1, mode == "coarse" ? SC_US : SC_FS);
    CHECK(spmkit_config_load(config, "default", &error));

    const sc_time period(7, SC_NS);
    spmkit_tlm::Subsystem subsystem("subsystem", config, period);
    Bench bench("bench", period, mode == "waits");

    spmkit_config_destroy(config);
    bench.core.bind(subsystem.data);
    subsystem.memory.bind(bench.port);

    // This returns only if the subsystem comes to rest.
    sc_start();
    CHECK(done);
    return failures != 0;
}
