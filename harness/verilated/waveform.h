// The waveform file of a Verilated top, in the one format that it was Verilated for, if any.
// A file that could not be written in full is left empty, or without its header.
#ifndef HARNESS_VERILATED_WAVEFORM_H
#define HARNESS_VERILATED_WAVEFORM_H

#include <Vtop.h>
#include <unistd.h>
#include <verilated_syms.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <tuple>

#include "harness/engine/wave.h"

#if VM_TRACE_FST
#include <verilated_fst_c.h>

// The FST writer ignores errors in the file and in its temporary ones, but their streams remember
// them. The link sends its calls of fclose here.
static thread_local bool stream_failed;

extern "C" int __real_fclose(FILE *stream);
extern "C" int __wrap_fclose(FILE *stream)
{
    stream_failed |= ferror(stream) != 0;

    const int result = __real_fclose(stream);

    stream_failed |= result != 0;
    return result;
}
#elif VM_TRACE
#include <verilated_vcd_c.h>

// Verilator would end the process when a write fails. This empties the file and goes on.
class VcdSink : public VerilatedVcdFile
{
  public:
    bool open(const std::string &path) override
    {
        path_ = path;
        return VerilatedVcdFile::open(path);
    }

    ssize_t write(const char *bytes, ssize_t count) override
    {
        const ssize_t written = failed_ ? count : VerilatedVcdFile::write(bytes, count);

        if (written >= 0 || errno == EAGAIN || errno == EINTR) {
            return written;
        }
        failed_ = true;
        std::ignore = truncate(path_.c_str(), 0);
        return count;
    }

  private:
    std::string path_;
    bool failed_ = false;
};
#endif

class Waveform
{
  public:
#if VM_TRACE_FST
    ~Waveform()
    {
        // Without any values, the writer of newer versions leaves a damaged file.
        if (wave_ != nullptr && wave_->recorded_cycles == 0) {
            file_.dump(0);
        }
        stream_failed = false;
        file_.close();
        if (stream_failed && wave_ != nullptr) {
            std::ignore = truncate(wave_->path, 0);
        }
    }
#endif

#if VM_TRACE
    // `instance` is the subsystem's hierarchical name. Call it once, before cycle 0.
    void open(Vtop &top, const std::string &instance, struct wave *wave)
    {
        const VerilatedScope *scope = top.contextp()->scopeFind((instance + ".u_trace").c_str());

        wave_ = wave;
        recording_ = static_cast<uint8_t *>(scope->varFind("recording")->datap());
        cycle_ = static_cast<uint64_t *>(scope->varFind("cycle")->datap());
        pc_ = static_cast<uint32_t *>(scope->varFind("pc")->datap());
        name_ = static_cast<char *>(scope->varFind("function_name")->datap());
        top.contextp()->traceEverOn(true);
        top.trace(&file_, INT32_MAX);
        file_.set_time_unit("1ns");
        file_.set_time_resolution("1ns");
        file_.open(wave->path);
    }

    // The first cycle from this one on that must not be skipped. One past a window closes it.
    uint64_t next_cycle(uint64_t cycle) const
    {
        if (wave_ == nullptr || (cycle >= wave_->end_cycle && !*recording_)) {
            return UINT64_MAX;
        }
        return *recording_ || cycle > wave_->first_cycle ? cycle : wave_->first_cycle;
    }

    uint32_t core_pc() const
    {
        return wave_->pc;
    }

    void set_core_pc(uint32_t pc)
    {
        if (wave_ != nullptr) {
            wave_->pc = pc;
        }
    }

    // A cycle is 10 ns. Nothing happens on the falling edge, so the clock is only drawn.
    __attribute__((noinline)) void dump(Vtop &top, uint64_t cycle, uint32_t pc)
    {
        *recording_ = cycle >= wave_->first_cycle && cycle < wave_->end_cycle;
        *cycle_ = cycle;
        *pc_ = pc;
        show_function(*recording_ ? wave_->function_at(wave_, pc) : nullptr);
        top.eval();
        top.clk_i = *recording_;
        file_.dump(10 * cycle);
        top.clk_i = 0;
        if (*recording_) {
            wave_->recorded_cycles++;
            top.eval();
            file_.dump(10 * cycle + 5);
        }
    }

  private:
    static constexpr size_t name_bytes = 32;

    void show_function(const char *name)
    {
        const size_t length = name != nullptr ? std::strlen(name) : 0;

        for (size_t i = 0; i < name_bytes; i++) {
            name_[name_bytes - 1 - i] = i < length ? name[i] : ' ';
        }
    }

#if VM_TRACE_FST
    VerilatedFstC file_;
#else
    VcdSink sink_;
    VerilatedVcdC file_{&sink_};
#endif
    struct wave *wave_ = nullptr;
    uint8_t *recording_ = nullptr;
    uint64_t *cycle_ = nullptr;
    uint32_t *pc_ = nullptr;
    char *name_ = nullptr;
#else
    void open(Vtop &, const std::string &, struct wave *)
    {
    }

    uint64_t next_cycle(uint64_t) const
    {
        return UINT64_MAX;
    }

    uint32_t core_pc() const
    {
        return 0;
    }

    void set_core_pc(uint32_t)
    {
    }

    void dump(Vtop &, uint64_t, uint32_t)
    {
    }
#endif

  public:
    // Whether to call dump() once this cycle's inputs are set.
    bool is_due(uint64_t cycle) const
    {
        return VM_TRACE && next_cycle(cycle) == cycle;
    }
};

#endif
