/* The run-time half of the `tile` pass: double-buffered copies that follow a loop. It includes no
 * header of the C library, so it can come before a file's feature macros. The pass's code names no
 * member without the prefix spm_, as any other name may be one of the user's macros. */
#ifndef SPM_TILE_H
#define SPM_TILE_H

__extension__ typedef long long spm_wide;

enum {
    SPM_TILE_DIMENSIONS = 3, /* planes, rows and bytes */
    SPM_TILE_LIMIT = 1 << 29 /* of a coordinate */
};

enum spm_tile_flag {
    SPM_TILE_WRITTEN = 1,    /* by the loop */
    SPM_TILE_GUARDED = 2,    /* the boxes were computed from it */
    SPM_TILE_COPIED = 4,     /* the loop uses the copy in its place */
    SPM_TILE_FETCHED = 8,    /* the copy starts with memory's contents */
    SPM_TILE_MOVING = 16,    /* each tile has its own copy */
    SPM_TILE_SLIDING = 32,   /* which takes what it can from the one before */
    SPM_TILE_WRITE_BACK = 64 /* the part to write back of the copied region before it */
};

/* Iteration n stays within first + n * first_step and last + n * last_step. */
struct spm_tile_span {
    long first, first_step, last, last_step;
};

struct spm_tile_box {
    long first[SPM_TILE_DIMENSIONS], last[SPM_TILE_DIMENSIONS];
};

/* Memory that a loop touches. A byte lies at origin + plane * strides[0] + row * strides[1] + byte,
 * and its copy likewise by `spm_view` and `spm_pitches`. */
struct spm_tile_region {
    unsigned flags;
    unsigned object; /* regions with different numbers other than 0 cannot overlap */
    unsigned long origin;
    long strides[SPM_TILE_DIMENSIONS - 1];
    struct spm_tile_span spans[SPM_TILE_DIMENSIONS];

    char *spm_view;
    long spm_pitches[SPM_TILE_DIMENSIONS - 1];
    char *buffers[2];
    unsigned long low, high;
    /* Of the tile that is being fetched: its view, and what it takes from the one before. */
    char *next_view;
    struct spm_tile_box box, kept;
};

/* The buffer, from the first loop that needs it to the end of the holder's scope. */
struct spm_tile_holder {
    unsigned long bytes;
    char *buffer;
};

/* The iterations [first, end) of the present tile. */
extern long spm_tile_first, spm_tile_end;

/* One loop at a time is tiled, so its regions and its state need no stack. False while another task
 * is in one. Otherwise describe the regions, and call spm_tile_begin. */
int spm_tile_claim(void);

/* A tile has at most `tile_trips`, or with 0 as many as suit the buffer. False, which ends the
 * claim, if the regions overlap, do not fit, cannot be copied or have fewer than `least_bytes`, or
 * if the buffer is in use: then run the original loop. */
int spm_tile_begin(struct spm_tile_region *regions, int region_count, long trips, long tile_trips,
                   unsigned long least_bytes, struct spm_tile_holder *holder);

/* Makes the next tile ready. False after the last one, when memory is up to date and the claim
 * ends.
 */
int spm_tile_next(void);

/* The region's view. The compiler then knows what spm_tile_begin has checked: that nothing else
 * reaches the copy. SPM_TILE_KEEP must follow the tile, or its stores would count as unused. */
char *spm_tile_view(const struct spm_tile_region *region) __attribute__((__malloc__, __noipa__));
#define SPM_TILE_KEEP(view) __asm__ __volatile__("" : : "r"(view) : "memory")

void spm_tile_release(struct spm_tile_holder *holder);

static __inline__ long spm_narrow(spm_wide value)
{
    return value > -SPM_TILE_LIMIT && value < SPM_TILE_LIMIT ? (long)value : (long)SPM_TILE_LIMIT;
}

static __inline__ void spm_tile_span(struct spm_tile_region *region, int dimension, spm_wide first,
                                     long first_step, spm_wide last, long last_step)
{
    struct spm_tile_span *span = &region->spans[dimension];

    span->first = spm_narrow(first);
    span->first_step = first_step;
    span->last = spm_narrow(last);
    span->last_step = last_step;
}

/* Its planes and rows start as the single one numbered 0. */
void spm_tile_region(struct spm_tile_region *region, unsigned flags, unsigned object,
                     const void *origin, long plane_stride, long row_stride);

/* The operations in the formulas that the pass writes. Divisors are positive constants. */
#define spm_floor(a, b) ((b) & ((b)-1) ? (a) / (b) - ((a) % (b) < 0) : (a) >> __builtin_ctzll(b))
#define spm_modulo(a, b) ((a)-spm_floor(a, b) * (b))
#define spm_min(a, b) ((a) < (b) ? (a) : (b))
#define spm_max(a, b) ((a) > (b) ? (a) : (b))
#define spm_select(condition, a, b) ((condition) ? (a) : (b))
#define spm_unsigned(a) ((spm_wide)(unsigned long)(a))
#define spm_at_least_zero(a) ((a) >= 0)
#define spm_not_zero(a) ((a) != 0)
#define spm_and(a, b) ((a) && (b))
#define spm_is_modest(a) ((a) > -(1 << 26) && (a) < 1 << 26)

#endif
