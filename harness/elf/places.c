/* Functions and source lines for addresses, from the debug information. */
#include "harness/elf/internal.h"

#include <dwarf.h>
#include <stdlib.h>

/* A range of addresses that belongs to one function. */
struct code_range {
    Dwarf_Addr first;
    Dwarf_Addr end;
    Dwarf_Die function;
};

static int add_ranges(Dwarf_Die *function, void *context)
{
    struct program *program = context;
    struct code_range range = {.function = *function};
    Dwarf_Addr base;

    for (ptrdiff_t at = 0;
         (at = dwarf_ranges(function, at, &base, &range.first, &range.end)) > 0;) {
        size_t count = program->range_count;

        /* The room doubles at each power of two. */
        if ((count & (count - 1)) == 0) {
            void *grown = reallocarray(program->ranges, 2 * count + 1, sizeof range);

            if (grown == NULL) {
                return DWARF_CB_ABORT;
            }
            program->ranges = grown;
        }
        program->ranges[program->range_count++] = range;
    }
    return DWARF_CB_OK;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct code_range *left = first, *right = second;

    return (left->first > right->first) - (left->first < right->first);
}

static void index_functions(struct program *program)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;

    program->has_ranges = true;
    while (dwarf_get_units(program->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0) {
        dwarf_getfuncs(&die, add_ranges, program, 0);
    }
    if (program->range_count != 0) {
        qsort(program->ranges, program->range_count, sizeof *program->ranges, compare_ranges);
    }
}

static Dwarf_Die *find_function(struct program *program, uint32_t address)
{
    if (!program->has_ranges) {
        index_functions(program);
    }

    size_t low = 0;

    for (size_t high = program->range_count; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (program->ranges[middle].first <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low != 0 && address < program->ranges[low - 1].end ? &program->ranges[low - 1].function
                                                              : NULL;
}

/* Not every compiler writes the table that dwarf_addrdie needs, so this asks each unit. */
static bool find_unit(Dwarf *dwarf, uint32_t address, Dwarf_Die *die)
{
    Dwarf_CU *unit = NULL;

    while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, die, NULL) == 0) {
        if (dwarf_haspc(die, address) > 0) {
            return true;
        }
    }
    return false;
}

/* The function that the source line is in, which the compiler may have inlined into this one. */
static const char *innermost_function(Dwarf_Die scope, uint32_t address)
{
    const char *name = dwarf_diename(&scope);

    for (int status = dwarf_child(&scope, &scope); status == 0;) {
        if (dwarf_haspc(&scope, address) <= 0) {
            status = dwarf_siblingof(&scope, &scope);
            continue;
        }
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine && dwarf_diename(&scope) != NULL) {
            name = dwarf_diename(&scope);
        }
        status = dwarf_child(&scope, &scope);
    }
    return name;
}

Dwarf *program_dwarf(struct program *program)
{
    if (!program->looked_for_dwarf) {
        program->looked_for_dwarf = true;
        program->dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL);
    }
    return program->dwarf;
}

static spmkit_place locate_in_dwarf(struct program *program, uint32_t address)
{
    spmkit_place place = {0};
    Dwarf_Die *function = find_function(program, address);
    Dwarf_Die unit;
    int number = 0;

    if (function != NULL ? dwarf_diecu(function, &unit, NULL, NULL) == NULL
                         : !find_unit(program->dwarf, address, &unit)) {
        return place;
    }

    Dwarf_Line *line = dwarf_getsrc_die(&unit, address);

    if (line != NULL && dwarf_lineno(line, &number) == 0 && number > 0) {
        place.file = dwarf_linesrc(line, NULL, NULL);
        place.line = (unsigned)number;
    }
    place.function = function != NULL ? innermost_function(*function, address) : NULL;
    return place;
}

spmkit_place program_locate(struct program *program, uint32_t address)
{
    spmkit_place place = {0};

    /* The linker leaves the debug information of discarded functions at address 0. */
    if (!program_occupies(program, address, address)) {
        return place;
    }
    if (program_dwarf(program) != NULL) {
        place = locate_in_dwarf(program, address);
    }
    if (place.function == NULL) {
        place.function = program_function_symbol(program, address);
    }
    return place;
}
