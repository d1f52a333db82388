/* What the prefetching code of `spmkit optimize` is made of. Like spm_fit.h, it includes no header,
 * and all its names start with spm_. Nothing here can fault or change a result. */
#ifndef SPM_HINT_H
#define SPM_HINT_H

#pragma GCC system_header

#define SPM_HINT_INLINE static __inline__ __attribute__((__always_inline__, __unused__))

/* Offsets in the register window. lib/hint.c checks them against the register map. */
#define SPM_HINT_PREFETCH 0x0c0
#define SPM_HINT_MARKOV_PREFETCH 0x114

typedef unsigned char __attribute__((__may_alias__)) spm_u8;
typedef signed char __attribute__((__may_alias__)) spm_s8;
typedef unsigned short __attribute__((__may_alias__)) spm_u16;
typedef short __attribute__((__may_alias__)) spm_s16;
typedef unsigned __attribute__((__may_alias__)) spm_u32;
typedef int __attribute__((__may_alias__)) spm_s32;
__extension__ typedef unsigned long long __attribute__((__may_alias__)) spm_u64;
__extension__ typedef long long __attribute__((__may_alias__)) spm_s64;

#ifndef SPM_H
extern volatile __UINT32_TYPE__ __spm_registers[];
#endif

/* The state of picolibc's rand(). Code for --emit does not use it. */
extern __thread spm_u64 spm_hint_random __asm__("_rand_next");

/* The most that a hint reads from one checked address. */
#define SPM_HINT_OBJECT_BYTES 128

/* The first address in the program's data and heap, and how many from it on have a whole object
 * behind them; then the first byte and the end of its stack. All are 0 until spm_hint_start(). */
extern unsigned spm_hint_memory[4];
extern const spm_u64 spm_hint_zeros[];

/* The data runs from __spm_memory_start to __spm_memory_end if the linker script defines them.
 * Otherwise it is the heap of spmkit's runtime or of picolibc's script. */
void spm_hint_start(void);

/* Declares the first two of those, for SPM_HINT_CHECKED. As asm they are known to outlast every
 * store, and so stay in registers. The size is read first, as it is written last. */
#define SPM_HINT_BOUNDS                                                                            \
    const unsigned spm_size = spm_hint_bound(1, 0), spm_first = spm_hint_bound(0, spm_size)

SPM_HINT_INLINE unsigned spm_hint_bound(int spm_index, unsigned spm_after)
{
    unsigned spm_bound;

    __asm__("lw %0, 0(%1)" : "=r"(spm_bound) : "r"(spm_hint_memory + spm_index), "r"(spm_after));
    return spm_bound;
}

/* The nearest aligned address, or the address of zeros if `reach` bytes may not be read there. */
#define SPM_HINT_CHECKED(address, alignment, reach)                                                \
    spm_hint_checked((address) & -(alignment), reach, spm_first, spm_size)

SPM_HINT_INLINE unsigned spm_hint_checked(unsigned spm_address, unsigned spm_reach,
                                          unsigned spm_first, unsigned spm_size)
{
    /* The compiler must learn nothing from the access, as it may well lie outside its array. */
    __asm__("" : "+r"(spm_address));
    if (__builtin_expect(spm_address - spm_first >= spm_size, 0) &&
        (spm_address < spm_hint_memory[2] || spm_address >= spm_hint_memory[3] ||
         spm_hint_memory[3] - spm_address < spm_reach)) {
        return (unsigned)spm_hint_zeros;
    }
    return spm_address;
}

/* Keeps the code that prefetches in line, where the compiler would guess that it seldom runs. */
#define SPM_HINT_LIKELY(value) __builtin_expect((value) != 0, 1)

/* A member or an element of a variable. */
#define SPM_HINT_PART(type, variable, offset)                                                      \
    __extension__({                                                                                \
        type spm_part;                                                                             \
        __builtin_memcpy(&spm_part, (const char *)&(variable) + (offset), sizeof spm_part);        \
        spm_part;                                                                                  \
    })

/* As asm, the store is known to touch none of the program's variables. */
#define SPM_HINT_WRITE(offset, value)                                                              \
    __asm__ __volatile__("sw %0, %2(%1)" : : "r"(value), "r"(__spm_registers), "i"(offset))

SPM_HINT_INLINE void spm_hint_prefetch(unsigned spm_address)
{
    SPM_HINT_WRITE(SPM_HINT_PREFETCH, spm_address);
}

/* Gather. The descriptors in `held` are given back however its block is left. */

#define SPM_HINT_DESCRIPTORS(held) unsigned held __attribute__((__cleanup__(spm_hint_leave))) = 0

/* For the indices in [first, end). Returns the descriptor's bit, or 0. */
unsigned spm_hint_gather(unsigned spm_first, unsigned spm_end, unsigned spm_index_bytes,
                         unsigned spm_base, unsigned spm_stride_bytes, unsigned spm_bytes);
void spm_hint_release(unsigned spm_held);

SPM_HINT_INLINE void spm_hint_leave(const unsigned *spm_held)
{
    spm_hint_release(*spm_held);
}

/* Markov loops. The iterations until the next tile are counted on from one execution to the next.
 */

struct spm_hint_countdown {
    unsigned spm_left;
    spm_u32 *spm_saved;
};

#define SPM_HINT_COUNTDOWN(name, saved)                                                            \
    struct spm_hint_countdown name __attribute__((__cleanup__(spm_hint_save))) = {saved, &(saved)}

SPM_HINT_INLINE void spm_hint_save(const struct spm_hint_countdown *spm_countdown)
{
    *spm_countdown->spm_saved = spm_countdown->spm_left;
}

/* Prefetches next() of the block at this address. */
SPM_HINT_INLINE void spm_hint_markov(unsigned spm_address)
{
    SPM_HINT_WRITE(SPM_HINT_MARKOV_PREFETCH, spm_address);
}

/* The markers of spm_marker.h for a prefetch's overhead. */
#define SPM_HINT_TILE_BEGIN() __asm__ __volatile__("slti x0, x0, 5")
#define SPM_HINT_TILE_END() __asm__ __volatile__("slti x0, x0, 6")

#endif
