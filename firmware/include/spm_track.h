/* Tells, in a few cycles, whether anything has written to a range of memory.
 *
 *     static spm_watch watch;
 *     if (!spm_unchanged(&watch)) {
 *         watch = spm_track(table, sizeof table);    // before the reads, never after them
 *         total = sum(table);
 *     }
 *
 * The answer may be "changed" without need, but is never "unchanged" after a store, a copy, an
 * invalidation or a file read. Stamps cover whole sub-pages, so a neighbour's write counts too
 * unless the range is aligned. Without the memo unit, everything is always changed. */
#ifndef SPM_TRACK_H
#define SPM_TRACK_H

#include "spm_stamps.h"

/* Starts a global or local variable at a sub-page, for sub-pages of up to this size. */
#ifndef SPM_SUB_PAGE_BYTES
#define SPM_SUB_PAGE_BYTES 256
#endif
#define SPM_TRACKED __attribute__((aligned(SPM_SUB_PAGE_BYTES)))

/* A range as it was at one moment. One that is all zeros is always changed. */
typedef struct spm_watch {
    uint32_t structures; /* the operand of chk_updates */
    uint32_t since;
    uint32_t epoch; /* 0 if the range could not be tracked */
} spm_watch;

extern volatile uint32_t spm_track_epoch;

/* Registers whatever of the range is not yet registered, and watches it from now on. Any memory,
 * alignment and overlap with other ranges will do. A range that is already registered takes the
 * same short time at any size. It may be called in an interrupt. The watch is all zeros if the
 * range is empty or uncached, memory has run out, or another task is inside this library. */
spm_watch spm_track(const volatile void *first, size_t bytes);

/* Releases the structures that lie within the range's sub-pages, which counts as a change. No
 * answer depends on it: it frees their indices, and makes stores there cheaper. */
void spm_untrack(const volatile void *first, size_t bytes);

/* Releases everything, and makes every watch changed. */
void spm_untrack_all(void);

/* A heap block of whole sub-pages, and its release. */
void *spm_track_malloc(size_t bytes);
void spm_track_free(void *block, size_t bytes);

/* 0 without the memo unit. */
static inline uint32_t spm_sub_page_bytes(void)
{
    return spm_read(SPM_REG_MEMO_SUB_PAGE_BYTES);
}

/* The epoch is read last, because a restart in between zeroes the stamps. */
static inline bool spm_unchanged(const spm_watch *watch)
{
    return !spm_chk_updates(watch->structures, watch->since) && watch->epoch == spm_track_epoch;
}

/* The same for the one sub-page at an address within the watched range. */
static inline bool spm_sub_page_unchanged(const spm_watch *watch, const volatile void *address)
{
    return spm_sub_page_update(address) <= watch->since && watch->epoch == spm_track_epoch;
}

/* Gives the library memory for its directory, which it keeps: a multiple of 4 KiB, aligned to
 * 4 KiB, or NULL. It may be called in an interrupt. A program may define its own. */
void *spm_track_memory(size_t bytes);

#endif
