// The library's RV32IMAC core as a SystemC module, with its timer, console and host services
// inside.
#ifndef SPMKIT_TLM_CORE_H
#define SPMKIT_TLM_CORE_H

#include "spmkit_tlm.h"

namespace spmkit_tlm
{

class Core : public sc_core::sc_module
{
  public:
    tlm_utils::simple_initiator_socket<Core> data{"data"};
    sc_core::sc_event finished;

    // Of the options, `program` and `host` apply. What they and `config` point at must last until
    // the simulation starts, when the program is loaded by debug transport.
    Core(const sc_core::sc_module_name &name, const spmkit_config *config,
         const sc_core::sc_time &period, const spmkit_options &options)
        : sc_module(name), clock_(period), config_(config), options_(options)
    {
        sc_core::sc_spawn([this] { run(); }, "run");
    }

    // SPMKIT_PAUSED until `finished` is notified.
    const spmkit_outcome &outcome() const
    {
        return outcome_;
    }

    spmkit *simulation() const
    {
        return simulation_.get();
    }

  private:
    // The core gives way this often at least, even if it makes no access.
    static constexpr uint64_t slice_cycles = 1024;

    // Creating the core asks nothing of the bus but debug transport.
    void start_of_simulation() override
    {
        const spmkit_bus bus = {transfer, debug, advance, execute, this};
        spmkit_error error;

        options_.subsystem = &bus;
        simulation_.reset(spmkit_create(config_, &options_, &error));
        options_.subsystem = nullptr;
        if (!simulation_) {
            SC_REPORT_ERROR("spmkit", error.message);
        }
    }

    void run()
    {
        thread_ = sc_core::sc_get_current_process_handle();
        do {
            outcome_ = spmkit_run(simulation(), spmkit_cycle(simulation()) + slice_cycles);
        } while (outcome_.stop == SPMKIT_PAUSED);
        finished.notify(sc_core::SC_ZERO_TIME);
    }

    // The delta cycle lets all else that is due at that time happen first.
    static void advance(void *context, uint64_t cycle)
    {
        Core &self = *static_cast<Core *>(context);
        const sc_core::sc_time delay = self.clock_.delay_to(cycle);

        if (delay != sc_core::SC_ZERO_TIME && sc_core::sc_get_status() == sc_core::SC_RUNNING &&
            sc_core::sc_get_current_process_handle() == self.thread_) {
            sc_core::wait(delay);
            sc_core::wait(sc_core::SC_ZERO_TIME);
        }
    }

    // The core runs ahead of the kernel by the global quantum at most. The answer comes in the last
    // of the cycles that the target takes.
    uint64_t send(tlm::tlm_generic_payload &payload, uint64_t cycle)
    {
        const sc_core::sc_time delay = clock_.delay_to(cycle);

        if (delay > tlm::tlm_global_quantum::instance().get()) {
            wait(delay);
        }
        return std::max<uint64_t>(transport(data, payload, clock_, cycle), 1) - 1;
    }

    static bool transfer(void *context, spmkit_transfer *transfer)
    {
        tlm::tlm_generic_payload payload;

        describe(payload, *transfer);
        transfer->latency_cycles = static_cast<Core *>(context)->send(payload, transfer->cycle);
        return payload.is_response_ok();
    }

    static bool execute(void *context, spmkit_custom *custom)
    {
        tlm::tlm_generic_payload payload;
        Custom *extension = new Custom; // the payload frees it

        extension->funct3 = custom->funct3;
        extension->rs1 = custom->rs1;
        extension->rs2 = custom->rs2;
        payload.set_extension(extension);
        custom->latency_cycles = static_cast<Core *>(context)->send(payload, custom->cycle);
        custom->result = extension->result;
        return extension->executed;
    }

    static bool debug(void *context, spmkit_transfer *transfer)
    {
        return transport_debug(static_cast<Core *>(context)->data, *transfer);
    }

    const Clock clock_;
    const spmkit_config *config_;
    spmkit_options options_;
    Simulation simulation_{nullptr, spmkit_destroy};
    spmkit_outcome outcome_ = {};
    sc_core::sc_process_handle thread_;
};

} // namespace spmkit_tlm

#endif
