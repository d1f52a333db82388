/* A C program's ELF with wild values in its headers, symbols and debug information. */
#include <elf.h>

#include "spmkit.h"
#include "tests/support/fuzz.h"
#include "tests/support/shell.h"

static const char source[] = "#include <stdlib.h>\n"
                             "int *volatile cells, total;\n"
                             "static void add(int *cell) { total += *cell; }\n"
                             "int main(void) {\n"
                             "    cells = calloc(4, 4); add(cells); free(cells);\n"
                             "    cells = 0; return *cells;\n"
                             "}\n";

static const char *original;
static size_t size;
static const char *path;
static spmkit_config *config;

static size_t any_field(void)
{
    const Elf32_Ehdr *header = (const Elf32_Ehdr *)original;
    const Elf32_Shdr *sections = (const Elf32_Shdr *)(original + header->e_shoff);
    const Elf32_Shdr *section = &sections[fuzz_below(header->e_shnum)];

    switch (fuzz_below(8)) {
    case 0:
        return fuzz_below(sizeof *header);
    case 1:
        return header->e_phoff + fuzz_below(header->e_phnum * sizeof(Elf32_Phdr));
    case 2:
    case 3:
        return header->e_shoff + fuzz_below(header->e_shnum * sizeof *section);
    case 4:
    case 5:
        while (sections->sh_type != SHT_SYMTAB) {
            sections++;
        }
        return sections->sh_offset + fuzz_below(sections->sh_size);
    default:
        return (section->sh_offset + fuzz_below(section->sh_size)) % size;
    }
}

static void save_damaged_copy(void)
{
    char *bytes = memcpy(malloc(size), original, size);

    for (uint32_t count = 1 + fuzz_below(6); count > 0; count--) {
        size_t width = 1U << fuzz_below(3);
        size_t at = any_field() & -width;
        uint32_t value = 0;

        memcpy(&value, bytes + at, width);
        value = fuzz_below(3) ? fuzz_word() : value + fuzz_below(9) - 4;
        memcpy(bytes + at, &value, width);
    }
    fuzz_save(path, bytes, fuzz_below(30) ? size : fuzz_below(size));
    free(bytes);
}

static size_t length_of(spmkit_place place)
{
    return (place.function ? strlen(place.function) : 0) + (place.file ? strlen(place.file) : 0);
}

FUZZER(loader, 300)
{
    spmkit_error error;
    uint32_t address;

    save_damaged_copy();

    spmkit *simulation = spmkit_create(config, &(spmkit_options){.program = path}, &error);

    if (!simulation) {
        ASSERT_CONTAINS(error.message, path);
        PASS();
    }

    spmkit_outcome outcome = spmkit_run(simulation, 20000);

    ASSERT(outcome.stop == SPMKIT_PAUSED || outcome.stop == SPMKIT_EXITED || outcome.message[0]);
    ASSERT_FALSE(spmkit_symbol(simulation, "no such symbol", &address));
    for (int i = 0; i < 10; i++) {
        ASSERT_LT(length_of(spmkit_locate(simulation, 0x80000000 + fuzz_below(4096))), 2 * size);
    }
    spmkit_destroy(simulation);
    PASS();
}

/* The profiler reads the symbols, lines and code for itself. */
FUZZER(profiler, 60)
{
    save_damaged_copy();

    struct outcome run = shell("cd \"$SCRATCH\" && ulimit -t 60 && spmkit profile --max-cycles 20k "
                               "--json profile.json damaged.elf; test $? -lt 126");

    ASSERT_EQm(run.err, 0, run.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    spmkit_error error;

    GREATEST_MAIN_BEGIN();
    original = file_contents(compile_firmware("whole", source, ""), &size);
    path = scratch_path("damaged.elf");
    config = spmkit_config_create(&error);
    RUN_TEST(loader);
    RUN_TEST(profiler);
    GREATEST_MAIN_END();
}
