#include "sw/source/libclang.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

struct libclang clang;
static struct source_error failure;

static void load(void)
{
    static const struct {
        const char *name;
        void **address;
    } calls[] = {
#define CALL(name) {"clang_" #name, (void **)&clang.name},
#include "sw/source/libclang.def"
#undef CALL
    };
    void *library = dlopen(LIBCLANG, RTLD_LAZY);
    bool found = library != NULL;

    for (size_t i = 0; found && i < sizeof calls / sizeof *calls; i++) {
        *calls[i].address = dlsym(library, calls[i].name);
        found = *calls[i].address != NULL;
    }
    if (!found) {
        snprintf(failure.message, sizeof failure.message,
                 "reading C needs libclang 19 or later: %s", dlerror());
    }
}

bool libclang_load(struct source_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    *error = failure;
    return !failure.message[0];
}

char *libclang_take(struct arena *arena, CXString string)
{
    const char *text = clang.getCString(string);
    char *copy = arena_format(arena, "%s", text ? text : "");

    clang.disposeString(string);
    return copy;
}

struct collection {
    struct arena *arena;
    struct cursors cursors;
};

static enum CXChildVisitResult collect(CXCursor child, CXCursor parent, CXClientData data)
{
    struct collection *collection = data;

    (void)parent;
    ARENA_APPEND(collection->arena, collection->cursors.items, collection->cursors.count, child);
    return CXChildVisit_Continue;
}

struct cursors libclang_children(struct arena *arena, CXCursor parent)
{
    struct collection collection = {.arena = arena};

    clang.visitChildren(parent, collect, &collection);
    return collection.cursors;
}

char *libclang_print(struct arena *arena, CXCursor declaration, bool with_body)
{
    CXPrintingPolicy policy = clang.getCursorPrintingPolicy(declaration);

    clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !with_body);
    clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, !with_body);

    char *text = libclang_take(arena, clang.getCursorPrettyPrinted(declaration, policy));

    clang.PrintingPolicy_dispose(policy);
    return text;
}
