#include "tests/sw/optimize/random_tiles.h"

#include "shell.h"
#include "tests/sw/estimate/random_nest.h"

#define CHOOSE(state, ...)                                                                         \
    ((const char *[]){__VA_ARGS__})[random_nest_below(                                             \
        state, sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))]

/* Variables stay within 0 to 13, and so subscripts within -16 to 47. */
static const char prelude[] =
    "#include <stdio.h>\n#include <stdlib.h>\n"
    "#define LESSER(a, b) ((a) < (b) ? (a) : (b))\n"
    "#define EACH(v, n) for (v = 0; v < (n); v++)\n"
    "struct pair { short a; unsigned char b, c; };\n"
    "struct image { int width; unsigned *pixels; };\n"
    "static unsigned pool[3][64][64];\n"
    "static unsigned char bytes[64][70];\n"
    "static struct pair pairs[64];\n"
    "static short cube[14][14][16];\n"
    "unsigned total;\n"
    "static unsigned state;\n"
    "static unsigned draw(unsigned limit)\n"
    "{ state = state * 1664525 + 1013904223; return (state >> 12) % limit; }\n"
    "static unsigned mix(unsigned x) { return x * 3 + 1; }\n"
    "static unsigned fold(const void *data, unsigned size)\n"
    "{ const unsigned *word = data; unsigned sum = 0;\n"
    "  for (; size; size -= 4) sum = sum * 31 + *word++; return sum; }\n"
    "typedef void nest(int, unsigned, int, unsigned (*)[64], unsigned (*)[64], unsigned *,\n"
    "                  struct image *);\n";

static const char ending[] =
    "};\n"
    "int main(int argc, char **argv)\n"
    "{\n"
    "    state = atoi(argv[1]);\n"
    "    for (int i = 0; i < 3 * 64 * 64; i++) ((unsigned *)pool)[i] = i * 2654435761u;\n"
    "    for (unsigned i = 0; i < sizeof nests / sizeof *nests; i++) {\n"
    "        unsigned *places[3];\n"
    "        for (int j = 0; j < 3; j++) places[j] = &pool[draw(6) ? j : 0][16 - draw(2)][16];\n"
    "        struct image image = {draw(3) ? 64 : 5 + draw(40), places[2]};\n"
    "        int n = draw(8) ? 6 + draw(8) : draw(2), m = draw(8) ? 4 + draw(10) : 0;\n"
    "        nests[i](n, m, image.width, (void *)places[0], (void *)places[1], places[2], "
    "&image);\n"
    "        printf(\"%u: %x\\n\", i, total + fold(pool, sizeof pool) + fold(bytes, sizeof bytes) "
    "+\n"
    "                                  fold(pairs, sizeof pairs) + fold(cube, sizeof cube));\n"
    "    }\n"
    "    return 0;\n"
    "}\n";

struct maker {
    FILE *source;
    uint32_t state;
};

static const char *variable(struct maker *maker, int depth)
{
    return formatted("v%u", random_nest_below(&maker->state, depth));
}

static const char *subscript(struct maker *maker, int depth, int preferred)
{
    const char *own = preferred >= 0 && random_nest_below(&maker->state, 4)
                          ? formatted("v%d", preferred)
                          : variable(maker, depth);

    return formatted("%s%s", own,
                     CHOOSE(&maker->state, "", "", "", "", " + 1", " - 1", " + 2", " * 2", " / 2",
                            " * -1", " + n", " + shift", " * 2654435761u % 7",
                            formatted(" + %s", variable(maker, depth))));
}

static const char *place(struct maker *maker, int depth)
{
    const char *row = subscript(maker, depth, depth - 2);
    const char *column = subscript(maker, depth, depth - 1);

    return CHOOSE(
        &maker->state, formatted("p[%s][%s]", row, column), formatted("p[%s][%s]", row, column),
        formatted("q[%s][%s]", row, column), formatted("q[%s][%s]", column, row),
        formatted("r[(%s) * w + %s]", row, column), formatted("r[(%s) * 64 + %s]", row, column),
        formatted("r[%s]", column),
        formatted("image->pixels[(%s) * image->width + %s]", row, column),
        formatted("bytes[16 + %s][17 + %s]", row, column),
        formatted("pairs[16 + %s].%s", column, CHOOSE(&maker->state, "a", "b", "c")),
        formatted("cube[%s][%s][v%d]", variable(maker, depth), variable(maker, depth), depth - 1),
        CHOOSE(&maker->state, "*walker++", "total", "sum", "bytes[3][sum & 31]", "q[1][sum & 15]"));
}

static void write_statement(struct maker *maker, int depth)
{
    const char *target = place(maker, depth), *first = place(maker, depth);
    const char *second = place(maker, depth);

    fprintf(maker->source, "%s{ unsigned t = %s; t += %s(%s); %s %s t; }\n",
            CHOOSE(&maker->state, "", "", "", "", "", "", "", "", "if (sum & 1) ",
                   formatted("if (%s > 2) ", variable(maker, depth)),
                   CHOOSE(&maker->state, "if (sum % 5 == 0) continue;\n",
                          "if (sum % 31 == 0) break;\n", "shift = sum & 3;\n")),
            first, CHOOSE(&maker->state, "", "mix"), second, target,
            CHOOSE(&maker->state, "=", "=", "+=", "^="));
}

static void write_loop(struct maker *maker, int depth, int deepest)
{
    const char *v = formatted("v%d", depth), *outer = depth ? variable(maker, depth) : "n";
    const char *limit = CHOOSE(&maker->state, "n", "n", "(int)m", "13", "9", outer,
                               formatted("LESSER(%s + 4, n)", outer));

    fprintf(maker->source, "%s {\n",
            CHOOSE(&maker->state, formatted("for (%s = 0; %s < %s; %s++)", v, v, limit, v),
                   formatted("EACH(%s, %s)", v, limit),
                   formatted("for (%s = 1; %s < m; ++%s)", v, v, v),
                   formatted("for (%s = %s; %s >= 1; %s--)", v, limit, v, v),
                   formatted("for (%s = %s; %s < 13; %s += 2)", v, outer, v, v),
                   formatted("for (%s = 0; %s != %s; %s++)", v, v, limit, v)));
    if (depth + 1 == deepest || random_nest_below(&maker->state, 4) == 0) {
        write_statement(maker, depth + 1);
    }
    if (depth + 1 < deepest) {
        write_loop(maker, depth + 1, deepest);
    }
    if (random_nest_below(&maker->state, 4) == 0) {
        write_statement(maker, depth + 1);
    }
    fputs("}\n", maker->source);
}

void random_tiles_write(FILE *source, uint32_t seed, int nest_count)
{
    struct maker maker = {source, seed * 2654435761U};

    fputs(prelude, source);
    for (int i = 0; i < nest_count; i++) {
        fprintf(source,
                "void f%d(int n, unsigned m, int w, unsigned (*p)[64], unsigned (*q)[64],\n"
                "         unsigned *r, struct image *image)\n"
                "{\nint v0 = 0, v1 = 0, v2 = 0, shift = 0;\n"
                "unsigned sum = n, *walker = pool[1][0];\n",
                i);
        write_loop(&maker, 0, 1 + (int)random_nest_below(&maker.state, 5) * 2 / 3);
        fputs("total += sum + v0 + 16 * v1 + 256 * v2 + (walker - pool[1][0]);\n}\n", source);
    }
    fputs("static nest *const nests[] = {", source);
    for (int i = 0; i < nest_count; i++) {
        fprintf(source, "f%d, ", i);
    }
    fputs(ending, source);
}
