/* mtime, mtimecmp and msip, as in SiFive's CLINT. Time is computed from the cycle, not counted. */
#ifndef HARNESS_DEVICES_TIMER_H
#define HARNESS_DEVICES_TIMER_H

#include <stdbool.h>
#include <stdint.h>

#define TIMER_NEVER UINT64_MAX

struct timer {
    uint32_t divider; /* cycles in a tick */
    uint64_t offset;  /* mtime minus the ticks since reset */
    uint64_t compare;

    uint64_t due_cycle; /* the timer interrupt is pending from this cycle on, or TIMER_NEVER */
    bool software;      /* the software interrupt is pending */
};

void timer_reset(struct timer *timer, uint32_t divider);
uint64_t timer_time(const struct timer *timer, uint64_t cycle);
void timer_set_time(struct timer *timer, uint64_t time, uint64_t cycle);
void timer_set_compare(struct timer *timer, uint64_t compare, uint64_t cycle);

#endif
