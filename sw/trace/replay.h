/* Drives the subsystem's data port from an address trace. */
#ifndef SW_TRACE_REPLAY_H
#define SW_TRACE_REPLAY_H

#include "sw/simulate/trial.h"

/* As trial_run, but `options.program` names a `din` trace. A fault in it ends as TRIAL_REFUSED. */
void replay_run(struct trial *trial);

#endif
