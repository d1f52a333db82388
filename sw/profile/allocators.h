/* The functions that a program allocates and frees with. */
#ifndef SW_PROFILE_ALLOCATORS_H
#define SW_PROFILE_ALLOCATORS_H

#include "sw/profile/image.h"

/* A function has the arguments and the result of the C function that its role is named after. */
enum role {
    ROLE_NONE,
    ROLE_MALLOC,
    ROLE_CALLOC,
    ROLE_REALLOC,
    ROLE_MEMALIGN,
    ROLE_FREE,
    ROLES
};

struct allocator {
    char name[128];
    enum role role;
    bool named;       /* by the user */
    unsigned skipped; /* arguments before those of its role */
    const struct symbol *symbol;
};

struct allocators {
    struct allocator *items;
    size_t count;
};

/* The C library's that the program has, and those in `names`, which may be NULL: a list with commas
 * of NAME or ROLE=NAME. The caller frees `items`. */
bool allocators_find(const struct image *image, const char *names, struct allocators *allocators,
                     spmkit_error *error);

const char *role_name(enum role role);

#endif
