/* The call graph, and its cycles by Tarjan's algorithm. A call through a pointer may reach each
 * function whose address is taken. Code that cannot be read may also reach those that it names. */
#include "sw/optimize/recursion.h"

#include <stdlib.h>
#include <string.h>

#include "sw/optimize/optimizer.h"
#include "sw/strings.h"

struct function {
    const struct source_node *node;
    const struct source_unit *unit;
    struct function **callees;
    size_t callee_count;

    size_t order, lowest; /* of the search, from 1 */
    struct function *below;
    bool is_open;
    const struct function *recursive; /* itself, or one whose frame it may be part of */
};

struct recursions {
    struct arena *arena;
    struct function *functions; /* by name */
    size_t count;
    struct function pointers, foreign;
    bool inlines_across_files;

    struct function *open;
    size_t visit_count;
};

static const char *name_of(const struct function *function)
{
    return function->node->symbol->name;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(name_of(left), name_of(right));
}

static struct function *first_named(const struct recursions *graph, const char *name)
{
    size_t low = 0, high = graph->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (strcmp(name_of(&graph->functions[middle]), name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return graph->functions + low;
}

static void add_call(struct recursions *graph, struct function *from, struct function *to)
{
    ARENA_APPEND(graph->arena, from->callees, from->callee_count, to);
}

/* False if no file that can be read defines it. */
static bool add_calls(struct recursions *graph, struct function *from,
                      const struct source_symbol *symbol)
{
    size_t known = from->callee_count;

    for (struct function *to = first_named(graph, symbol->name);
         to < graph->functions + graph->count && strcmp(name_of(to), symbol->name) == 0; to++) {
        if (to->node->symbol == symbol || (symbol->storage == STORAGE_EXTERNAL &&
                                           to->node->symbol->storage == STORAGE_EXTERNAL)) {
            add_call(graph, from, to);
        }
    }
    return from->callee_count > known;
}

/* As qsort is. */
static bool is_given_function(const struct source_node *call)
{
    for (size_t index = 1; index < call->child_count; index++) {
        const struct source_type *type = call->children[index]->type;

        if (type->kind == TYPE_FUNCTION ||
            (type->kind == TYPE_POINTER && type->target->kind == TYPE_FUNCTION)) {
            return true;
        }
    }
    return false;
}

static void find_calls(struct recursions *graph, struct function *function)
{
    SOURCE_FOR_EACH (node, function->node) {
        const struct source_symbol *callee = node->symbol;

        if (node->kind != NODE_CALL || (callee && add_calls(graph, function, callee))) {
            continue;
        }
        if (callee && !callee->is_system) {
            add_call(graph, function, &graph->foreign);
        } else if (!callee || is_given_function(node)) {
            add_call(graph, function, &graph->pointers);
        }
    }
}

/* Assembly has a name as a word, and an object file has it before a zero. */
static bool has_name(const struct text *file, const char *name)
{
    const char *end = file->bytes + file->length;
    size_t length = strlen(name);

    for (const char *at = file->bytes; at && (at = memmem(at, (size_t)(end - at), name, length));
         at++) {
        if (strchr(" \t\r\n(),;", at[length])) {
            return true;
        }
    }
    return false;
}

static void find_foreign_calls(struct recursions *graph, const struct optimizer *optimizer)
{
    const struct invocation *invocation = &optimizer->invocation;
    const struct unit *unit = optimizer->units;
    struct text unread = {0};

    for (size_t index = 0; index < invocation->input_count; index++) {
        if (!input_is_c(&invocation->inputs[index]) || !unit++->parsed) {
            text_add_file(&unread, input_path(invocation, &invocation->inputs[index]));
        }
    }
    for (struct function *to = graph->functions; to < graph->functions + graph->count; to++) {
        if (to->node->symbol->storage == STORAGE_EXTERNAL && strcmp(name_of(to), "main") != 0 &&
            unread.length && has_name(&unread, name_of(to))) {
            add_call(graph, &graph->foreign, to);
        }
    }
    add_call(graph, &graph->foreign, &graph->pointers);
    text_free(&unread);
}

static void visit(struct recursions *graph, struct function *function)
{
    bool is_in_cycle = false;

    function->order = function->lowest = ++graph->visit_count;
    function->below = graph->open;
    function->is_open = true;
    graph->open = function;
    for (size_t index = 0; index < function->callee_count; index++) {
        struct function *callee = function->callees[index];

        if (!callee->order) {
            visit(graph, callee);
        }
        if (callee->is_open) {
            is_in_cycle = true;
            function->lowest =
                callee->lowest < function->lowest ? callee->lowest : function->lowest;
        }
    }
    function->recursive = is_in_cycle ? function : NULL;
    while (function->lowest == function->order && function->is_open) {
        graph->open->is_open = false;
        graph->open = graph->open->below;
    }
}

/* `calls` is the caller, or its calls through pointers, whose targets the compiler may find out. */
static void mark_inlined(const struct recursions *graph, const struct function *caller,
                         const struct function *calls)
{
    for (size_t index = 0; index < calls->callee_count; index++) {
        struct function *callee = calls->callees[index];

        if (callee == &graph->pointers) {
            mark_inlined(graph, caller, callee);
        } else if (callee->node && !callee->recursive &&
                   (callee->unit == caller->unit || graph->inlines_across_files) &&
                   !source_has_attribute(callee->node->symbol, "noinline")) {
            callee->recursive = caller->recursive;
            mark_inlined(graph, callee, callee);
        }
    }
}

static void add_unit(struct recursions *graph, const struct source_unit *unit)
{
    for (size_t index = 0; unit && index < unit->definition_count; index++) {
        if (unit->definitions[index]->kind == NODE_FUNCTION) {
            ARENA_APPEND(graph->arena, graph->functions, graph->count,
                         (struct function){.node = unit->definitions[index], .unit = unit});
        }
    }
}

static void find_pointers(struct recursions *graph, const struct source_unit *unit)
{
    for (size_t index = 0; unit && index < unit->symbol_count; index++) {
        const struct source_symbol *symbol = unit->symbols[index];

        if (symbol->kind == SYMBOL_FUNCTION && symbol->is_address_taken &&
            !add_calls(graph, &graph->pointers, symbol) && !symbol->is_system) {
            add_call(graph, &graph->pointers, &graph->foreign);
        }
    }
}

struct recursions *recursions_find(struct optimizer *optimizer, struct arena *arena)
{
    struct recursions *graph = ARENA_NEW(arena, struct recursions, 1);
    const struct strings *options = &optimizer->invocation.options;
    size_t count;
    const struct unit *units = optimizer_units(optimizer, &count);

    graph->arena = arena;
    for (size_t index = 0; index < options->count; index++) {
        graph->inlines_across_files |= starts_with(options->items[index], "-flto");
    }
    for (size_t index = 0; index < count; index++) {
        add_unit(graph, units[index].parsed);
    }
    if (!graph->count) {
        return graph;
    }
    qsort(graph->functions, graph->count, sizeof *graph->functions, compare_names);
    for (size_t index = 0; index < count; index++) {
        find_pointers(graph, units[index].parsed);
    }
    find_foreign_calls(graph, optimizer);
    for (size_t index = 0; index < graph->count; index++) {
        find_calls(graph, &graph->functions[index]);
    }
    for (size_t index = 0; index < graph->count; index++) {
        if (!graph->functions[index].order) {
            visit(graph, &graph->functions[index]);
        }
    }
    for (size_t index = 0; index < graph->count; index++) {
        if (graph->functions[index].recursive) {
            mark_inlined(graph, &graph->functions[index], &graph->functions[index]);
        }
    }
    return graph;
}

const char *recursion_obstacle(const struct recursions *recursions, const struct source_node *code)
{
    const struct source_node *node = source_enclosing(code, NODE_FUNCTION);
    const struct function *function = first_named(recursions, node->symbol->name);

    while (function->node != node) {
        function++;
    }
    if (!function->recursive) {
        return NULL;
    }
    return function->recursive == function
               ? arena_format(recursions->arena,
                              "%s may recurse, and would need more stack at each level",
                              name_of(function))
               : arena_format(recursions->arena,
                              "%s is not noinline, so %s might need more stack at each level of "
                              "its recursion",
                              name_of(function), name_of(function->recursive));
}
