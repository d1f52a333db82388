/* Seeded allocation sequences on small segments, which are full most of the time.
 *
 * -DALIGNMENT=N sets the least alignment, -DLOCKED adds the lock hooks, and -DDIRECT puts the hot
 * segment in the direct ways. */
#include "check.h"

#include <malloc.h>
#include <spm_dma.h>
#include <spm_hot.h>
#include <string.h>

#ifndef ALIGNMENT
#define ALIGNMENT 8
#endif

enum {
    HOT_BYTES = 8192,
    SPILL_BYTES = 6144,
    SLOTS = 160,
    STEPS = 6000,
    ALWAYS = SPM_HOT_PARTS << 1
};

#ifdef DIRECT
#define HOT ((char *)0x40000000)
#else
static _Alignas(64) char hot_memory[HOT_BYTES];
#define HOT hot_memory
#endif

static _Alignas(64) char spill[SPILL_BYTES];
static _Alignas(4) uint8_t hot_tags[HOT_BYTES / SPM_HOT_GRANULE_BYTES + SPM_HOT_EXTRA_TAGS];
static _Alignas(4) uint8_t spill_tags[SPILL_BYTES / SPM_HOT_GRANULE_BYTES + SPM_HOT_EXTRA_TAGS];

const struct spm_hot_setup spm_hot_setup = {
    {{HOT, HOT_BYTES, hot_tags}, {spill, SPILL_BYTES, spill_tags}},
    ALIGNMENT,
    malloc,
    free,
    calloc,
    realloc,
    malloc_usable_size};

static struct slot {
    unsigned char *object;
    size_t bytes;
    unsigned char fill;
} slots[SLOTS];

static uint32_t state;
static unsigned moves[3][3]; /* by realloc, from one place to another */
static unsigned overflows;

#ifdef LOCKED
static int lock_depth;
static unsigned lock_count;

void spm_heap_lock(void)
{
    CHECK(lock_depth++ == 0);
    lock_count++;
}

void spm_heap_unlock(void)
{
    CHECK(--lock_depth == 0);
}
#endif

static uint32_t draw(uint32_t bound)
{
    state = state * 747796405u + 2891336453u;
    return (uint32_t)((uint64_t)state * bound >> 32);
}

/* 0 for the hot segment, 1 for the spill, and 2 for the normal heap. */
static int place_of(const void *object)
{
    uintptr_t address = (uintptr_t)object;
    return address - (uintptr_t)HOT < HOT_BYTES       ? 0
           : address - (uintptr_t)spill < SPILL_BYTES ? 1
                                                      : 2;
}

static void verify(const struct slot *slot, size_t bytes)
{
    for (size_t index = 0; index < bytes; index++) {
        CHECK(slot->object[index] == (unsigned char)(slot->fill + index));
    }
}

static void adopt(struct slot *slot, void *object, size_t bytes, size_t alignment)
{
    CHECK(object && (uintptr_t)object % alignment == 0);
    CHECK(place_of(object) == 2 || (uintptr_t)object % ALIGNMENT == 0);
    CHECK(spm_hot_usable_size(object) >= bytes);
    *slot = (struct slot){object, bytes, (unsigned char)draw(256)};
    for (size_t index = 0; index < bytes; index++) {
        slot->object[index] = (unsigned char)(slot->fill + index);
    }
}

static void create(struct slot *slot, size_t bytes, uint32_t verdict)
{
    uint32_t kind = draw(6);
    size_t alignment = kind == 0 ? 4u << draw(8) : 8;
    unsigned char *object = kind == 0   ? spm_hot_memalign(alignment, bytes, verdict, memalign)
                            : kind == 1 ? spm_hot_calloc(bytes, 1, verdict)
                            : kind == 2 ? spm_hot_realloc(NULL, bytes, verdict)
                                        : spm_hot_malloc(bytes, verdict);
    for (size_t index = 0; kind == 1 && index < bytes; index++) {
        CHECK(object[index] == 0);
    }
    CHECK(place_of(object) != 0 || verdict > SPM_HOT_SPILLS);
    CHECK(place_of(object) != 1 || (verdict & SPM_HOT_SPILLS));
    overflows += verdict >= ALWAYS && place_of(object) == 2;
    adopt(slot, object, bytes, alignment);
}

static void step(void)
{
    static const uint32_t verdicts[] = {0,      SPM_HOT_SPILLS, 16 << 1,
                                        ALWAYS, ALWAYS,         ALWAYS | SPM_HOT_SPILLS};
    struct slot *slot = &slots[draw(SLOTS)];
    size_t bytes = 1 + draw(draw(12) == 0 ? 2500 : draw(3) == 0 ? 300 : 48);
    uint32_t verdict = verdicts[draw(sizeof verdicts / sizeof *verdicts)];

    if (!slot->object) {
        create(slot, bytes, verdict);
        return;
    }
    verify(slot, slot->bytes);
    if (draw(2)) {
        spm_hot_free(slot->object);
        slot->object = NULL;
        return;
    }
    int before = place_of(slot->object);
    slot->object = spm_hot_realloc(slot->object, bytes, verdict);
    moves[before][place_of(slot->object)]++;
    verify(slot, bytes < slot->bytes ? bytes : slot->bytes);
    adopt(slot, slot->object, bytes, 8);
}

static void edges(void)
{
    char *whole = spm_hot_malloc(HOT_BYTES, ALWAYS);
    CHECK(whole == HOT);
    whole[HOT_BYTES - 1] = 7;
    CHECK(!spm_hot_realloc(whole, SIZE_MAX - 3, ALWAYS) && whole[HOT_BYTES - 1] == 7);
    CHECK(!spm_hot_realloc(whole, 0, ALWAYS));
    CHECK(!spm_hot_malloc(SIZE_MAX, ALWAYS) && !spm_hot_calloc(1 << 16, 1 << 16 | 1, ALWAYS));
    CHECK(!spm_hot_memalign(24, 8, ALWAYS, memalign));
    spm_hot_free(NULL);

    /* A verdict of half the parts leaves the other half to hotter objects. */
    CHECK(place_of(spm_hot_malloc(HOT_BYTES / 2, SPM_HOT_PARTS)) == 0);
    CHECK(place_of(spm_hot_malloc(8, SPM_HOT_PARTS)) == 2);
    CHECK(place_of(spm_hot_malloc(8, ALWAYS)) == 0);
    CHECK(spm_hot_check());
    hot_tags[SPM_HOT_EXTRA_TAGS / 2] ^= 0x80;
    CHECK(!spm_hot_check());
}

int main(int argc, char **argv)
{
    CHECK(argc >= 2 && place_of(spm_hot_malloc(8, ALWAYS)) == 2);
#ifdef DIRECT
    CHECK(spm_direct_split(HOT_BYTES) == HOT);
    memset(HOT, 0xff, HOT_BYTES);
#endif
    memset(hot_tags, 0xff, sizeof hot_tags);
    spm_hot_start();
    if (argc == 3) {
        void *object = spm_hot_malloc(atoi(argv[2]), ALWAYS);
        spm_hot_free(object);
        spm_hot_free(object);
        return 0;
    }

    state = atoi(argv[1]);
    for (int count = 0; count < STEPS; count++) {
        step();
        CHECK(count % 8 != 0 || spm_hot_check());
    }
    for (int index = 0; index < SLOTS; index++) {
        verify(&slots[index], slots[index].object ? slots[index].bytes : 0);
        spm_hot_free(slots[index].object);
    }
    for (int from = 0; from < 3; from++) {
        CHECK(moves[from][0] && moves[from][1] && moves[from][2]);
    }
    CHECK(overflows > 10);
    edges();
#ifdef LOCKED
    CHECK(lock_depth == 0 && lock_count > STEPS / 2);
#endif
    puts("ok");
    return 0;
}
