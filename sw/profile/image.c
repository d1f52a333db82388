#include "sw/profile/image.h"

#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/profile/sort.h"

/* It holds from its address to the next row's. */
struct line_row {
    uint32_t address;
    uint32_t order;
    unsigned line;
    const char *file; /* NULL where a sequence ends */
};

/* Of several names for one address, the one that users know comes first. */
static int compare_symbols(const void *first, const void *second)
{
    const struct symbol *left = first, *right = second;
    int order = ASCENDING(left->address, right->address);

    order = order ? order : ASCENDING(!left->size_bytes, !right->size_bytes);
    order = order ? order : ASCENDING(left->unit[0] != '\0', right->unit[0] != '\0');
    order = order ? order : ASCENDING(strlen(left->name), strlen(right->name));
    return order ? order : strcmp(left->name, right->name);
}

/* Drops aliases, and labels inside a symbol with a size. A label lasts until the next symbol. */
static void keep_distinct(struct symbols *symbols)
{
    size_t kept = 0;

    array_sort(symbols->items, symbols->count, sizeof *symbols->items, compare_symbols);
    for (size_t index = 0; index < symbols->count; index++) {
        struct symbol symbol = symbols->items[index];
        struct symbol *last = kept ? &symbols->items[kept - 1] : NULL;
        uint32_t distance = last ? symbol.address - last->address : 0;

        if (last && (distance == 0 || (distance < last->size_bytes && !symbol.size_bytes))) {
            continue;
        }
        if (last && (last->size_bytes == 0 || last->size_bytes > distance)) {
            last->size_bytes = distance;
        }
        symbols->items[kept++] = symbol;
    }
    symbols->count = kept;
}

static void add_symbol(struct image *image, const Elf32_Sym *entry, struct symbol symbol)
{
    const Elf32_Shdr *home = elf32_getshdr(elf_getscn(image->elf, entry->st_shndx));
    int type = ELF32_ST_TYPE(entry->st_info);
    size_t names = 0;

    *APPEND(image->all.items, image->all.count) = symbol;
    if (!home || elf_getshdrstrndx(image->elf, &names) != 0) {
        return;
    }
    symbol.section = elf_strptr(image->elf, names, home->sh_name);
    if (type == STT_OBJECT && symbol.size_bytes != 0) {
        *APPEND(image->globals.items, image->globals.count) = symbol;
    } else if (type == STT_FUNC || (type == STT_NOTYPE && (home->sh_flags & SHF_EXECINSTR) &&
                                    symbol.address - home->sh_addr < home->sh_size)) {
        *APPEND(image->functions.items, image->functions.count) = symbol;
    }
}

static void read_symbols(struct image *image, Elf_Scn *section, size_t names)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    size_t count = data && data->d_buf ? data->d_size / sizeof(Elf32_Sym) : 0;
    const char *unit = "";

    for (size_t index = 0; index < count; index++) {
        Elf32_Sym entry;

        memcpy(&entry, (const char *)data->d_buf + index * sizeof entry, sizeof entry);

        const char *name = elf_strptr(image->elf, names, entry.st_name);
        int binding = ELF32_ST_BIND(entry.st_info);

        /* `$x` and `.L1` are not names. */
        if (!name || strchr("$.", name[0]) || entry.st_shndx == SHN_UNDEF) {
            continue;
        }
        if (ELF32_ST_TYPE(entry.st_info) == STT_FILE) {
            unit = name;
        } else {
            add_symbol(image, &entry,
                       (struct symbol){entry.st_value, entry.st_size, name,
                                       binding == STB_LOCAL ? unit : "", "", binding == STB_WEAK});
        }
    }
}

struct image *image_open(const char *path, spmkit_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (descriptor < 0) {
        snprintf(error->message, sizeof error->message, "cannot open %s: %s", path,
                 strerror(errno));
        return NULL;
    }

    struct image *image = allocated(calloc(1, sizeof *image));

    elf_version(EV_CURRENT);
    image->descriptor = descriptor;
    image->elf = elf_begin(descriptor, ELF_C_READ, NULL);

    const Elf32_Ehdr *header = image->elf ? elf32_getehdr(image->elf) : NULL;

    if (!header || header->e_machine != EM_RISCV || header->e_type == ET_REL) {
        snprintf(error->message, sizeof error->message, "%s is not a linked 32-bit RISC-V program",
                 path);
        image_close(image);
        return NULL;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        const Elf32_Shdr *table = elf32_getshdr(section);

        if (table && table->sh_type == SHT_SYMTAB) {
            read_symbols(image, section, table->sh_link);
        }
    }
    keep_distinct(&image->functions);
    keep_distinct(&image->globals);
    *APPEND(image->functions.items, image->functions.count) =
        (struct symbol){UINT32_MAX, 0, "(unnamed code)", "", "", false};
    return image;
}

void image_close(struct image *image)
{
    if (image) {
        dwarf_end(image->dwarf);
        elf_end(image->elf);
        close(image->descriptor);
        free(image->functions.items);
        free(image->globals.items);
        free(image->all.items);
        free(image->rows);
        free(image);
    }
}

const struct symbol *image_symbol(const struct image *image, const char *name)
{
    for (size_t index = image->all.count; index-- > 0;) {
        if (strcmp(image->all.items[index].name, name) == 0) {
            return &image->all.items[index];
        }
    }
    return NULL;
}

/* How many of these elements, which each start with an address, lie at or below this one. */
static size_t count_up_to(const void *items, size_t count, size_t item_bytes, uint32_t address)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;

        if (*(const uint32_t *)((const char *)items + middle * item_bytes) <= address) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

uint32_t image_function_at(const struct image *image, uint32_t address)
{
    const struct symbol *functions = image->functions.items;
    size_t unnamed = image->functions.count - 1;
    size_t count = count_up_to(functions, unnamed, sizeof *functions, address);

    if (count == 0) {
        return unnamed;
    }

    const struct symbol *below = &functions[count - 1];

    return below->size_bytes == 0 || address - below->address < below->size_bytes ? count - 1
                                                                                  : unnamed;
}

const uint8_t *image_bytes(const struct image *image, uint32_t address, uint32_t count,
                           uint64_t *file_offset)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        const Elf32_Shdr *header = elf32_getshdr(section);

        if (!header || !(header->sh_flags & SHF_ALLOC) || header->sh_type == SHT_NOBITS ||
            (uint64_t)(address - header->sh_addr) + count > header->sh_size) {
            continue;
        }

        const Elf_Data *data = elf_rawdata(section, NULL);

        if (file_offset) {
            *file_offset = (uint64_t)header->sh_offset + (address - header->sh_addr);
        }
        return data && data->d_buf ? (const uint8_t *)data->d_buf + (address - header->sh_addr)
                                   : NULL;
    }
    return NULL;
}

static int compare_rows(const void *first, const void *second)
{
    const struct line_row *left = first, *right = second;
    int order = ASCENDING(left->address, right->address);

    order = order ? order : ASCENDING(left->file != NULL, right->file != NULL);
    return order ? order : ASCENDING(left->order, right->order);
}

/* Steps `unit` and `die` to the next compilation unit. */
static bool next_unit(struct image *image, Dwarf_CU **unit, Dwarf_Die *die)
{
    if (!image->dwarf) {
        image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    }
    return image->dwarf && dwarf_get_units(image->dwarf, *unit, unit, NULL, NULL, die, NULL) == 0;
}

static void read_lines(struct image *image)
{
    Dwarf_Die die;

    *APPEND(image->rows, image->row_count) = (struct line_row){0};
    for (Dwarf_CU *unit = NULL; next_unit(image, &unit, &die);) {
        Dwarf_Lines *lines = NULL;
        size_t count = 0;

        dwarf_getsrclines(&die, &lines, &count);
        for (size_t index = 0; index < count; index++) {
            Dwarf_Line *line = dwarf_onesrcline(lines, index);
            Dwarf_Addr address = 0;
            int number = 0;
            bool ends = false;

            dwarf_lineaddr(line, &address);
            dwarf_lineno(line, &number);
            dwarf_lineendsequence(line, &ends);
            *APPEND(image->rows, image->row_count) = (struct line_row){
                address, index, number, ends ? NULL : dwarf_linesrc(line, NULL, NULL)};
        }
    }
    qsort(image->rows, image->row_count, sizeof *image->rows, compare_rows);
}

spmkit_place image_place(struct image *image, uint32_t address)
{
    if (!image->rows) {
        read_lines(image);
    }

    const struct line_row *row =
        &image->rows[count_up_to(image->rows, image->row_count, sizeof *row, address) - 1];

    return (spmkit_place){image->functions.items[image_function_at(image, address)].name, row->file,
                          row->file ? row->line : 0};
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;

    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* Adds the inlined calls below `scope` that hold the address, innermost first. */
static void add_inlined(Dwarf_Die *scope, Dwarf_Files *files, uint32_t address,
                        spmkit_place *places, size_t *count, size_t most)
{
    Dwarf_Die child;
    int status = dwarf_child(scope, &child);

    while (status == 0 && dwarf_haspc(&child, address) <= 0) {
        status = dwarf_siblingof(&child, &child);
    }
    if (status != 0) {
        return;
    }
    add_inlined(&child, files, address, places, count, most);
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine && *count < most) {
        spmkit_place *inner = &places[*count - 1];

        places[(*count)++] = (spmkit_place){
            inner->function, dwarf_filesrc(files, number_of(&child, DW_AT_call_file), NULL, NULL),
            number_of(&child, DW_AT_call_line)};
        inner->function = dwarf_diename(&child) ? dwarf_diename(&child) : inner->function;
    }
}

size_t image_inlined_places(struct image *image, uint32_t address, spmkit_place *places,
                            size_t most)
{
    size_t count = 1;
    Dwarf_Die die;
    Dwarf_Files *files = NULL;

    places[0] = image_place(image, address);
    for (Dwarf_CU *unit = NULL; next_unit(image, &unit, &die);) {
        if (dwarf_haspc(&die, address) > 0 && dwarf_getsrcfiles(&die, &files, NULL) == 0) {
            add_inlined(&die, files, address, places, &count, most);
            break;
        }
    }
    return count;
}

struct copies {
    const char *name;
    uint32_t *addresses;
    size_t count;
};

static int add_copy(Dwarf_Die *instance, void *context)
{
    struct copies *copies = context;
    Dwarf_Addr base, first, end;

    if (dwarf_ranges(instance, 0, &base, &first, &end) > 0) {
        *APPEND(copies->addresses, copies->count) = first;
    }
    return DWARF_CB_OK;
}

static int add_copies(Dwarf_Die *function, void *context)
{
    const char *name = dwarf_diename(function);

    if (name && strcmp(name, ((struct copies *)context)->name) == 0 &&
        dwarf_func_inline(function) > 0) {
        dwarf_func_inline_instances(function, add_copy, context);
    }
    return DWARF_CB_OK;
}

uint32_t *image_inlined_copies(struct image *image, const char *function, size_t *count)
{
    struct copies copies = {.name = function};
    Dwarf_Die die;

    for (Dwarf_CU *unit = NULL; next_unit(image, &unit, &die);) {
        dwarf_getfuncs(&die, add_copies, &copies, 0);
    }
    *count = copies.count;
    return copies.addresses;
}
