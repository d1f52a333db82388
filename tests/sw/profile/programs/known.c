/* Each function makes a known number of accesses, to data that the tests can name. */
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#define APART __attribute__((noipa))

volatile int table[64];
volatile char flag, beside_flag;
static jmp_buf escape;
static _Alignas(8) char pool[4096];
static size_t pool_used;
static void *volatile kept;

APART void *touch(void *object, int loads, int stores)
{
    while (stores-- > 0) {
        *(volatile int *)object = 1;
    }
    while (loads-- > 0) {
        (void)*(volatile int *)object;
    }
    return kept = object;
}

APART void *jumps_to_malloc(size_t bytes)
{
    return malloc(bytes);
}

APART void *calls_malloc(size_t bytes)
{
    return kept = malloc(bytes);
}

static inline __attribute__((always_inline)) void *inlined(size_t bytes)
{
    return kept = malloc(bytes);
}

APART void by_tail_call(void)
{
    free(touch(jumps_to_malloc(100), 1000, 11));
}

APART void by_wrapper(void)
{
    free(touch(calls_malloc(200), 2000, 22));
}

APART void by_inlining(void)
{
    touch(inlined(300), 3000, 33);
}

APART void by_realloc(void)
{
    void *object = touch(calloc(10, 40), 4000, 44);
    volatile size_t too_much = SIZE_MAX / 2;
    if (realloc(object, too_much)) {
        abort();
    }
    touch(object, 400, 0);
    free(touch(realloc(object, 500), 5000, 55));
}

APART void leave(int depth)
{
    if (depth == 0) {
        longjmp(escape, 1);
    }
    leave(depth - 1);
    flag = 0;
}

APART void after_longjmp(void)
{
    if (!setjmp(escape)) {
        leave(10);
    }
    free(touch(aligned_alloc(64, 640), 6000, 66));
}

APART void *pool_get(size_t bytes)
{
    pool_used += bytes;
    return pool + pool_used - bytes;
}

APART void pool_put(void *object)
{
    kept = object;
}

APART void from_pool(void)
{
    void *object = touch(pool_get(704), 7000, 77);
    pool_put(object);
    touch(object, 5, 0);

    /* These are never freed, but their bytes are handed out again. */
    for (int round = 0; round < 100; round++) {
        pool_used = 704;
        touch(pool_get(8), 0, 1);
    }
}

__attribute__((interrupt)) void spm_exception_handler(void)
{
    uint32_t pc;
    beside_flag = 1;
    __asm__ volatile("csrr %0, mepc\naddi %0, %0, 4\ncsrw mepc, %0" : "=&r"(pc));
}

APART void after_trap(void)
{
    __asm__ volatile("ecall");
    free(touch(malloc(800), 8000, 88));
}

int main(void)
{
    for (int index = 0; index < 640; index++) {
        table[index % 64] += flag;
    }
    by_tail_call();
    by_wrapper();
    by_inlining();
    by_realloc();
    after_longjmp();
    from_pool();
    after_trap();
    return 3;
}
