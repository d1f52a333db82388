/* Serves gdb, on the library's public interface alone. */
#ifndef SW_GDB_SESSION_H
#define SW_GDB_SESSION_H

#include "spmkit.h"
#include "sw/gdb/link.h"

/* Lets gdb drive until it detaches, the program is over, or the process is asked to end. Returns
 * false if gdb killed a program that could have gone on. */
bool gdb_serve(struct gdb_link *link, spmkit *simulation, uint64_t max_cycles);

#endif
