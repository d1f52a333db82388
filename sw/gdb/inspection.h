/* The packets that read and write a stopped program's registers and memory. */
#ifndef SW_GDB_INSPECTION_H
#define SW_GDB_INSPECTION_H

#include "spmkit.h"
#include "sw/gdb/link.h"

/* False, with no answer sent, for any other packet. */
bool gdb_inspect(struct gdb_link *link, spmkit *simulation, const char *packet);

#endif
