// Keeps what Verilator prints, such as a failed assertion, out of the program's own output.
//
// The build includes this file ahead of all others, so that Verilator's VL_PRINTF is ours.
#ifndef HARNESS_VERILATED_MESSAGES_H
#define HARNESS_VERILATED_MESSAGES_H

#define VL_PRINTF keep_message

// The FST writer of newer versions would end the process when it checks a position on a full disk.
#if VM_TRACE_FST && __has_include(<fstcpp/fstcpp_assertion.h>)
#include <fstcpp/fstcpp_assertion.h>
#undef FST_DCHECK_EQ
#define FST_DCHECK_EQ(left, right)
#endif

int keep_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The first line that was printed in this thread since the last call.
const char *take_message();

#endif
