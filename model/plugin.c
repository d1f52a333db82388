#include "model/plugin.h"

#include <stdlib.h>

#include "model/subsystem.h"

static void request(struct predictor_port *port, uint32_t address)
{
    struct plugin *plugin = (struct plugin *)port;

    if (port->room == 0) {
        plugin->spm->counters[SPM_COUNTER_PREFETCHES_DROPPED]++;
        return;
    }
    port->room--;
    plugin->push_cycle = later(plugin->push_cycle, plugin->seen.cycle + 1);
    prefetcher_push(plugin->spm, SOURCE_PLUGIN, address, plugin->push_cycle++);
}

bool plugin_start(struct subsystem *spm, const struct spmkit_config *config)
{
    const struct predictor *predictor = plugin_entries[config->prefetch_model].predictor;

    if (predictor == NULL) {
        return true;
    }
    spm->plugin = (struct plugin){
        .port = {.block_bytes = config->spm_block,
                 .latency_cycles = config->memory_latency,
                 .request = request},
        .predictor = predictor,
        .state = calloc(1, later(predictor->state_bytes, 1)),
        .spm = spm,
    };
    return spm->plugin.state != NULL;
}

void plugin_stop(struct plugin *plugin)
{
    free(plugin->state);
}

static void call(struct plugin *plugin, predictor_function *function)
{
    const struct prefetch_queue *queue = &plugin->spm->prefetcher.queue;

    if (function != NULL) {
        plugin->port.room = PREFETCH_QUEUE_DEPTH - (queue->pushed - queue->popped);
        function(plugin->state, &plugin->seen, &plugin->port);
    }
}

/* The bytes of a bus word that the observed access names. */
static uint32_t data_of(const struct observation *seen, uint32_t word)
{
    return word >> seen->address % 4 * 8 & UINT32_MAX >> (32 - 8 * seen->size_bytes);
}

void plugin_before(struct subsystem *spm, const struct access *access)
{
    const struct geometry *geometry = &spm->geometry;
    struct observation *seen = &spm->plugin.seen;
    unsigned first_lane = (unsigned)__builtin_ctz(access->byte_enable);

    subsystem_run_until(spm, access->cycle + 1);

    const struct line *line = block_map_find(
        block_map_set(&spm->block_map, geometry, access->address), geometry, access->address);

    seen->cycle = access->cycle + 1;
    seen->pc = access->pc;
    seen->address = access->address + first_lane;
    seen->size_bytes = 32 - (unsigned)__builtin_clz(access->byte_enable) - first_lane;
    seen->data = access->write ? data_of(seen, access->data) : 0;
    seen->write = access->write;
    seen->outcome = line == NULL                    ? OUTCOME_MISS
                    : line->source == SOURCE_DEMAND ? OUTCOME_HIT
                                                    : OUTCOME_FIRST_USE;
    call(&spm->plugin, spm->plugin.predictor->on_access);
}

void plugin_after(struct subsystem *spm, const struct access *access,
                  const struct response *response)
{
    struct observation *seen = &spm->plugin.seen;

    /* The predictor must see hits too, so the core may not serve them by itself. */
    lookaside_drop(spm->lookaside, access->address);
    seen->stall_cycles += response->cycle - seen->cycle;
    if (!access->write) {
        seen->cycle = response->cycle;
        seen->data = data_of(seen, response->data);
        call(&spm->plugin, spm->plugin.predictor->on_loaded);
    }
}
