// The waveform file of a Verilated top, in the one format that it was Verilated for, if any.
#ifndef HARNESS_VERILATED_WAVEFORM_H
#define HARNESS_VERILATED_WAVEFORM_H

#include <cstdint>

#if VM_TRACE_FST
#include <verilated_fst_c.h>
using TraceFile = VerilatedFstC;
#elif VM_TRACE
#include <verilated_vcd_c.h>
using TraceFile = VerilatedVcdC;
#endif

class Waveform
{
  public:
#if VM_TRACE
    template <typename Top> void open(Top &top, const char *path)
    {
        top.contextp()->traceEverOn(true);
        top.trace(&file_, INT32_MAX);
        file_.set_time_unit("1ns");
        file_.set_time_resolution("1ns");
        file_.open(path);
    }

    bool is_open() const
    {
        return file_.isOpen();
    }

    // A cycle is 10 ns, from one rising edge to the next.
    void dump(uint64_t cycle, bool clock_high)
    {
        if (is_open()) {
            file_.dump(10 * cycle + (clock_high ? 0 : 5));
        }
    }

  private:
    TraceFile file_;
#else
    template <typename Top> void open(Top &, const char *)
    {
    }

    bool is_open() const
    {
        return false;
    }

    void dump(uint64_t, bool)
    {
    }
#endif
};

#endif
