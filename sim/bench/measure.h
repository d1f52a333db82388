/* Times a simulator on one ELF. */
#ifndef SIM_BENCH_MEASURE_H
#define SIM_BENCH_MEASURE_H

#include <stdbool.h>

struct measurement {
    double cpu_seconds; /* user and system, start-up included */
    double wall_seconds;
    double peak_mib;
};

enum verdict {
    VERDICT_RAN,
    VERDICT_NOT_FOUND,
    VERDICT_FAILED
};

/* Runs the words of `command`, in which {} stands for the ELF, and drops their output. */
enum verdict measure(const char *command, const char *elf, struct measurement *measurement);

#endif
