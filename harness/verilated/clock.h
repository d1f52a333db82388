// The clock of a Verilated top.
#ifndef HARNESS_VERILATED_CLOCK_H
#define HARNESS_VERILATED_CLOCK_H

#include <Vtop.h>

#include "harness/verilated/waveform.h"

#if VERILATOR_VERSION_INTEGER <= 5006000
// What Vtop::eval() runs, without its first-time set-up and its messages between threads.
void Vtop___024root___eval(Vtop___024root *root);
#endif

// Gives the rising edge that ends `cycle`. The top has had one eval() of its own before.
//
// Nothing happens on the falling edge, so only a waveform needs it. Without one, spm_backdoor.sv
// lowers the clock again within the same evaluation.
inline void end_cycle(Vtop &top, [[maybe_unused]] Waveform &waveform,
                      [[maybe_unused]] uint64_t cycle)
{
#if VM_TRACE
    top.eval();
    waveform.dump(cycle, true);
    top.clk_i = 0;
    top.eval();
    waveform.dump(cycle, false);
    top.clk_i = 1;
    top.eval();
#elif VERILATOR_VERSION_INTEGER <= 5006000
    top.clk_i = 1;
    Vtop___024root___eval(top.rootp);
#else
    top.clk_i = 1;
    top.eval();
#endif
}

#endif
