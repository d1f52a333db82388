/* An ELF's functions, variables, code and source lines. Strings live as long as the image. */
#ifndef SW_PROFILE_IMAGE_H
#define SW_PROFILE_IMAGE_H

#include <elfutils/libdw.h>

#include "spmkit.h"

struct symbol {
    uint32_t address, size_bytes;
    const char *name;
    const char *unit; /* the source file of a local symbol, else "" */
    const char *section;
    bool weak;
};

struct symbols {
    struct symbol *items; /* by address */
    size_t count;
};

struct image {
    /* Each address has one name in these, and the last function stands for unnamed code. */
    struct symbols functions, globals;
    struct symbols all;

    int descriptor;
    Elf *elf;
    Dwarf *dwarf;
    struct line_row *rows;
    size_t row_count;
};

struct image *image_open(const char *path, spmkit_error *error);
void image_close(struct image *image);

/* NULL if there is none. A global symbol wins over a local one. */
const struct symbol *image_symbol(const struct image *image, const char *name);

/* An index into `functions`. */
uint32_t image_function_at(const struct image *image, uint32_t address);

/* The file's bytes for these addresses, or NULL. `file_offset` may be NULL. */
const uint8_t *image_bytes(const struct image *image, uint32_t address, uint32_t count,
                           uint64_t *file_offset);

/* The function is the symbol's, and the line that of the innermost inlined code. */
spmkit_place image_place(struct image *image, uint32_t address);

/* The places of one instruction, from the innermost inlined function out. Returns their count. */
size_t image_inlined_places(struct image *image, uint32_t address, spmkit_place *places,
                            size_t most);

/* An address in each copy of this function that gcc put inside another. The caller frees them. */
uint32_t *image_inlined_copies(struct image *image, const char *function, size_t *count);

#endif
