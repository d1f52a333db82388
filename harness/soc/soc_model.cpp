// The loop around the Verilated spm_soc_sim.
#include <Vtop.h>
#include <Vtop__Dpi.h>
#include <verilated.h>

#include <cstdlib>
#include <memory>

#include "harness/verilated/axi_port.h"
#include "harness/verilated/backdoor.h"
#include "harness/verilated/clock.h"
#include "harness/verilated/waveform.h"

extern "C" {
#include "harness/soc/soc_model.h"
}

struct soc_model {
    soc_model(const engine_options &options, soc_client &client);

    const char *run();
    void forget_code();

    // Call it before each use of spm_soc_sim's functions.
    void enter_scope() const
    {
        svSetScope(const_cast<VerilatedScope *>(scope_));
    }

  private:
    struct Context : VerilatedContext {
        Context()
        {
            threads(1);
        }
    };

    struct Line {
        uint32_t number;
        bool faults;
        uint32_t words[SOC_LINE_BYTES / 4];
    };

    static constexpr char instance[] = "TOP.spm_soc_sim.u_soc.u_subsystem";
    static constexpr uint32_t lines = 4096;

    // After this many cycles of waiting, the last fetch has landed and the core is still.
    static constexpr unsigned settling_cycles = 2;

    void tick();
    void fetch();
    void attend();
    void settle();
    void start();
    bool leap();

    Context context_;
    Vtop top_{&context_, "TOP"};
    const VerilatedScope *scope_ = context_.scopeFind("TOP.spm_soc_sim");
    std::unique_ptr<axi_memory, decltype(&std::free)> memory_{
        static_cast<axi_memory *>(std::calloc(1, sizeof(axi_memory))), std::free};
    Waveform waveform_;
    soc_client &client_;
    engine_options options_;
    unsigned waited_cycles_ = 0;
    Line code_[lines];

  public:
    Backdoor backdoor;
};

inline void soc_model::fetch()
{
    const uint32_t number = top_.instr_addr_o / SOC_LINE_BYTES;
    Line &line = code_[number % lines];

    if (line.number != number) {
        line.number = number;
        line.faults = !client_.fetch(&client_, number * SOC_LINE_BYTES, line.words);
    }
    top_.instr_rdata_i = line.words[top_.instr_addr_o % SOC_LINE_BYTES / 4];
    top_.instr_err_i = line.faults;

    // A change of the split can give the address something to fetch.
    if (line.faults) {
        line.number = UINT32_MAX;
    }
}

void soc_model::forget_code()
{
    for (Line &line : code_) {
        line.number = UINT32_MAX;
    }
}

inline void soc_model::tick()
{
    if (top_.instr_req_o) {
        fetch();
    }
    serve_axi(top_, memory_.get(), client_.cycle);
    if (waveform_.is_due(client_.cycle)) {
        enter_scope();
        waveform_.dump(top_, client_.cycle, soc_sim_probe(SOC_PC));
    }
    end_cycle(top_);
    backdoor.after_edge();
}

void soc_model::attend()
{
    client_.attend(&client_, top_.events_o);
    top_.mailbox_rdata_i = client_.mailbox_word;
    top_.uart_rx_valid_i = client_.console_byte >= 0;
    top_.uart_rx_data_i = static_cast<uint8_t>(client_.console_byte);
}

// Jumps to the next cycle in which something reaches a waiting system. False if nothing will.
bool soc_model::leap()
{
    uint64_t end_cycle = axi_memory_next_cycle(memory_.get());

    enter_scope();
    if (top_.asleep_o) {
        const uint64_t sleep_cycles = earlier(soc_sim_cycles_to_interrupt(), NEVER);

        end_cycle = earlier(end_cycle, earlier(client_.cycle + sleep_cycles, client_.until_cycle));
    } else if (end_cycle == NEVER) {
        return false;
    }
    end_cycle = earlier(end_cycle, waveform_.next_cycle(client_.cycle));
    if (end_cycle > client_.cycle && !options_.every_cycle) {
        client_.stall_cycles += top_.stalled_o ? end_cycle - client_.cycle : 0;
        soc_sim_leap(end_cycle - client_.cycle);
        client_.cycle = end_cycle;
        top_.eval();
    }
    return true;
}

// Runs Ibex through its reset and its jump to the entry point. Time starts with the instruction
// there. None of this touches the subsystem.
void soc_model::start()
{
    top_.run_i = 1;
    while (!top_.retired_o) {
        tick();
    }
    do {
        tick();
    } while (!top_.executing_o);

    enter_scope();
    soc_sim_zero_counters();
    top_.eval();
    if (options_.wave != nullptr) {
        waveform_.open(top_, instance, options_.wave);
    }
}

const char *soc_model::run()
{
    uint32_t overtime_steps = 0;

    if (!top_.run_i) {
        start();
    }
    while (client_.cycle < client_.until_cycle || top_.accessing_o) {
        if (top_.events_o != 0) {
            attend();
            if (client_.cycle >= client_.until_cycle && !top_.accessing_o) {
                break;
            }
        }
        if (client_.cycle >= client_.until_cycle && ++overtime_steps % PATIENCE_STEPS == 0 &&
            options_.cancelled != nullptr && options_.cancelled(options_.context, client_.cycle)) {
            return ENGINE_CANCELLED;
        }
        client_.instructions += top_.retired_o;
        client_.stall_cycles += top_.stalled_o;
        tick();
        client_.cycle++;

        const bool waits = top_.quiet_o && (top_.stalled_o || top_.asleep_o) && !top_.instr_req_o;

        waited_cycles_ = waits ? waited_cycles_ + 1 : 0;
        if (waited_cycles_ > settling_cycles && !leap()) {
            return "the subsystem hangs: it waits for nothing, and owes an answer";
        }
    }
    return nullptr;
}

// An input takes a cycle to reach the SoC, and another to show.
void soc_model::settle()
{
    tick();
    do {
        tick();
    } while (!top_.quiet_o || top_.accessing_o);
}

soc_model::soc_model(const engine_options &options, soc_client &client)
    : client_(client), options_(options), backdoor(context_, instance, *options.config, *memory_)
{
    axi_memory_start(memory_.get(), options.config, options.memory);
    forget_code();
    enter_scope();
    soc_sim_set_up(client.entry, client.null_page_faults);

    // Memory is not served until the reset has passed through its registers to Ibex.
    for (int edge = 0; edge < 8; edge++) {
        top_.clk_i = edge % 2;
        top_.eval();
    }
    top_.rst_ni = 1;
    settle();
    for (size_t i = 0; i < client.boot_write_count; i++) {
        top_.boot_req_i = 1;
        top_.boot_addr_i = options.config->map_registers + client.boot_writes[i].offset;
        top_.boot_wdata_i = client.boot_writes[i].value;
        tick();
        top_.boot_req_i = 0;
        settle();
    }
}

extern "C" __attribute__((visibility("default"))) const struct soc_model_ops soc_model_ops = {
    [](const engine_options *options, soc_client *client) {
        return new soc_model(*options, *client);
    },
    [](soc_model *model) { delete model; },
    [](soc_model *model) { return model->run(); },
    [](soc_model *model, uint32_t address, void *bytes, size_t count) {
        return model->backdoor.peek(address, bytes, count);
    },
    [](soc_model *model, uint32_t address, const void *bytes, size_t count) {
        return model->backdoor.poke(address, bytes, count);
    },
    [](soc_model *model, uint64_t *values) { model->backdoor.counters(values); },
    [](soc_model *model, soc_probe probe) -> uint32_t {
        model->enter_scope();
        return soc_sim_probe(probe);
    },
    [](soc_model *model, unsigned number) -> uint32_t {
        model->enter_scope();
        return soc_sim_register(number);
    },
    [](soc_model *model) {
        model->enter_scope();
        return soc_sim_cycles_to_interrupt() != UINT64_MAX;
    },
    [](soc_model *model, uint32_t stack_limit, uint32_t stored) {
        model->enter_scope();
        soc_sim_watch(stack_limit, stored);
    },
    [](soc_model *model) { model->forget_code(); },
};
