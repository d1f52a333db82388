/* What a pass of `spmkit optimize` is given, and what it returns.
 *
 * A pass studies the unchanged program and proposes candidates. The driver builds them in
 * combination, runs the training inputs, drops what changes the output or saves no cycles, and
 * writes a remark for each. A candidate must be right on every input: training decides only profit.
 * Passes run side by side, each with an optimizer of its own, and own nothing that they get from
 * these functions. */
#ifndef SW_OPTIMIZE_PASS_H
#define SW_OPTIMIZE_PASS_H

#include <jansson.h>

#include "sw/optimize/rewrite.h"
#include "sw/simulate/trial.h"
#include "sw/source/source.h"

struct optimizer;
struct recursions;

/* One of the user's C files. Only these can be edited, and not the headers that they include. */
struct unit {
    struct user_file file;
    const struct source_unit *parsed; /* NULL if the front end cannot read it */
};

/* Whether the node is exactly a piece of the unit's own file, and so can be edited. */
bool node_is_editable(const struct source_node *node);

/* Empty if the node lies in another file. */
struct span node_span(const struct unit *unit, const struct source_node *node);

/* The unchanged program. */
struct subject {
    const spmkit_config *config;
    const char *elf;  /* as `spmkit cc` builds it, with -g */
    size_t run_count; /* training inputs, at least 1 */
    uint64_t cycles;  /* summed over them, as all figures here are */
    uint64_t stall_cycles;
    uint32_t way_bytes;
    uint32_t most_direct_bytes; /* all ways but one; 0 if the program divides them itself */

    /* Each change is rehearsed on an SRAM so many times smaller, which stands for a larger input.
     * 0 if there is no rehearsal. */
    uint32_t rehearsal_scale;

    uint32_t heap_start; /* 0 unless spmkit's runtime has the heap */
    bool maps_pages;     /* so some of its memory may be out of reach */
    bool whole_program;  /* no .o, .a or assembly file of the user's is linked */
    bool forced;         /* --force: propose all that is safe, whether it pays or not */
    bool emits; /* --emit: the user links, so there is no after_link, and only zeroed data moves */
    const char *allocators;    /* the value of --allocator, or NULL */
    uint32_t hot_bytes;        /* of --hot-size, or 0 */
    const char *hot_predictor; /* a valid one from --hot-predictor, or NULL */
};

const struct subject *optimizer_subject(const struct optimizer *optimizer);

/* Parses the files on first use. */
const struct unit *optimizer_units(struct optimizer *optimizer, size_t *count);

/* What the instructions of a node's lines did in the unchanged program, without their callees. */
struct heat {
    uint64_t cycles; /* each data access is charged the time since the one before */
    uint64_t accesses;
    uint64_t stall_cycles;
};

struct heat optimizer_node_heat(const struct optimizer *optimizer, const struct source_node *node);

/* Where a remark points. `file` may be NULL, for the program as a whole. */
struct site {
    const char *file;
    unsigned line;
};

struct site node_site(const struct source_node *node);

struct generated_file {
    char *name; /* with no folder; a .c or .S file is compiled and linked, others can be included */
    struct text text;
};

/* One change that is kept or dropped as a whole. All zero changes nothing. */
struct candidate {
    /* Candidates of one pass with the same group, unless it is 0, are alternatives: the fastest is
     * kept. Propose the likeliest first, as it is the one that --force takes. A change that can use
     * more or fewer direct ways offers an alternative for each, and so the SRAM gets divided. */
    unsigned group;

    /* A guess at the cycles saved. Larger ones are tried first, and the smallest only together. */
    uint64_t expected_cycles;

    /* The share of all cycles that it must save, if it may well lose on other inputs. */
    double least_gain;

    /* It spends instructions to hide stalls, of which a larger input has more for each instruction.
     * So stalls count double between it and its alternatives. */
    bool hides_stalls;

    /* Its own tables or copies would not shrink with the SRAM, so a rehearsal would tell nothing.
     */
    bool skips_rehearsal;

    /* Takes its place in the rehearsal, if it uses the direct ways. The driver frees it. */
    struct candidate *understudy;

    /* If it edits a function of one of these, whose frames must then not grow. See recursion.h. */
    const struct recursions *recursions;

    struct edits edits;
    struct generated_file *files; /* see candidate_file() */
    size_t file_count;
    struct strings link_options; /* as gcc takes them, such as -Wl,--wrap=malloc */

    /* Files under firmware/ that it needs from libspm.a, with their headers, such as "lib/dma.c"
     * and "include/spm_dma.h". --emit copies them, so they must work with any C library. */
    struct strings runtime;

    /* Statements that run before main, once the direct ways are there and filled. They may declare
     * what they call, and use spm.h. */
    struct text startup;

    /* Direct bytes of its own, for the whole run. They hold the input sections named here, such as
     * ".bss.table" or ".data.state", and any section ".spm_direct.NAME", which is not cleared.
     * Naming one compiles the sources with -fdata-sections. */
    uint32_t direct_bytes;
    struct strings direct_sections;

    /* Direct bytes that it borrows through spm_fit_acquire() of spm_fit.h. Candidates share them.
     */
    uint32_t buffer_bytes;

    /* Optional. Called after each link, from any thread, to patch in what depends on addresses. */
    bool (*after_link)(const void *context, const char *elf, spmkit_error *error);

    /* Optional. Called once it has been kept, to propose alternatives that are close to it. */
    void (*refine)(struct optimizer *optimizer, const void *context);

    void *context; /* the driver frees it with free() */

    /* The driver fills these in. */
    const char *pass;
    struct site site;
    char *description;
};

/* A new candidate, for the pass to fill in. The description follows "file:line: PASS: " in its
 * remark, as in "gather x[column[k]]". */
struct candidate *optimizer_propose(struct optimizer *optimizer, struct site site,
                                    const char *format, ...) FORMAT_AT(3);

/* The text of a new generated file. Files of one name, from several candidates, appear once. */
struct text *candidate_file(struct candidate *candidate, const char *name);

/* Remarks on something that the pass leaves alone, with the reason. */
void optimizer_decline(struct optimizer *optimizer, struct site site, const char *format, ...)
    FORMAT_AT(3);

/* The pass's own object in the JSON file, for anything else that it has to say. */
json_t *optimizer_details(struct optimizer *optimizer);

/* For passes that profile. */

/* Builds the program with a candidate that was not proposed, such as one that adds markers, and
 * releases the candidate's parts. Returns the ELF's path, or NULL. */
const char *optimizer_build(struct optimizer *optimizer, struct candidate *instrumentation,
                            spmkit_error *error);

/* A trial of an ELF on one training input, with replayed input and clocks and private files. Run it
 * with trial_run(), or give its config and options to spmkit_create(). */
struct trial optimizer_trial(struct optimizer *optimizer, const char *elf, size_t run);

#endif
