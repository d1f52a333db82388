#include "sw/optimize/image.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "sw/optimize/plan.h"

static Elf_Scn *find_section(Elf *elf, const char *wanted, GElf_Shdr *header)
{
    size_t names;

    if (elf_getshdrstrndx(elf, &names) != 0) {
        return NULL;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, header) ? elf_strptr(elf, names, header->sh_name) : NULL;

        if (name && strcmp(name, wanted) == 0) {
            return section;
        }
    }
    return NULL;
}

/* The array's place in the file, or -1. */
static off_t find_image(Elf *elf, uint32_t bytes)
{
    GElf_Shdr table = {0}, home;
    GElf_Sym symbol;
    Elf_Data *symbols = elf_getdata(find_section(elf, ".symtab", &table), NULL);

    for (int index = 0; symbols && gelf_getsym(symbols, index, &symbol); index++) {
        const char *name = elf_strptr(elf, table.sh_link, symbol.st_name);

        if (name && strcmp(name, PLAN_IMAGE_SYMBOL) == 0 && symbol.st_size >= bytes &&
            gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home)) {
            return (off_t)(home.sh_offset + symbol.st_value - home.sh_addr);
        }
    }
    return -1;
}

bool image_fill(const char *elf_path, uint32_t *image_bytes)
{
    int file = open(elf_path, O_RDWR | O_CLOEXEC);
    GElf_Shdr header;

    if (file < 0) {
        return false;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    Elf_Data *values = elf_rawdata(find_section(elf, PLAN_DATA_SECTION, &header), NULL);
    bool filled = true;

    *image_bytes = values ? (uint32_t)values->d_size : 0;
    if (*image_bytes) {
        off_t place = find_image(elf, *image_bytes);

        filled = place >= 0 && pwrite(file, values->d_buf, *image_bytes, place) == *image_bytes;
    }
    elf_end(elf);
    close(file);
    return filled;
}
