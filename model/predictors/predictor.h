/* All that a model-only predictor sees of spmkit. docs/writing-a-predictor.md is the guide.
 *
 * Each C file in this folder defines `const struct predictor PREDICTOR`, and is selected by its
 * file name: prefetch.model=stride for stride.c. Several simulations may run at once, so all that
 * changes belongs in the state. */
#ifndef MODEL_PREDICTORS_PREDICTOR_H
#define MODEL_PREDICTORS_PREDICTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum access_outcome {
    OUTCOME_HIT,
    OUTCOME_MISS,
    OUTCOME_FIRST_USE /* of a prefetched block, which may still be on its way */
};

/* A load or store to managed memory. One that crosses a word is seen as two. */
struct observation {
    uint64_t cycle;
    uint64_t stall_cycles; /* that managed accesses have waited so far */
    uint32_t pc;
    uint32_t address; /* of the first byte */
    uint32_t size_bytes;
    uint32_t data; /* zero-extended; for a load, 0 until `on_loaded` */
    bool write;
    enum access_outcome outcome;
};

/* The subsystem around the predictor. */
struct predictor_port {
    uint32_t block_bytes;
    uint32_t latency_cycles; /* of off-chip memory */
    uint32_t room;           /* free entries in the prefetch queue */

    /* Asks for the block that holds an address, and takes one from `room`. With no room the request
     * is dropped. Any address is safe: one that is on chip or not cacheable is skipped. */
    void (*request)(struct predictor_port *port, uint32_t address);
};

typedef void predictor_function(void *state, const struct observation *seen,
                                struct predictor_port *port);

/* Either function may be NULL. */
struct predictor {
    size_t state_bytes;            /* on the host; the state starts as zeros */
    uint64_t storage_bits;         /* that hardware would need, for the reports */
    predictor_function *on_access; /* in the cycle that decides between hit and miss */
    predictor_function *on_loaded; /* in the cycle in which a load's data arrive */
};

/* The build makes this name unique to each file. */
extern const struct predictor PREDICTOR;

#endif
