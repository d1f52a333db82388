#include "harness/elf/internal.h"
#include "harness/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REBUILD "build it with `spmkit cc`, or with -march=rv32imac -mabi=ilp32"

static bool truncated(const char *path, spmkit_error *error)
{
    return fail(error, "%s is truncated or damaged; build or copy it again", path);
}

static bool open_elf(struct program *program, const char *path, spmkit_error *error)
{
    struct stat status;
    char magic[SELFMAG];

    program->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (program->file < 0 || fstat(program->file, &status) != 0) {
        return fail(error, "cannot open %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return fail(error, "%s is not a regular file; name the program's ELF file", path);
    }
    if (status.st_size == 0) {
        return fail(error, "%s is empty; build it again", path);
    }

    ssize_t magic_bytes = pread(program->file, magic, sizeof magic, 0);

    if (magic_bytes <= 0 || memcmp(magic, ELFMAG, (size_t)magic_bytes) != 0) {
        return fail(error, "%s is not an ELF file; make one with `spmkit cc FILE.c -o PROG.elf`",
                    path);
    }
    elf_version(EV_CURRENT);
    program->elf = elf_begin(program->file, ELF_C_READ, NULL);
    return elf_kind(program->elf) == ELF_K_ELF || truncated(path, error);
}

static bool check_header(const GElf_Ehdr *header, const char *path, spmkit_error *error)
{
    if (header->e_machine != EM_RISCV) {
        return fail(error, "%s is not a RISC-V program (ELF machine %u); " REBUILD, path,
                    header->e_machine);
    }
    if (header->e_ident[EI_CLASS] != ELFCLASS32) {
        return fail(error, "%s is a 64-bit program, and the core is RV32; " REBUILD, path);
    }
    if (header->e_ident[EI_DATA] != ELFDATA2LSB) {
        return fail(error, "%s is big-endian, and the core is little-endian; " REBUILD, path);
    }
    if ((header->e_flags & EF_RISCV_FLOAT_ABI) != EF_RISCV_FLOAT_ABI_SOFT) {
        return fail(error, "%s uses a hard-float ABI, and the core has no FPU; " REBUILD, path);
    }
    if (header->e_type == ET_REL) {
        return fail(error, "%s is an object file; link it with `spmkit cc %s -o PROG.elf`", path,
                    path);
    }
    if (header->e_type != ET_EXEC) {
        return fail(error, "%s is not a static executable; " REBUILD, path);
    }
    return true;
}

static bool fits(uint64_t start, uint64_t bytes, uint64_t room_bytes)
{
    return start <= room_bytes && bytes <= room_bytes - start;
}

static bool read_segments(struct program *program, const GElf_Ehdr *header, const char *path,
                          spmkit_error *error)
{
    const uint64_t address_space_bytes = UINT64_C(1) << 32;
    size_t image_bytes;
    const uint8_t *image = (const uint8_t *)elf_rawfile(program->elf, &image_bytes);
    const Elf32_Phdr *headers = elf32_getphdr(program->elf);
    size_t count = 0;

    if (image == NULL || elf_getphdrnum(program->elf, &count) != 0 || count != header->e_phnum ||
        (count != 0 && headers == NULL) ||
        (header->e_phoff | header->e_shoff) % sizeof(Elf32_Word) != 0 ||
        !fits(header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize, image_bytes)) {
        return truncated(path, error);
    }
    program->segments = calloc(count + 1, sizeof *program->segments);
    if (program->segments == NULL) {
        return fail(error, "out of memory");
    }
    for (size_t i = 0; i < count; i++) {
        const Elf32_Phdr *part = &headers[i];

        if (part->p_type == PT_INTERP) {
            return fail(error, "%s is dynamically linked, not bare-metal; " REBUILD, path);
        }
        if (part->p_type != PT_LOAD || part->p_memsz == 0) {
            continue;
        }
        if ((part->p_filesz != 0 && !fits(part->p_offset, part->p_filesz, image_bytes)) ||
            part->p_filesz > part->p_memsz ||
            !fits(part->p_paddr, part->p_filesz, address_space_bytes) ||
            !fits(part->p_vaddr, part->p_memsz, address_space_bytes)) {
            return truncated(path, error);
        }
        program->segments[program->segment_count++] = (struct segment){
            .address = part->p_paddr,
            .run_address = part->p_vaddr,
            .file_bytes = part->p_filesz,
            .memory_bytes = part->p_memsz,
            .bytes = part->p_filesz != 0 ? image + part->p_offset : image,
        };
    }
    return true;
}

static bool read_program(struct program *program, const char *path, spmkit_error *error)
{
    GElf_Ehdr header;

    if (!open_elf(program, path, error)) {
        return false;
    }
    if (gelf_getehdr(program->elf, &header) == NULL) {
        return truncated(path, error);
    }
    if (!check_header(&header, path, error) || !read_segments(program, &header, path, error)) {
        return false;
    }
    program->entry = (uint32_t)header.e_entry;
    if (program->entry % 2 != 0 || !program_occupies(program, program->entry, program->entry)) {
        return fail(error, "%s has no code at its entry point, 0x%08x; check the link script", path,
                    program->entry);
    }
    program_find_symbols(program);
    return true;
}

struct program *program_open(const char *path, spmkit_error *error)
{
    struct program *program = calloc(1, sizeof *program);

    if (program == NULL) {
        fail(error, "out of memory");
    } else if (!read_program(program, path, error)) {
        program_close(program);
        return NULL;
    }
    return program;
}

void program_close(struct program *program)
{
    if (program == NULL) {
        return;
    }
    free(program->ranges);
    dwarf_end(program->dwarf);
    elf_end(program->elf);
    if (program->file >= 0) {
        close(program->file);
    }
    free(program->segments);
    free(program);
}

uint32_t program_entry(const struct program *program)
{
    return program->entry;
}

const struct segment *program_segment(const struct program *program, size_t index)
{
    return index < program->segment_count ? &program->segments[index] : NULL;
}

static bool overlaps(uint32_t start, uint32_t bytes, uint32_t first, uint32_t last)
{
    return bytes != 0 && start <= last && start + (bytes - 1) >= first;
}

bool program_occupies(const struct program *program, uint32_t first, uint32_t last)
{
    for (size_t i = 0; i < program->segment_count; i++) {
        const struct segment *segment = &program->segments[i];

        if (overlaps(segment->address, segment->file_bytes, first, last) ||
            overlaps(segment->run_address, segment->memory_bytes, first, last)) {
            return true;
        }
    }
    return false;
}
