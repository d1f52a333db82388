/* The finished points of a sweep's folder, a file each. A file's name is the digest of all that is
 * known before the run, and it lists the digests of the files that the run turned out to read. Any
 * thread and any number of processes may use one folder. */
#ifndef SW_SWEEP_STORE_H
#define SW_SWEEP_STORE_H

#include "sw/sweep/plan.h"

struct store {
    const struct plan *plan;
    const char *folder;
    struct inputs *inputs;
    struct digest *programs; /* of each task's ELF, when the sweep began */
    struct digest *tasks;
    struct digest place; /* of the working directory, which decides what a program is refused */
};

/* Creates the folder. Gives up if it cannot, or if a program cannot be read. */
void store_open(struct store *store, const struct plan *plan, const char *folder,
                bool checks_output);
void store_close(struct store *store);

/* The saved result, or NULL if there is none that holds for the inputs as they are now. */
json_t *store_load(const struct store *store, const struct point *point);
void store_save(const struct store *store, const struct point *point);

/* Adds a path to a run's `inputs`, as spmkit_host_options.on_input is told of it. */
void store_note_input(const struct store *store, json_t *inputs, const char *path, bool refused);

/* The program's path, or that of one of the `inputs`, if the file is not as the run found it. */
const char *store_changed_input(const struct store *store, const struct point *point,
                                json_t *inputs);

#endif
