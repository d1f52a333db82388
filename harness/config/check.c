/* The rules that tie keys to each other. Each error names the keys, and a way out. */
#include "firmware/include/spm_mailbox.h"
#include "harness/config/keys.h"
#include "harness/error.h"
#include "rtl/regs/spm_regs.h"

#define MEMORY_BASE 0x80000000u
#define PAGE_BYTES 4096u

#define SIZE(value) value_text(UNIT_BYTES, value).text

static bool check_powers_of_two(const spmkit_config *config, spmkit_error *error)
{
    /* `least` is for a key that may also be 0, which leaves its block out. */
    static const struct {
        const char *name;
        uint32_t least;
    } powers[] = {
        {"spm.size", 0},       {"spm.block", 0},    {"spm.ways", 0},        {"dma.reads", 0},
        {"dma.writes", 0},     {"dma.queue", 2},    {"axi.width", 0},       {"axi.burst", 0},
        {"markov.rows", 16},   {"memory.width", 0}, {"history.size", 4096}, {"dtlb.entries", 2},
        {"memo.sub_pages", 0},
    };

    for (size_t index = 0; index < sizeof powers / sizeof *powers; index++) {
        const struct key *key = key_find(powers[index].name, error);
        uint32_t value = key_read(key, config);
        uint32_t least = key->least ? key->least : powers[index].least;
        uint32_t above = least;

        while (above < value) {
            above *= 2;
        }
        if (value != 0 && value != above) {
            uint32_t below = above > least ? above / 2 : 0;

            return fail(error, "%s is %s, but must be a power of two from %s; choose %s or %s",
                        key->name, value_text(key->unit, value).text,
                        value_text(key->unit, least).text, value_text(key->unit, below).text,
                        value_text(key->unit, above).text);
        }
    }
    return true;
}

static bool check_geometry(const spmkit_config *config, spmkit_error *error)
{
    uint32_t way_bytes = config->spm_size / config->spm_ways;

    if (way_bytes < 2 * config->spm_block) {
        return fail(error,
                    "a way must hold at least 2 blocks, but spm.size %s in %u ways gives %s for "
                    "blocks of %s; raise spm.size to %s, or lower spm.block or spm.ways",
                    SIZE(config->spm_size), config->spm_ways, SIZE(way_bytes),
                    SIZE(config->spm_block), SIZE(2 * config->spm_block * config->spm_ways));
    }
    if (config->spm_block < 2 * config->axi_width) {
        return fail(error,
                    "a block must hold at least 2 AXI beats, but spm.block is %s and axi.width %s; "
                    "raise spm.block to %s or lower axi.width",
                    SIZE(config->spm_block), SIZE(config->axi_width), SIZE(2 * config->axi_width));
    }
    if (config->memory_width > config->axi_width) {
        return fail(error, "memory.width %s is wider than axi.width %s; raise axi.width to match",
                    SIZE(config->memory_width), SIZE(config->axi_width));
    }
    if (config->spm_direct % way_bytes != 0 || config->spm_direct >= config->spm_size) {
        return fail(error,
                    "spm.direct is %s, but must be whole ways and leave one managed; choose a "
                    "multiple of %s up to %s",
                    SIZE(config->spm_direct), SIZE(way_bytes), SIZE(config->spm_size - way_bytes));
    }
    if (config->markov_scheme && !config->markov_rows) {
        return fail(error, "markov.scheme %u needs the Markov table; set markov.rows, say to 1024",
                    config->markov_scheme);
    }
    return true;
}

static bool check_cacheable_range(const spmkit_config *config, spmkit_error *error)
{
    if (config->map_cacheable_first % PAGE_BYTES != 0) {
        return fail(error, "map.cacheable_first 0x%08x must start a 4 KiB page, as 0x%08x does",
                    config->map_cacheable_first, config->map_cacheable_first & -PAGE_BYTES);
    }
    if (config->map_cacheable_last % PAGE_BYTES != PAGE_BYTES - 1) {
        return fail(error, "map.cacheable_last 0x%08x must end a 4 KiB page, as 0x%08x does",
                    config->map_cacheable_last, (config->map_cacheable_last & -PAGE_BYTES) - 1);
    }
    if (config->map_cacheable_first > config->map_cacheable_last) {
        return fail(error,
                    "map.cacheable_first 0x%08x is past map.cacheable_last 0x%08x; swap them",
                    config->map_cacheable_first, config->map_cacheable_last);
    }
    return true;
}

static bool check_windows(const spmkit_config *config, spmkit_error *error)
{
    const struct window {
        const char *name;
        uint64_t first, size_bytes, alignment;
    } windows[] = {
        {"the memory of memory.size", MEMORY_BASE, config->memory_size, 1},
        {"map.direct", config->map_direct, config->spm_size, config->spm_size},
        {"map.registers", config->map_registers, SPM_REGISTER_WINDOW_BYTES, PAGE_BYTES},
        {"history.address", config->history_address, config->history_size,
         config->history_size ? config->history_size : 1},
        {"map.mailbox", config->map_mailbox, SPM_MAILBOX_WINDOW_BYTES, SPM_MAILBOX_WINDOW_BYTES},
        {"map.uart", config->map_uart, 8, 8},
        {"map.exit", config->map_exit, 4, 4},
        {"map.msip", config->map_msip, 4, 4},
        {"map.mtimecmp", config->map_mtimecmp, 8, 8},
        {"map.mtime", config->map_mtime, 8, 8},
    };
    const struct window *end = windows + sizeof windows / sizeof *windows;

    for (const struct window *window = windows; window < end; window++) {
        if (window->first % window->alignment != 0) {
            return fail(error, "%s 0x%08x must be a multiple of %s, as 0x%08x is", window->name,
                        (unsigned)window->first, SIZE(window->alignment),
                        (unsigned)(window->first & -window->alignment));
        }
        for (const struct window *other = windows; other < window; other++) {
            if (window->size_bytes != 0 && other->size_bytes != 0 &&
                window->first < other->first + other->size_bytes &&
                other->first < window->first + window->size_bytes) {
                return fail(error, "%s 0x%08x overlaps %s, which is 0x%08x to 0x%08x; move one",
                            window->name, (unsigned)window->first, other->name,
                            (unsigned)other->first,
                            (unsigned)(other->first + other->size_bytes - 1));
            }
        }
    }
    return true;
}

bool spmkit_config_check(const spmkit_config *config, spmkit_error *error)
{
    return check_powers_of_two(config, error) && check_geometry(config, error) &&
           check_cacheable_range(config, error) && check_windows(config, error);
}
