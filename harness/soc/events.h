/* The inside of the `soc` engine's machine, and how it answers the SoC's events. */
#ifndef HARNESS_SOC_EVENTS_H
#define HARNESS_SOC_EVENTS_H

#include "harness/simulation/machine.h"
#include "harness/soc/soc_model.h"

struct soc {
    struct machine machine;
    struct machine_options options;
    const struct soc_model_ops *ops;
    struct soc_model *model;
    struct soc_client client;

    bool has_tohost;
    uint32_t tohost;

    spmkit_stop stop;
    spmkit_error message;
};

static inline struct soc *soc_of_client(struct soc_client *client)
{
    return (struct soc *)((char *)client - offsetof(struct soc, client));
}

void soc_attend(struct soc_client *client, unsigned events);

/* Ends the run in this cycle, with a message that says where the program stood. */
void soc_stop(struct soc *soc, spmkit_stop stop, const char *what);

#endif
