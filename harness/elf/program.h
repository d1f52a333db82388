/* A RISC-V executable: its segments, symbols and source lines.
 *
 * Opening it checks all that loading relies on, so no later call can read outside the file. */
#ifndef HARNESS_ELF_PROGRAM_H
#define HARNESS_ELF_PROGRAM_H

#include "spmkit.h"

struct program;

/* `file_bytes` are loaded, and `memory_bytes` used, the rest being zero. Neither wraps around. */
struct segment {
    uint32_t address;     /* where it is loaded */
    uint32_t run_address; /* where the program uses it, after copying it there if the two differ */
    uint32_t file_bytes;
    uint32_t memory_bytes;
    const uint8_t *bytes;
};

struct program *program_open(const char *path, spmkit_error *error);
void program_close(struct program *program);

uint32_t program_entry(const struct program *program);

/* NULL past the last. */
const struct segment *program_segment(const struct program *program, size_t index);

/* Whether any segment is loaded or used in [first, last]. */
bool program_occupies(const struct program *program, uint32_t first, uint32_t last);

bool program_symbol(const struct program *program, const char *name, uint32_t *address);

/* Where a function starts, and each copy that the compiler made of it. Returns how many. */
size_t program_function_entries(const struct program *program, const char *name, uint32_t *entries,
                                size_t most);

/* Reads the debug information on first use. */
spmkit_place program_locate(struct program *program, uint32_t address);

/* A function's stack frame, as it stands at one instruction. */
struct frame_layout {
    uint32_t bytes;
    bool saves_return_address;      /* if not, ra still holds it */
    uint32_t return_address_offset; /* from sp */
};

bool program_frame_layout(struct program *program, uint32_t address, struct frame_layout *layout);

#endif
