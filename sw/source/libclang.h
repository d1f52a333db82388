/* libclang, opened on first use. */
#ifndef SW_SOURCE_LIBCLANG_H
#define SW_SOURCE_LIBCLANG_H

#include <clang-c/Index.h>

#include "sw/source/arena.h"
#include "sw/source/source.h"

extern struct libclang {
#define CALL(name) __typeof__(clang_##name) *(name);
#include "sw/source/libclang.def"
#undef CALL
} clang;

bool libclang_load(struct source_error *error);

/* Disposes of the string. */
char *libclang_take(struct arena *arena, CXString string);

struct cursors {
    CXCursor *items;
    size_t count;
};

struct cursors libclang_children(struct arena *arena, CXCursor parent);

/* A declaration as C, with its macros expanded. */
char *libclang_print(struct arena *arena, CXCursor declaration, bool with_body);

#endif
