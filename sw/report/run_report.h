/* The report of one run, for people. */
#ifndef SW_REPORT_RUN_REPORT_H
#define SW_REPORT_RUN_REPORT_H

#include "sw/simulate/trial.h"

void run_report_print(const struct trial *trial, FILE *file);

#endif
