/* Stamps what the host pokes, in no time, as the memo unit would stamp stores. It works on the
 * state of either the model or the Verilated RTL. */
#ifndef HARNESS_ENGINE_HOST_STAMPS_H
#define HARNESS_ENGINE_HOST_STAMPS_H

#include <stdbool.h>
#include <string.h>

#include "harness/config/config.h"
#include "model/stamp_format.h"

/* A register or a RAM, in little-endian words of up to four bytes. */
struct state_words {
    void *bytes;
    size_t word_bytes;
};

struct stamp_state {
    uint32_t directory; /* as its register reads */
    struct state_words count, holds, dirty, records, sub_pages, structures;

    /* Reads or writes a word of memory without stamping it. False if there is none. */
    bool (*transfer)(void *context, uint32_t address, uint32_t *word, bool write);
    void *context;
};

static inline uint32_t state_read(struct state_words words, size_t index)
{
    uint32_t value = 0;

    memcpy(&value, (char *)words.bytes + index * words.word_bytes, words.word_bytes);
    return value;
}

static inline void state_write(struct state_words words, size_t index, uint32_t value)
{
    memcpy((char *)words.bytes + index * words.word_bytes, &value, words.word_bytes);
}

/* The directory's word for the page: bit 0 says that it has a record. */
static inline uint32_t host_find_record(const struct stamp_state *state, uint32_t address)
{
    uint32_t word = state->directory;

    for (unsigned bits = MEGAPAGE_BITS; bits >= PAGE_BITS && (word & 1); bits -= 10) {
        if (!state->transfer(state->context, table_word_address(word, address, bits), &word,
                             false)) {
            return 0;
        }
    }
    return word;
}

static inline void host_stamp_sub_page(const struct stamp_state *state,
                                       const struct spmkit_config *config, uint32_t record,
                                       uint32_t sub_page)
{
    uint32_t stamp = state_read(state->count, 0) + 1;
    uint32_t entry = 0;
    uint32_t word = 0;

    while (entry < config->dtlb_entries && !((state_read(state->holds, 0) >> entry & 1) &&
                                             state_read(state->records, entry) == record)) {
        entry++;
    }

    bool is_held = entry < config->dtlb_entries;
    size_t slot = (size_t)entry * config->memo_sub_pages + sub_page;

    if (is_held) {
        word = state_read(state->sub_pages, slot);
    } else {
        state->transfer(state->context, record + 4 * sub_page, &word, false);
    }

    uint32_t index = word >> STAMP_INDEX_SHIFT;

    if (index == 0) {
        return;
    }
    word = index << STAMP_INDEX_SHIFT | stamp;
    state_write(state->structures, index, stamp);
    state_write(state->count, 0, count_after(stamp, (1U << config->memo_counter_bits) - 1));
    if (is_held) {
        state_write(state->sub_pages, slot, word);
        state_write(state->dirty, 0, state_read(state->dirty, 0) | 1U << entry);
    } else {
        state->transfer(state->context, record + 4 * sub_page, &word, true);
    }
}

static inline void host_stamp(const struct stamp_state *state, const struct spmkit_config *config,
                              uint32_t first, size_t count)
{
    uint32_t sub_pages = config->memo_sub_pages;
    uint32_t sub_page_bytes = (1U << PAGE_BITS) / sub_pages;
    uint64_t end = (uint64_t)first + count;

    for (uint64_t address = first; address < end && (state->directory & 1);) {
        uint32_t word = host_find_record(state, (uint32_t)address);
        uint64_t page_end = (address | ((1U << PAGE_BITS) - 1)) + 1;

        for (; (word & 1) && address < end && address < page_end;
             address = (address | (sub_page_bytes - 1)) + 1) {
            host_stamp_sub_page(state, config, word & -(4 * sub_pages),
                                sub_page_of((uint32_t)address, sub_pages));
        }
        address = page_end;
    }
}

#endif
