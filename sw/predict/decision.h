/* Rules with this link's addresses in them, and their machine code. */
#ifndef SW_PREDICT_DECISION_H
#define SW_PREDICT_DECISION_H

#include "sw/predict/rules.h"

struct decision {
    uint32_t key; /* a return address, a size or a stack depth */
    unsigned verdict;
    double weight;
    uint32_t frame_bytes, return_slot; /* of the function that the return address is in */

    enum variable variable;
    struct decision *children; /* by key */
    size_t child_count;
};

/* False if the code would be too long. It touches no memory but the stack and main's saved sp. */
bool decision_assemble(const struct decision *root, uint32_t main_sp_address,
                       struct decision_code *result);

/* Frees what lies below it. */
void decision_free(struct decision *decision);

#endif
