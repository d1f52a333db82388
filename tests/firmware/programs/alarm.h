/* The machine timer, for firmware that interrupts itself. */
#ifndef TESTS_FIRMWARE_PROGRAMS_ALARM_H
#define TESTS_FIRMWARE_PROGRAMS_ALARM_H

#include <stdint.h>

#define ALARM_COMPARE ((volatile uint32_t *)0x41014000)
#define ALARM_TIME ((volatile uint32_t *)0x4101bff8)

static inline void alarm_cancel(void)
{
    ALARM_COMPARE[1] = UINT32_MAX;
}

static inline void alarm_after(uint32_t ticks)
{
    alarm_cancel();
    ALARM_COMPARE[0] = ALARM_TIME[0] + ticks;
    ALARM_COMPARE[1] = 0;
}

static inline void alarm_enable(void)
{
    alarm_cancel();
    __asm__ volatile("csrs mie, %0\ncsrsi mstatus, 8" : : "r"(0x80) : "memory");
}

#endif
