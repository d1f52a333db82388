#include "sw/optimize/memo/flow.h"

#include <string.h>

#include "sw/optimize/memo/symbols.h"

static struct flow then(struct flow first, struct flow second)
{
    return first.kills ? first
                       : (struct flow){first.reads || second.reads, second.kills,
                                       first.jumps || second.jumps};
}

static struct flow either(struct flow one, struct flow other)
{
    return (struct flow){one.reads || other.reads, one.kills && other.kills,
                         one.jumps || other.jumps};
}

/* What comes after a loop's body, which a jump reaches too. */
static struct flow body_flow(const struct source_node *loop, const struct source_symbol *variable)
{
    struct flow body = flow_of(source_body(loop), variable);

    return (struct flow){.reads = body.reads, .kills = body.kills && !body.jumps};
}

static struct flow in_any_order(const struct source_node *root,
                                const struct source_symbol *variable)
{
    struct flow flow = {.jumps = true};

    SOURCE_FOR_EACH (node, root) {
        flow.reads |= node->kind == NODE_NAME && node->symbol == variable &&
                      source_use_of_whole(node) != USE_WRITE;
    }
    return flow;
}

static struct flow in_order(const struct source_node *node, const struct source_symbol *variable)
{
    struct flow flow = {0};

    for (size_t index = 0; index < node->child_count && !flow.kills; index++) {
        flow = then(flow, flow_of(node->children[index], variable));
    }
    return flow;
}

struct flow flow_of(const struct source_node *node, const struct source_symbol *variable)
{
    static const struct flow nothing = {0}, kill = {.kills = true};

    if (!node) {
        return nothing;
    }

    const struct source_node *const *parts = node->children;

    switch (node->kind) {
    case NODE_NAME:
        return (struct flow){.reads = in_any_order(node, variable).reads};
    case NODE_VARIABLE:
        return then(in_order(node, variable), node->symbol == variable ? kill : nothing);
    case NODE_ASSIGN:
        return then(in_order(node, variable),
                    parts[0]->kind == NODE_NAME && parts[0]->symbol == variable ? kill : nothing);
    case NODE_BINARY:
        if (node->op == OP_AND || node->op == OP_OR) {
            return then(flow_of(parts[0], variable), either(flow_of(parts[1], variable), nothing));
        }
        return in_order(node, variable);
    case NODE_IF:
    case NODE_CONDITIONAL:
        return then(flow_of(parts[0], variable),
                    either(flow_of(parts[1], variable), flow_of(parts[2], variable)));
    case NODE_FOR:
        return then(
            then(flow_of(parts[FOR_START], variable), flow_of(parts[FOR_CONDITION], variable)),
            either(then(body_flow(node, variable), flow_of(parts[FOR_STEP], variable)), nothing));
    case NODE_WHILE:
        return then(flow_of(parts[0], variable), either(body_flow(node, variable), nothing));
    case NODE_DO:
        return then(body_flow(node, variable), either(flow_of(parts[1], variable), nothing));
    case NODE_BREAK:
    case NODE_CONTINUE:
        return (struct flow){.jumps = true};
    case NODE_SWITCH:
    case NODE_SIZEOF:
    case NODE_LIST:
    case NODE_ASM:
    case NODE_OTHER:
        return in_any_order(node, variable);
    default:
        return in_order(node, variable);
    }
}

static bool is_structured(const struct source_node *function)
{
    SOURCE_FOR_EACH (node, function) {
        if (node->kind == NODE_LABEL || (node->kind != NODE_NAME && has_hidden_length(node)) ||
            (node->kind == NODE_CALL && node->symbol && strstr(node->symbol->name, "setjmp"))) {
            return false;
        }
    }
    return true;
}

static bool next_round_reads(const struct source_node *loop, const struct source_symbol *variable)
{
    bool reads = false;

    for (size_t index = loop->kind == NODE_FOR; index < loop->child_count; index++) {
        reads |= flow_of(loop->children[index], variable).reads;
    }
    return reads;
}

bool is_live_after(const struct source_node *statement, const struct source_symbol *variable)
{
    bool jumps = false;

    if (!symbol_is_private(variable) ||
        !is_structured(source_enclosing(statement, NODE_FUNCTION))) {
        return true;
    }
    for (const struct source_node *node = statement; node->kind != NODE_FUNCTION;
         node = node->parent) {
        const struct source_node *parent = node->parent;

        if (parent->type || (source_is_loop(parent) && next_round_reads(parent, variable))) {
            return true;
        }
        jumps &= !source_is_loop(parent);
        for (size_t index = 0; parent->kind == NODE_BLOCK && index < parent->child_count; index++) {
            if (parent->children[index]->index <= node->index) {
                continue;
            }

            struct flow flow = flow_of(parent->children[index], variable);

            jumps |= flow.jumps;
            if (flow.reads || (flow.kills && !jumps)) {
                return flow.reads;
            }
        }
    }
    return false;
}
