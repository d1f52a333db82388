#include "model/maintenance.h"

#include "model/subsystem.h"

uint32_t maintenance_verdict(const struct subsystem *spm, uint32_t block_address)
{
    const struct maintenance *maintenance = &spm->maintenance;
    uint32_t verdict = maintenance->command & (SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE);
    uint32_t last = block_address | (spm->geometry.block_bytes - 1);

    if (maintenance->command & SPM_RANGE_ALL) {
        return verdict;
    }
    if (last < maintenance->range_address || block_address > maintenance->range_last) {
        return 0;
    }

    bool covered = block_address >= maintenance->range_address && last <= maintenance->range_last;

    return verdict == SPM_RANGE_INVALIDATE && !covered ? verdict | SPM_RANGE_CLEAN : verdict;
}

void maintenance_visited(struct subsystem *spm)
{
    struct maintenance *maintenance = &spm->maintenance;

    maintenance->visiting =
        !same_unit(maintenance->visit_address, maintenance->last_visit, spm->geometry.block_bytes);
    maintenance->visit_address += spm->geometry.block_bytes;
}

void maintenance_read(const struct maintenance *maintenance, struct register_access *access)
{
    if (access->offset == SPM_REG_DIRECT_WAYS) {
        access->data = maintenance->direct_ways;
    } else if (access->offset == SPM_REG_RANGE_ADDRESS) {
        access->data = maintenance->range_address;
    } else if (access->offset == SPM_REG_RANGE_BYTES) {
        access->data = maintenance->range_bytes;
    }
}

static void plan_split(struct subsystem *spm, uint32_t direct_ways)
{
    struct maintenance *maintenance = &spm->maintenance;

    maintenance->command = SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE | SPM_RANGE_ALL;
    maintenance->visiting = direct_ways > maintenance->direct_ways;
    maintenance->last_visit = direct_ways * spm->geometry.way_bytes - 1;
    maintenance->direct_ways = direct_ways;
    lookaside_drop_all(spm->lookaside);
}

static void plan_range(struct subsystem *spm, uint32_t command)
{
    struct maintenance *maintenance = &spm->maintenance;
    bool all = command & SPM_RANGE_ALL;

    maintenance->command = command;
    maintenance->visiting = all || maintenance->range_bytes != 0;
    maintenance->last_visit = spm->geometry.size_bytes - 1;
    maintenance->range_last = (uint32_t)earlier(
        (uint64_t)maintenance->range_address + (maintenance->range_bytes - 1), UINT32_MAX);
    if (!all && maintenance->range_bytes <= spm->geometry.size_bytes) {
        maintenance->by_way = false;
        maintenance->visit_address = maintenance->range_address & -spm->geometry.block_bytes;
        maintenance->last_visit = maintenance->range_last;
    }
}

static void work(struct subsystem *spm, struct register_access *access)
{
    struct maintenance *maintenance = &spm->maintenance;
    const struct timeline *writes = &spm->write_tracker.writes;

    subsystem_run_until(spm, ++access->cycle);
    copy_mover_settle(spm, access->cycle);
    maintenance->busy = true;
    maintenance->by_way = true;
    maintenance->visit_address = maintenance->direct_ways * spm->geometry.way_bytes;
    if (access->offset == SPM_REG_DIRECT_WAYS) {
        plan_split(spm, access->data);
    } else {
        plan_range(spm, access->data);
    }
    sequencer_nudge(&spm->sequencer, access->cycle);

    while (maintenance->visiting || timeline_below(writes, 1) > access->cycle) {
        subsystem_stall(spm, access, maintenance->visiting ? NEVER : timeline_below(writes, 1));
    }
    subsystem_run_until(spm, access->cycle + 1);
    maintenance->busy = false;
    sequencer_nudge(&spm->sequencer, access->cycle + 1);
}

void maintenance_write(struct subsystem *spm, struct register_access *access)
{
    switch (access->offset) {
    case SPM_REG_RANGE_ADDRESS:
        spm->maintenance.range_address = access->data;
        break;
    case SPM_REG_RANGE_BYTES:
        spm->maintenance.range_bytes = access->data;
        break;
    case SPM_REG_RANGE_COMMAND:
        work(spm, access);
        break;
    case SPM_REG_DIRECT_WAYS:
        access->error = access->data >= spm->geometry.ways;
        if (!access->error) {
            copy_engine_wait(spm, access, spm->copy_engine.started);
        }
        if (!access->error) {
            work(spm, access);
        }
        break;
    default:
        break;
    }
}
