#include "model/copy_mover.h"

#include <stdlib.h>
#include <string.h>

#include "model/subsystem.h"

bool copy_mover_start(struct copy_mover *mover, const struct geometry *geometry)
{
    size_t words = geometry->span_bytes / geometry->beat_bytes + 1;
    size_t buffer_bytes = words * sizeof(uint64_t) + geometry->span_bytes;

    mover->moves = calloc(geometry->reads, sizeof(struct move) + buffer_bytes);
    if (mover->moves == NULL) {
        return false;
    }

    uint64_t *buffer = (uint64_t *)(mover->moves + geometry->reads);

    for (uint32_t i = 0; i < geometry->reads; i++) {
        mover->moves[i].word_cycles = buffer;
        mover->moves[i].staged = (uint8_t *)(buffer + words);
        buffer += buffer_bytes / sizeof *buffer;
    }
    return true;
}

void copy_mover_stop(struct copy_mover *mover)
{
    free(mover->moves);
}

static struct move *move_at(const struct subsystem *spm, uint32_t number)
{
    return &spm->copy_mover.moves[number & (spm->geometry.reads - 1)];
}

static uint32_t piece_bytes(const struct piece *piece)
{
    return piece->last - piece->first + 1;
}

static uint64_t receive(struct subsystem *spm, struct move *move, uint64_t cycle)
{
    const struct piece *piece = &move->piece;
    uint32_t number = spm->read_channel.count;
    uint64_t free_cycle =
        read_channel_request(spm, READ_COPY, piece->first, piece->last, cycle + 1);
    uint64_t *word_cycle = move->word_cycles;

    for (; number != spm->read_channel.count; number++) {
        const struct burst *burst = read_channel_burst(&spm->read_channel, number);

        for (uint64_t beat = burst->first_cycle; beat <= burst->last_cycle;
             beat += spm->offchip.beat_cycles) {
            *word_cycle++ = beat + 2;
        }
    }
    word_cycle[0] = word_cycle[-1] + 1;
    timeline_add(&spm->sequencer.reads, word_cycle[0]);
    spm->counters[SPM_COUNTER_READ_BYTES] += piece_beats(&spm->geometry, piece)
                                             << spm->geometry.beat_bits;
    memcpy(move->staged, spm->offchip.bytes + piece->first, piece_bytes(piece));
    return free_cycle;
}

uint64_t copy_mover_transfer(struct subsystem *spm, const struct piece *piece, uint64_t cycle,
                             uint64_t *over_cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct move *move = move_at(spm, spm->copy_mover.started++);
    uint32_t lane = piece->first & (geometry->beat_bytes - 1);

    /* The first word holds the byte of lane 0 if outbound, and the one before that if inbound. */
    uint32_t anchor = piece->offset - lane - !piece->outbound;
    int32_t reach = (int32_t)((anchor | (geometry->beat_bytes - 1)) + 1 - piece->offset);

    move->piece = *piece;
    move->moved_bytes = 0;
    move->moved_words = 0;
    move->reach_bytes = reach;
    for (uint32_t offset = piece->offset & -geometry->block_bytes;
         offset < piece->offset + piece_bytes(piece); offset += geometry->block_bytes) {
        lookaside_drop(spm->lookaside, geometry->direct_base + offset);
    }
    spm->counters[SPM_COUNTER_COPY_BYTES] += piece_bytes(piece);

    uint64_t free_cycle = piece->outbound ? writer_send_piece(spm, piece, cycle, move->word_cycles)
                                          : receive(spm, move, cycle);

    *over_cycle =
        timeline_below(piece->outbound ? &spm->write_tracker.writes : &spm->sequencer.reads, 1);
    return free_cycle;
}

void copy_mover_settle(struct subsystem *spm, uint64_t cycle)
{
    struct copy_mover *mover = &spm->copy_mover;

    for (; mover->ended != mover->started; mover->ended++) {
        struct move *move = move_at(spm, mover->ended);
        const struct piece *piece = &move->piece;
        uint32_t words = piece_beats(&spm->geometry, piece) + 1;
        uint32_t from = move->moved_bytes;

        while (move->moved_words < words && move->word_cycles[move->moved_words] <= cycle) {
            if (move->reach_bytes > 0) {
                move->moved_bytes =
                    (uint32_t)earlier((uint32_t)move->reach_bytes, piece_bytes(piece));
            }
            move->reach_bytes += (int32_t)spm->geometry.beat_bytes;
            move->moved_words++;
        }

        uint8_t *sram = spm->sram + piece->offset + from;

        if (piece->outbound) {
            memcpy(spm->offchip.bytes + piece->first + from, sram, move->moved_bytes - from);
        } else {
            memcpy(sram, move->staged + from, move->moved_bytes - from);
        }
        if (move->moved_words < words) {
            return;
        }
    }
}

bool copy_mover_touches(const struct subsystem *spm, uint32_t offset)
{
    uint32_t first = offset & -spm->geometry.block_bytes;

    for (uint32_t number = spm->copy_mover.ended; number != spm->copy_mover.started; number++) {
        const struct piece *piece = &move_at(spm, number)->piece;

        if (first < piece->offset + piece_bytes(piece) &&
            piece->offset < first + spm->geometry.block_bytes) {
            return true;
        }
    }
    return false;
}
