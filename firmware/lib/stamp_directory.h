/* The stamp directory, which names the record of each tracked physical page. For track.c alone. */
#ifndef FIRMWARE_LIB_STAMP_DIRECTORY_H
#define FIRMWARE_LIB_STAMP_DIRECTORY_H

#include <stdbool.h>
#include <stdint.h>

/* Switches tracking on with no page tracked, and every stamp 0. False if there is no memory. */
bool spm_directory_restart(void);

/* Gives each page of the range a record. False if one is unmapped or uncached, or memory runs out.
 */
bool spm_directory_cover(uintptr_t first, uintptr_t last);

#endif
