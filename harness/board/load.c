/* Loads a program into the board. Every word goes through the subsystem, as a store by the core
 * would, so the blocks are cleaned afterwards for the core to fetch them from memory. */
#include <stdlib.h>
#include <string.h>

#include "firmware/include/spm_mailbox.h"
#include "harness/board/link.h"
#include "harness/config/boot.h"
#include "harness/elf/program.h"
#include "harness/error.h"
#include "rtl/regs/spm_regs.h"

#define MEMORY_BASE 0x80000000U
#define MAILBOX_BASE 0x41001000U

struct range {
    uint32_t first;
    uint32_t bytes;
};

static bool peek(spmkit_board *board, uint32_t address, uint32_t *word, spmkit_error *error)
{
    link_command(board, LINK_ADDRESS);
    link_word(board, address);
    link_command(board, LINK_PEEK);
    return link_confirm(board, word, error);
}

static bool store(spmkit_board *board, uint32_t address, uint32_t word, spmkit_error *error)
{
    link_command(board, LINK_ADDRESS);
    link_word(board, address);
    link_word(board, word);
    return link_confirm(board, NULL, error);
}

static bool check_geometry(spmkit_board *board, const spmkit_config *config, spmkit_error *error)
{
    const struct {
        const char *key;
        uint32_t offset;
        uint32_t value;
    } checks[] = {
        {"spm.size", SPM_REG_SIZE_BYTES, config->spm_size},
        {"spm.block", SPM_REG_BLOCK_BYTES, config->spm_block},
        {"spm.ways", SPM_REG_WAYS, config->spm_ways},
        {"map.direct", SPM_REG_DIRECT_BASE, config->map_direct},
    };

    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        uint32_t value = 0;

        if (!peek(board, config->map_registers + checks[i].offset, &value, error)) {
            return false;
        }
        if (value != checks[i].value) {
            return fail(error,
                        "the bitstream has %s = %u, not %u; give the configuration that "
                        "`make fpga` was given",
                        checks[i].key, value, checks[i].value);
        }
    }
    return true;
}

static bool holds(struct range range, const struct segment *segment)
{
    return segment->address >= range.first &&
           (uint64_t)segment->address - range.first + segment->memory_bytes <= range.bytes;
}

static bool check_fit(const struct program *program, struct range memory, struct range direct,
                      spmkit_error *error)
{
    const struct segment *segment;

    for (size_t i = 0; (segment = program_segment(program, i)); i++) {
        if (!holds(memory, segment) && !holds(direct, segment)) {
            return fail(error,
                        "the program's %u bytes at 0x%08x do not fit the board, which has %u KiB "
                        "of memory at 0x%08x and %u KiB of direct ways (spm.direct)",
                        segment->memory_bytes, segment->address, memory.bytes / 1024, memory.first,
                        direct.bytes / 1024);
        }
    }
    return true;
}

/* Sends the segments that lie in the range. They are laid out first, as two may share a word. */
static bool send_range(spmkit_board *board, const struct program *program, struct range range,
                       spmkit_error *error)
{
    uint8_t *image = calloc(1, (size_t)range.bytes + 1);
    const struct segment *segment;
    bool sent = image || fail(error, "out of memory");

    for (size_t i = 0; image && (segment = program_segment(program, i)); i++) {
        if (holds(range, segment) && segment->file_bytes > 0) {
            memcpy(image + (segment->address - range.first), segment->bytes, segment->file_bytes);
        }
    }
    for (size_t i = 0; image && sent && (segment = program_segment(program, i)); i++) {
        uint32_t offset = (segment->address - range.first) & ~3U;
        uint32_t end = (segment->address - range.first + segment->memory_bytes + 3) & ~3U;

        for (; sent && holds(range, segment) && offset < end; offset += LINK_BLOCK_BYTES) {
            link_command(board, LINK_ADDRESS);
            link_word(board, range.first + offset);
            link_data(board, image + offset,
                      end - offset < LINK_BLOCK_BYTES ? end - offset : LINK_BLOCK_BYTES);
            sent = link_confirm(board, NULL, error);
        }
    }
    free(image);
    return sent;
}

static bool boot(spmkit_board *board, const spmkit_config *config, spmkit_error *error)
{
    struct boot_write writes[BOOT_MAX_WRITES];
    size_t count = boot_writes(config, writes);

    for (size_t i = 0; i < count; i++) {
        if (!store(board, config->map_registers + writes[i].offset, writes[i].value, error)) {
            return false;
        }
    }
    return true;
}

static bool go(spmkit_board *board, uint32_t latency_cycles, uint32_t entry, spmkit_error *error)
{
    link_command(board, LINK_LATENCY);
    link_word(board, latency_cycles);
    link_command(board, LINK_ADDRESS);
    link_word(board, entry);
    if (!link_confirm(board, NULL, error)) {
        return false;
    }
    link_command(board, LINK_GO);
    return link_flush(board, error);
}

bool spmkit_board_start(spmkit_board *board, const spmkit_config *config, const char *program,
                        spmkit_error *error)
{
    if (!spmkit_config_check(config, error)) {
        return false;
    }
    if (config->spm_ideal) {
        return fail(error, "spm.ideal has no hardware; choose another preset for the board");
    }

    struct program *elf = program_open(program, error);
    struct range memory = {.first = MEMORY_BASE};
    struct range direct = {.first = config->map_direct, .bytes = config->spm_direct};

    /* The second reset leaves the subsystem empty and its counters at 0, as in a simulation. */
    bool started = elf && link_reset(board, error) && check_geometry(board, config, error) &&
                   peek(board, MAILBOX_BASE + SPM_MAILBOX_MEMORY_BYTES, &memory.bytes, error) &&
                   check_fit(elf, memory, direct, error) && send_range(board, elf, memory, error) &&
                   store(board, config->map_registers + SPM_REG_RANGE_COMMAND,
                         SPM_RANGE_CLEAN | SPM_RANGE_ALL, error) &&
                   link_reset(board, error) && boot(board, config, error) &&
                   send_range(board, elf, direct, error) &&
                   go(board, config->memory_latency, program_entry(elf), error);

    if (elf) {
        program_close(elf);
    }
    return started;
}
