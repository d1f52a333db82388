/* Seeded random use of the allocator in 1 MiB of memory. It ends by freeing a block twice. */
#include "check.h"

#include <malloc.h>
#include <spm.h>
#include <string.h>
#include <unistd.h>

enum {
    SLOTS = 200,
    NODES = 20000
};

static struct block {
    unsigned char *memory;
    size_t bytes;
} blocks[SLOTS];

static uint32_t below(uint32_t bound)
{
    static uint32_t state = 1;
    state = state * 747796405u + 2891336453u;
    return (uint64_t)state * bound >> 32;
}

static bool holds(const unsigned char *memory, size_t bytes, unsigned char value)
{
    for (size_t i = 0; i < bytes; i += i < 32 || bytes - i < 128 ? 1 : 61) {
        if (memory[i] != value) {
            return false;
        }
    }
    return true;
}

static void change(int slot)
{
    struct block *block = &blocks[slot];
    size_t bytes = 1 + below(below(8) ? 300 : 70000);
    size_t alignment = 8;
    unsigned char *memory;
    CHECK(holds(block->memory, block->bytes, slot + 1));
    uint32_t kind = below(4);
    if (kind == 0) {
        if (!(memory = realloc(block->memory, bytes))) {
            return;
        }
        CHECK(holds(memory, bytes < block->bytes ? bytes : block->bytes, slot + 1));
    } else {
        free(block->memory);
        alignment <<= kind == 1 ? below(8) : 0;
        memory = kind == 1   ? memalign(alignment, bytes)
                 : kind == 2 ? calloc(bytes, 1)
                             : malloc(bytes);
        CHECK(kind != 2 || !memory || holds(memory, bytes, 0));
    }
    CHECK((uintptr_t)memory % alignment == 0 && (!memory || malloc_usable_size(memory) >= bytes));
    *block = (struct block){memory, malloc_usable_size(memory)};
    if (memory) {
        memset(memory, slot + 1, block->bytes);
    }
}

static void freeing_in_any_order_is_cheap(void)
{
    static void *nodes[NODES];
    for (int i = 0; i < NODES; i++) {
        uint32_t other = below(i + 1);
        nodes[i] = nodes[other];
        CHECK(nodes[other] = malloc(12));
    }
    uint64_t start = spm_cycles();
    for (int i = 0; i < NODES; i++) {
        free(nodes[i]);
    }
    CHECK(spm_cycles() - start < 200 * NODES);
}

int main(void)
{
    volatile size_t huge = SIZE_MAX;
    CHECK(!malloc(huge) && !calloc(huge / 2, 4) && !memalign(1u << 31, huge / 2) &&
          !memalign(24, 1));
    unsigned char *own = NULL;
    for (int step = 0; step < 20000; step++) {
        change(below(SLOTS));
        if (step == 40) {
            own = memset(sbrk(101), 0xee, 101);
        }
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        CHECK(holds(blocks[slot].memory, blocks[slot].bytes, slot + 1));
        free(blocks[slot].memory);
    }
    freeing_in_any_order_is_cheap();

    /* All has merged again, but for the program's own stretch in the middle. */
    CHECK(holds(own, 101, 0xee) && mallinfo().uordblks == 0 && mallinfo().ordblks == 2);
    puts("ok");
    void *volatile twice = malloc(1);
    free(twice);
    free(twice); // NOLINT(clang-analyzer-unix.Malloc)
    return 0;
}
