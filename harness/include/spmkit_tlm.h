// The Verilated subsystem as a SystemC module with TLM-2.0 sockets. docs/systemc.md is its manual.
//
// It is all in this header, on top of libspmkit, so it suits whichever SystemC and C++ standard the
// platform is built with. It makes no sc_time of its own but multiples of the period it is given.
#ifndef SPMKIT_TLM_H
#define SPMKIT_TLM_H

#ifndef SC_INCLUDE_DYNAMIC_PROCESSES
#define SC_INCLUDE_DYNAMIC_PROCESSES
#endif

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "spmkit.h"

namespace spmkit_tlm
{

using Simulation = std::unique_ptr<spmkit, void (*)(spmkit *)>;

// A custom instruction. Attach it to a payload whose command is TLM_IGNORE_COMMAND.
struct Custom : tlm::tlm_extension<Custom> {
    unsigned funct3 = 0;
    uint32_t rs1 = 0;
    uint32_t rs2 = 0;
    uint32_t result = 0;
    bool executed = false; // stays false at a target that does not know the extension

    tlm::tlm_extension_base *clone() const override
    {
        return new Custom(*this);
    }

    void copy_from(const tlm::tlm_extension_base &other) override
    {
        *this = static_cast<const Custom &>(other);
    }
};

// Cycle 0 starts at time 0.
class Clock
{
  public:
    explicit Clock(const sc_core::sc_time &period) : ticks_(period.value())
    {
        if (ticks_ == 0) {
            SC_REPORT_ERROR("spmkit", "the clock period is less than the time resolution");
        }
    }

    // The cycles that have ended by now.
    uint64_t now() const
    {
        return sc_core::sc_time_stamp().value() / ticks_;
    }

    // The first cycle that starts at or after this delay from now.
    uint64_t cycle_after(const sc_core::sc_time &delay) const
    {
        return cycles_in(sc_core::sc_time_stamp() + delay);
    }

    // Rounded up.
    uint64_t cycles_in(const sc_core::sc_time &time) const
    {
        return time.value() / ticks_ + (time.value() % ticks_ != 0);
    }

    // From now to the start of a cycle, or 0 if that is past.
    sc_core::sc_time delay_to(uint64_t cycle) const
    {
        const uint64_t now_ticks = sc_core::sc_time_stamp().value();

        return sc_core::sc_time::from_value(std::max(cycle * ticks_, now_ticks) - now_ticks);
    }

  private:
    uint64_t ticks_;
};

inline void describe(tlm::tlm_generic_payload &payload, const spmkit_transfer &transfer)
{
    payload.set_command(transfer.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(transfer.address);
    payload.set_data_ptr(transfer.bytes);
    payload.set_data_length(transfer.size_bytes);
    payload.set_streaming_width(transfer.size_bytes);
    payload.set_byte_enable_ptr(const_cast<uint8_t *>(transfer.enables));
    payload.set_byte_enable_length(transfer.enables != nullptr ? transfer.size_bytes : 0);
}

// Returns the cycles that the target took, whether it waited or added to the delay.
template <typename Socket>
uint64_t transport(Socket &socket, tlm::tlm_generic_payload &payload, const Clock &clock,
                   uint64_t cycle)
{
    sc_core::sc_time delay = clock.delay_to(cycle);
    const sc_core::sc_time start = sc_core::sc_time_stamp() + delay;

    socket->b_transport(payload, delay);

    const sc_core::sc_time end = sc_core::sc_time_stamp() + delay;

    return end > start ? clock.cycles_in(end - start) : 0;
}

template <typename Socket> bool transport_debug(Socket &socket, const spmkit_transfer &transfer)
{
    tlm::tlm_generic_payload payload;

    describe(payload, transfer);
    return socket->transport_dbg(payload) == transfer.size_bytes;
}

class Subsystem : public sc_core::sc_module
{
  public:
    tlm_utils::simple_target_socket<Subsystem> data{"data"};        // from the core
    tlm_utils::simple_initiator_socket<Subsystem> memory{"memory"}; // to off-chip memory

    // Of the options, the waveform's, `every_cycle` and `notice` apply.
    Subsystem(const sc_core::sc_module_name &name, const spmkit_config *config,
              const sc_core::sc_time &period, spmkit_options options = {})
        : sc_module(name), clock_(period)
    {
        const spmkit_bus bus = {transfer, debug, nullptr, nullptr, this};
        spmkit_error error;

        options.engine = "rtl";
        options.without_core = true;
        options.memory = &bus;
        simulation_.reset(spmkit_create(config, &options, &error));
        if (!simulation_) {
            SC_REPORT_ERROR("spmkit", error.message);
        }
        data.register_b_transport(this, &Subsystem::b_transport);
        data.register_transport_dbg(this, &Subsystem::transport_dbg);
        sc_core::sc_spawn([this] { work_in_background(); }, "background");
    }

    // For spmkit_read_statistics and spmkit_read_predictors.
    spmkit *simulation() const
    {
        return simulation_.get();
    }

  private:
    static bool transfer(void *context, spmkit_transfer *transfer)
    {
        Subsystem &self = *static_cast<Subsystem *>(context);
        tlm::tlm_generic_payload payload;

        describe(payload, *transfer);
        transfer->latency_cycles = transport(self.memory, payload, self.clock_, transfer->cycle);
        return payload.is_response_ok();
    }

    static bool debug(void *context, spmkit_transfer *transfer)
    {
        return transport_debug(static_cast<Subsystem *>(context)->memory, *transfer);
    }

    // With the lock held.
    void run(uint64_t until_cycle)
    {
        const spmkit_outcome outcome = spmkit_run(simulation(), until_cycle);

        if (outcome.stop != SPMKIT_PAUSED) {
            SC_REPORT_ERROR("spmkit", outcome.message);
        }
    }

    // Prefetches, copies and write-backs go on between accesses. At rest, this waits for no time,
    // so it never keeps a finished platform running.
    void work_in_background()
    {
        for (;;) {
            lock_.lock();
            run(clock_.now());

            const uint64_t cycle = spmkit_next_cycle(simulation());

            lock_.unlock();
            if (cycle == UINT64_MAX) {
                wait(accessed_);
            } else {
                wait(clock_.delay_to(cycle + 1), accessed_);
            }
        }
    }

    static bool fits(const tlm::tlm_generic_payload &payload)
    {
        return payload.get_address() <= UINT32_MAX &&
               payload.get_address() + payload.get_data_length() <= UINT64_C(1) << 32;
    }

    tlm::tlm_response_status request(tlm::tlm_generic_payload &payload, uint64_t cycle)
    {
        const unsigned size_bytes = payload.get_data_length();
        const unsigned enable_count = payload.get_byte_enable_length();
        std::vector<uint8_t> enables;
        spmkit_transfer transfer = {};
        spmkit_error error;

        if (!fits(payload)) {
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
        }
        if (payload.get_streaming_width() != 0 && payload.get_streaming_width() < size_bytes) {
            return tlm::TLM_BURST_ERROR_RESPONSE;
        }
        if (payload.get_byte_enable_ptr() != nullptr && enable_count == 0) {
            return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
        }
        for (unsigned i = 0; payload.get_byte_enable_ptr() != nullptr && i < size_bytes; i++) {
            enables.push_back(payload.get_byte_enable_ptr()[i % enable_count]);
        }
        transfer.cycle = cycle;
        transfer.address = static_cast<uint32_t>(payload.get_address());
        transfer.size_bytes = size_bytes;
        transfer.bytes = payload.get_data_ptr();
        transfer.enables = enables.empty() ? nullptr : enables.data();
        transfer.write = payload.is_write();
        return spmkit_request(simulation(), &transfer, &error) ? tlm::TLM_OK_RESPONSE
                                                               : tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }

    tlm::tlm_response_status execute(Custom &extension, uint64_t cycle)
    {
        spmkit_custom custom = {cycle, extension.funct3, extension.rs1, extension.rs2, 0, 0};
        spmkit_error error;

        extension.executed = spmkit_execute(simulation(), &custom, &error);
        extension.result = custom.result;
        return extension.executed ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
    }

    void b_transport(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay)
    {
        const uint64_t cycle = clock_.cycle_after(delay);
        const bool moves_data = payload.is_read() || payload.is_write();
        Custom *custom = payload.get_extension<Custom>();

        if (!moves_data && custom == nullptr) {
            payload.set_response_status(tlm::TLM_OK_RESPONSE);
            return;
        }

        const std::lock_guard<sc_core::sc_mutex> guard(lock_);

        run(std::min(cycle, clock_.now()));
        payload.set_response_status(moves_data ? request(payload, cycle) : execute(*custom, cycle));
        run(0);
        delay = clock_.delay_to(std::max(cycle, spmkit_cycle(simulation())));
        if (spmkit_next_cycle(simulation()) != UINT64_MAX) {
            accessed_.notify(sc_core::SC_ZERO_TIME);
        }
    }

    unsigned transport_dbg(tlm::tlm_generic_payload &payload)
    {
        const auto address = static_cast<uint32_t>(payload.get_address());
        const unsigned size_bytes = payload.get_data_length();
        uint8_t *bytes = payload.get_data_ptr();
        spmkit_error error;

        if (!fits(payload) || size_bytes == 0) {
            return 0;
        }
        if (payload.is_write()) {
            return spmkit_poke(simulation(), address, bytes, size_bytes, &error) ? size_bytes : 0;
        }
        return payload.is_read() && spmkit_peek(simulation(), address, bytes, size_bytes, &error)
                   ? size_bytes
                   : 0;
    }

    const Clock clock_;
    Simulation simulation_{nullptr, spmkit_destroy};
    sc_core::sc_mutex lock_;
    sc_core::sc_event accessed_;
};

} // namespace spmkit_tlm

#endif
