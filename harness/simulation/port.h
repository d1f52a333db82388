/* A machine with no core and no devices: its user drives the subsystem's data port. */
#ifndef HARNESS_SIMULATION_PORT_H
#define HARNESS_SIMULATION_PORT_H

#include "harness/simulation/machine.h"

struct machine *port_machine_create(const struct machine_options *options, spmkit_error *error);

/* As spmkit_request and spmkit_execute, for a machine from port_machine_create. */
bool port_request(struct machine *machine, spmkit_transfer *transfer, spmkit_error *error);
bool port_execute(struct machine *machine, spmkit_custom *custom, spmkit_error *error);

#endif
