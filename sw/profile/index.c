#include "sw/profile/index.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"

/* A slot holds a position plus one. */
static uint32_t *slot_for(const struct index *index, const char *items, const char *key)
{
    uint64_t hash = 0;

    for (size_t offset = 0; offset < index->key_bytes; offset += sizeof(uint32_t)) {
        uint32_t word;

        memcpy(&word, key + offset, sizeof word);
        hash = (hash + word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &index->slots[at & (index->slot_count - 1)];

        if (*slot == 0 ||
            memcmp(items + (*slot - 1) * index->item_bytes, key, index->key_bytes) == 0) {
            return slot;
        }
    }
}

size_t index_find(struct index *index, const void *items, size_t count, const void *key)
{
    if (2 * count >= index->slot_count) {
        free(index->slots);
        index->slot_count = index->slot_count ? 4 * index->slot_count : 64;
        index->slots = allocated(calloc(index->slot_count, sizeof *index->slots));
        for (size_t item = 0; item < count; item++) {
            *slot_for(index, items, (const char *)items + item * index->item_bytes) = item + 1;
        }
    }

    uint32_t *slot = slot_for(index, items, key);

    if (*slot == 0) {
        *slot = count + 1;
    }
    return *slot - 1;
}

void index_free(struct index *index)
{
    free(index->slots);
}
