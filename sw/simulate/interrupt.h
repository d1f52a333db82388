/* Ctrl-C and its kin stop simulations at their next pause, so that waveforms and reports are
 * finished. A second signal, two seconds or more after the first, ends the process at once. */
#ifndef SW_SIMULATE_INTERRUPT_H
#define SW_SIMULATE_INTERRUPT_H

void interrupt_catch(void);

/* 128 plus the number of the signal that came, or 0. */
int interrupt_status(void);

#endif
