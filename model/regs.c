#include "model/regs.h"

#include "model/subsystem.h"

static uint32_t read_own(struct subsystem *spm, uint32_t offset)
{
    uint64_t counters[SPM_COUNTERS];
    uint32_t counter_offset = offset - SPM_REG_COUNTER;

    switch (offset) {
    case SPM_REG_ID:
        return SPM_ID_VALUE;
    case SPM_REG_SIZE_BYTES:
        return spm->geometry.size_bytes;
    case SPM_REG_BLOCK_BYTES:
        return spm->geometry.block_bytes;
    case SPM_REG_WAYS:
        return spm->geometry.ways;
    case SPM_REG_FEATURES:
        return spm->regs.features;
    case SPM_REG_DIRECT_BASE:
        return spm->geometry.direct_base;
    case SPM_REG_CACHEABLE_FIRST:
        return spm->geometry.cacheable_first;
    case SPM_REG_CACHEABLE_LAST:
        return spm->geometry.cacheable_last;
    case SPM_REG_LATENCY_CYCLES:
        return spm->regs.latency_cycles;
    case SPM_REG_READ_LIMIT:
        return spm->regs.read_limit;
    case SPM_REG_ERROR:
        return spm->regs.errors;
    case SPM_REG_ERROR_ADDRESS:
        return spm->regs.error_address;
    default:
        if (counter_offset >= sizeof counters) {
            return 0;
        }
        subsystem_counters(spm, counters);
        return (uint32_t)(counters[counter_offset / 8] >> 8 * (counter_offset % 8));
    }
}

static void write_own(struct subsystem *spm, const struct register_access *access)
{
    struct regs *regs = &spm->regs;

    if (access->offset == SPM_REG_LATENCY_CYCLES) {
        regs->latency_cycles = (uint16_t)access->data;
    } else if (access->offset == SPM_REG_ERROR) {
        regs->errors &= ~access->data;
    } else if (access->offset == SPM_REG_READ_LIMIT) {
        subsystem_run_until(spm, access->cycle + 1);
        regs->read_limit = (uint32_t)earlier(later(access->data, 1), spm->geometry.reads);
        sequencer_nudge(&spm->sequencer, access->cycle + 1);
    }
}

/* A block is handed an access with everything before its cycle done. One whose register steers work
 * in the background first lets that cycle pass too, as a flip-flop would. */
struct response regs_access(struct subsystem *spm, const struct access *access)
{
    struct register_access request = {
        .cycle = access->cycle + 1,
        .offset = access->address % SPM_REGISTER_WINDOW_BYTES,
        .data = access->data,
        .error = access->byte_enable != 0xf,
    };

    subsystem_run_until(spm, request.cycle);
    if (request.error) {
        request.data = 0;
    } else if (access->write) {
        write_own(spm, &request);
        maintenance_write(spm, &request);
        copy_engine_write(spm, &request);
        prefetcher_write(spm, &request);
    } else {
        request.data = read_own(spm, request.offset);
        maintenance_read(&spm->maintenance, &request);
        copy_engine_read(&spm->copy_engine, &request);
        prefetcher_read(&spm->prefetcher, &request);
    }
    return (struct response){request.cycle, request.data, request.error};
}
