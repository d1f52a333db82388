/* mutate SEED COUNT FOLDER <TREES draws mutations of the RTL, and prints a line for each.
 *
 * TREES is Verible's JSON of the files' syntax. Each file is written below FOLDER, with every drawn
 * mutation behind spm_mutant_pkg::chosen. So only what is computed at run time can be mutated. */
#include <err.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MUTATIONS = 1 << 16
};

struct span {
    int start, end;
};

/* In `whole`, the text takes the place of `part`. With no text, the statement is left out. */
struct mutation {
    const char *path;
    struct span whole, part;
    const char *text;
    int number; /* 0 unless it is drawn */
};

struct finder {
    const char *path;
    json_t *constant_names; /* of all that is used in constant expressions */
    struct mutation mutations[MOST_MUTATIONS];
    size_t count;
};

static const char *const replacements[][2] = {
    {"&&", "||"}, {"||", "&&"}, {"&", "|"},  {"|", "&"},   {"^", "|"},   {"==", "!="},
    {"!=", "=="}, {"<", "<="},  {"<=", "<"}, {">", ">="},  {">=", ">"},  {"+", "-"},
    {"-", "+"},   {"*", "+"},   {"/", "*"},  {"<<", ">>"}, {">>", "<<"},
};

static const char *const constant_tags[] = {
    "kParamDeclaration",   "kActualParameterList", "kTypeDeclaration",    "kDataType",
    "kUnpackedDimensions", "kDimensionRange",      "kDimensionSlice",     "kGenerateIfHeader",
    "kLoopHeader",         "kSystemTFCall",        "kPreprocessorDefine", "kMacroCall",
};

/* Syntax. A missing node or field is NULL, which jansson takes everywhere. */

static json_t *children(const json_t *node)
{
    return json_object_get(node, "children");
}

static json_t *child(const json_t *node, size_t index)
{
    return json_array_get(children(node), index);
}

static const char *field(const json_t *node, const char *name)
{
    const char *text = json_string_value(json_object_get(node, name));

    return text ? text : "";
}

static bool is(const json_t *node, const char *tag)
{
    return strcmp(field(node, "tag"), tag) == 0;
}

static struct span span_of(const json_t *node)
{
    struct span span = {(int)json_integer_value(json_object_get(node, "start")),
                        (int)json_integer_value(json_object_get(node, "end"))};

    for (size_t i = 0; i < json_array_size(children(node)); i++) {
        struct span inner = span_of(child(node, i));

        if (inner.end > 0) {
            span = (struct span){span.end > 0 ? span.start : inner.start, inner.end};
        }
    }
    return span;
}

static const json_t *first_of(const json_t *node, const char *tag)
{
    const json_t *found = is(node, tag) ? node : NULL;

    for (size_t i = 0; !found && i < json_array_size(children(node)); i++) {
        found = first_of(child(node, i), tag);
    }
    return found;
}

/* A function's name is the last of its header's own. */
static const char *function_name(const json_t *header)
{
    const char *name = "";

    for (size_t i = 0; i < json_array_size(children(header)); i++) {
        if (is(child(header, i), "kUnqualifiedId")) {
            name = field(child(child(header, i), 0), "text");
        }
    }
    return name;
}

static bool is_constant(const struct finder *finder, const json_t *parent, size_t index)
{
    const json_t *node = child(parent, index);

    for (size_t i = 0; i < sizeof constant_tags / sizeof *constant_tags; i++) {
        if (is(node, constant_tags[i])) {
            return true;
        }
    }
    if (is(node, "kFunctionDeclaration")) {
        return json_object_get(finder->constant_names, function_name(child(node, 0))) != NULL;
    }

    /* A cast's width, a case's labels, a replication's count. */
    return (index == 0 && (is(parent, "kCast") || is(parent, "kCaseItem"))) ||
           (index == 1 && is(child(parent, 0), "{") && is(child(parent, 2), "{"));
}

/* Mutations. */

static void add(struct finder *finder, const json_t *whole, struct span part, const char *text)
{
    if (finder->count == MOST_MUTATIONS) {
        errx(EXIT_FAILURE, "the RTL has over %d mutations", MOST_MUTATIONS);
    }
    finder->mutations[finder->count++] =
        (struct mutation){finder->path, span_of(whole), part, text, 0};
}

static void replace_operators(struct finder *finder, const json_t *node)
{
    for (size_t at = 1; at < json_array_size(children(node)); at += 2) {
        for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++) {
            if (is(child(node, at), replacements[i][0])) {
                add(finder, node, span_of(child(node, at)), replacements[i][1]);
            }
        }
    }
}

static void change_number(struct finder *finder, const json_t *node)
{
    const char *text = field(child(node, 0), "text");
    struct span span = span_of(node);

    if (text[0] != '\'') {
        add(finder, node, (struct span){span.end, span.end}, " + 1'b1");
    } else if (text[1] != 'x') {
        add(finder, node, span, text[1] == '0' ? "'1" : "'0");
    }
}

static void negate(struct finder *finder, const json_t *condition)
{
    struct span span = span_of(condition);

    add(finder, condition, (struct span){span.end, span.end}, " ? 1'b0 : 1'b1");
}

static void mutate(struct finder *finder, const json_t *node)
{
    if (is(node, "kBinaryExpression")) {
        replace_operators(finder, node);
    } else if (is(node, "kUnaryPrefixExpression")) {
        if (is(child(node, 0), "!") || is(child(node, 0), "~")) {
            add(finder, node, span_of(child(node, 0)), "");
        }
    } else if (is(node, "kNumber")) {
        change_number(finder, node);
    } else if (is(node, "kIfHeader")) {
        negate(finder, first_of(node, "kExpression"));
    } else if (is(node, "kConditionExpression")) {
        negate(finder, child(node, 0));
    } else if (is(node, "kNonblockingAssignmentStatement")) {
        add(finder, node, span_of(node), NULL);
    }
}

/* What an assignment writes to stays as it is. */
static void visit(struct finder *finder, const json_t *node, bool constant)
{
    if (constant && is(node, "SymbolIdentifier")) {
        json_object_set_new(finder->constant_names, field(node, "text"), json_true());
    } else if (!constant) {
        mutate(finder, node);
    }
    for (size_t i = 0; i < json_array_size(children(node)) && !is(node, "kLPValue"); i++) {
        visit(finder, child(node, i), constant || is_constant(finder, node, i));
    }
}

/* A function may turn out to be constant after it was visited. */
static void find_all(struct finder *finder, json_t *trees)
{
    json_t *file;
    size_t names;

    do {
        names = json_object_size(finder->constant_names);
        finder->count = 0;
        json_object_foreach(trees, finder->path, file)
        {
            visit(finder, json_object_get(file, "tree"), false);
        }
    } while (names != json_object_size(finder->constant_names));
}

static void draw(struct finder *finder, long seed, int count)
{
    if (count < 1 || (size_t)count > finder->count) {
        errx(EXIT_FAILURE, "COUNT must be from 1 to %zu", finder->count);
    }
    srand48(seed);
    for (int number = 1; number <= count;) {
        struct mutation *mutation = &finder->mutations[(size_t)lrand48() % finder->count];

        if (mutation->number == 0) {
            mutation->number = number++;
        }
    }
}

/* Output. */

static void print_mutated(FILE *file, const char *source, const struct mutation *mutation)
{
    struct span whole = mutation->whole, part = mutation->part;

    fprintf(file, "%.*s%s%.*s", part.start - whole.start, source + whole.start, mutation->text,
            whole.end - part.end, source + part.end);
}

static void print_words(const char *source, int start, int end)
{
    for (int at = start; at < end; at++) {
        if (source[at] != '\n' && (source[at] != ' ' || source[at + 1] != ' ')) {
            putchar(source[at]);
        }
    }
}

static void describe(const char *source, const struct mutation *mutation)
{
    int line = 1;

    for (int at = 0; at < mutation->part.start; at++) {
        line += source[at] == '\n';
    }
    printf("%d %s:%d: ", mutation->number, mutation->path, line);
    print_words(source, mutation->whole.start, mutation->part.start);
    putchar('[');
    print_words(source, mutation->part.start, mutation->part.end);
    printf(" => %s]", mutation->text ? mutation->text : "");
    print_words(source, mutation->part.end, mutation->whole.end);
    putchar('\n');
}

/* The mutations are in the order of the tree, so an outer one opens before those inside it. */
static void print_switches(FILE *file, const char *source, int at, const struct mutation *first,
                           const struct mutation *end)
{
    for (const struct mutation *mutation = first; mutation < end; mutation++) {
        if (mutation->number > 0 && mutation->whole.end == at) {
            fputs(mutation->text ? "))" : " end ", file);
        }
    }
    for (const struct mutation *mutation = first; mutation < end; mutation++) {
        if (mutation->number == 0 || mutation->whole.start != at) {
            continue;
        }
        describe(source, mutation);
        if (mutation->text) {
            fprintf(file, "(spm_mutant_pkg::chosen == %d ? (", mutation->number);
            print_mutated(file, source, mutation);
            fputs(") : (", file);
        } else {
            fprintf(file, "begin if (spm_mutant_pkg::chosen != %d) ", mutation->number);
        }
    }
}

static void write_file(const char *folder, const struct mutation *first, const struct mutation *end)
{
    char *source = NULL, *path = NULL;
    size_t room = 0;
    FILE *in = fopen(first->path, "r");
    ssize_t length = in ? getdelim(&source, &room, '\0', in) : -1;
    FILE *out = asprintf(&path, "%s/%s", folder, first->path) > 0 ? fopen(path, "w") : NULL;

    if (length < 0 || !out) {
        err(EXIT_FAILURE, "%s", length < 0 ? first->path : folder);
    }
    for (int at = 0; at < length; at++) {
        print_switches(out, source, at, first, end);
        putc(source[at], out);
    }
    if (fclose(out) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    fclose(in);
    free(source);
    free(path);
}

int main(int argc, char **argv)
{
    static struct finder finder;
    json_error_t error;

    if (argc != 4) {
        errx(EXIT_FAILURE, "usage: mutate SEED COUNT FOLDER <TREES");
    }
    json_t *trees = json_loadf(stdin, 0, &error);
    if (!trees) {
        errx(EXIT_FAILURE, "the syntax trees: %s", error.text);
    }
    finder.constant_names = json_object();
    find_all(&finder, trees);
    draw(&finder, strtol(argv[1], NULL, 0), (int)strtol(argv[2], NULL, 0));
    fprintf(stderr, "%s of %zu mutations\n", argv[2], finder.count);

    const struct mutation *first = finder.mutations, *last = first + finder.count;
    for (const struct mutation *end = first + 1; end <= last; end++) {
        if (end == last || end->path != first->path) {
            write_file(argv[3], first, end);
            first = end;
        }
    }
    return 0;
}
