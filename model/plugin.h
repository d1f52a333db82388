/* Connects the model-only predictor of prefetch.model to the core's port and the prefetch queue. */
#ifndef MODEL_PLUGIN_H
#define MODEL_PLUGIN_H

#include "harness/config/config.h"
#include "model/access.h"
#include "model/predictors/predictor.h"

struct subsystem;

struct plugin_entry {
    const char *name;
    const struct predictor *predictor;
};

/* Indexed by prefetch.model: "none", then the files of model/predictors. The build writes it. */
extern const struct plugin_entry plugin_entries[];
extern const uint32_t plugin_entry_count;

struct plugin {
    struct predictor_port port;
    const struct predictor *predictor; /* NULL for none */
    void *state;
    struct subsystem *spm;
    struct observation seen;
    uint64_t push_cycle; /* of the next request: the queue takes one in a cycle */
};

/* False if the host is out of memory. */
bool plugin_start(struct subsystem *spm, const struct spmkit_config *config);
void plugin_stop(struct plugin *plugin);

/* Around each managed access, while there is a predictor. */
void plugin_before(struct subsystem *spm, const struct access *access);
void plugin_after(struct subsystem *spm, const struct access *access,
                  const struct response *response);

#endif
