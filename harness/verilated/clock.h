// The clock of a Verilated top.
#ifndef HARNESS_VERILATED_CLOCK_H
#define HARNESS_VERILATED_CLOCK_H

#include <Vtop.h>

#if VERILATOR_VERSION_INTEGER <= 5006000
// What Vtop::eval() runs, without its first-time set-up and its messages between threads.
void Vtop___024root___eval(Vtop___024root *root);
#endif

// Gives the rising edge that ends a cycle. The top has had one eval() of its own before.
//
// Nothing happens on the falling edge, so spm_backdoor.sv lowers the clock again within the same
// evaluation.
inline void end_cycle(Vtop &top)
{
    top.clk_i = 1;
#if VERILATOR_VERSION_INTEGER <= 5006000
    Vtop___024root___eval(top.rootp);
#else
    top.eval();
#endif
}

#endif
