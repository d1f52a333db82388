// Reports a failed assertion to the context of the top in which it failed. Verilator would tell the
// context that the thread created last, which is another simulation's if there are two.
//
// The build includes this file ahead of the generated code.
#ifndef HARNESS_VERILATED_ASSERTIONS_H
#define HARNESS_VERILATED_ASSERTIONS_H

#include <verilated.h>

#define VL_STOP_MT(...) vlSymsp->_vm_contextp__->gotError(true)

#endif
