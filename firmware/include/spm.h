/* The subsystem's registers, and what it can tell a program about itself.
 *
 * Built for any machine but RISC-V, the libraries see a subsystem with no features, so a program
 * that uses their loops and markers can be tested on the host. */
#ifndef SPM_H
#define SPM_H

#include "../../rtl/regs/spm_regs.h"
#include "spm_marker.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __riscv

extern volatile uint32_t __spm_registers[];

static inline uint32_t spm_read(uint32_t offset)
{
    return __spm_registers[offset / sizeof(uint32_t)];
}

static inline void spm_write(uint32_t offset, uint32_t value)
{
    __spm_registers[offset / sizeof(uint32_t)] = value;
}

/* Ibex has mcycle, but not the user's cycle counter. */
static inline uint32_t spm_cycles_low(void)
{
    uint32_t low;
    __asm__ volatile("csrr %0, mcycle" : "=r"(low));
    return low;
}

static inline uint32_t spm_cycles_high(void)
{
    uint32_t high;
    __asm__ volatile("csrr %0, mcycleh" : "=r"(high));
    return high;
}

/* These two are compiler barriers. The second takes what the first returned. */
static inline uint32_t spm_interrupts_off(void)
{
    uint32_t status;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(status) : : "memory");
    return status;
}

static inline void spm_interrupts_restore(uint32_t status)
{
    __asm__ volatile("csrw mstatus, %0" : : "r"(status) : "memory");
}

#else

#define spm_read(offset) ((void)(offset), (uint32_t)0)
#define spm_write(offset, value) ((void)(offset), (void)(value))
#define spm_cycles_low() ((uint32_t)0)
#define spm_cycles_high() ((uint32_t)0)
#define spm_interrupts_off() ((uint32_t)0)
#define spm_interrupts_restore(status) ((void)(status))

#endif

/* Sets a flag, and says whether it was clear. No interrupt comes in between. */
static inline bool spm_claim(volatile char *flag)
{
    uint32_t interrupts = spm_interrupts_off();
    bool was_clear = !*flag;
    *flag = 1;
    spm_interrupts_restore(interrupts);
    return was_clear;
}

/* The compiler moves no memory access across this. */
static inline void spm_barrier(void)
{
    __asm__ volatile("" ::: "memory");
}

static inline uint64_t spm_cycles(void)
{
    for (;;) {
        uint32_t high = spm_cycles_high();
        uint32_t low = spm_cycles_low();
        if (high == spm_cycles_high()) {
            return (uint64_t)high << 32 | low;
        }
    }
}

/* Whether all these SPM_FEATURE_ bits are built in. */
static inline bool spm_has(uint32_t features)
{
    return (spm_read(SPM_REG_FEATURES) & features) == features;
}

static inline uint64_t spm_counter(enum spm_counter counter)
{
    uint32_t offset = SPM_REG_COUNTER + counter * sizeof(uint64_t);
    for (;;) {
        uint32_t high = spm_read(offset + sizeof(uint32_t));
        uint32_t low = spm_read(offset);
        if (high == spm_read(offset + sizeof(uint32_t))) {
            return (uint64_t)high << 32 | low;
        }
    }
}

/* Starts to fetch the block at this address. Any address is safe. */
static inline void spm_prefetch(const volatile void *address)
{
    spm_write(SPM_REG_PREFETCH, (uint32_t)(uintptr_t)address);
}

/* A program handles a trap by defining one of these with __attribute__((interrupt)). */
void spm_exception_handler(void);
void spm_software_interrupt(void);
void spm_timer_interrupt(void);
void spm_external_interrupt(void);

#endif
