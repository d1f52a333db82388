/* While the core works on one tile, the DMA writes the one before it back, and then fetches the
 * one after it into the same buffers. Copies finish in order, which keeps those two apart. */
#include "spm_tile.h"

#include "spm_dma.h"
#include "spm_fit.h"

enum {
    PLANE,
    ROW,
    BYTE,
    ALIGNMENT = 8, /* a copy lies as its original does, modulo this */
    FIRST_PAGE_BYTES = 4096,
    LEAST_TILES = 4,        /* the first fetch and the last write-back overlap with nothing */
    LEAST_TILE_BYTES = 4096 /* below this, one more tile costs more than it hides */
};

static volatile char is_claimed;

static struct {
    struct spm_tile_region *regions;
    int region_count;
    long trips, tile_trips;
    int side;
    spm_ticket ticket;
} loop;

long spm_tile_first, spm_tile_end;

#define FOR_EACH_REGION(region)                                                                    \
    for (struct spm_tile_region * (region) = loop.regions;                                         \
         (region) < loop.regions + loop.region_count; (region)++)

void spm_tile_region(struct spm_tile_region *region, unsigned flags, unsigned object,
                     const void *origin, long plane_stride, long row_stride)
{
    region->flags = flags;
    region->next_view = NULL;
    region->object = object;
    region->origin = (uintptr_t)origin;
    region->strides[PLANE] = plane_stride;
    region->strides[ROW] = row_stride;
    spm_tile_span(region, PLANE, 0, 0, 0, 0);
    spm_tile_span(region, ROW, 0, 0, 0, 0);
}

/* Of the iterations [first, end). */
static void find_box(struct spm_tile_box *box, const struct spm_tile_region *region, long first,
                     long end)
{
#pragma GCC unroll 3
    for (int i = 0; i < SPM_TILE_DIMENSIONS; i++) {
        const struct spm_tile_span *span = &region->spans[i];

        box->first[i] = span->first + span->first_step * (span->first_step < 0 ? end - 1 : first);
        box->last[i] = span->last + span->last_step * (span->last_step < 0 ? first : end - 1);
    }
}

static long extent(const struct spm_tile_box *box, int dimension)
{
    return box->last[dimension] - box->first[dimension] + 1;
}

static bool is_empty(const struct spm_tile_box *box)
{
    return extent(box, PLANE) <= 0 || extent(box, ROW) <= 0 || extent(box, BYTE) <= 0;
}

static uintptr_t locate(uintptr_t origin, const long *strides, const long *point)
{
    return origin + (uintptr_t)point[PLANE] * strides[PLANE] +
           (uintptr_t)point[ROW] * strides[ROW] + point[BYTE];
}

static bool is_modest(int64_t value)
{
    return value > -SPM_TILE_LIMIT && value < SPM_TILE_LIMIT;
}

/* Finds the addresses [low, high) that the whole loop touches. */
static bool measure(struct spm_tile_region *region, long trips)
{
    struct spm_tile_box box;
    int64_t bytes = 0;

    for (int i = 0; i < SPM_TILE_DIMENSIONS; i++) {
        const struct spm_tile_span *span = &region->spans[i];

        if (span->first == SPM_TILE_LIMIT || span->last == SPM_TILE_LIMIT ||
            !is_modest((int64_t)span->first_step * trips) ||
            !is_modest((int64_t)span->last_step * trips)) {
            return false;
        }
    }
    find_box(&box, region, 0, trips);
    region->low = region->high = 0;
    for (int i = BYTE; i >= PLANE && !is_empty(&box); i--) {
        long stride = i == BYTE ? 1 : region->strides[i];
        int64_t further = (int64_t)box.last[i] - box.first[i];
        /* A written byte must have only one place in the copy. */
        bool is_folded = further > 0 && stride <= bytes && region->flags & SPM_TILE_WRITTEN &&
                         region->flags & SPM_TILE_COPIED;

        bytes += further * stride;
        if (stride < 0 || stride == SPM_TILE_LIMIT || !is_modest(further) || !is_modest(bytes) ||
            is_folded) {
            return false;
        }
        region->low = locate(region->origin, region->strides, box.first);
        region->high = region->low + (unsigned long)bytes + 1;
    }
    return region->low <= region->high;
}

static bool collide(const struct spm_tile_region *a, const struct spm_tile_region *b)
{
    unsigned flags = a->flags | b->flags;

    return a->low < b->high && b->low < a->high && flags & SPM_TILE_WRITTEN &&
           flags & (SPM_TILE_COPIED | SPM_TILE_GUARDED) &&
           (a->object == b->object || !a->object || !b->object);
}

static bool is_reachable(const struct spm_tile_region *region)
{
    uintptr_t direct = spm_read(SPM_REG_DIRECT_BASE);

    return region->low == region->high ||
           (region->low >= FIRST_PAGE_BYTES && region->low >= spm_read(SPM_REG_CACHEABLE_FIRST) &&
            region->high - 1 <= spm_read(SPM_REG_CACHEABLE_LAST) &&
            (region->high <= direct || region->low >= direct + spm_read(SPM_REG_SIZE_BYTES)));
}

/* Adds the bytes between the ends of each copied region to `copied_bytes`. */
static bool is_safe(uint64_t *copied_bytes)
{
    FOR_EACH_REGION (region) {
        if (region->flags & SPM_TILE_WRITE_BACK) {
            region->low = region->high = 0;
            continue;
        }
        if (!measure(region, loop.trips) ||
            (region->flags & SPM_TILE_COPIED && !is_reachable(region))) {
            return false;
        }
        for (const struct spm_tile_region *other = loop.regions; other < region; other++) {
            if (collide(region, other)) {
                return false;
            }
        }
        *copied_bytes += region->flags & SPM_TILE_COPIED ? region->high - region->low : 0;
    }
    return true;
}

/* The most that so many iterations span, anywhere in the loop. */
static long widest(const struct spm_tile_span *span, long count, long trips)
{
    long growth = span->last_step - span->first_step;
    long width = span->last - span->first + 1 + (growth > 0 ? growth * (trips - count) : 0) +
                 (count - 1) * (spm_max(span->last_step, 0) - spm_min(span->first_step, 0));

    return spm_max(width, 0);
}

/* Divides the buffer for tiles of loop.tile_trips. False if they do not fit. */
static bool lay_out(char *buffer, unsigned long room)
{
    FOR_EACH_REGION (region) {
        bool moves = region->flags & SPM_TILE_MOVING;
        long count = moves ? loop.tile_trips : loop.trips;
        uint64_t bytes = 1;

        for (int i = BYTE; region->flags & SPM_TILE_COPIED && i >= PLANE; i--) {
            bytes *= (unsigned long)widest(&region->spans[i], count, loop.trips);
            bytes += i > PLANE ? (region->strides[i - 1] - bytes) % ALIGNMENT : ALIGNMENT * 2 - 1;
            if (bytes << moves > room) {
                return false;
            }
            if (i > PLANE) {
                region->spm_pitches[i - 1] = (long)bytes;
            } else {
                size_t each = (size_t)bytes / ALIGNMENT * ALIGNMENT;

                region->buffers[0] = buffer;
                region->buffers[1] = buffer + (moves ? each : 0);
                buffer += each << moves;
                room -= each << moves;
            }
        }
    }
    return true;
}

/* Where the point (0, 0, 0) would lie, when a buffer holds this box. */
static uintptr_t view_of(const struct spm_tile_region *region, const struct spm_tile_box *box,
                         int side)
{
    return (uintptr_t)region->buffers[side] +
           locate(region->origin, region->strides, box->first) % ALIGNMENT -
           locate(0, region->spm_pitches, box->first);
}

static void transfer(const struct spm_tile_region *region, uintptr_t view,
                     const struct spm_tile_box *box, bool is_fetch)
{
    char *far = (char *)locate(region->origin, region->strides, box->first);
    char *near = (char *)locate(view, region->spm_pitches, box->first);
    long bytes = extent(box, BYTE), rows = extent(box, ROW), planes = extent(box, PLANE);
    int level = ROW;

    if (is_empty(box)) {
        return;
    }
    if (rows == 1 || (bytes == region->strides[ROW] && bytes == region->spm_pitches[ROW])) {
        bytes *= rows;
        rows = planes;
        planes = 1;
        level = PLANE;
    }
    for (; planes > 0;
         planes--, far += region->strides[PLANE], near += region->spm_pitches[PLANE]) {
        long stride = region->strides[level], pitch = region->spm_pitches[level];

        loop.ticket = is_fetch ? spm_dma_copy_2d(near, pitch, far, stride, bytes, rows)
                               : spm_dma_copy_2d(far, stride, near, pitch, bytes, rows);
    }
}

/* A window slides along one dimension. Leaves in `box` what is new, and notes the rest. */
static void divide(struct spm_tile_region *region, struct spm_tile_box *box)
{
    const struct spm_tile_box *before = &region->box;
    int i = BYTE;

    while (i > PLANE && region->spans[i].first_step == 0) {
        i--;
    }
    region->kept = *box;
    if (region->spans[i].first_step > 0) {
        region->kept.last[i] = before->last[i];
        box->first[i] = spm_max(box->first[i], before->last[i] + 1);
    } else {
        region->kept.first[i] = before->first[i];
        box->last[i] = spm_min(box->last[i], before->first[i] - 1);
    }
}

static long end_of_tile(long first)
{
    return spm_min(first + loop.tile_trips, loop.trips);
}

/* Places and fetches the tile that begins at `first`. */
static void prepare(long first)
{
    loop.side ^= 1;
    FOR_EACH_REGION (region) {
        bool moves = region->flags & SPM_TILE_MOVING;
        struct spm_tile_box box;

        if (!(region->flags & SPM_TILE_COPIED) || (!moves && first > 0)) {
            continue;
        }
        find_box(&box, region, first, moves ? end_of_tile(first) : loop.trips);
        region->next_view = (char *)view_of(region, &box, loop.side);
        if (region->flags & SPM_TILE_SLIDING) {
            struct spm_tile_box whole = box;

            if (first > 0) {
                divide(region, &box);
            }
            region->box = whole;
        }
        if (region->flags & SPM_TILE_FETCHED) {
            transfer(region, (uintptr_t)region->next_view, &box, true);
        }
    }
}

/* The DMA cannot copy within the direct ways. Both sides are aligned alike. */
static void copy_bytes(char *to, const char *from, long count)
{
    typedef uint32_t __attribute__((may_alias)) word;
    const char *end = from + count;

    while (from < end && (uintptr_t)from % sizeof(word)) {
        *to++ = *from++;
    }
#pragma GCC unroll 4
    for (size_t words = (size_t)(end - from) / sizeof(word); words > 0; words--) {
        *(volatile word *)to = *(const word *)from;
        to += sizeof(word);
        from += sizeof(word);
    }
    while (from < end) {
        *(volatile char *)to++ = *from++;
    }
}

static void carry(const struct spm_tile_region *region)
{
    const struct spm_tile_box *kept = &region->kept;
    long point[SPM_TILE_DIMENSIONS] = {[BYTE] = kept->first[BYTE]};

    for (point[PLANE] = kept->first[PLANE]; point[PLANE] <= kept->last[PLANE]; point[PLANE]++) {
        for (point[ROW] = kept->first[ROW]; point[ROW] <= kept->last[ROW]; point[ROW]++) {
            copy_bytes((char *)locate((uintptr_t)region->next_view, region->spm_pitches, point),
                       (char *)locate((uintptr_t)region->spm_view, region->spm_pitches, point),
                       extent(kept, BYTE));
        }
    }
}

static void write_back(void)
{
    const struct spm_tile_region *owner = loop.regions;

    FOR_EACH_REGION (region) {
        bool moves = owner->flags & SPM_TILE_MOVING;
        struct spm_tile_box box;

        if (!(region->flags & SPM_TILE_WRITE_BACK)) {
            owner = region;
        } else if (moves || spm_tile_end == loop.trips) {
            find_box(&box, region, moves ? spm_tile_first : 0, spm_tile_end);
            transfer(owner, (uintptr_t)owner->spm_view, &box, false);
        }
    }
}

static bool choose_tile(const struct spm_tile_holder *holder, uint64_t copied_bytes)
{
    if (loop.tile_trips == 0) {
        long tiles = (long)spm_min(copied_bytes / LEAST_TILE_BYTES + 1, LEAST_TILES);

        loop.tile_trips = (loop.trips + tiles - 1) / tiles;
    }
    loop.tile_trips = spm_min(loop.tile_trips, loop.trips);
    while (loop.tile_trips > 0 && !lay_out(holder->buffer, holder->bytes)) {
        loop.tile_trips = loop.tile_trips * 5 / 8;
    }
    return loop.tile_trips > 0;
}

static bool get_buffer(struct spm_tile_holder *holder)
{
    if (holder->buffer) {
        return true;
    }
    holder->buffer = spm_fit_acquire(holder->bytes);
    return holder->buffer && lay_out(holder->buffer, holder->bytes);
}

int spm_tile_claim(void)
{
    return spm_claim(&is_claimed);
}

static bool end_claim(void)
{
    spm_barrier();
    is_claimed = 0;
    return false;
}

int spm_tile_begin(struct spm_tile_region *regions, int region_count, long trips, long tile_trips,
                   unsigned long least_bytes, struct spm_tile_holder *holder)
{
    uint64_t copied_bytes = 0;

    loop.regions = regions;
    loop.region_count = region_count;
    loop.trips = trips;
    loop.tile_trips = tile_trips;
    if (!spm_has(SPM_FEATURE_COPY) || !is_safe(&copied_bytes) || copied_bytes < least_bytes ||
        !choose_tile(holder, copied_bytes) || !get_buffer(holder)) {
        return end_claim();
    }
    spm_tile_first = spm_tile_end = 0;
    loop.side = 1;
    loop.ticket = spm_read(SPM_REG_DMA_STARTED);
    prepare(0);
    return true;
}

int spm_tile_next(void)
{
    long first = spm_tile_end;
    spm_ticket fetched = loop.ticket;

    if (first > 0) {
        write_back();
    }
    spm_dma_wait(first == loop.trips ? loop.ticket : fetched);
    if (first == loop.trips) {
        return end_claim();
    }
    FOR_EACH_REGION (region) {
        if (region->flags & SPM_TILE_SLIDING && first > 0 && !is_empty(&region->kept)) {
            carry(region);
        }
        region->spm_view = region->next_view;
    }
    spm_tile_first = first;
    spm_tile_end = end_of_tile(first);
    if (spm_tile_end < loop.trips) {
        prepare(spm_tile_end);
    }
    return true;
}

char *spm_tile_view(const struct spm_tile_region *region)
{
    return region->spm_view;
}

void spm_tile_release(struct spm_tile_holder *holder)
{
    if (holder->buffer) {
        spm_fit_release();
    }
}
