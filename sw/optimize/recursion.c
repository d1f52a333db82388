/* The call graph, and its cycles by Tarjan's algorithm. A call through a pointer may reach each
 * function whose address is taken. Where there is no source, the calls are read from the program.
 */
#include "sw/optimize/recursion.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/optimizer.h"
#include "sw/predict/code.h"
#include "sw/strings.h"

struct function {
    const struct source_node *node; /* NULL without a source */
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
    struct function pointers;
    struct code code;
    struct function **linked; /* those with no source, by their index in the image */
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

/* False if no source defines it. `symbol` is NULL for a call that has no source itself. */
static bool add_calls(struct recursions *graph, struct function *from, const char *name,
                      const struct source_symbol *symbol)
{
    size_t known = from->callee_count;
    bool is_external = !symbol || symbol->storage == STORAGE_EXTERNAL;

    for (struct function *to = first_named(graph, name);
         to < graph->functions + graph->count && strcmp(name_of(to), name) == 0; to++) {
        if (to->node->symbol == symbol ||
            (is_external && to->node->symbol->storage == STORAGE_EXTERNAL)) {
            add_call(graph, from, to);
        }
    }
    return from->callee_count > known;
}

static struct function *linked_function(struct recursions *graph, uint32_t index)
{
    if (graph->linked[index]) {
        return graph->linked[index];
    }

    struct function *function = graph->linked[index] = ARENA_NEW(graph->arena, struct function, 1);
    const struct function_code *code = code_function(&graph->code, index);

    if (code->jumps_by_register) {
        add_call(graph, function, &graph->pointers);
    }
    for (const struct call *call = code->calls; call && call < code->calls + code->call_count;
         call++) {
        if (strcmp(call->callee, "*") == 0) {
            add_call(graph, function, &graph->pointers);
        } else if (!add_calls(graph, function, call->callee, NULL)) {
            add_call(graph, function, linked_function(graph, call->function));
        }
    }
    return function;
}

/* The C library is taken to call only the functions that it is given. */
static void add_use(struct recursions *graph, struct function *from,
                    const struct source_symbol *symbol)
{
    const struct image *image = graph->code.image;
    const struct symbol *linked = add_calls(graph, from, symbol->name, symbol) || symbol->is_system
                                      ? NULL
                                      : image_symbol(image, symbol->name);

    if (linked) {
        add_call(graph, from, linked_function(graph, image_function_at(image, linked->address)));
    }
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

        if (node->kind != NODE_CALL) {
            continue;
        }
        if (callee) {
            add_use(graph, function, callee);
        }
        if (!callee || (callee->is_system && is_given_function(node))) {
            add_call(graph, function, &graph->pointers);
        }
    }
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

        if (symbol->kind == SYMBOL_FUNCTION && symbol->is_address_taken) {
            add_use(graph, &graph->pointers, symbol);
        }
    }
}

static void find_all_calls(struct recursions *graph, const struct optimizer *optimizer)
{
    spmkit_error error;
    struct image *image = image_open(optimizer->subject.elf, &error);

    if (!image) {
        give_up("%s", error.message);
    }
    graph->code = code_create(image);
    graph->linked = ARENA_NEW(graph->arena, struct function *, image->functions.count);
    for (size_t index = 0; index < optimizer->unit_count; index++) {
        find_pointers(graph, optimizer->units[index].parsed);
    }
    for (size_t index = 0; index < graph->count; index++) {
        find_calls(graph, &graph->functions[index]);
    }
    code_free(&graph->code);
    image_close(image);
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
    find_all_calls(graph, optimizer);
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

/* gcc names a function's copies and parts with a suffix, as in walk.part.0. */
static bool is_recursive(const struct recursions *recursions, const char *linked_name)
{
    char *name = string_format("%.*s", (int)strcspn(linked_name, "."), linked_name);
    bool found = false;

    for (const struct function *function = first_named(recursions, name);
         function < recursions->functions + recursions->count &&
         strcmp(name_of(function), name) == 0;
         function++) {
        found |= function->recursive == function;
    }
    free(name);
    return found;
}

/* A frame of unknown size is the same only if the code's length is. */
static bool keeps_frame(struct code *before, struct code *after, uint32_t index)
{
    const struct symbol *symbol = &after->image->functions.items[index];
    const struct function_code *code = code_function(after, index);

    for (uint32_t old = 0; old < before->image->functions.count; old++) {
        const struct symbol *original = &before->image->functions.items[old];

        if (strcmp(original->name, symbol->name) == 0 &&
            strcmp(original->unit, symbol->unit) == 0) {
            return code->frame_bytes
                       ? code->frame_bytes <= code_function(before, old)->frame_bytes
                       : !code->call_count || symbol->size_bytes <= original->size_bytes;
        }
    }
    return false;
}

bool recursions_grow(const struct recursions *recursions, const char *elf, const char *changed_elf)
{
    spmkit_error error;
    struct image *original = image_open(elf, &error);
    struct image *changed = original ? image_open(changed_elf, &error) : NULL;
    bool grows = false;

    if (!changed) {
        give_up("%s", error.message);
    }

    struct code before = code_create(original), after = code_create(changed);
    for (uint32_t index = 0; index < changed->functions.count && !grows; index++) {
        grows = is_recursive(recursions, changed->functions.items[index].name) &&
                !keeps_frame(&before, &after, index);
    }
    code_free(&before);
    code_free(&after);
    image_close(original);
    image_close(changed);
    return grows;
}
