#include "sw/optimize/includes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* What follows the line's #include, or NULL. */
static const char *included_by(const char *line)
{
    static const char directive[] = "include";
    const char *hash = skip_blanks(line);
    const char *word = *hash == '#' ? skip_blanks(hash + 1) : "";

    return strncmp(word, directive, strlen(directive)) == 0 ? skip_blanks(word + strlen(directive))
                                                            : NULL;
}

static bool lies_in(const char *home, const char *name)
{
    char *path = string_format("%s/%.*s", home, (int)strcspn(name, "\"\r\n"), name);
    struct stat status;
    bool found = *name != '/' && stat(path, &status) == 0 && !S_ISDIR(status.st_mode);

    free(path);
    return found;
}

bool includes_are_plain(const char *text)
{
    bool are_plain = !strstr(text, "__has_include");

    for (const char *line = text; line; line = strpbrk(line, "\r\n")) {
        const char *name = included_by(line += strspn(line, "\r\n"));

        are_plain &= !name || *name == '"' || *name == '<';
    }
    return are_plain;
}

bool includes_reroute(struct text *source, const char *home, const char *route)
{
    const char *text = text_string(source), *done = text;
    bool can_be_quoted = !strpbrk(route, "\"\r\n");
    bool is_complete = can_be_quoted && includes_are_plain(text);
    struct text result = {0};

    for (const char *line = text; can_be_quoted && line; line = strpbrk(line, "\r\n")) {
        const char *name = included_by(line += strspn(line, "\r\n"));

        if (name && *name == '"' && lies_in(home, name + 1)) {
            text_add_bytes(&result, done, (size_t)(name + 1 - done));
            text_add(&result, "%s", route);
            done = name + 1;
        }
    }
    text_add_bytes(&result, done, source->length - (size_t)(done - text));
    text_free(source);
    *source = result;
    return is_complete;
}
