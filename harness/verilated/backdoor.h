// Memory as the program sees it, and the counters, of a Verilated spm_subsystem, in no time.
//
// Verilate with spm_backdoor.sv and backdoor.vlt. Use it between clock edges, while the core has no
// access outstanding, and call after_edge() after each edge.
#ifndef HARNESS_VERILATED_BACKDOOR_H
#define HARNESS_VERILATED_BACKDOOR_H

#include <cstdint>
#include <string>
#include <vector>

#include "harness/engine/host_stamps.h"
#include "harness/memory/axi_memory.h"
#include "rtl/regs/spm_regs.h"

class VerilatedContext;
class VerilatedScope;

class Backdoor
{
  public:
    // `instance` is the subsystem's hierarchical name, such as "TOP.spm_subsystem".
    Backdoor(VerilatedContext &context, const std::string &instance, const spmkit_config &config,
             axi_memory &memory);

    bool peek(uint32_t address, void *bytes, size_t count);
    bool poke(uint32_t address, const void *bytes, size_t count);
    void counters(uint64_t values[SPM_COUNTERS]);

    void after_edge()
    {
        if (overtaken_ != nullptr) {
            repeat_poke();
        }
    }

  private:
    struct Entries {
        const uint8_t *words;
        size_t word_bytes;
    };

    uint8_t *sram(uint32_t offset) const;
    int way_of(uint32_t address) const;
    uint8_t *on_chip(uint32_t address) const;
    uint8_t *leaving(uint32_t address) const;
    bool poke_data(uint32_t address, const void *bytes, size_t count);
    void repeat_poke();
    void find_stamps(VerilatedContext &context, const std::string &front);

    const spmkit_config &config_;
    axi_memory &memory_;
    const VerilatedScope *scope_;
    uint32_t way_bytes_;
    std::vector<uint8_t *> ways_;
    std::vector<Entries> entries_;
    stamp_state stamps_{};
    state_words directory_{}; // its page, and above that its enable

    // A poked beat that a fill is about to overwrite with what it read before the poke.
    uint8_t *overtaken_ = nullptr;
    uint32_t overtaken_address_ = 0;
};

#endif
