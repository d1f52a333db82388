/* Names and source lines for addresses. */
#include "harness/elf/internal.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

void program_find_symbols(struct program *program)
{
    Elf_Scn *section = NULL;

    while ((section = elf_nextscn(program->elf, section)) != NULL) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        const Elf_Data *data = header != NULL && header->sh_type == SHT_SYMTAB &&
                                       header->sh_offset % sizeof(Elf32_Word) == 0
                                   ? elf_getdata(section, NULL)
                                   : NULL;

        if (data != NULL && data->d_buf != NULL && data->d_type == ELF_T_SYM) {
            program->symbols = data->d_buf;
            program->symbol_count = data->d_size / sizeof *program->symbols;
            program->names_section = header->sh_link;
        }
    }
}

/* Empty for a symbol that is undefined or damaged. */
static const char *symbol_name(const struct program *program, const Elf32_Sym *symbol)
{
    const char *name = elf_strptr(program->elf, program->names_section, symbol->st_name);

    return name != NULL && symbol->st_shndx != SHN_UNDEF ? name : "";
}

/* Global symbols come last in the table, and win over local ones of the same name. */
bool program_symbol(const struct program *program, const char *name, uint32_t *address)
{
    for (size_t i = program->symbol_count; i-- > 0 && name[0] != '\0';) {
        if (strcmp(symbol_name(program, &program->symbols[i]), name) == 0) {
            *address = program->symbols[i].st_value;
            return true;
        }
    }
    return false;
}

/* GCC names a copy `f.constprop.0`, `f.isra.0` or `f.part.0`. */
size_t program_function_entries(const struct program *program, const char *name, uint32_t *entries,
                                size_t most)
{
    size_t length = strlen(name);
    size_t count = 0;

    for (size_t i = 0; i < program->symbol_count && count < most && length != 0; i++) {
        const Elf32_Sym *symbol = &program->symbols[i];
        const char *other = symbol_name(program, symbol);
        int type = ELF32_ST_TYPE(symbol->st_info);

        if ((type == STT_FUNC || type == STT_NOTYPE) && strncmp(other, name, length) == 0 &&
            (other[length] == '\0' || other[length] == '.')) {
            entries[count++] = symbol->st_value;
        }
    }
    return count;
}

/* Assembly often gives its labels neither a type nor a size. `$x` and `.L1` are not names. */
static bool labels_code_at(const struct program *program, const Elf32_Sym *symbol, uint32_t address)
{
    const Elf32_Shdr *section = elf32_getshdr(elf_getscn(program->elf, symbol->st_shndx));

    return symbol->st_size == 0 && section != NULL && (section->sh_flags & SHF_EXECINSTR) &&
           address - section->sh_addr < section->sh_size &&
           strchr("$.", symbol_name(program, symbol)[0]) == NULL;
}

static const char *function_symbol(const struct program *program, uint32_t address)
{
    const Elf32_Sym *label = NULL;

    for (size_t i = program->symbol_count; i-- > 0;) {
        const Elf32_Sym *symbol = &program->symbols[i];

        if (symbol->st_value > address) {
            continue;
        }
        if (ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
            address - symbol->st_value < symbol->st_size) {
            return symbol_name(program, symbol);
        }
        if ((label == NULL || symbol->st_value > label->st_value) &&
            labels_code_at(program, symbol, address)) {
            label = symbol;
        }
    }
    return label != NULL ? symbol_name(program, label) : NULL;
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

/* The function that the source line is in, which the compiler may have inlined into another. */
static const char *innermost_function(Dwarf_Die *unit, uint32_t address)
{
    Dwarf_Die *scopes = NULL;
    int count = dwarf_getscopes(unit, address, &scopes);
    const char *name = NULL;

    for (int i = 0; i < count && name == NULL; i++) {
        int tag = dwarf_tag(&scopes[i]);

        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            name = dwarf_diename(&scopes[i]);
        }
    }
    free(scopes);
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

spmkit_place program_locate(struct program *program, uint32_t address)
{
    spmkit_place place = {0};
    Dwarf_Die unit;

    /* The linker leaves the debug information of discarded functions at address 0. */
    if (!program_occupies(program, address, address)) {
        return place;
    }
    if (program_dwarf(program) != NULL && find_unit(program->dwarf, address, &unit)) {
        Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
        int number = 0;

        if (line != NULL && dwarf_lineno(line, &number) == 0 && number > 0) {
            place.file = dwarf_linesrc(line, NULL, NULL);
            place.line = (unsigned)number;
        }
        place.function = innermost_function(&unit, address);
    }
    if (place.function == NULL) {
        place.function = function_symbol(program, address);
    }
    return place;
}
