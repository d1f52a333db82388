/* Finds a function's caller from the call frame information that -g leaves. */
#include "harness/elf/internal.h"

#include <dwarf.h>
#include <stdlib.h>

enum {
    DWARF_RA = 1,
    DWARF_SP = 2
};

/* Only frames that are addressed from sp, which is all but those with alloca. */
static bool find_layout(Dwarf_Frame *frame, struct frame_layout *layout)
{
    Dwarf_Op storage[3];
    Dwarf_Op *ops = NULL;
    size_t count = 0;

    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || count != 1 || ops->atom != DW_OP_bregx ||
        ops->number != DWARF_SP) {
        return false;
    }
    *layout = (struct frame_layout){.bytes = (uint32_t)ops->number2};
    if (dwarf_frame_register(frame, DWARF_RA, storage, &ops, &count) == 0 && count == 2 &&
        ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst) {
        layout->saves_return_address = true;
        layout->return_address_offset = layout->bytes + (uint32_t)ops[1].number;
    }
    return true;
}

bool program_frame_layout(struct program *program, uint32_t address, struct frame_layout *layout)
{
    Dwarf *dwarf = program_dwarf(program);
    Dwarf_CFI *table = dwarf != NULL ? dwarf_getcfi(dwarf) : NULL;
    Dwarf_Frame *frame = NULL;
    bool found = table != NULL && dwarf_cfi_addrframe(table, address, &frame) == 0 &&
                 find_layout(frame, layout);

    free(frame);
    return found;
}
