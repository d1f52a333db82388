/* The twin of spm_subsystem. Memory never fails here, so it has none of the RTL's error paths. */
#ifndef MODEL_SUBSYSTEM_H
#define MODEL_SUBSYSTEM_H

#include "model/copy_engine.h"
#include "model/copy_mover.h"
#include "model/front.h"
#include "model/lookaside.h"
#include "model/maintenance.h"
#include "model/plugin.h"
#include "model/prefetcher.h"
#include "model/read_channel.h"
#include "model/regs.h"
#include "model/sequencer.h"
#include "model/writer.h"

struct subsystem {
    struct geometry geometry;
    struct lookaside *lookaside;
    uint8_t *sram;
    struct block_map block_map;
    uint64_t counters[SPM_COUNTERS];
    struct regs regs;
    struct maintenance maintenance;
    struct read_channel read_channel;
    struct copy_mover copy_mover;
    struct prefetcher prefetcher;
    struct sequencer sequencer;
    struct copy_engine copy_engine;
    struct write_tracker write_tracker;
    struct offchip offchip;
    struct plugin plugin;
    struct front front;
};

/* As after reset, once it has cleared its RAMs. NULL if the host is out of memory. */
struct subsystem *subsystem_create(const struct spmkit_config *config, uint8_t *memory,
                                   struct lookaside *lookaside);
void subsystem_destroy(struct subsystem *spm);

/* The port behind the DTLB, in core_port.c. */
struct response core_port_access(struct subsystem *spm, const struct access *access);

static inline struct response subsystem_access(struct subsystem *spm, const struct access *access)
{
    bool is_fronts = spm->front.active || access->instruction != INSTRUCTION_NONE ||
                     (is_register(&spm->geometry, access->address) && spm->front.dtlb.count > 0);

    return is_fronts ? front_access(spm, access) : core_port_access(spm, access);
}

/* After the boot writes: the present moment becomes cycle 0. */
void subsystem_restart_time(struct subsystem *spm);

void subsystem_counters(const struct subsystem *spm, uint64_t values[SPM_COUNTERS]);

/* Where the byte at an address is on chip, up to the end of its block, or NULL. */
uint8_t *subsystem_on_chip(const struct subsystem *spm, uint32_t address);

/* Takes every managed block out of the lookaside. */
void subsystem_drop_managed(struct subsystem *spm);

/* The next cycle in which a block other than the sequencer acts. */
static inline uint64_t subsystem_others_next_cycle(const struct subsystem *spm)
{
    return earlier(prefetcher_next_cycle(&spm->prefetcher), spm->copy_engine.next_cycle);
}

/* The next cycle in which anything happens in the background. */
static inline uint64_t subsystem_next_cycle(const struct subsystem *spm)
{
    return earlier(subsystem_others_next_cycle(spm), spm->sequencer.next_cycle);
}

/* `until_cycle` is when the core next acts, or NEVER while it waits for the sequencer. */
static inline void subsystem_step(struct subsystem *spm, uint64_t cycle, uint64_t until_cycle)
{
    if (prefetcher_next_cycle(&spm->prefetcher) == cycle) {
        prefetcher_step(spm, until_cycle == NEVER ? cycle : until_cycle);
    } else if (spm->copy_engine.next_cycle == cycle) {
        copy_engine_step(spm);
    } else {
        sequencer_step(spm, earlier(until_cycle, subsystem_others_next_cycle(spm)));
    }
}

/* Does all that happens in the background before `cycle`. */
static inline void subsystem_run_until(struct subsystem *spm, uint64_t cycle)
{
    for (uint64_t next = subsystem_next_cycle(spm); next < cycle;
         next = subsystem_next_cycle(spm)) {
        subsystem_step(spm, next, cycle);
    }
}

/* Stalls a register access until the next thing has happened, or until `known_cycle` if sooner. */
static inline void subsystem_stall(struct subsystem *spm, struct register_access *access,
                                   uint64_t known_cycle)
{
    access->cycle = earlier(subsystem_next_cycle(spm) + 1, known_cycle);
    subsystem_run_until(spm, access->cycle);
}

#endif
