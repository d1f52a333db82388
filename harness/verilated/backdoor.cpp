#include "harness/verilated/backdoor.h"

#include <svdpi.h>
#include <verilated.h>
#include <verilated_syms.h>

#include <algorithm>
#include <cstring>

#include "harness/engine/reach.h"

extern "C" {
unsigned long long spm_backdoor_counter(unsigned index);
unsigned spm_backdoor_direct_ways();
svBit spm_backdoor_is_pending(unsigned offset);
int spm_backdoor_landing_offset();
unsigned spm_backdoor_leaving_beats();
unsigned spm_backdoor_leaving_address();
unsigned spm_backdoor_leaving_way();
}

Backdoor::Backdoor(VerilatedContext &context, const std::string &instance,
                   const spmkit_config &config, axi_memory &memory)
    : config_(config), memory_(memory),
      scope_(context.scopeFind((instance + ".u_backdoor").c_str())),
      way_bytes_(config.spm_size / config.spm_ways)
{
    for (uint32_t way = 0; way < config.spm_ways; way++) {
        const auto words = [&](const char *block, const char *ram) {
            const std::string name =
                instance + "." + block + ".gen_ways[" + std::to_string(way) + "]." + ram;

            return context.scopeFind(name.c_str())->varFind("words");
        };
        const VerilatedVar *entries = words("u_block_map", "u_entries");

        ways_.push_back(static_cast<uint8_t *>(words("u_sram", "u_ram")->datap()));
        entries_.push_back({static_cast<uint8_t *>(entries->datap()), entries->entSize()});
    }
    if (config.dtlb_entries > 0) {
        find_stamps(context, instance + ".gen_front.u_front.");
    }
}

void Backdoor::find_stamps(VerilatedContext &context, const std::string &front)
{
    const auto words = [&](const char *block, const char *name) {
        const VerilatedVar *variable = context.scopeFind((front + block).c_str())->varFind(name);

        return state_words{variable->datap(), variable->entSize()};
    };

    directory_ = words("u_regs", "directory_q");
    stamps_.count = words("u_stamps", "count_q");
    stamps_.holds = words("u_dtlb", "holds_q");
    stamps_.dirty = words("u_dtlb", "dirty_q");
    stamps_.records = words("u_dtlb", "records");
    stamps_.sub_pages = words("u_stamps.u_sub_pages", "words");
    stamps_.structures = words("u_stamps.u_structures", "words");
    stamps_.context = this;
    stamps_.transfer = [](void *context, uint32_t address, uint32_t *word, bool write) {
        Backdoor &self = *static_cast<Backdoor *>(context);

        return write ? self.poke_data(address, word, sizeof *word)
                     : self.peek(address, word, sizeof *word);
    };
}

uint8_t *Backdoor::sram(uint32_t offset) const
{
    return ways_[offset / way_bytes_] + offset % way_bytes_;
}

// The way that the block map names for an address, or -1. An entry ends with {valid, tag}.
int Backdoor::way_of(uint32_t address) const
{
    const uint64_t valid = (UINT64_C(1) << 32) / way_bytes_;
    const size_t set = address % way_bytes_ / config_.spm_block;

    for (size_t way = 0; way < entries_.size(); way++) {
        uint64_t entry = 0;

        std::memcpy(&entry, entries_[way].words + set * entries_[way].word_bytes,
                    entries_[way].word_bytes);
        if (entry % (2 * valid) == valid + address / way_bytes_) {
            return static_cast<int>(way);
        }
    }
    return -1;
}

// Where a direct way, or a managed one, has the byte.
uint8_t *Backdoor::on_chip(uint32_t address) const
{
    if (address - config_.map_direct < config_.spm_size) {
        return sram(address - config_.map_direct);
    }

    const int way = way_of(address);
    const uint32_t offset = static_cast<uint32_t>(way) * way_bytes_ + address % way_bytes_;

    return way < 0 || spm_backdoor_is_pending(offset & -config_.axi_width) ? nullptr : sram(offset);
}

// Where the byte is if its block is being written back. The SRAM keeps it until the last beat.
uint8_t *Backdoor::leaving(uint32_t address) const
{
    if (spm_backdoor_leaving_beats() == 0 ||
        address - spm_backdoor_leaving_address() >= config_.spm_block) {
        return nullptr;
    }
    return ways_[spm_backdoor_leaving_way()] + address % way_bytes_;
}

bool Backdoor::peek(uint32_t address, void *bytes, size_t count)
{
    svSetScope(const_cast<VerilatedScope *>(scope_));
    if (!reaches_memory(&config_, spm_backdoor_direct_ways(), address, count)) {
        return false;
    }
    for (size_t done = 0; done < count;) {
        const uint32_t next = address + static_cast<uint32_t>(done);
        const size_t chunk =
            std::min<size_t>(count - done, config_.axi_width - next % config_.axi_width);
        const uint8_t *source = on_chip(next);

        source = source != nullptr ? source : leaving(next);
        if (source != nullptr) {
            std::memcpy(static_cast<uint8_t *>(bytes) + done, source, chunk);
        } else if (!axi_memory_peek(&memory_, next, static_cast<uint8_t *>(bytes) + done, chunk)) {
            return false;
        }
        done += chunk;
    }
    return true;
}

bool Backdoor::poke(uint32_t address, const void *bytes, size_t count)
{
    if (!poke_data(address, bytes, count)) {
        return false;
    }
    if (config_.dtlb_entries > 0) {
        const uint32_t directory = state_read(directory_, 0);

        stamps_.directory = directory << PAGE_BITS | directory >> (32 - PAGE_BITS);
        host_stamp(&stamps_, &config_, address, count);
    }
    return true;
}

bool Backdoor::poke_data(uint32_t address, const void *bytes, size_t count)
{
    svSetScope(const_cast<VerilatedScope *>(scope_));
    if (!reaches_memory(&config_, spm_backdoor_direct_ways(), address, count)) {
        return false;
    }
    for (size_t done = 0; done < count;) {
        const uint32_t next = address + static_cast<uint32_t>(done);
        const uint32_t beat = next & -config_.axi_width;
        const size_t chunk = std::min<size_t>(count - done, config_.axi_width - (next - beat));
        const uint8_t *source = static_cast<const uint8_t *>(bytes) + done;
        const int landing = spm_backdoor_landing_offset();

        if (uint8_t *target = on_chip(next)) {
            std::memcpy(target, source, chunk);
        } else if (uint8_t *old = leaving(next)) {
            // Some of its beats are already in registers, so memory takes the block from here.
            const uint32_t offset = next % config_.spm_block;

            std::memcpy(old, source, chunk);
            axi_memory_poke(&memory_, next - offset, old - offset, config_.spm_block);
            memory_.ignored_beats = spm_backdoor_leaving_beats();
        } else if (landing >= 0 && static_cast<uint32_t>(landing) ==
                                       way_of(next) * way_bytes_ + beat % way_bytes_) {
            overtaken_ = sram(static_cast<uint32_t>(landing));
            overtaken_address_ = beat;
        }
        if (next - config_.map_direct >= config_.spm_size &&
            !axi_memory_poke(&memory_, next, source, chunk)) {
            return false;
        }
        done += chunk;
    }
    return true;
}

void Backdoor::repeat_poke()
{
    axi_memory_peek(&memory_, overtaken_address_, overtaken_, config_.axi_width);
    overtaken_ = nullptr;
}

void Backdoor::counters(uint64_t values[SPM_COUNTERS])
{
    svSetScope(const_cast<VerilatedScope *>(scope_));
    for (unsigned i = 0; i < SPM_COUNTERS; i++) {
        values[i] = spm_backdoor_counter(i);
    }
}
