/* gdb's `monitor` commands. */
#ifndef SW_GDB_MONITOR_H
#define SW_GDB_MONITOR_H

#include "spmkit.h"

void gdb_monitor(spmkit *simulation, const char *command, FILE *answer);

#endif
