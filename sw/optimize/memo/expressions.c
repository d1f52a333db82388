/* Finds the costly pure expressions. Each is a tree of arithmetic and pure calls over operands,
 * which a memo evaluates first and keys on. */
#include "sw/optimize/memo/library.h"
#include "sw/optimize/memo/region.h"

/* Rough cycles, which only decide what is worth profiling. */
enum {
    LEAST_WEIGHT = 100,
    WEIGHT_CALL = 200,
    WEIGHT_DIVISION = 40,   /* for each word of its type, squared */
    WEIGHT_FLOAT_WORD = 20, /* of an addition, a comparison or a conversion */
    WEIGHT_FLOAT_PRODUCT_WORD = 60
};

struct facts {
    bool is_operation; /* it can be inside a memo's tree */
    bool is_fixed;     /* the compiler works it out */
    bool has_effects;  /* it or something below it */
    unsigned weight;
};

struct search {
    const struct program *program;
    const struct source_node *function;
    struct facts *facts;
    struct region **regions;
    size_t *count;
};

static struct facts *facts_of(const struct search *search, const struct source_node *node)
{
    return &search->facts[node->index - search->function->index];
}

static bool is_arithmetic(const struct source_node *node)
{
    return node->type && (node->type->kind == TYPE_INTEGER || node->type->kind == TYPE_FLOAT);
}

static bool is_pure_call(const struct search *search, const struct source_node *node)
{
    struct effects effects = {0};

    if (node->kind != NODE_CALL) {
        return false;
    }
    effects_add_call(search->program, node, &effects);
    return !effects.obstacle;
}

/* Those that evaluate all their operands. */
static bool is_operator(const struct source_node *node)
{
    bool fits = node->kind == NODE_CAST || (node->kind == NODE_BINARY && node->op < OP_AND) ||
                (node->kind == NODE_UNARY && node->op <= OP_NOT);

    for (size_t index = 0; fits && index < node->child_count; index++) {
        fits = is_arithmetic(node->children[index]);
    }
    return fits && is_arithmetic(node);
}

static unsigned own_weight(const struct search *search, const struct source_node *node)
{
    if (node->kind == NODE_CALL) {
        return calls_library(search->program, node) &&
                       library_classify(node->symbol->name) == LIBRARY_CHEAP
                   ? 0
                   : WEIGHT_CALL;
    }

    const struct source_type *type =
        node->type->kind == TYPE_FLOAT ? node->type : node->children[0]->type;
    bool divides = node->op == OP_DIVIDE || node->op == OP_REMAINDER;
    unsigned words = words_of(type);

    if (type->kind != TYPE_FLOAT) {
        return divides ? WEIGHT_DIVISION * words * words : 0;
    }
    if (node->kind == NODE_UNARY) {
        return 0;
    }
    return words * (1 + divides) *
           (divides || node->op == OP_MULTIPLY ? WEIGHT_FLOAT_PRODUCT_WORD : WEIGHT_FLOAT_WORD);
}

static void learn(const struct search *search, const struct source_node *node)
{
    struct facts *facts = facts_of(search, node);
    bool is_call = is_pure_call(search, node);

    facts->is_operation = is_call ? type_is_storable(node->type) : is_operator(node);
    facts->is_fixed = facts->is_operation && (!is_call || calls_library(search->program, node));
    facts->has_effects = node->kind == NODE_ASSIGN || node->op >= OP_PRE_INCREMENT ||
                         node->kind >= NODE_COMPOUND || (node->kind == NODE_CALL && !is_call) ||
                         (node->type && type_has_volatile(node->type));
    for (size_t index = is_call; index < node->child_count; index++) {
        if (node->children[index]) {
            const struct facts *below = facts_of(search, node->children[index]);

            learn(search, node->children[index]);
            facts->is_fixed &= below->is_fixed;
            facts->has_effects |= below->has_effects;
            facts->weight += below->weight;
        }
    }
    facts->is_fixed |= node->is_constant;
    facts->weight =
        facts->is_operation && !facts->is_fixed ? facts->weight + own_weight(search, node) : 0;
}

static bool holds_compound(const struct source_node *root)
{
    SOURCE_FOR_EACH (node, root) {
        if (node->kind == NODE_COMPOUND || node->kind == NODE_STATEMENTS) {
            return true;
        }
    }
    return false;
}

static void add_tree(const struct search *search, struct region *region,
                     const struct source_node *node, bool is_shallow)
{
    if (node->kind == NODE_CALL) {
        effects_add_call(search->program, node, &region->effects);
    }
    for (size_t index = node->kind == NODE_CALL;
         index < node->child_count && region->key_words <= MOST_KEY_WORDS; index++) {
        const struct source_node *child = node->children[index];
        const struct facts *facts = facts_of(search, child);

        if (!facts->is_fixed && (is_shallow || facts->weight == 0)) {
            if (!type_is_storable(child->type) || holds_compound(child)) {
                region->effects.obstacle = "an operand cannot be kept";
            }
            region_add_operand(search->program->arena, region, child);
        } else if (!child->is_constant) {
            add_tree(search, region, child, false);
        }
    }
}

/* A memo evaluates the operands in its own order, and equal ones once. */
static bool keeps_order(const struct search *search, const struct region *region)
{
    return !facts_of(search, region->node)->has_effects ||
           (region->operand_count == 1 && region->range_count == 0);
}

static void consider(const struct search *search, const struct source_node *node, bool is_shallow)
{
    struct region region = {.node = node, .value_words = words_of(node->type)};

    add_tree(search, &region, node, is_shallow);
    region_finish(search->program, &region);
    if (!region.effects.obstacle && keeps_order(search, &region)) {
        ARENA_APPEND(search->program->arena, *search->regions, *search->count, region);
    }
}

/* Where a statement expression with static storage of its own cannot or need not stand. */
static bool is_off_limits(const struct source_node *node)
{
    const struct source_node *parent = node->parent;

    return node->kind == NODE_ASM || node->kind == NODE_SIZEOF || node->kind == NODE_OTHER ||
           (node->kind == NODE_VARIABLE && node->symbol->storage != STORAGE_AUTOMATIC) ||
           (parent && parent->kind == NODE_VARIABLE && parent->children[0] != node);
}

void find_expression_regions(const struct program *program, const struct source_node *function,
                             struct region **regions, size_t *count)
{
    struct search search = {program, function, NULL, regions, count};
    size_t last = 0;

    SOURCE_FOR_EACH (node, function) {
        last = node->index;
    }
    search.facts = ARENA_NEW(program->arena, struct facts, last + 1 - function->index);
    learn(&search, function);
    for (const struct source_node *node = function; node;
         node = is_off_limits(node) ? source_skip(node, function) : source_next(node, function)) {
        unsigned weight = facts_of(&search, node)->weight;

        if (weight < LEAST_WEIGHT || is_off_limits(node)) {
            continue;
        }

        bool has_costly_arguments = node->kind == NODE_CALL && own_weight(&search, node) > 0 &&
                                    weight > own_weight(&search, node);

        /* A conversion has the same operands as what it converts, and saves more. */
        if (node->parent->kind != NODE_CAST || !facts_of(&search, node->parent)->is_operation) {
            consider(&search, node, false);
        }
        if (has_costly_arguments) {
            consider(&search, node, true);
        }
    }
}
