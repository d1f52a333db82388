/* The Markov table, and loops that train it and prefetch from it. See docs/markov.md.
 *
 * Everything here is a hint: with no table, or with its scheme off, each call does nothing and
 * each loop is the plain loop. So is a loop that starts while the table has SPM_MODE_FOLLOW, since
 * the table then prefetches by itself. */
#ifndef SPM_MARKOV_H
#define SPM_MARKOV_H

#include "spm.h"

enum spm_markov_scheme {
    SPM_MARKOV_OFF,
    SPM_MARKOV_A1, /* the heaviest edge */
    SPM_MARKOV_A2, /* the heaviest edge, if its probability is above the threshold */
    SPM_MARKOV_A3, /* the `fanout` heaviest */
    SPM_MARKOV_A4  /* the fewest heaviest whose probabilities sum to above the threshold */
};

enum {
    SPM_MARKOV_STRUCTURES = SPM_WORDS_STRUCTURE_FIRST,
    SPM_MARKOV_EDGES = SPM_WORDS_MARKOV_ANSWER
};

enum spm_markov_scheme spm_markov_scheme(void);

/* Overrides the configuration's choice. False if there is no table or a value is out of range. */
bool spm_markov_select(enum spm_markov_scheme scheme, uint32_t threshold_percent, uint32_t fanout);

/* Sets the SPM_MODE_ bits. */
void spm_markov_mode(uint32_t mode);

/* Gives a data structure a chain of its own. Once there is one, the table ignores all memory that
 * is not registered. Returns its number, or -1 if it is empty, all are taken or there is no table.
 */
int spm_markov_register(const volatile void *first, size_t bytes);
void spm_markov_unregister(int structure);

/* Forgets every transition, and keeps the structures. */
void spm_markov_clear(void);

/* next() of the block at this address, heaviest edge first. Returns how many blocks there are. */
size_t spm_markov_next(const volatile void *address, uintptr_t blocks[SPM_MARKOV_EDGES]);

/* Prefetches next() of the block at this address. Any address is safe. */
static inline void spm_markov_prefetch(const volatile void *address)
{
    spm_write(SPM_REG_MARKOV_PREFETCH, (uint32_t)(uintptr_t)address);
}

/* One loop's state, which lasts from one execution of the loop to the next. */
struct spm_markov_loop {
    uint32_t tile_iterations;     /* 0 while it trains, and for a plain loop */
    uint32_t distance_iterations; /* how far ahead of a tile its addresses are taken */
    uint32_t training_left;
    uint32_t timed_iterations;
    uint32_t timed_cycles, timed_misses;
    uint32_t start_cycle, start_misses;
    uint32_t running_iterations; /* of the piece that is being timed */
};

/* The loop's first iterations are its training part. They may span several executions. */
#define SPM_MARKOV_LOOP(training_iterations)                                                       \
    ((struct spm_markov_loop){.training_left = (training_iterations)})

/* for (uint32_t index = first; index < end; index++), split into the training part and tiles.
 *
 * The last arguments are addresses that iteration `index` uses. Before each tile they are
 * evaluated for one iteration in [first, end), and next() of each is prefetched. They must have no
 * side effects. `first` and `end` are evaluated once. The body may break and continue, but must
 * not change `index`. */
#define SPM_MARKOV_FOR(loop, index, first, end, ...)                                               \
    for (uint32_t index = (first), index##_end_ = (end), index##_stop_ = (index);                  \
         (index) == index##_stop_ && __extension__({                                               \
             struct spm_markov_loop *const loop_ = (loop);                                         \
             if (loop_->tile_iterations == 0) {                                                    \
                 index##_stop_ = spm_markov_untiled(loop_, index, index##_end_);                   \
             } else if ((index) < index##_end_) {                                                  \
                 SPM_MARK(SPM_MARKER_PREFETCH_BEGIN);                                              \
                 const uint32_t left_ = index##_end_ - (index);                                    \
                 const uint32_t distance_ = loop_->distance_iterations;                            \
                 index##_stop_ = left_ > loop_->tile_iterations ? (index) + loop_->tile_iterations \
                                                                : index##_end_;                    \
                 if (distance_ < left_) {                                                          \
                     (index) += distance_;                                                         \
                     const volatile void *const addresses_[] = {__VA_ARGS__};                      \
                     (index) -= distance_;                                                         \
                     spm_markov_prefetch_each(addresses_, sizeof addresses_ / sizeof *addresses_); \
                 }                                                                                 \
                 SPM_MARK(SPM_MARKER_PREFETCH_END);                                                \
             }                                                                                     \
             (index) < index##_end_;                                                               \
         });)                                                                                      \
        for (; (index) < index##_stop_; (index)++)

/* The rest serves SPM_MARKOV_FOR. */

/* Returns where the next piece of the loop stops. */
uint32_t spm_markov_train(struct spm_markov_loop *loop, uint32_t index, uint32_t end);

static inline uint32_t spm_markov_untiled(struct spm_markov_loop *loop, uint32_t index,
                                          uint32_t end)
{
    return loop->training_left | loop->running_iterations ? spm_markov_train(loop, index, end)
                                                          : end;
}

static inline void spm_markov_prefetch_each(const volatile void *const *addresses, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        spm_markov_prefetch(addresses[i]);
    }
}

#endif
