/* What a function's machine code tells of its calls and its frame. It needs no debug information.
 */
#ifndef SW_PREDICT_CODE_H
#define SW_PREDICT_CODE_H

#include "sw/profile/image.h"

struct call {
    uint32_t pc;
    uint32_t return_address;
    const char *callee; /* without the linker's __wrap_, or "*" through a pointer */
    uint32_t function;  /* the callee, or the unnamed one */
    uint32_t ordinal;   /* among this function's calls of that one */
    bool tail;
};

struct function_code {
    struct call *calls;
    size_t call_count;
    bool jumps_by_register; /* for a switch, or a tail call through a pointer */

    /* While it calls, its own return address is at sp + `return_slot`. A frame that is not of one
     * known size has none, and 0 bytes. */
    uint32_t frame_bytes;
    uint32_t return_slot;

    bool is_read;
};

struct code {
    const struct image *image;
    struct function_code *functions;
};

struct code code_create(const struct image *image);
void code_free(struct code *code);

/* `function` is an index into the image's. */
const struct function_code *code_function(struct code *code, uint32_t function);

/* NULL if no call that returns is at this address. */
const struct call *code_call_at(struct code *code, uint32_t pc);

#endif
