/* Writes the C that puts regions behind memo checks, or between markers. */
#ifndef SW_OPTIMIZE_MEMO_WRITER_H
#define SW_OPTIMIZE_MEMO_WRITER_H

#include "sw/optimize/memo/region.h"
#include "sw/optimize/text.h"

/* What to do with a region. */
struct choice {
    const struct region *region;
    unsigned history; /* 0 for markers */
    unsigned worth, parts;
    double gain_cycles;
    const struct choice *inner; /* on the same node */
};

/* For one unit. The arrays go by the nodes' indices. */
struct writer {
    struct arena *arena;
    const struct choice **choices; /* for expressions */
    const char **texts;            /* that stand for nodes just now */
    bool failed;                   /* a macro hides something that cannot be written out */
};

struct writer writer_create(struct arena *arena, const struct source_unit *unit);

/* For an expression. Add the outer of two on one node first. */
void writer_add(struct writer *writer, struct choice *choice);

/* The node's text, with all the chosen expressions in it. */
const char *write_node(struct writer *writer, const struct source_node *node);

/* What goes before a loop. A closing brace goes after it. */
const char *write_loop_opening(struct writer *writer, const struct choice *choice);

/* The rest is for the two files that do this. */

struct code {
    struct text text;
    unsigned depth;
};

/* Adds a line, and indents what follows by its braces. */
void code_line(struct code *code, const char *format, ...) FORMAT_AT(2);
const char *code_finish(struct writer *writer, struct code *code);

/* "T name", without qualifiers. */
const char *write_declaration(struct writer *writer, const struct source_type *type,
                              const char *name);

/* Copies the operands, defines the memo, `spm_key` and `spm_value`, and starts the key. */
void write_opening(struct writer *writer, struct code *code, const struct choice *choice);

const char *operand_name(struct writer *writer, const struct region *region,
                         const struct region_operand *operand);

/* Fills in what follows the inputs in the key. */
void write_key_ending(struct code *code, const struct region *region);

/* Declares `spm_run` and `spm_ranges`, and fills in the ranges that are whole objects. */
void write_object_ranges(struct code *code, const struct region *region);

/* Keeps `spm_value` after a miss. */
void write_saving(struct code *code, const struct region *region);

/* Passes the key to the profile, and marks the entrance and the way out of the current block. */
void write_markers(struct code *code, const struct region *region);

#endif
