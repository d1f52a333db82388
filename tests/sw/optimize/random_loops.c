#include "tests/sw/optimize/random_loops.h"

#include <string.h>

#include "sw/optimize/text.h"
#include "tests/rtl/bench/random.h"

/* Where a sentinel or a stale pointer is not followed, it points at a device or at nothing. */
static const char prologue[] =
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#define MOST 6000\n"
    "#define SIDE 70\n"
    "#define AT(k) x[k]\n"
    "#define EACH(p, head) for (p = (head); p; p = p->next)\n"
    "struct node { struct node *next, *left, *right; unsigned key; short tag : 9; char live; };\n"
    "struct pair { unsigned u; unsigned short v[3]; };\n"
    "unsigned table[MOST], m1[SIDE][SIDE], m2[SIDE][SIDE], m3[SIDE][SIDE], state, calls;\n"
    "int x[MOST + 1], holes[MOST], start[MOST + 1], rows;\n"
    "unsigned short half[MOST];\n"
    "unsigned char bytes[MOST];\n"
    "struct pair pairs[MOST];\n"
    "struct node *nodes[MOST], *stale[MOST], *list, *root;\n"
    "static unsigned draw(void) { return (state = state * 1103515245 + 12345) >> 8; }\n"
    "static int limit(int n) { calls++; return n; }\n"
    "static unsigned mix(unsigned v) { return v * 2654435761u ^ v >> 7; }\n"
    "static unsigned look(const unsigned *t, int k) { return t[x[k]]; }\n"
    "static unsigned visit(const struct node *t, int depth) {\n"
    "    return t && depth ? t->key + 3 * visit(t->left, depth - 1) + visit(t->right, depth - 1) : "
    "0;\n"
    "}\n"
    "static unsigned find(unsigned key) {\n"
    "    struct node *t = root;\n"
    "    while (t && t->key != key) t = key < t->key ? t->left : t->right;\n"
    "    return t ? t->tag : 0;\n"
    "}\n"
    "static void fill(int n, unsigned *heap) {\n"
    "    for (int i = 0; i < n; i++) {\n"
    "        struct node *p = nodes[i] = calloc(1, sizeof *p), **at = &root;\n"
    "        x[i] = draw() % n; half[i] = draw() % n; bytes[i] = draw() % n;\n"
    "        holes[i] = draw() % 4 ? x[i] : draw() % 2 ? -1 : 0x30400400;\n"
    "        heap[i] = draw(); table[i] = draw(); pairs[i].u = draw(); pairs[i].v[i % 3] = "
    "draw();\n"
    "        p->key = draw() % 5000; p->tag = draw(); p->live = draw() % 3 != 0;\n"
    "        stale[i] = p->live ? nodes[draw() % (i + 1)] : (struct node *)(draw() % 2 * "
    "0x41003001);\n"
    "        p->next = list; list = p;\n"
    "        while (*at) at = p->key < (*at)->key ? &(*at)->left : &(*at)->right;\n"
    "        *at = p;\n"
    "    }\n"
    "    for (int used = 0; rows < n && used + 7 <= n;) start[++rows] = used += draw() % 8;\n"
    "    for (int i = 0; i < SIDE * SIDE; i++) m1[i / SIDE][i % SIDE] = draw();\n"
    "}\n";

/* In these, a capital letter after a $ stands for a random choice from that letter's list. */

static const char *const loops[] = {
    "for (i = 0; i < n; i++) $B",
    "for (int i = 0, end = n; i < end; i += $N) $B",
    "for (i = n - 1; i >= 0; i--) $B",
    "for (i = 1; i <= n - $N; ++i) $B",
    "for (i = 0; i != n; i++) $B",
    "for (i = 0; i < limit(n); i++) $B",
    "for (i = 0; i < n && s % 1021; i++) $B",
    "i = -1;\n    while (++i < n) $B",
    "i = n;\n    while (i--) $B",
    "i = 0;\n    if (n) do $B while (++i < n);",
    "for (j = 0; j < rows; j++)\n        for (i = start[j]; i < start[j + 1]; i++) $B",
    "for (j = 0; j < $N; j++) {\n        $L\n    }",
    "for (j = 0; j < n / 4; j++)\n        for (i = 4 * j; i < 4 * j + 4; i++) $B",
    "i = 0;\n#pragma GCC unroll 2\n    for (i = 0; i < n; i++) $B",
    "for (i = 0, p = list; p; p = p->next, i++) { s += p->key; $S }",
    "i = 0;\n    if (n) EACH(p, list) { s ^= p->tag; $S }",
    "for (int *q = x; q < x + n; q++) { i = *q; s += a[*q]; $S }",
    "i = 0;\n    if (n > 9) switch (n % 2) { case 0: for (; i < n; i++) { $S case 1: $S } }",
    "for (i = 0; i < side; i++)\n        for (j = 0; j < side; j++) $M",
    "for (i = 1; i < side - 1; i++)\n        for (j = 1; j < side - 1; j++) { $M $T }",
    "for (j = 0; j < side; j++)\n        for (i = 0; i <= j; i++) $M",
    "for (i = 1; i < n - 2; i++) $V",
    "for (i = 1; i < n - 2; i++) { $V $V }",
};

static const char *const flat_loops[] = {"for (i = 0; i < n; i++) $B",
                                         "for (i = 1; i < n - 2; i++) $V"};

static const char *const bodies[] = {"$S", "{ $S $S }", "{ $J $S }",
                                     "{\n        $S\n        $J\n        $S\n    }"};

static const char *const statements[] = {
    "s += $R;",
    "s = s * 3 + $R * $R;",
    "$W += $R;",
    "$W = s += $R;",
    "$W++;",
    "{ int k = $I; s += a[k] ^ pairs[k].u; }",
    "{ struct pair copy = pairs[$I]; s += copy.v[1]; }",
    "if (holes[i] >= 0 && holes[i] < n) s += a[holes[i]]; else s++;",
    "if (nodes[i]->live) s += stale[i]->key; else s--;",
    "x[i] = x[x[i]];",
    "switch ($I % 3) { case 0: s += $R; break; case 1: $W ^= s; default: s++; }",
};

static const char *const jumps[] = {"if ($R % 1500 == 7) break;", "if ($R & 1) continue;",
                                    "if ($R % 2500 == 3) goto out;",
                                    "if ($R % 2500 == 5) return s;"};

static const char *const reads[] = {"a[$I]",
                                    "a[x[i]]",
                                    "table[$I]",
                                    "b[i]",
                                    "pairs[$I].v[2]",
                                    "nodes[i]->key",
                                    "nodes[$I]->tag",
                                    "look(a, i)",
                                    "mix(table[$I])",
                                    "visit(nodes[$I], 2)",
                                    "find(table[i] % 5000)",
                                    "*(a + x[i])"};

static const char *const writes[] = {"b[$I]", "b[i]", "table[$I]", "pairs[$I].u"};

static const char *const indices[] = {
    "x[i]",  "x[i]",       "half[i]",    "bytes[i]",
    "AT(i)", "x[half[i]]", "mix(i) % n", "(unsigned long long)mix(table[i]) * n >> 32 & 0xffff",
    "i"};

static const char *const matrix_statements[] = {
    "m2[i][j] += m1[i][j] * $N;", "m3[j][i] = m1[i][j] + m2[i][j];", "s += m1[j][i] ^ m3[i][j];",
    "for (int k = 0; k < side; k += 9) m3[i][j] += m1[i][k] * m2[k][j];",
    "m1[i][j] ^= table[draw() % MOST];"};

static const char *const stencils[] = {"m2[i][j] = m1[i - 1][j] + m1[i + 1][j] + m1[i][j + 1];",
                                       "m1[i][j] += m1[i - 1][j] + m1[i][j - 1];", "$X"};

static const char *const exits[] = {"if (m1[i][j] % 3000 == 1) break;",
                                    "if (m1[i][j] & 1) continue;"};

static const char *const vector_statements[] = {"b[i] = a[i - 1] + a[i + 2];",
                                                "b[i + 1] += a[i] * $N;", "s += a[i] * table[i];",
                                                "table[i] = table[i - 1] + b[i];"};

static const char *const numbers[] = {"1", "2", "3", "7"};

#define CHOICE(letter, list) [(letter) - 'A'] = {list, COUNT_OF(list)}

static const struct choice {
    const char *const *patterns;
    uint32_t count;
} choices[] = {CHOICE('F', loops),      CHOICE('L', flat_loops), CHOICE('B', bodies),
               CHOICE('S', statements), CHOICE('J', jumps),      CHOICE('R', reads),
               CHOICE('W', writes),     CHOICE('I', indices),    CHOICE('M', matrix_statements),
               CHOICE('T', stencils),   CHOICE('X', exits),      CHOICE('V', vector_statements),
               CHOICE('N', numbers)};

static void expand(struct text *text, uint64_t *state, const char *pattern)
{
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        const struct choice *choice = &choices[mark[1] - 'A'];
        bool is_index = mark[1] == 'I';

        text_add(text, "%.*s%s", (int)(mark - pattern), pattern, is_index ? "(" : "");
        expand(text, state, choice->patterns[below(state, choice->count)]);
        text_add(text, "%s", is_index ? ")" : "");
    }
    text_add(text, "%s", pattern);
}

char *random_loop_program(uint64_t seed, int function_count)
{
    struct text text = {0};

    text_add(&text, "%s", prologue);
    for (int number = 0; number < function_count; number++) {
        text_add(&text, "unsigned f%d(int n, int side, const unsigned *a, unsigned *b)\n{\n",
                 number);
        expand(&text, &seed,
               "    unsigned s = 1;\n    int i = 0, j = 0;\n    struct node *p;\n"
               "    $F\n    s += i + j;\nout:\n    return s;\n}\n");
    }
    text_add(&text, "int main(int argc, char **argv)\n{\n"
                    "    int n = atoi(argv[1]), side = n %% (SIDE + 1);\n"
                    "    unsigned *a = calloc(2 * MOST, sizeof *a);\n"
                    "    unsigned *b = a + (atoi(argv[3]) ? atoi(argv[3]) - 1 : MOST), sum = 0;\n"
                    "    state = atoi(argv[2]);\n"
                    "    fill(n, a);\n");
    for (int number = 0; number < function_count; number++) {
        text_add(&text, "    printf(\"%%x\\n\", f%d(n, side, a, b));\n", number);
    }
    text_add(
        &text,
        "    for (int i = 0; i < MOST; i++) sum = sum * 31 + a[i] + b[i] + table[i] + pairs[i].u;\n"
        "    for (int i = 0; i < SIDE * SIDE; i++)\n"
        "        sum = sum * 31 + m1[i / SIDE][i %% SIDE] + m2[i / SIDE][i %% SIDE] + m3[i / "
        "SIDE][i %% SIDE];\n"
        "    printf(\"%%x %%x %%x\\n\", sum, calls, state);\n"
        "    return 0;\n}\n");
    return text.bytes;
}
