/* Copies of the optimizer, with which passes study the program side by side. */
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/irregular/census.h"
#include "sw/optimize/optimizer.h"

struct optimizer optimizer_fork(const struct optimizer *optimizer)
{
    struct optimizer fork = *optimizer;

    fork.remarks = NULL;
    fork.remark_count = 0;
    fork.details = allocated(json_object());
    fork.names = (struct strings){0};
    fork.lent_transcripts = NULL;
    fork.lent_count = 0;
    return fork;
}

void optimizer_join(struct optimizer *optimizer, struct optimizer *fork)
{
    for (size_t index = 0; index < fork->remark_count; index++) {
        optimizer->remarks =
            array_grow(optimizer->remarks, optimizer->remark_count, sizeof(struct remark *));
        optimizer->remarks[optimizer->remark_count++] = fork->remarks[index];
    }
    for (size_t index = 0; index < fork->lent_count; index++) {
        spmkit_transcript_destroy(fork->lent_transcripts[index]);
    }
    strings_take_all(&optimizer->names, &fork->names);
    if (fork->census) {
        optimizer->census = fork->census;
        optimizer->census->optimizer = optimizer;
    }
    json_object_update_new(optimizer->details, fork->details);
    free(fork->lent_transcripts);
    free(fork->remarks);
}
