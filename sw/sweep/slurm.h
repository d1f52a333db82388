/* A sweep as a Slurm job array of shards, and a job that merges them once all have ended. */
#ifndef SW_SWEEP_SLURM_H
#define SW_SWEEP_SLURM_H

#include "sw/optimize/text.h"

/* `argv` is the sweep's own, which each job repeats. Gives up if Slurm refuses a job. */
void slurm_submit(int argc, char **argv, const char *folder, size_t shards, size_t cores);

/* Quoted where a shell needs that, and with spaces between them. */
void add_shell_word(struct text *text, const char *word);
void add_shell_words(struct text *text, char *const *words, size_t count);

#endif
