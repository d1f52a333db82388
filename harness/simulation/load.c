#include "harness/simulation/load.h"

#include "harness/error.h"

#include <string.h>

/* The bytes of a segment that are loaded into the direct window, from `*address`. */
static uint32_t direct_part(const struct segment *segment, const struct spmkit_config *config,
                            uint32_t *address)
{
    uint64_t segment_end = (uint64_t)segment->address + segment->file_bytes;
    uint64_t window_end = (uint64_t)config->map_direct + config->spm_size;
    uint64_t end = segment_end < window_end ? segment_end : window_end;

    *address = segment->address > config->map_direct ? segment->address : config->map_direct;
    return end > *address ? (uint32_t)(end - *address) : 0;
}

/* The runtime finds the thing that the key map.NAME places at its symbol __spm_NAME. A program
 * may put plain memory of its own there, to do without the thing. */
static bool check_link(const struct program *program, const char *path, const char *name,
                       uint32_t address, spmkit_error *error)
{
    char symbol[32];
    uint32_t expected;

    snprintf(symbol, sizeof symbol, "__spm_%s", name);
    return !program_symbol(program, symbol, &expected) || expected == address ||
           program_occupies(program, expected, expected) ||
           fail(error,
                "%s expects the %s at 0x%08x, and map.%s is 0x%08x; link it with "
                "-Wl,--defsym=%s=0x%08x",
                path, name, expected, name, address, symbol, address);
}

bool load_check(const struct program *program, const char *path, const struct spmkit_config *config,
                spmkit_error *error)
{
    const struct {
        const char *key;
        uint32_t address;
    } pages[] = {
        {"map.registers", config->map_registers}, {"map.mailbox", config->map_mailbox},
        {"map.uart", config->map_uart},           {"map.exit", config->map_exit},
        {"map.msip", config->map_msip},           {"map.mtimecmp", config->map_mtimecmp},
        {"map.mtime", config->map_mtime},
    };
    const struct segment *segment;

    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++) {
        uint32_t first = pages[i].address & ~(uint32_t)(DEVICE_PAGE_BYTES - 1);

        if (program_occupies(program, first, first + DEVICE_PAGE_BYTES - 1)) {
            return fail(error,
                        "%s overlaps the page at 0x%08x, which holds %s; link it elsewhere or "
                        "change that key",
                        path, first, pages[i].key);
        }
    }

    if (!check_link(program, path, "registers", config->map_registers, error) ||
        !check_link(program, path, "mailbox", config->map_mailbox, error)) {
        return false;
    }

    if (config_lends_memory(config) &&
        program_occupies(program, config->history_address,
                         config->history_address + config->history_size - 1)) {
        return fail(error,
                    "%s overlaps the history log's memory at 0x%08x; move that with "
                    "history.address, or set history.size=0",
                    path, config->history_address);
    }

    /* A program may set up the direct ways itself, and so only what is loaded there must fit. */
    for (size_t i = 0; (segment = program_segment(program, i)) != NULL; i++) {
        uint32_t address;
        uint32_t bytes = direct_part(segment, config, &address);
        uint32_t needed_bytes = address - config->map_direct + bytes;

        if (bytes != 0 && needed_bytes > config->spm_direct) {
            return fail(error,
                        "%s loads %u bytes into the direct window at 0x%08x, and spm.direct is %u; "
                        "raise spm.direct, or move the window with map.direct",
                        path, needed_bytes, config->map_direct, config->spm_direct);
        }
    }
    return true;
}

void load_off_chip(const struct program *program, uint8_t *memory)
{
    const struct segment *segment;

    for (size_t i = 0; (segment = program_segment(program, i)) != NULL; i++) {
        memcpy(memory + segment->address, segment->bytes, segment->file_bytes);
    }
}

bool load_by_poking(const struct program *program, struct machine *machine, spmkit_error *error)
{
    const struct segment *segment;

    for (size_t i = 0; (segment = program_segment(program, i)) != NULL; i++) {
        if (!machine->ops->poke(machine, segment->address, segment->bytes, segment->file_bytes)) {
            return fail(error, "no memory takes the program's %u bytes at 0x%08x",
                        segment->file_bytes, segment->address);
        }
    }
    return true;
}

bool load_direct_ways(const struct program *program, const struct spmkit_config *config,
                      struct machine *machine, spmkit_error *error)
{
    const struct segment *segment;

    for (size_t i = 0; (segment = program_segment(program, i)) != NULL; i++) {
        uint32_t address;
        uint32_t bytes = direct_part(segment, config, &address);

        if (bytes != 0 &&
            !machine->ops->poke(machine, address, segment->bytes + (address - segment->address),
                                bytes)) {
            return fail(error, "this engine cannot load the direct ways at 0x%08x", address);
        }
    }
    return true;
}
