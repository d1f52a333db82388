/* An AXI4 memory that takes every liberty that the protocol allows.
 *
 * A failed write lands all the same, and a copy's failed read carries the true data. AXI permits
 * both, and the reference stays exact through errors. Any other failed beat carries noise. */
#ifndef TESTS_RTL_BENCH_HOSTILE_H
#define TESTS_RTL_BENCH_HOSTILE_H

#include "tests/rtl/bench/device.h"

struct bench;

enum {
    MOST_BURSTS = 64,
    MOST_BURST_BYTES = 4096,
    MOST_WAITING_BEATS = 2048
};

enum write_order {
    WRITE_ANY_ORDER,
    WRITE_ADDRESS_AFTER_WVALID,
    WRITE_ADDRESS_AFTER_WLAST,
    WRITE_DATA_AFTER_ADDRESS,
    WRITE_ORDERS
};

/* It may change at any time. */
struct temper {
    unsigned ar_stall_percent, aw_stall_percent, w_stall_percent, r_stall_percent;
    unsigned read_delay_cycles, write_delay_cycles; /* at most */
    unsigned capacity;                              /* bursts, in each direction */
    enum write_order write_order;
    bool serial;      /* one request at a time, read or write */
    bool reorders;    /* reads of different IDs */
    bool interleaves; /* and their beats */
    bool lands_early; /* a write shows once its data is in, and not only with its response */

    unsigned read_failures, write_failures; /* in 10,000 beats and bursts */
    uint32_t bad_address, bad_bytes;        /* these always fail */
};

struct burst {
    uint32_t address, beats, beat_bytes;
    uint8_t id;
    bool cacheable;
    uint64_t accept_cycle, due_cycle;
};

struct read {
    struct burst burst;
    uint32_t sent_beats;
    uint64_t writes_before;
    uint8_t *early_data; /* memory as it was when the address came, or NULL for as it will be */
};

struct beat {
    uint8_t data[MOST_BEAT_BYTES];
    uint32_t strobes;
};

struct write {
    struct burst burst;
    uint64_t first_beat, complete_cycle;
};

struct hostile {
    struct temper temper;

    struct read reads[MOST_BURSTS]; /* oldest first */
    unsigned read_count;
    int current_read; /* of the beat on offer, or of the last if its burst goes on; or -1 */
    bool offers_beat, offers_response;

    /* Rings, with counts of the bursts and beats that have passed each stage. */
    struct write writes[MOST_BURSTS];
    uint64_t announced, ended, completed, landed, answered;
    struct beat beats[MOST_WAITING_BEATS];
    uint64_t announced_beats, taken_beats, answered_beats;
};

/* Forgets all that is in flight, and keeps the temper. */
void hostile_reset(struct hostile *memory);

void hostile_tick(struct bench *bench);
bool hostile_idle(const struct hostile *memory);
struct temper hostile_random_temper(uint64_t *random);

#endif
