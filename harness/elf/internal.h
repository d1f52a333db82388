/* The inside of a program, shared by the loader and the readers of its tables. */
#ifndef HARNESS_ELF_INTERNAL_H
#define HARNESS_ELF_INTERNAL_H

#include "harness/elf/program.h"

#include <elfutils/libdw.h>
#include <gelf.h>

struct program {
    int file;
    Elf *elf;
    uint32_t entry;
    struct segment *segments;
    size_t segment_count;

    const Elf32_Sym *symbols;
    size_t symbol_count;
    size_t names_section;

    bool looked_for_dwarf;
    Dwarf *dwarf; /* or NULL */
    bool has_ranges;
    struct code_range *ranges; /* of its functions, by address */
    size_t range_count;
};

/* Leaves the table empty if the file is stripped. */
void program_find_symbols(struct program *program);

/* The function or label that holds an address, or NULL. */
const char *program_function_symbol(const struct program *program, uint32_t address);

/* Reads the debug information on first use. NULL if there is none. */
Dwarf *program_dwarf(struct program *program);

#endif
