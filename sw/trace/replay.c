#include "sw/trace/replay.h"

#include <stdlib.h>

#include "rtl/regs/spm_regs.h"
#include "sw/cli/message.h"
#include "sw/simulate/config.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/progress.h"
#include "sw/trace/address_map.h"
#include "sw/trace/din.h"

enum {
    PROGRESS_CYCLES = 1 << 16
};

struct replay {
    struct trial *trial;
    struct din *din;
    spmkit *simulation;
    uint32_t registers;
    uint64_t records;
    uint64_t instructions;
    uint64_t cycle;  /* in which the latest instruction starts, or the next access */
    bool unfinished; /* the latest instruction has taken no cycle yet */
    uint32_t pc;
    struct address_map map;
    uint8_t zeros[DIN_MOST_ACCESS_BYTES]; /* a trace has no data */
};

static bool request(struct replay *replay, uint32_t address, void *bytes, uint32_t size_bytes,
                    bool write)
{
    spmkit_transfer transfer = {.cycle = replay->cycle,
                                .address = address,
                                .size_bytes = size_bytes,
                                .bytes = bytes,
                                .write = write,
                                .pc = replay->pc};
    bool served = spmkit_request(replay->simulation, &transfer, &replay->trial->cause);

    replay->cycle = transfer.cycle + transfer.latency_cycles + 1;
    replay->unfinished = false;
    return served;
}

static bool write_register(struct replay *replay, uint32_t offset, uint32_t value)
{
    return request(replay, replay->registers + offset, &value, sizeof value, true);
}

static bool maintain(struct replay *replay, enum din_kind kind, uint32_t address,
                     uint32_t size_bytes)
{
    uint32_t command = kind == DIN_COPY_BACK ? SPM_RANGE_CLEAN : SPM_RANGE_INVALIDATE;

    return write_register(replay, SPM_REG_RANGE_ADDRESS, address) &&
           write_register(replay, SPM_REG_RANGE_BYTES, size_bytes) &&
           write_register(replay, SPM_REG_RANGE_COMMAND,
                          command | (size_bytes == 0 ? SPM_RANGE_ALL : 0));
}

static bool play(struct replay *replay, struct din_record record)
{
    if (record.kind == DIN_FETCH) {
        replay->cycle += replay->unfinished;
        replay->unfinished = true;
        replay->instructions++;
        replay->pc = (uint32_t)record.address;
        return true;
    }
    if (record.size_bytes == 0) {
        return maintain(replay, record.kind, 0, 0);
    }
    while (record.size_bytes > 0) {
        uint32_t address;
        uint32_t room_bytes = address_map_place(&replay->map, record.address, &address);
        uint32_t bytes = record.size_bytes < room_bytes ? record.size_bytes : room_bytes;

        if (bytes == 0) {
            return din_refuse(replay->din,
                              "the trace touches more segments of %u MiB than fit the subsystem's "
                              "32-bit addresses",
                              1U << (replay->map.segment_bits - 20));
        }
        if (record.kind >= DIN_COPY_BACK
                ? !maintain(replay, record.kind, address, bytes)
                : !request(replay, address, replay->zeros, bytes, record.kind == DIN_WRITE)) {
            return false;
        }
        record.address += bytes;
        record.size_bytes -= bytes;
    }
    return true;
}

static void play_all(struct replay *replay)
{
    struct trial *trial = replay->trial;
    struct din_record record;
    uint64_t shown_cycle = 0;
    bool good = true;
    bool limited = false;

    while (good && !interrupt_status() && din_next(replay->din, &record)) {
        limited = replay->cycle + replay->unfinished >= trial->max_cycles;
        good = !limited && play(replay, record);
        replay->records++;
        if (replay->cycle - shown_cycle >= PROGRESS_CYCLES) {
            progress_add(replay->cycle - shown_cycle, 0);
            shown_cycle = replay->cycle;
        }
    }

    spmkit_outcome outcome = spmkit_run(replay->simulation, replay->cycle + replay->unfinished);

    trial->stop_cycle = outcome.cycle;
    if (interrupt_status()) {
        trial_finish(trial, TRIAL_INTERRUPTED, interrupt_status(), "interrupted");
    } else if (din_fault(replay->din) != NULL) {
        trial_finish(trial, TRIAL_REFUSED, STATUS_ERROR, din_fault(replay->din));
    } else if (replay->records == 0) {
        trial_finish(trial, TRIAL_REFUSED, STATUS_ERROR, "the trace holds no records");
    } else if (outcome.stop != SPMKIT_PAUSED) {
        trial_finish(trial, TRIAL_FAILED, STATUS_ERROR, outcome.message);
    } else if (limited) {
        trial_finish(trial, TRIAL_CYCLE_LIMIT, STATUS_CYCLE_LIMIT,
                     "reached the limit of --max-cycles");
    } else {
        trial->end = good ? TRIAL_EXITED : TRIAL_TRAPPED;
        trial->status = good ? 0 : STATUS_ERROR;
    }
}

void replay_run(struct trial *trial)
{
    struct replay *replay = allocated(calloc(1, sizeof *replay));
    spmkit_options options = trial->options;

    options.program = NULL;
    options.notice = progress_notice;
    replay->trial = trial;
    replay->registers = (uint32_t)config_value(trial->config, "map.registers");
    address_map_start(&replay->map, trial->config);
    replay->din = din_open(trial->options.program, &trial->cause);
    replay->simulation = replay->din ? spmkit_create(trial->config, &options, &trial->cause) : NULL;
    if (replay->simulation != NULL) {
        double start = wall_seconds();

        play_all(replay);
        spmkit_read_statistics(replay->simulation, &trial->statistics);
        trial->statistics.whole.instructions = replay->instructions;
        spmkit_destroy(replay->simulation);
        trial->host_seconds = wall_seconds() - start;
    } else {
        trial->end = TRIAL_REFUSED;
        trial->status = STATUS_ERROR;
    }
    if (replay->din != NULL) {
        din_close(replay->din);
    }
    free(replay);
}
