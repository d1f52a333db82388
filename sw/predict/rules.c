#include "sw/predict/rules.h"
#include "sw/report/output.h"

#include <ctype.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/predict/decision.h"
#include "sw/profile/sort.h"

enum {
    NAME_BYTES = 256,
    MOST_LEVELS = 8
};

static const char *const variable_names[] = {"call", "size", "stack"};

struct word {
    char text[NAME_BYTES];
};

struct line {
    unsigned level, verdict;
    double weight;
    enum variable variable;
    uint32_t number;
    struct word callee, function, file;
};

/* A name as one word that an assembler's string can hold. */
static struct word word_of(const char *name)
{
    struct word word = {"-"};

    for (size_t index = 0; name[index] && index + 1 < NAME_BYTES; index++) {
        word.text[index] =
            isalnum((unsigned char)name[index]) || name[index] == '.' ? name[index] : '_';
    }
    return word;
}

static bool is_named(const char *name, const struct word *word)
{
    return (name[0] == word->text[0] || !isalnum((unsigned char)name[0])) &&
           strcmp(word_of(name).text, word->text) == 0;
}

void rules_add(struct text *rules, struct code *code, unsigned level, unsigned verdict,
               double weight, enum variable variable, uint32_t key)
{
    text_add(rules, "%u %u %.0f ", level, verdict, weight);
    if (level == 0) {
        text_add(rules, "all\n");
    } else if (variable != VARIABLE_CALL) {
        text_add(rules, "%s %u\n", variable_names[variable], key);
    } else {
        const struct call *call = code_call_at(code, key);
        const struct symbol *function =
            &code->image->functions.items[image_function_at(code->image, key)];

        text_add(rules, "call %u %s %s %s\n", call->ordinal, word_of(call->callee).text,
                 word_of(function->name).text, word_of(function->unit).text);
    }
}

static unsigned long next_number(const char **text)
{
    char *end;
    unsigned long number = strtoul(*text, &end, 10);

    *text = end;
    return number;
}

static struct word next_word(const char **text)
{
    struct word word;

    *text += strspn(*text, " ");

    int length = (int)strcspn(*text, " \n");

    snprintf(word.text, sizeof word.text, "%.*s", length, *text);
    *text += length;
    return word;
}

static struct line next_line(const char **text)
{
    struct line line = {.level = next_number(text)};

    line.verdict = next_number(text) & 0x7ff;
    line.weight = (double)next_number(text);

    struct word variable = next_word(text);

    while (line.variable < VARIABLE_STACK &&
           strcmp(variable.text, variable_names[line.variable]) != 0) {
        line.variable++;
    }
    line.number = strtoul(next_word(text).text, NULL, 10);
    line.callee = next_word(text);
    line.function = next_word(text);
    line.file = next_word(text);
    *text += strcspn(*text, "\n");
    *text += **text != '\0';
    return line;
}

/* The file only tells static functions of one name apart. */
static const struct call *find_call(struct code *code, const struct line *line)
{
    const struct symbols *functions = &code->image->functions;
    const struct function_code *function = NULL;

    for (size_t index = 0; index < functions->count; index++) {
        if (is_named(functions->items[index].name, &line->function) &&
            (!function || is_named(functions->items[index].unit, &line->file))) {
            function = code_function(code, index);
        }
    }
    for (size_t index = 0; function && index < function->call_count; index++) {
        const struct call *call = &function->calls[index];

        if (!call->tail && call->ordinal == line->number && is_named(call->callee, &line->callee)) {
            return call;
        }
    }
    return NULL;
}

/* Gives the node's verdict to the calls of the same functions that no rule names. */
static void add_unseen_calls(struct code *code, struct decision *node,
                             const struct strings *callees)
{
    size_t known = node->child_count;

    for (size_t index = 0; callees->count != 0 && index < code->image->functions.count; index++) {
        const struct function_code *function = code_function(code, index);

        for (size_t number = 0; number < function->call_count; number++) {
            const struct call *call = &function->calls[number];
            bool is_new = !call->tail && strings_have(callees, call->callee);

            for (size_t child = 0; is_new && child < known; child++) {
                is_new = node->children[child].key != call->return_address;
            }
            if (is_new) {
                *APPEND(node->children, node->child_count) =
                    (struct decision){.key = call->return_address, .verdict = node->verdict};
            }
        }
    }
}

static int compare_keys(const void *left, const void *right)
{
    return ASCENDING(((const struct decision *)left)->key, ((const struct decision *)right)->key);
}

static void read_children(const char **text, struct code *code, struct decision *node,
                          unsigned level)
{
    struct strings callees = {0};

    while (level < MOST_LEVELS && **text && strtoul(*text, NULL, 10) > level) {
        struct line line = next_line(text);
        struct decision child = {
            .key = line.number, .verdict = line.verdict, .weight = line.weight};
        const struct call *call = line.variable == VARIABLE_CALL ? find_call(code, &line) : NULL;

        read_children(text, code, &child, level + 1);
        if (call) {
            const struct function_code *caller =
                code_function(code, image_function_at(code->image, call->pc));

            child.key = call->return_address;
            child.frame_bytes = caller->frame_bytes;
            child.return_slot = caller->return_slot;
            if (!strings_have(&callees, call->callee)) {
                strings_add(&callees, "%s", call->callee);
            }
        }
        if (call || line.variable != VARIABLE_CALL) {
            node->variable = line.variable;
            *APPEND(node->children, node->child_count) = child;
        } else {
            decision_free(&child);
        }
    }
    add_unseen_calls(code, node, &callees);
    array_sort(node->children, node->child_count, sizeof *node->children, compare_keys);
    strings_free(&callees);
}

bool rules_compile(const char *rules, struct code *code, struct decision_code *result,
                   spmkit_error *error)
{
    if (strncmp(rules, RULES_HEADER, strlen(RULES_HEADER)) != 0) {
        snprintf(error->message, sizeof error->message,
                 "its heap rules are damaged, or from a later spmkit");
        return false;
    }
    rules += strlen(RULES_HEADER);

    const struct symbol *main_sp = image_symbol(code->image, RULES_MAIN_SP_SYMBOL);
    struct line line = next_line(&rules);
    struct decision root = {.verdict = line.verdict, .weight = line.weight};

    read_children(&rules, code, &root, 0);

    bool fits = decision_assemble(&root, main_sp ? main_sp->address : 0, result);

    if (!fits) {
        snprintf(error->message, sizeof error->message, "its heap rules need too much code");
    }
    decision_free(&root);
    return fits;
}

/* The caller frees the text. */
static char *rules_of(const struct image *image)
{
    size_t names = 0;

    elf_getshdrstrndx(image->elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        const char *name = header ? elf_strptr(image->elf, names, header->sh_name) : NULL;
        const Elf_Data *data =
            name && strcmp(name, RULES_SECTION) == 0 ? elf_rawdata(section, NULL) : NULL;

        if (data && data->d_buf) {
            return allocated(strndup(data->d_buf, data->d_size));
        }
    }
    return NULL;
}

static bool write_code(const char *elf, uint64_t offset, const struct decision_code *result,
                       spmkit_error *error)
{
    struct text file = {0};
    size_t count = result->count * sizeof *result->words;
    bool good = text_add_file(&file, elf) && offset + count <= file.length;

    if (good) {
        memcpy(file.bytes + offset, result->words, count);
        output_write(elf, file.bytes, file.length);
    } else {
        snprintf(error->message, sizeof error->message, "it cannot be read again");
    }
    text_free(&file);
    return good;
}

bool rules_bind(const char *elf, bool *is_bound, spmkit_error *error)
{
    struct image *image = image_open(elf, error);
    const struct symbol *room = image ? image_symbol(image, RULES_CODE_SYMBOL) : NULL;
    char *rules = room ? rules_of(image) : NULL;
    bool good = true;

    if (rules) {
        struct code code = code_create(image);
        struct decision_code result;
        uint64_t offset = 0;

        good = rules_compile(rules, &code, &result, error);
        if (good && (result.count * sizeof *result.words > room->size_bytes ||
                     !image_bytes(image, room->address, room->size_bytes, &offset))) {
            snprintf(error->message, sizeof error->message,
                     "it has outgrown its heap rules; run `spmkit optimize` again");
            good = false;
        }
        good = good && write_code(elf, offset, &result, error);
        code_free(&code);
    }
    *is_bound = rules && good;
    free(rules);
    image_close(image);
    return good;
}
