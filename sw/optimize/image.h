/* The initial values of data in the direct ways. The linker leaves them in a section that is not
 * loaded, and they are then copied into an ordinary array, which any linker script places. */
#ifndef SW_OPTIMIZE_IMAGE_H
#define SW_OPTIMIZE_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Gives the size of the values. False if the ELF has no array that holds them. */
bool image_fill(const char *elf_path, uint32_t *image_bytes);

#endif
