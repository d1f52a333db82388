#include "sw/optimize/invocation.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"

enum {
    MOST_NESTED_FILES = 16
};

/* Whether a list of words, with a space on both sides of each, has this one. */
static bool is_listed(const char *word, const char *list)
{
    char *padded = string_format(" %s ", word);
    bool listed = strstr(list, padded) != NULL;

    free(padded);
    return listed;
}

bool gcc_takes_value(const char *option)
{
    return is_listed(option, " -A -B -D -I -L -MF -MQ -MT -T -U -Xassembler -Xlinker "
                             "-Xpreprocessor -e -idirafter -imacros -include -iprefix -iquote "
                             "-isysroot -isystem -iwithprefix -iwithprefixbefore -l -specs -u -x "
                             "-z --param --specs --sysroot ");
}

static const char *read_word(const char *line, const char *at, struct text *word, bool redirects)
{
    char quote = 0;

    for (; *at && (quote || !(isspace((unsigned char)*at) || (redirects && *at == '<'))); at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = quote ? 0 : *at;
            continue;
        }
        if (redirects && !quote && strchr(">|", *at)) {
            give_up("a training run's output cannot be redirected; remove or quote the %c in: %s",
                    *at, line);
        }
        at += *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1])));
        text_add_bytes(word, at, 1);
    }
    if (quote) {
        give_up("a quote is not closed in: %s", line);
    }
    return at;
}

void split_as_shell(const char *line, struct strings *words, char **redirected)
{
    bool is_input = false;

    for (const char *at = line; *(at += strspn(at, " \t\r\n\f\v"));) {
        struct text word = {0};

        if (redirected && *at == '<') {
            is_input = true;
            at++;
            continue;
        }
        at = read_word(line, at, &word, redirected != NULL);
        if (is_input) {
            free(*redirected);
            *redirected = string_format("%s", text_string(&word));
        } else {
            strings_add(words, "%s", text_string(&word));
        }
        is_input = false;
        text_free(&word);
    }
    if (is_input) {
        give_up("no file follows the < in: %s", line);
    }
}

static void expand_files(const struct strings *arguments, struct strings *expanded, int depth)
{
    for (size_t index = 0; index < arguments->count; index++) {
        const char *argument = arguments->items[index];
        struct strings words = {0};
        struct text text = {0};

        if (argument[0] != '@') {
            strings_add(expanded, "%s", argument);
            continue;
        }
        if (depth == MOST_NESTED_FILES || !text_add_file(&text, argument + 1)) {
            give_up("cannot read %s: %s", argument + 1,
                    depth == MOST_NESTED_FILES ? "it includes itself" : strerror(errno));
        }
        split_as_shell(text_string(&text), &words, NULL);
        expand_files(&words, expanded, depth + 1);
        strings_free(&words);
        text_free(&text);
    }
}

static const char *language_of(const char *path, const char *chosen)
{
    static const char *const languages[][2] = {{".c", "c"},
                                               {".i", "cpp-output"},
                                               {".s", "assembler"},
                                               {".S", "assembler-with-cpp"},
                                               {".sx", "assembler-with-cpp"}};
    const char *suffix = strrchr(path, '.');
    bool by_suffix = strcmp(chosen, "none") == 0;

    for (size_t index = 0; index < sizeof languages / sizeof *languages; index++) {
        if (by_suffix ? suffix && strcmp(suffix, languages[index][0]) == 0
                      : strcmp(chosen, languages[index][1]) == 0) {
            return languages[index][1];
        }
    }
    if (!by_suffix) {
        give_up("-x %s: only C and assembly can be optimized", chosen);
    }
    return NULL;
}

/* With picolibc's specs, gcc ignores a long option that it does not know. */
static void check_long_option(const char *word)
{
    char *name = string_format("%.*s", (int)strcspn(word, "="), word);

    if (!is_listed(name, " --ansi --coverage --crt0 --oslib --param --pedantic --picolibc-prefix "
                         "--specs --static --std --sysroot --verbose ")) {
        give_up("there is no option %s; see spmkit optimize --help", name);
    }
    free(name);
}

void invocation_read(struct invocation *invocation, const struct strings *arguments)
{
    struct strings all = {0};
    const char *language = "none";

    *invocation = (struct invocation){0};
    expand_files(arguments, &all, 0);
    for (size_t index = 0; index < all.count; index++) {
        const char *word = all.items[index];
        const char *value = gcc_takes_value(word) ? all.items[++index] : "";

        if (!value) {
            give_up("%s needs a value", word);
        }
        if (is_listed(word, " -c -S -E -M -MM -fsyntax-only - ")) {
            give_up("optimize builds a whole program from files, so it cannot take %s", word);
        }
        if (strncmp(word, "--", 2) == 0) {
            check_long_option(word);
        }
        if (strncmp(word, "-x", 2) == 0) {
            language = word[2] ? word + 2 : value;
        } else if (word[0] != '-') {
            *APPEND(invocation->inputs, invocation->input_count) =
                (struct input){invocation->words.count, language_of(word, language)};
            strings_add(&invocation->words, "%s", word);
        } else if (is_listed(word, " -s -Wl,-s -Wl,-S -Wl,--strip-all -Wl,--strip-debug ")) {
            complain("warning: %s is left out, as the passes need symbols; strip the result", word);
        } else if (strncmp(word, "-M", 2) != 0) {
            /* Dependency files would name the temporary objects. */
            invocation->own_startup |= is_listed(word, " -nostartfiles -nostdlib ");
            for (size_t part = 0; part <= gcc_takes_value(word); part++) {
                strings_add(&invocation->words, "%s", part ? value : word);
                strings_add(&invocation->options, "%s", part ? value : word);
            }
        }
    }
    strings_free(&all);
}

void invocation_free(struct invocation *invocation)
{
    strings_free(&invocation->words);
    strings_free(&invocation->options);
    free(invocation->inputs);
}

const char *input_path(const struct invocation *invocation, const struct input *input)
{
    return invocation->words.items[input->position];
}

bool input_is_c(const struct input *input)
{
    return input->language && strcmp(input->language, "c") == 0;
}
