// What the build includes ahead of Verilator's generated code.
#ifndef HARNESS_VERILATED_GENERATED_H
#define HARNESS_VERILATED_GENERATED_H

#include <verilated.h>

// Reports a failed assertion to the context of the top in which it failed. Verilator would tell the
// context that the thread created last, which is another simulation's if there are two.
#define VL_STOP_MT(...) vlSymsp->_vm_contextp__->gotError(true)

// In any cycle most of the subsystem's blocks are idle. With this in place of `if`, the compiler
// keeps the code that skips them together, and their work out of the way.
#define IF_SELDOM(condition) if (__builtin_expect_with_probability(!!(condition), 1, 0.15))

#endif
