#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/heap/heap.h"
#include "sw/optimize/irregular/passes.h"
#include "sw/optimize/memo/memo.h"
#include "sw/optimize/optimizer.h"
#include "sw/optimize/policy.h"
#include "sw/optimize/tile/tile.h"

/* A rival runs only when --only names it. */
static const struct pass passes[] = {
    {"memo", memo_propose, .is_rival = false},
    {"tile", tile_propose, .is_rival = false},
    {"gather", gather_propose, .is_rival = false},
    {"ahead", ahead_propose, .is_rival = false},
    {"markov", markov_propose, .is_rival = false},
    {"heap", heap_propose, .is_rival = false},
    {"policy", policy_propose, .is_rival = false},
    {"alt-1", range_copy_propose, .is_rival = true},
    {"alt-2", element_copy_propose, .is_rival = true},
    {NULL},
};

static bool is_named(const char *name, const char *list)
{
    for (size_t length; (length = strcspn(list += strspn(list, ", "), ", ")); list += length) {
        if (length == strlen(name) && strncmp(list, name, length) == 0) {
            return true;
        }
    }
    return false;
}

void passes_check(const char *list)
{
    struct text known = {0};

    if (!list) {
        return;
    }
    for (const struct pass *pass = passes; pass->name; pass++) {
        text_add(&known, "%s%s", pass == passes ? "" : ", ", pass->name);
    }
    if (!list[strspn(list, ", ")]) {
        give_up("--only needs a pass: %s", known.bytes);
    }
    for (size_t length; (length = strcspn(list += strspn(list, ", "), ", ")); list += length) {
        char *name = string_format("%.*s", (int)length, list);

        if (!is_named(name, known.bytes)) {
            give_up("there is no pass '%s'; the passes are %s", name, known.bytes);
        }
        free(name);
    }
    text_free(&known);
}

void passes_run(struct optimizer *optimizer, const char *list)
{
    for (const struct pass *pass = passes; pass->name; pass++) {
        size_t known = optimizer->remark_count;

        if (list ? !is_named(pass->name, list) : pass->is_rival) {
            continue;
        }
        optimizer_tell(optimizer, "%s: studying the program", pass->name);
        optimizer->pass = pass->name;
        pass->propose(optimizer);
        if (optimizer->remark_count == known) {
            optimizer_decline(optimizer, (struct site){0}, "found nothing that would pay");
        }
    }
    stop_if_interrupted();
}
