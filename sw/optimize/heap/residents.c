#include "sw/optimize/heap/residents.h"

#include <string.h>

#include "sw/profile/sort.h"
#include "sw/strings.h"

enum {
    /* gcc reaches data of up to this size from gp, with one instruction fewer. */
    SMALL_DATA_BYTES = 8,
    PADDING_BYTES = 8,

    /* In references for each byte, which must at least repay its setting up. */
    LEAST_DENSITY = 2,
    STACK_ALIGNMENT = 4096 /* above any other, so that it comes first */
};

static void add_global(struct residents *residents, const struct profile *profile, size_t index,
                       bool is_first_run)
{
    const struct symbol *symbol = &profile->image->globals.items[index];
    struct resident *resident = residents->globals;

    while (resident < residents->globals + residents->count &&
           strcmp(resident->name, symbol->name) != 0) {
        resident++;
    }
    if (resident == residents->globals + residents->count) {
        resident = APPEND(residents->globals, residents->count);
        *resident = (struct resident){.name = symbol->name, .is_zeroed = true};
    }
    resident->size_bytes +=
        is_first_run ? (symbol->size_bytes + PADDING_BYTES - 1) & -PADDING_BYTES : 0;
    resident->is_zeroed &=
        starts_with(symbol->section, ".bss") || starts_with(symbol->section, ".sbss");

    /* The direct ways are not there until shortly before main. */
    resident->is_fixed |= profile->used_at_start[index] || profile->main_sp == 0 ||
                          starts_with(symbol->name, "spm_") || starts_with(symbol->name, "__");
    costs_add(&resident->costs, &profile->owners.costs[FIRST_GLOBAL + index]);
}

void residents_add(struct residents *residents, const struct profile *profile, bool moves_stack)
{
    bool is_first_run = residents->count == 0;
    uint32_t above_main = (profile->owners.stack_top - profile->main_sp) / STACK_SLICE_BYTES;

    for (size_t index = 0; index < profile->image->globals.count; index++) {
        add_global(residents, profile, index, is_first_run);
    }
    for (uint32_t slice = above_main; moves_stack && slice + 1 < STACK_SLICES; slice++) {
        residents->stack_references[slice - above_main + 1] +=
            costs_references(&profile->owners.costs[FIRST_STACK_SLICE + slice]);
    }
}

static double density_of(const struct resident *resident)
{
    return (double)costs_references(&resident->costs) / resident->size_bytes;
}

static int densest_first(const void *first, const void *second)
{
    const struct resident *left = first, *right = second;
    int order = ASCENDING(density_of(right), density_of(left));

    return order ? order : strcmp(left->name, right->name);
}

void residents_rank(struct residents *residents, bool only_zeroed)
{
    for (size_t index = 0; index < residents->count; index++) {
        struct resident *resident = &residents->globals[index];

        resident->is_fixed |= (only_zeroed && !resident->is_zeroed) ||
                              density_of(resident) < LEAST_DENSITY ||
                              (resident->size_bytes <= SMALL_DATA_BYTES &&
                               resident->costs.stall_cycles <= costs_references(&resident->costs));
    }
    array_sort(residents->globals, residents->count, sizeof *residents->globals, densest_first);
}

/* Takes more of the stack, as far as what is added is at least this dense as a whole. */
static void deepen_stack(const struct residents *residents, struct selection *selection,
                         uint32_t room_bytes, double density)
{
    uint64_t references = 0;

    for (uint32_t bytes = selection->stack_bytes + STACK_SLICE_BYTES;
         bytes < STACK_SLICES * STACK_SLICE_BYTES && bytes + selection->global_bytes <= room_bytes;
         bytes += STACK_SLICE_BYTES) {
        references += residents->stack_references[bytes / STACK_SLICE_BYTES - 1];
        if ((double)references >= density * (bytes - selection->stack_bytes)) {
            selection->references += references;
            selection->stack_bytes = bytes;
            references = 0;
        }
    }
}

static void move_global(const struct resident *resident, struct candidate *candidate)
{
    static const char *const kinds[] = {".bss", ".sbss", ".data", ".sdata", ".rodata", ".srodata"};

    for (size_t index = 0; index < (resident->is_zeroed ? 2 : sizeof kinds / sizeof *kinds);
         index++) {
        strings_add(&candidate->direct_sections, "%s.%s", kinds[index], resident->name);
    }
}

static void move_stack(uint32_t bytes, struct candidate *candidate)
{
    text_add(candidate_file(candidate, "spm_hot_stack_memory.S"),
             "    .section .spm_direct.stack, \"aw\", @nobits\n"
             "    .balign %d\n"
             "    .globl spm_hot_stack\n"
             "spm_hot_stack:\n"
             "    .zero %u\n",
             STACK_ALIGNMENT, bytes);
    text_add(&candidate->startup,
             "extern char spm_hot_stack[];\n"
             "extern void spm_hot_move_stack(char *, size_t);\n"
             "spm_hot_move_stack(spm_hot_stack, %u);\n",
             bytes);
}

struct selection residents_select(const struct residents *residents, uint32_t room_bytes,
                                  struct candidate *candidate)
{
    struct selection selection = {0};

    for (size_t index = 0; index < residents->count; index++) {
        const struct resident *resident = &residents->globals[index];

        if (resident->is_fixed || resident->size_bytes > room_bytes) {
            continue;
        }
        deepen_stack(residents, &selection, room_bytes, density_of(resident));
        if (selection.stack_bytes + selection.global_bytes + resident->size_bytes <= room_bytes) {
            selection.references += costs_references(&resident->costs);
            selection.global_bytes += resident->size_bytes;
            selection.densest = selection.global_count++ ? selection.densest : resident;
            if (candidate) {
                move_global(resident, candidate);
            }
        }
    }
    deepen_stack(residents, &selection, room_bytes, LEAST_DENSITY);
    if (candidate && selection.stack_bytes) {
        move_stack(selection.stack_bytes, candidate);
    }
    return selection;
}

void residents_confirm(struct residents *residents, const struct image *image, uint32_t first,
                       uint32_t size_bytes)
{
    for (size_t index = 0; index < residents->count; index++) {
        struct resident *resident = &residents->globals[index];
        const struct symbol *symbol =
            resident->is_fixed ? NULL : image_symbol(image, resident->name);

        resident->is_fixed = !symbol || symbol->address - first >= size_bytes;
    }
}
