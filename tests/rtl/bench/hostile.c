#include <stdlib.h>
#include <string.h>

#include "tests/rtl/bench/bench.h"

enum {
    OKAY = 0,
    SLVERR = 2,
    DECERR = 3
};

void hostile_reset(struct hostile *memory)
{
    for (unsigned i = 0; i < memory->read_count; i++) {
        free(memory->reads[i].early_data);
    }
    *memory = (struct hostile){.temper = memory->temper, .current_read = -1};
}

static bool writes_idle(const struct hostile *memory)
{
    return memory->answered == memory->announced && memory->answered_beats == memory->taken_beats;
}

bool hostile_idle(const struct hostile *memory)
{
    return memory->read_count == 0 && writes_idle(memory);
}

struct temper hostile_random_temper(uint64_t *random)
{
    struct temper temper = {0};

    if (chance(random, 75)) {
        temper.ar_stall_percent = ONE_OF(random, 0, 0, 30, 90);
        temper.aw_stall_percent = ONE_OF(random, 0, 0, 30, 90);
        temper.w_stall_percent = ONE_OF(random, 0, 0, 30, 80);
        temper.r_stall_percent = ONE_OF(random, 0, 0, 30, 80);
    }
    temper.read_delay_cycles = ONE_OF(random, 0, 0, 4, 20, 80);
    temper.write_delay_cycles = ONE_OF(random, 0, 0, 4, 20, 80, 400);
    temper.capacity = ONE_OF(random, 1, 3, MOST_BURSTS, MOST_BURSTS, MOST_BURSTS);
    temper.write_order = below(random, WRITE_ORDERS);
    temper.serial = chance(random, 12);
    temper.reorders = chance(random, 75);
    temper.interleaves = chance(random, 60);
    temper.lands_early = chance(random, 30);
    return temper;
}

/* Unpacks spm_pkg::axi_burst_t. */
static struct burst accept(struct bench *bench, const char *channel, uint64_t bits)
{
    struct burst burst = {
        .id = bits >> 44,
        .address = bits >> 12,
        .beats = (bits >> 4 & 0xff) + 1,
        .beat_bytes = 1U << (bits >> 1 & 7),
        .cacheable = bits & 1,
        .accept_cycle = bench->cycle,
    };

    LOG(bench, "%s id %u %08x, %u beats of %u", channel, burst.id, burst.address, burst.beats,
        burst.beat_bytes);
    reference_burst(bench, &burst);
    return burst;
}

static unsigned response(struct bench *bench, uint32_t address, uint32_t bytes, unsigned failures)
{
    const struct temper *temper = &bench->memory.temper;
    bool bad = temper->bad_bytes != 0 && (address - temper->bad_address < temper->bad_bytes ||
                                          temper->bad_address - address < bytes);

    if (!bad && below(&bench->random, 10000) >= failures) {
        return OKAY;
    }
    unsigned code = ONE_OF(&bench->random, SLVERR, DECERR);
    COVER(bench, SLVERR, code == SLVERR);
    COVER(bench, DECERR, code == DECERR);
    return code;
}

/* Reads. */

static void accept_read(struct bench *bench)
{
    struct hostile *memory = &bench->memory;
    struct read *read = &memory->reads[memory->read_count++];

    *read = (struct read){
        .burst = accept(bench, "AR", bench->pins.axi_ar_o),
        .writes_before = memory->announced,
    };
    read->burst.due_cycle =
        bench->cycle + below(&bench->random, memory->temper.read_delay_cycles + 1);
    reference_read(bench, &read->burst);

    uint32_t bytes = read->burst.beats * read->burst.beat_bytes;
    read->early_data = chance(&bench->random, 50) ? malloc(bytes) : NULL;
    for (uint32_t i = 0; read->early_data && i < bytes; i++) {
        read->early_data[i] = stored_at(bench, read->burst.address + i);
    }
}

static int choose_read(struct bench *bench)
{
    const struct hostile *memory = &bench->memory;
    uint64_t ids = 0;
    unsigned candidates = 0;
    int chosen = -1;

    if (memory->current_read >= 0 && !memory->temper.interleaves) {
        return memory->current_read;
    }
    for (unsigned i = 0; i < memory->read_count && (i == 0 || memory->temper.reorders); i++) {
        const struct burst *burst = &memory->reads[i].burst;

        if (!(ids >> burst->id & 1) && burst->due_cycle <= bench->cycle &&
            below(&bench->random, ++candidates) == 0) {
            chosen = i;
        }
        ids |= 1ULL << burst->id;
    }
    return chosen;
}

static void offer_beat(struct bench *bench, int index)
{
    struct hostile *memory = &bench->memory;
    struct pins *pins = &bench->pins;
    const struct read *read = &memory->reads[index];
    uint32_t bytes = read->burst.beat_bytes;
    uint32_t offset = read->sent_beats * bytes;
    uint32_t address = read->burst.address + offset;

    COVER(bench, READS_INTERLEAVED, memory->current_read >= 0 && memory->current_read != index);
    COVER(bench, READ_OVERTAKES_WRITE, memory->landed < read->writes_before);
    memory->current_read = index;
    memory->offers_beat = true;
    pins->axi_r_id_i = read->burst.id;
    pins->axi_r_last_i = read->sent_beats + 1 == read->burst.beats;
    pins->axi_r_resp_i = response(bench, address, bytes, memory->temper.read_failures);
    if (pins->axi_r_resp_i == OKAY || read->burst.id == copy_id(&bench->geometry)) {
        for (uint32_t i = 0; i < bytes; i++) {
            pins->axi_r_data_i[(address + i) % bench->geometry.beat_bytes] =
                read->early_data ? read->early_data[offset + i] : stored_at(bench, address + i);
        }
    }
}

static void send_beat(struct bench *bench)
{
    struct hostile *memory = &bench->memory;
    struct read *read = &memory->reads[memory->current_read];
    uint32_t address = read->burst.address + read->sent_beats++ * read->burst.beat_bytes;

    LOG(bench, "R  id %u %08x%s", read->burst.id, address,
        bench->pins.axi_r_resp_i ? " fails" : "");
    if (bench->pins.axi_r_resp_i != OKAY) {
        reference_read_failed(bench, &read->burst, address);
    }
    memory->offers_beat = false;
    if (read->sent_beats == read->burst.beats) {
        COVER(bench, READS_REORDERED, memory->current_read > 0);
        free(read->early_data);
        memmove(read, read + 1, (--memory->read_count - memory->current_read) * sizeof *read);
        memory->current_read = -1;
    }
}

static void drive_r(struct bench *bench)
{
    struct hostile *memory = &bench->memory;
    struct pins *pins = &bench->pins;

    if (!memory->offers_beat) {
        uint64_t noise = random_bits(&bench->random);

        for (unsigned i = 0; i < MOST_BEAT_BYTES; i += sizeof noise) {
            memcpy(pins->axi_r_data_i + i, &noise, sizeof noise);
        }
        pins->axi_r_id_i = noise >> 8 & 0xff;
        pins->axi_r_resp_i = noise >> 16 & 3;
        pins->axi_r_last_i = noise >> 18 & 1;

        int index =
            chance(&bench->random, memory->temper.r_stall_percent) ? -1 : choose_read(bench);
        if (index >= 0) {
            offer_beat(bench, index);
        }
    }
    pins->axi_r_valid_i = memory->offers_beat;
    COVER(bench, R_STALL, memory->offers_beat && !pins->axi_r_ready_o);
    if (memory->offers_beat && pins->axi_r_ready_o) {
        send_beat(bench);
    }
}

/* Writes. They all have one ID, so they land and are answered in order. */

static void accept_write(struct bench *bench)
{
    struct hostile *memory = &bench->memory;
    struct write *write = &memory->writes[memory->announced % MOST_BURSTS];

    COVER(bench, DATA_BEFORE_ADDRESS, memory->ended > memory->announced);
    COVER(bench, ADDRESS_BEFORE_DATA, memory->taken_beats <= memory->announced_beats);
    write->burst = accept(bench, "AW", bench->pins.axi_aw_o);
    REQUIRE(bench, write->burst.id == 0, "a write has ID %u", write->burst.id);
    write->first_beat = memory->announced_beats;
    memory->announced++;
    memory->announced_beats += write->burst.beats;
}

static void accept_beat(struct bench *bench)
{
    struct hostile *memory = &bench->memory;
    struct beat *beat = &memory->beats[memory->taken_beats++ % MOST_WAITING_BEATS];

    memcpy(beat->data, bench->pins.axi_w_data_o, sizeof beat->data);
    beat->strobes = bench->pins.axi_w_strb_o;
    memory->ended += bench->pins.axi_w_last_o;
}

/* Lists the bytes that a write's strobes select. */
static uint32_t written_bytes(struct bench *bench, const struct write *write,
                              struct written_byte *bytes)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < write->burst.beats; i++) {
        const struct beat *beat =
            &bench->memory.beats[(write->first_beat + i) % MOST_WAITING_BEATS];
        uint32_t first = write->burst.address + i * write->burst.beat_bytes;

        for (uint32_t lane = 0; lane < bench->geometry.beat_bytes; lane++) {
            uint32_t address = (first & -bench->geometry.beat_bytes) + lane;

            if (beat->strobes >> lane & 1) {
                REQUIRE(bench, address - first < write->burst.beat_bytes,
                        "a strobe for %08x lies outside its transfer", address);
                bytes[count++] = (struct written_byte){address, beat->data[lane]};
            }
        }
    }
    return count;
}

static void land(struct bench *bench)
{
    struct written_byte bytes[MOST_BURST_BYTES];
    uint32_t count =
        written_bytes(bench, &bench->memory.writes[bench->memory.landed++ % MOST_BURSTS], bytes);

    for (uint32_t i = 0; i < count; i++) {
        cell_at(bench, bytes[i].address)->stored = bytes[i].value;
    }
}

static void send_response(struct bench *bench, const struct write *write)
{
    struct hostile *memory = &bench->memory;
    struct written_byte bytes[MOST_BURST_BYTES];
    bool failed = bench->pins.axi_b_resp_i != OKAY;

    LOG(bench, "B  %08x%s", write->burst.address, failed ? " fails" : "");
    COVER(bench, LATE_RESPONSE, bench->cycle - write->complete_cycle > 100);
    reference_write(bench, &write->burst, bytes, written_bytes(bench, write, bytes), failed);
    memory->offers_response = false;
    memory->answered++;
    memory->answered_beats += write->burst.beats;
}

static void drive_b(struct bench *bench)
{
    struct hostile *memory = &bench->memory;
    const struct write *oldest = &memory->writes[memory->answered % MOST_BURSTS];

    while (memory->completed < memory->announced && memory->completed < memory->ended) {
        struct write *write = &memory->writes[memory->completed++ % MOST_BURSTS];

        write->complete_cycle = bench->cycle;
        write->burst.due_cycle =
            bench->cycle + below(&bench->random, memory->temper.write_delay_cycles + 1);
    }
    while (memory->temper.lands_early && memory->landed < memory->completed) {
        land(bench);
    }

    if (!memory->offers_response) {
        memory->offers_response =
            memory->answered < memory->completed && oldest->burst.due_cycle <= bench->cycle;
        bench->pins.axi_b_resp_i = memory->offers_response
                                       ? response(bench, oldest->burst.address,
                                                  oldest->burst.beats * oldest->burst.beat_bytes,
                                                  memory->temper.write_failures)
                                       : below(&bench->random, 4);
        if (memory->offers_response && memory->landed == memory->answered) {
            land(bench);
        }
    }
    bench->pins.axi_b_valid_i = memory->offers_response;
    if (memory->offers_response && bench->pins.axi_b_ready_o) {
        send_response(bench, oldest);
    }
}

static void drive_readies(struct bench *bench)
{
    const struct hostile *memory = &bench->memory;
    const struct temper *temper = &memory->temper;
    struct pins *pins = &bench->pins;
    bool data_is_due = memory->taken_beats < memory->announced_beats;
    bool ar = memory->read_count < temper->capacity;
    bool aw = memory->announced - memory->answered < temper->capacity;
    bool w = memory->taken_beats - memory->answered_beats < MOST_WAITING_BEATS;

    if (temper->serial) {
        bool idle = memory->read_count == 0 && memory->announced == memory->answered;

        COVER(bench, SERIAL_CONTENTION, pins->axi_ar_valid_o && !writes_idle(memory));
        ar = idle && chance(&bench->random, 50);
        aw = idle && !ar;
        w &= data_is_due;
    } else if (temper->write_order == WRITE_ADDRESS_AFTER_WVALID) {
        aw &= pins->axi_w_valid_o || memory->taken_beats > memory->announced_beats;
    } else if (temper->write_order == WRITE_ADDRESS_AFTER_WLAST) {
        aw &= memory->ended > memory->announced;
    } else if (temper->write_order == WRITE_DATA_AFTER_ADDRESS) {
        w &= data_is_due;
    }
    pins->axi_ar_ready_i = ar && !chance(&bench->random, temper->ar_stall_percent);
    pins->axi_aw_ready_i = aw && !chance(&bench->random, temper->aw_stall_percent);
    pins->axi_w_ready_i = w && !chance(&bench->random, temper->w_stall_percent);
}

void hostile_tick(struct bench *bench)
{
    const struct pins *pins = &bench->pins;

    drive_readies(bench);
    drive_r(bench);
    drive_b(bench);

    COVER(bench, AR_STALL, pins->axi_ar_valid_o && !pins->axi_ar_ready_i);
    COVER(bench, AW_STALL, pins->axi_aw_valid_o && !pins->axi_aw_ready_i);
    COVER(bench, W_STALL, pins->axi_w_valid_o && !pins->axi_w_ready_i);
    if (pins->axi_ar_valid_o && pins->axi_ar_ready_i) {
        accept_read(bench);
    }
    if (pins->axi_aw_valid_o && pins->axi_aw_ready_i) {
        accept_write(bench);
    }
    if (pins->axi_w_valid_o && pins->axi_w_ready_i) {
        accept_beat(bench);
    }
}
