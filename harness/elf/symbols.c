/* The symbol table. */
#include "harness/elf/internal.h"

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

const char *program_function_symbol(const struct program *program, uint32_t address)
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
