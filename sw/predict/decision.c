/* Each level is a binary search in which frequent keys lie near the top. Neighbours with one
 * verdict share a leaf, and a comparison may use any number between two keys, so most take two
 * instructions. */
#include "sw/predict/decision.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"

enum {
    RA = 1,
    SP = 2,
    LINK = 5,     /* t0 */
    SIZE = 7,     /* t2 */
    VERDICT = 28, /* t3 */
    LOADED = 29,  /* t4 */
    BOUND = 30,   /* t5 */

    LUI = 0x37,
    ADDI = 0x13,
    LW = 0x2003,
    JALR = 0x67,
    SUB = 0x40000033,
    BNE = 0x1063,
    BLTU = 0x6063,
    BGEU = 0x7063
};

/* Keys that lead the same way. */
struct span {
    uint32_t first, last;
    double weight;
    const struct decision *decision;
};

/* What holds where the code now stands. */
struct path {
    unsigned instructions;
    unsigned subject;     /* the register with the key */
    uint32_t bound;       /* in BOUND, or 0 if that is unknown */
    uint32_t stack_bytes; /* from sp to the frame that the key's function has */
    unsigned calls;       /* that were asked for before */
};

struct assembler {
    struct decision_code *result;
    size_t count; /* may pass the end */
    uint32_t main_sp_address;
    double weight;
};

static void emit(struct assembler *assembler, struct path *path, uint32_t word)
{
    if (assembler->count < RULES_MOST_WORDS) {
        assembler->result->words[assembler->count] = word;
    }
    assembler->count++;
    path->instructions++;
}

static uint32_t with_immediate(uint32_t operation, unsigned rd, unsigned rs1, uint32_t immediate)
{
    return operation | rd << 7 | rs1 << 15 | immediate << 20;
}

static uint32_t upper(unsigned rd, uint32_t value)
{
    return LUI | rd << 7 | ((value + 0x800) & 0xfffff000);
}

static bool is_small(uint32_t value)
{
    return value + 0x800 < 0x1000;
}

/* Puts any number from `least` to `most` in BOUND, in as few instructions as it can. */
static void set_bound(struct assembler *assembler, struct path *path, uint32_t least, uint32_t most)
{
    uint32_t round = most & 0xfffff000;
    uint32_t near = is_small(most - path->bound) ? most : least;

    if (path->bound != 0 && least <= path->bound && path->bound <= most) {
        return;
    }
    if (path->bound != 0 && is_small(near - path->bound)) {
        emit(assembler, path, with_immediate(ADDI, BOUND, BOUND, near - path->bound));
        path->bound = near;
    } else if (is_small(most) || round >= least) {
        path->bound = is_small(most) ? most : round;
        emit(assembler, path,
             is_small(most) ? with_immediate(ADDI, BOUND, 0, most) : upper(BOUND, round));
    } else {
        emit(assembler, path, upper(BOUND, most));
        emit(assembler, path, with_immediate(ADDI, BOUND, BOUND, most));
        path->bound = most;
    }
}

/* Returns the branch, for aim_here(). */
static size_t branch(struct assembler *assembler, struct path *path, uint32_t condition)
{
    emit(assembler, path, condition | path->subject << 15 | BOUND << 20);
    return assembler->count - 1;
}

static void aim_here(struct assembler *assembler, size_t branch)
{
    uint32_t offset = 4 * (assembler->count - branch);

    if (branch < RULES_MOST_WORDS) {
        assembler->result->words[branch] |=
            (offset >> 5 & 0x3f) << 25 | (offset >> 1 & 0xf) << 8 | (offset >> 11 & 1) << 7;
    }
}

static void answer(struct assembler *assembler, struct path path, unsigned verdict, double weight)
{
    struct decision_code *result = assembler->result;

    emit(assembler, &path, with_immediate(ADDI, VERDICT, 0, verdict));
    emit(assembler, &path, with_immediate(JALR, 0, LINK, 0));
    result->mean_instructions += weight * path.instructions;
    assembler->weight += weight;
    if (path.instructions > result->most_instructions) {
        result->most_instructions = path.instructions;
    }
}

static void decide(struct assembler *assembler, struct path path, const struct decision *node);

static void arrive(struct assembler *assembler, struct path path, const struct decision *parent,
                   const struct span *span)
{
    const struct decision *node = span->decision;

    if (node->child_count == 0) {
        answer(assembler, path, node->verdict, span->weight);
    } else if (node->variable != VARIABLE_CALL) {
        decide(assembler, path, node);
    } else {
        /* Only the very call proves that the frame is there. */
        set_bound(assembler, &path, node->key, node->key);

        size_t other = branch(assembler, &path, BNE);

        decide(assembler, path, node);
        aim_here(assembler, other);
        answer(assembler, path, parent->verdict, 0);
    }
}

/* Rare spans count a little, which bounds the longest path. */
static size_t balanced_split(const struct span *spans, size_t count, double *left_share)
{
    double total = 0, left = 0;
    size_t split = 0;

    for (size_t index = 0; index < count; index++) {
        total += spans[index].weight;
    }

    double floor = (total + 1) / (double)count / 4;

    total += floor * (double)count;
    do {
        left += spans[split++].weight + floor;
    } while (split + 1 < count && left + (spans[split].weight + floor) / 2 < total / 2);
    *left_share = left / total;
    return split;
}

static void search(struct assembler *assembler, struct path path, const struct decision *parent,
                   const struct span *spans, size_t count)
{
    if (count == 1) {
        arrive(assembler, path, parent, spans);
        return;
    }

    double left_share;
    size_t split = balanced_split(spans, count, &left_share);
    uint32_t least = spans[split - 1].last + 1, most = spans[split].first;
    bool left_first = left_share >= 0.5; /* a branch that is not taken is faster */

    if (parent->variable != VARIABLE_CALL) {
        least = most = rules_boundary(least - 1, most);
    }
    set_bound(assembler, &path, least, most);

    size_t second = branch(assembler, &path, left_first ? BGEU : BLTU);

    search(assembler, path, parent, left_first ? spans : spans + split,
           left_first ? split : count - split);
    aim_here(assembler, second);
    search(assembler, path, parent, left_first ? spans + split : spans,
           left_first ? count - split : split);
}

/* False if the key is out of reach. */
static bool load_key(struct assembler *assembler, struct path *path, const struct decision *node)
{
    if (node->variable == VARIABLE_SIZE) {
        path->subject = SIZE;
    } else if (node->variable == VARIABLE_STACK) {
        emit(assembler, path, upper(LOADED, assembler->main_sp_address));
        emit(assembler, path, with_immediate(LW, LOADED, LOADED, assembler->main_sp_address));
        emit(assembler, path, SUB | LOADED << 7 | LOADED << 15 | SP << 20);
        path->subject = LOADED;
    } else if (path->calls++ == 0) {
        path->subject = RA;
    } else if (node->frame_bytes == 0 ||
               path->stack_bytes + node->frame_bytes > RULES_REACH_BYTES) {
        return false;
    } else {
        emit(assembler, path,
             with_immediate(LW, LOADED, SP, path->stack_bytes + node->return_slot));
        path->stack_bytes += node->frame_bytes;
        path->subject = LOADED;
    }
    return true;
}

static void decide(struct assembler *assembler, struct path path, const struct decision *node)
{
    if (node->child_count == 0 || !load_key(assembler, &path, node)) {
        answer(assembler, path, node->verdict, node->weight);
        return;
    }

    struct span *spans = allocated(calloc(node->child_count, sizeof *spans));
    size_t count = 0;
    double unnamed = node->weight, defaults = 0;

    for (size_t index = 0; index < node->child_count; index++) {
        unnamed -= node->children[index].weight;
        defaults += node->children[index].weight == 0;
    }
    for (size_t index = 0; index < node->child_count; index++) {
        const struct decision *child = &node->children[index];
        const struct decision *before = count ? spans[count - 1].decision : NULL;

        if (!before || before->child_count || child->child_count ||
            before->verdict != child->verdict) {
            spans[count++] = (struct span){.first = child->key, .decision = child};
        }
        spans[count - 1].last = child->key;
        spans[count - 1].weight += child->weight != 0 ? child->weight : fmax(unnamed, 0) / defaults;
    }
    search(assembler, path, node, spans, count);
    free(spans);
}

bool decision_assemble(const struct decision *root, uint32_t main_sp_address,
                       struct decision_code *result)
{
    struct assembler assembler = {.result = result, .main_sp_address = main_sp_address};

    *result = (struct decision_code){0};
    decide(&assembler, (struct path){.instructions = RULES_CALLER_INSTRUCTIONS}, root);
    result->count = assembler.count;
    result->mean_instructions /= fmax(assembler.weight, 1);
    return assembler.count <= RULES_MOST_WORDS;
}

void decision_free(struct decision *decision)
{
    for (size_t index = 0; index < decision->child_count; index++) {
        decision_free(&decision->children[index]);
    }
    free(decision->children);
}
