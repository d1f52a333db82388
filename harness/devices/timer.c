#include "harness/devices/timer.h"

/* Over a thousand years at 100 MHz. */
#define LATEST_CYCLE (UINT64_C(1) << 62)

static void schedule(struct timer *timer, uint64_t cycle)
{
    uint64_t time = timer_time(timer, cycle);

    if (time >= timer->compare) {
        timer->due_cycle = cycle < timer->due_cycle ? cycle : timer->due_cycle;
    } else if (timer->compare - time > LATEST_CYCLE / timer->divider) {
        timer->due_cycle = TIMER_NEVER;
    } else {
        timer->due_cycle = (cycle / timer->divider + timer->compare - time) * timer->divider;
    }
}

void timer_reset(struct timer *timer, uint32_t divider)
{
    *timer = (struct timer){.divider = divider, .compare = UINT64_MAX, .due_cycle = TIMER_NEVER};
}

uint64_t timer_time(const struct timer *timer, uint64_t cycle)
{
    return cycle / timer->divider + timer->offset;
}

void timer_set_time(struct timer *timer, uint64_t time, uint64_t cycle)
{
    timer->offset = time - cycle / timer->divider;
    schedule(timer, cycle);
}

void timer_set_compare(struct timer *timer, uint64_t compare, uint64_t cycle)
{
    timer->compare = compare;
    schedule(timer, cycle);
}
