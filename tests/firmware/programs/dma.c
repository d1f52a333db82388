/* The DMA library against plain C. */
#include "check.h"

#include <spm_dma.h>
#include <string.h>

enum {
    BYTES = 6000,
    GUARD = 0xee
};

static unsigned char source[BYTES], result[BYTES];

static unsigned char *split(void)
{
    uint32_t size = spm_read(SPM_REG_SIZE_BYTES);
    uint32_t way = size / spm_read(SPM_REG_WAYS);
    CHECK(spm_direct_bytes() == 0);
    CHECK(!spm_direct_split(size - way + 1) && !spm_direct_split(SIZE_MAX));
    CHECK(spm_direct_split(way + 1) && spm_direct_bytes() == 2 * way);
    unsigned char *window = spm_direct_split(BYTES);
    CHECK(window && spm_direct_bytes() == way);
    return window;
}

static void round_trips(unsigned char *window)
{
    static const size_t lengths[] = {0, 1, 7, 33, 4200};
    for (size_t test = 0; test < 20; test++) {
        size_t bytes = lengths[test % 5], from = test % 7, via = test % 3, to = 1 + test % 4;
        memset(result, GUARD, bytes + 8);
        source[from]++; /* dirty, so the copy must look in the managed ways */
        spm_ticket in = spm_dma_copy(window + via, source + from, bytes);
        spm_ticket out = spm_dma_copy(result + to, window + via, bytes);
        CHECK(spm_dma_wait(out) == 0 && spm_dma_done(in) && spm_dma_done(out));
        CHECK(!memcmp(result + to, source + from, bytes));
        CHECK(result[to - 1] == GUARD && result[to + bytes] == GUARD);
    }
}

static void tiles(unsigned char *window)
{
    /* 9 rows of 13 bytes, upside down, and then a 1-D copy that must not inherit the rows. */
    memset(window, GUARD, 256);
    spm_dma_copy_2d(window, 16, source + 803, -100, 13, 9);
    spm_dma_copy(window + 200, source, 4);
    CHECK(spm_dma_wait_all() == 0);
    for (int row = 0; row < 9; row++) {
        CHECK(!memcmp(window + 16 * row, source + 803 - 100 * row, 13));
        CHECK(window[16 * row + 13] == GUARD);
    }
    CHECK(window[144] == GUARD && window[203] == source[3] && window[216] == GUARD);

    /* More than the queue holds. */
    spm_ticket last = 0;
    for (int i = 0; i < 40; i++) {
        last = spm_dma_copy(window + 100 * i, source + 100 * i, 100);
    }
    while (!spm_dma_done(last)) {
    }
    CHECK(!memcmp(window, source, 4000));

    /* Within the window, after a copy that is still under way. */
    spm_dma_copy(window, source + 8, 1000);
    CHECK(spm_dma_wait(spm_dma_copy(window + 2000, window, 1000)) == 0);
    CHECK(!memcmp(window + 2000, source + 8, 1000));
}

static void refusal(void)
{
    uintptr_t address;
    CHECK(spm_dma_wait(spm_dma_copy(result, source, 8)) == SPM_ERROR_COPY_REFUSED);
    CHECK(spm_take_errors(&address) == SPM_ERROR_COPY_REFUSED && spm_take_errors(NULL) == 0);
}

static void maintenance(void)
{
    static _Alignas(4096) volatile uint32_t shared[1024];
    void *address = (void *)shared;
    shared[0] = 1;
    spm_clean(address, sizeof shared);
    shared[0] = 2;
    spm_invalidate(address, sizeof shared);
    CHECK(shared[0] == 1);

    shared[0] = 3;
    spm_flush(address, sizeof shared);
    uint64_t misses = spm_counter(SPM_COUNTER_MISSES);
    CHECK(shared[0] == 3 && spm_counter(SPM_COUNTER_MISSES) > misses);

    shared[0] = 4;
    spm_clean_all();
    spm_invalidate(address, sizeof shared);
    CHECK(shared[0] == 4);
    shared[0] = 5;
    spm_flush_all();
    CHECK(shared[0] == 5);
}

/* An argument leaves out what needs real hardware. */
int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < BYTES; i++) {
        source[i] = i * 7 + (i >> 8);
    }
    unsigned char *window = split();
    round_trips(window);
    tiles(window);
    if (spm_has(SPM_FEATURE_COPY)) {
        refusal();
    }
    if (argc == 1) {
        maintenance();
    }
    CHECK(spm_direct_split(0) && spm_direct_bytes() == 0);
    puts("ok");
    return 0;
}
