// The `rtl` engine: spm_subsystem under Verilator, built as one shared object for each geometry.
#include <Vtop.h>
#include <verilated.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "harness/verilated/axi_port.h"
#include "harness/verilated/backdoor.h"
#include "harness/verilated/clock.h"
#include "harness/verilated/messages.h"
#include "harness/verilated/predictors.h"
#include "harness/verilated/waveform.h"

extern "C" {
#include "harness/engine/rtl.h"
}

namespace
{

// Far more than any access takes. A register may rightly stall for as long as a copy lasts.
constexpr uint32_t most_busy_cycles = 1 << 20;

constexpr char instance[] = "TOP.spm_subsystem";

class RtlEngine : public engine
{
  public:
    RtlEngine(const engine_options &options, const boot_write *writes, size_t count);

    response serve(const struct access &access);
    void advance(uint64_t cycle);

    uint64_t next_cycle()
    {
        return top_.quiet_o ? later(cycle_, axi_memory_next_cycle(memory_.get())) : cycle_;
    }

    void predictors(uint32_t address, spmkit_predictors *state)
    {
        read_predictors(context_, instance, *options_.config, address, state);
    }

  private:
    struct Context : VerilatedContext {
        Context()
        {
            threads(1);
            fatalOnError(false);
        }
    };

    void tick();
    void skip(uint64_t limit_cycle);
    void stop(const char *cause);
    void await(const uint8_t &answer, uint32_t address);
    response execute(const struct access &access);

    engine_options options_;
    Context context_;
    Vtop top_{&context_, "TOP"};
    std::unique_ptr<axi_memory, decltype(&std::free)> memory_{
        static_cast<axi_memory *>(std::calloc(1, sizeof(axi_memory))), std::free};
    Waveform waveform_;
    uint64_t cycle_ = 0; // the next to evaluate
    uint32_t register_page_;
    bool every_cycle_ = false;

  public:
    Backdoor backdoor;
};

__attribute__((noinline)) void RtlEngine::tick()
{
    serve_axi(top_, memory_.get(), cycle_);
    if (waveform_.is_due(cycle_)) {
        waveform_.dump(top_, cycle_, waveform_.core_pc());
    }
    end_cycle(top_);
    backdoor.after_edge();
    if (context_.gotError()) {
        stop(take_message());
    }
    cycle_++;
}

inline void RtlEngine::skip(uint64_t limit_cycle)
{
    if (top_.quiet_o && !every_cycle_) {
        limit_cycle = earlier(limit_cycle, waveform_.next_cycle(cycle_));
        cycle_ = later(cycle_, earlier(limit_cycle, axi_memory_next_cycle(memory_.get())));
    }
}

void RtlEngine::stop(const char *cause)
{
    if (!failed) {
        failed = true;
        failure_cycle = cycle_;
        std::snprintf(failure.message, sizeof failure.message, "cycle %" PRIu64 ": %s", cycle_,
                      cause);
    }
}

inline void RtlEngine::advance(uint64_t cycle)
{
    while (cycle_ < cycle && !failed) {
        skip(cycle);
        if (cycle_ < cycle) {
            tick();
        }
    }
}

inline void RtlEngine::await(const uint8_t &answer, uint32_t address)
{
    for (uint32_t busy_cycles = 0; !answer && !failed; busy_cycles += !top_.quiet_o) {
        if (top_.quiet_o && axi_memory_next_cycle(memory_.get()) == NEVER) {
            stop("the subsystem hangs: it owes the core an answer, and waits for nothing");
        } else if (busy_cycles == most_busy_cycles && address >> 12 != register_page_) {
            stop("the subsystem hangs: it stays busy, and never answers the core");
        } else if ((busy_cycles + 1) % PATIENCE_STEPS == 0 && options_.cancelled != nullptr &&
                   options_.cancelled(options_.context, cycle_)) {
            stop(ENGINE_CANCELLED);
        } else {
            skip(NEVER);
            tick();
        }
    }
}

// The handshake needs its last edge, so this evaluates the cycle of the response too.
__attribute__((noinline)) response RtlEngine::execute(const struct access &access)
{
    top_.ext_valid_i = 1;
    top_.ext_funct3_i = (access.instruction - 1) & 7;
    top_.ext_rs1_i = access.address;
    top_.ext_rs2_i = access.data;
    tick();
    await(top_.ext_ready_o, access.address);

    const response answer = {cycle_, top_.ext_result_o, top_.ext_err_o || failed};

    tick();
    top_.ext_valid_i = 0;
    return answer;
}

// Leaves the cycle of the response to be evaluated later: the outputs do not depend on its inputs.
response RtlEngine::serve(const struct access &access)
{
    advance(access.cycle);
    waveform_.set_core_pc(access.pc);
    if (access.instruction != INSTRUCTION_NONE) {
        return execute(access);
    }
    top_.obi_req_i = 1;
    top_.obi_addr_i = access.address;
    top_.obi_we_i = access.write;
    top_.obi_be_i = access.byte_enable;
    top_.obi_wdata_i = access.data;
    tick();
    top_.obi_req_i = 0;
    await(top_.obi_rvalid_o, access.address);
    return {cycle_, top_.obi_rdata_o, top_.obi_err_o || failed};
}

RtlEngine &self(engine *engine)
{
    return *static_cast<RtlEngine *>(engine);
}

const engine_ops rtl_ops = {
    [](engine *engine, const struct access *access) { return self(engine).serve(*access); },
    [](engine *engine, uint64_t cycle) { self(engine).advance(cycle); },
    [](engine *engine, uint32_t address, void *bytes, size_t count) {
        return self(engine).backdoor.peek(address, bytes, count);
    },
    [](engine *engine, uint32_t address, const void *bytes, size_t count) {
        return self(engine).backdoor.poke(address, bytes, count);
    },
    [](engine *engine, uint64_t *values) { self(engine).backdoor.counters(values); },
    [](engine *engine) { delete &self(engine); },
    [](engine *engine, uint32_t address, spmkit_predictors *state) {
        self(engine).predictors(address, state);
    },
    [](engine *engine) { return self(engine).next_cycle(); },
};

RtlEngine::RtlEngine(const engine_options &options, const boot_write *writes, size_t count)
    : engine(), options_(options), register_page_(options.config->map_registers >> 12),
      backdoor(context_, instance, *options.config, *memory_)
{
    ops = &rtl_ops;
    lookaside.granule_bits = LOOKASIDE_MOST_GRANULE_BITS;
    lookaside_drop_all(&lookaside);
    axi_memory_start(memory_.get(), options.config, options.memory);
    memory_->bus = options.bus;

    const auto settle = [this] {
        do {
            tick();
        } while (!top_.quiet_o && !failed);
    };

    top_.rst_ni = 0;
    top_.eval();
    tick();
    tick();
    top_.rst_ni = 1;
    settle();
    for (size_t i = 0; i < count; i++) {
        serve({cycle_, options.config->map_registers + writes[i].offset, writes[i].value, 0, 0xf,
               true});
        settle();
    }

    // Booting used no memory, so time can start again.
    cycle_ = 0;
    every_cycle_ = options.every_cycle;
    if (options.wave != nullptr) {
        waveform_.open(top_, instance, options.wave);
    }
}

} // namespace

extern "C" __attribute__((visibility("default"))) engine *
rtl_engine_start(const engine_options *options, const boot_write *writes, size_t count)
{
    return new RtlEngine(*options, writes, count);
}
