// Keeps what Verilator prints, such as a failed assertion, out of the program's own output.
//
// The build includes this file ahead of all others, so that Verilator's VL_PRINTF is ours.
#ifndef HARNESS_VERILATED_MESSAGES_H
#define HARNESS_VERILATED_MESSAGES_H

#define VL_PRINTF keep_message

int keep_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The first line that was printed in this thread since the last call.
const char *take_message();

#endif
