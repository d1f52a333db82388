#include "tests/sw/estimate/random_nest.h"

#include <stdarg.h>

struct maker {
    struct arena *arena;
    struct random_text *text;
    uint32_t state;
    int accesses;
    bool is_rectangular;
};

uint32_t random_nest_below(uint32_t *state, uint32_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 12) % limit;
}

__attribute__((format(printf, 2, 3))) static void emit(struct maker *maker, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(maker->text->file, format, arguments);
    va_end(arguments);
    for (; *format; format++) {
        maker->text->line += *format == '\n';
    }
}

static int pick(struct maker *maker, int low, int high)
{
    return low + (int)random_nest_below(&maker->state, high - low + 1);
}

int random_value(const struct random_form *form, const int *variables)
{
    int value = form->constant;

    for (int i = 0; i < RANDOM_DEPTH; i++) {
        value += form->factors[i] * variables[i];
    }
    return form->is_remainder ? value % form->divisor : value / form->divisor;
}

static struct random_form make_form(struct maker *maker, int depth, int constant, int largest)
{
    struct random_form form = {.constant = constant, .divisor = 1};

    for (int terms = depth ? pick(maker, 0, 2) : 0; terms > 0; terms--) {
        form.factors[pick(maker, 0, depth - 1)] =
            pick(maker, 0, 2) ? 1 : pick(maker, -largest, largest);
    }
    if (depth && pick(maker, 0, 11) == 0) {
        form.divisor = pick(maker, 2, 3);
        form.is_remainder = pick(maker, 0, 1);
    }
    return form;
}

static void write_form(struct maker *maker, const char *before, const struct random_form *form)
{
    emit(maker, "%s(%d", before, form->constant);
    for (int i = 0; i < RANDOM_DEPTH; i++) {
        if (form->factors[i]) {
            emit(maker, " + %d * v%d", form->factors[i], i);
        }
    }
    emit(maker, ") %c %d", form->is_remainder ? '%' : '/', form->divisor);
}

static struct random_statement *make_block(struct maker *maker, int depth, int room);

static void make_loop(struct maker *maker, struct random_statement *loop, int depth, int room)
{
    int outer = maker->is_rectangular || pick(maker, 0, 1) ? 0 : depth;
    bool is_down = pick(maker, 0, 3) == 0, is_while = pick(maker, 0, 5) == 0;

    loop->step = (is_down ? -1 : 1) * (pick(maker, 0, 2) ? 1 : pick(maker, 2, 3));
    loop->forms[is_down] = make_form(maker, outer, pick(maker, -1, 2), 1);
    loop->forms[!is_down] = make_form(maker, outer, pick(maker, 2, 7), 1);
    emit(maker, "%sv%d", is_while ? "" : "for (", depth);
    write_form(maker, " = ", &loop->forms[0]);
    emit(maker, "; %sv%d", is_while ? "while (" : "", depth);
    write_form(maker, is_down ? " >= " : " <= ", &loop->forms[1]);
    if (is_while) {
        emit(maker, ") {\n");
    } else {
        emit(maker, "; v%d += %d) {\n", depth, loop->step);
    }
    loop->body = make_block(maker, depth + 1, room - 1);
    if (is_while) {
        emit(maker, "v%d = v%d + %d;\n", depth, depth, loop->step);
    }
    emit(maker, "}\n");
}

static void make_if(struct maker *maker, struct random_statement *branch, int depth, int room)
{
    branch->step = pick(maker, 0, 3) > 0;
    for (int side = 0; side < 2; side++) {
        branch->forms[side] = make_form(maker, depth, pick(maker, 0, 3), 2);
        write_form(maker, side ? (branch->step ? " <= " : " == ") : "if (", &branch->forms[side]);
    }
    emit(maker, ") {\n");
    branch->body = make_block(maker, depth, room - 2);
    if (pick(maker, 0, 1)) {
        emit(maker, "} else {\n");
        branch->otherwise = make_block(maker, depth, 0);
    }
    emit(maker, "}\n");
}

static void make_access(struct maker *maker, struct random_statement *access, int depth)
{
    static const char *const endings[] = {[RANDOM_READ] = ";", " = 1;", "++;"};

    access->kind = pick(maker, 0, 1) ? RANDOM_READ : pick(maker, RANDOM_WRITE, RANDOM_UPDATE);
    maker->accesses++;
    access->array = pick(maker, 0, RANDOM_ARRAYS - 1);
    emit(maker, "%s%s", access->kind == RANDOM_READ ? "sum += " : "",
         access->array ? "grid" : "flat");
    for (int i = 0; i <= access->array; i++) {
        access->forms[i] =
            make_form(maker, depth, RANDOM_ROW / 2 + pick(maker, -1, 1), access->array ? 2 : 8);
        write_form(maker, "[", &access->forms[i]);
        emit(maker, "]");
    }
    emit(maker, "%s\n", endings[access->kind]);
}

static struct random_statement *make_block(struct maker *maker, int depth, int room)
{
    struct random_statement *first = NULL, **link = &first;

    for (int count = pick(maker, 1, 2); count > 0; count--) {
        struct random_statement *statement = ARENA_NEW(maker->arena, struct random_statement, 1);
        int choice = depth == 0 ? 0 : room > 0 && maker->accesses < 5 ? pick(maker, 0, 5) : 5;

        statement->line = maker->text->line;
        if (choice < 3) {
            make_loop(maker, statement, depth, room);
        } else if (choice == 3 && !maker->is_rectangular) {
            statement->kind = RANDOM_IF;
            make_if(maker, statement, depth, room);
        } else {
            make_access(maker, statement, depth);
        }
        *link = statement;
        link = &statement->next;
    }
    return first;
}

struct random_statement *random_nest(struct arena *arena, uint32_t seed, struct random_text *text)
{
    struct maker maker = {arena, text, seed * 2654435761U, 0, seed % 3 == 0};

    if (text->line == 1) {
        emit(&maker, "int flat[%d], grid[%d][%d], sum;\n", RANDOM_ROW, RANDOM_ROW, RANDOM_ROW);
    }
    emit(&maker, "void f%u(void) {\nint v0, v1, v2, v3;\n", seed);

    struct random_statement *body = make_block(&maker, 0, RANDOM_DEPTH);

    emit(&maker, "}\n");
    return body;
}
