#include <stdlib.h>
#include <string.h>

#include "firmware/include/spm_hot.h"
#include "sw/optimize/heap/layer.h"

enum {
    MOST_ALIGNMENT = 64,
    MOST_CALL_DEPTH = 3
};

#define REFUSE(reason, ...)                                                                        \
    (snprintf((reason)->message, sizeof(reason)->message, __VA_ARGS__), false)

static bool add_member(struct family *family, const struct allocator *member, spmkit_error *reason)
{
    if (member->symbol->unit[0] != '\0') {
        return REFUSE(reason, "%s is static, so the linker cannot put the hot heap in front of it",
                      member->name);
    }
    if (family->names[member->role] && member->role != ROLE_MEMALIGN) {
        return REFUSE(reason, "--allocator names more than one %s", role_name(member->role));
    }
    family->names[member->role] = member->name;
    *APPEND(family->members.items, family->members.count) = *member;
    return true;
}

bool family_find(struct family *family, const struct image *image,
                 const struct allocators *allocators, uint32_t address_bits, spmkit_error *reason)
{
    const struct allocator *end = allocators->items + allocators->count;
    const struct symbol *allocate = image_symbol(image, "malloc");
    const struct symbol *usable_size = image_symbol(image, "malloc_usable_size");
    bool is_named = false;

    *family = (struct family){.alignment = SPM_HOT_GRANULE_BYTES};
    for (const struct allocator *member = allocators->items; member < end; member++) {
        is_named |= member->named;
        if (strncmp(member->name, "__wrap_", strlen("__wrap_")) == 0 || member->skipped) {
            return REFUSE(reason, "the program also reaches its allocator through %s",
                          member->name);
        }
    }
    for (const struct allocator *member = allocators->items; member < end; member++) {
        if (member->named == is_named && !add_member(family, member, reason)) {
            return false;
        }
    }
    if (!is_named) {
        /* The linker drops it if the program only calls calloc. */
        family->names[ROLE_MALLOC] = "malloc";
        family->is_runtime = image_symbol(image, "spm_start") && (!allocate || allocate->weak);
        family->has_usable_size = family->is_runtime || (usable_size && !usable_size->weak);
    }
    if (!family->names[ROLE_MALLOC] || (is_named && !family->names[ROLE_FREE])) {
        return REFUSE(reason, "--allocator names no %s",
                      family->names[ROLE_MALLOC] ? "free" : "malloc");
    }
    /* Objects stay as aligned as all were in training. */
    while (!family->is_runtime && family->alignment < MOST_ALIGNMENT &&
           !(address_bits & (2 * family->alignment - 1))) {
        family->alignment *= 2;
    }
    return true;
}

static bool reaches(struct code *code, const struct symbol *from, uint32_t function, unsigned depth)
{
    uint32_t own = from ? image_function_at(code->image, from->address) : 0;
    const struct function_code *body = from && depth ? code_function(code, own) : NULL;

    for (size_t index = 0; own != function && body && index < body->call_count; index++) {
        const struct symbol *callee = &code->image->functions.items[body->calls[index].function];

        if (reaches(code, callee->size_bytes ? callee : NULL, function, depth - 1)) {
            return true;
        }
    }
    return from && own == function;
}

static bool is_inside(const struct family *family, struct code *code, uint32_t function)
{
    const char *name = code->image->functions.items[function].name;
    bool inside = strncmp(name, "spm_hot", strlen("spm_hot")) == 0 ||
                  strncmp(name, "__wrap_", strlen("__wrap_")) == 0;

    for (size_t index = 0; !inside && index < family->members.count; index++) {
        inside = reaches(code, image_symbol(code->image, family->members.items[index].name),
                         function, MOST_CALL_DEPTH);
    }
    return inside;
}

/* A function outside the allocator that calls this one directly or holds a copy of it, or NULL. */
static const char *outside_user(const struct family *family, struct image *image, struct code *code,
                                const char *name)
{
    const struct symbol *symbol = name ? image_symbol(image, name) : NULL;
    const char *user = NULL;
    size_t count;

    if (!symbol) {
        return NULL;
    }

    uint32_t *copies = image_inlined_copies(image, name, &count);
    uint32_t callee = image_function_at(image, symbol->address);

    for (uint32_t caller = 0; !user && caller + 1 < image->functions.count; caller++) {
        const struct function_code *body = code_function(code, caller);
        bool uses = false;

        for (size_t index = 0; index < body->call_count; index++) {
            uses |= body->calls[index].function == callee;
        }
        for (size_t index = 0; index < count; index++) {
            uses |= image_function_at(image, copies[index]) == caller;
        }
        user =
            uses && !is_inside(family, code, caller) ? image->functions.items[caller].name : NULL;
    }
    free(copies);
    return user;
}

/* The linker redirects no call from the allocator's own file. */
bool family_is_covered(const struct family *family, struct image *image, spmkit_error *reason)
{
    struct code code = code_create(image);
    const char *user = outside_user(family, image, &code, family->names[ROLE_FREE]);

    user = user ? user : outside_user(family, image, &code, family->names[ROLE_REALLOC]);
    code_free(&code);
    return !user ||
           REFUSE(
               reason,
               "%s frees from within the allocator's file; move the allocator to a file of its own",
               user);
}
