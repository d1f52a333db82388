#include "sw/profile/allocators.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"

static const char *const role_names[ROLES] = {"",        "malloc",   "calloc",
                                              "realloc", "memalign", "free"};

/* The names with _r are newlib's. */
static const struct allocator standard[] = {
    {.name = "malloc", .role = ROLE_MALLOC},
    {.name = "calloc", .role = ROLE_CALLOC},
    {.name = "realloc", .role = ROLE_REALLOC},
    {.name = "memalign", .role = ROLE_MEMALIGN},
    {.name = "aligned_alloc", .role = ROLE_MEMALIGN},
    {.name = "free", .role = ROLE_FREE},
    {.name = "_malloc_r", .role = ROLE_MALLOC, .skipped = 1},
    {.name = "_calloc_r", .role = ROLE_CALLOC, .skipped = 1},
    {.name = "_realloc_r", .role = ROLE_REALLOC, .skipped = 1},
    {.name = "_memalign_r", .role = ROLE_MEMALIGN, .skipped = 1},
    {.name = "_free_r", .role = ROLE_FREE, .skipped = 1},
};

const char *role_name(enum role role)
{
    return role_names[role];
}

static enum role guess_role(const char *name)
{
    static const struct {
        const char *part;
        enum role role;
    } hints[] = {{"free", ROLE_FREE},       {"release", ROLE_FREE},  {"dealloc", ROLE_FREE},
                 {"realloc", ROLE_REALLOC}, {"calloc", ROLE_CALLOC}, {"align", ROLE_MEMALIGN}};

    for (size_t index = 0; index < sizeof hints / sizeof *hints; index++) {
        if (strcasestr(name, hints[index].part)) {
            return hints[index].role;
        }
    }
    return ROLE_MALLOC;
}

/* The linker's --wrap puts a function in front, which then is the one that the program calls. */
static bool add(const struct image *image, struct allocators *allocators, struct allocator entry)
{
    struct allocator wrapper = {.role = entry.role, .skipped = entry.skipped};

    snprintf(wrapper.name, sizeof wrapper.name, "__wrap_%.120s", entry.name);
    wrapper.symbol = image_symbol(image, wrapper.name);
    entry.symbol = image_symbol(image, entry.name);
    for (size_t index = 0; index < allocators->count; index++) {
        if (allocators->items[index].symbol == entry.symbol) {
            return true;
        }
    }
    if (wrapper.symbol) {
        *APPEND(allocators->items, allocators->count) = wrapper;
    }
    if (entry.symbol) {
        *APPEND(allocators->items, allocators->count) = entry;
    }
    return entry.symbol || wrapper.symbol;
}

/* FreeRTOS's functions come as a set, so one name is enough. */
static void add_partners(const struct image *image, struct allocators *allocators, const char *name)
{
    if (strcmp(name, "pvPortMalloc") == 0) {
        add(image, allocators,
            (struct allocator){.name = "vPortFree", .role = ROLE_FREE, .named = true});
        add(image, allocators,
            (struct allocator){.name = "pvPortCalloc", .role = ROLE_CALLOC, .named = true});
    }
}

static bool add_named(const struct image *image, struct allocators *allocators, char *word,
                      spmkit_error *error)
{
    char *equals = strchr(word, '=');
    const char *name = equals ? equals + 1 : word;
    struct allocator entry = {.role = guess_role(name), .named = true};

    if (equals) {
        *equals = '\0';
        for (entry.role = ROLE_FREE; entry.role && strcmp(word, role_names[entry.role]) != 0;) {
            entry.role--;
        }
    }
    if (entry.role == ROLE_NONE) {
        snprintf(error->message, sizeof error->message,
                 "--allocator: '%s' is no role; write malloc, calloc, realloc, memalign or free",
                 word);
        return false;
    }
    snprintf(entry.name, sizeof entry.name, "%s", name);
    if (!add(image, allocators, entry)) {
        snprintf(error->message, sizeof error->message,
                 "--allocator: the program has no function '%s'; if gcc inlined it, mark it "
                 "__attribute__((noipa))",
                 name);
        return false;
    }
    add_partners(image, allocators, name);
    return true;
}

bool allocators_find(const struct image *image, const char *names, struct allocators *allocators,
                     spmkit_error *error)
{
    char *list = allocated(strdup(names ? names : ""));
    char *rest = NULL;
    bool found = true;

    *allocators = (struct allocators){0};
    for (size_t index = 0; index < sizeof standard / sizeof *standard; index++) {
        add(image, allocators, standard[index]);
    }
    for (char *word = strtok_r(list, ", ", &rest); word && found;
         word = strtok_r(NULL, ", ", &rest)) {
        found = add_named(image, allocators, word, error);
    }
    free(list);
    return found;
}
