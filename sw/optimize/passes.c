#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/heap/heap.h"
#include "sw/optimize/irregular/passes.h"
#include "sw/optimize/memo/memo.h"
#include "sw/optimize/optimizer.h"
#include "sw/optimize/policy.h"
#include "sw/optimize/tile/tile.h"
#include "sw/simulate/parallel.h"

/* The passes of one team share a thread. Those for irregular references share the census too. */
enum team {
    TEAM_MEMO,
    TEAM_TILE,
    TEAM_IRREGULAR,
    TEAM_LINK, /* needs no source */
    TEAMS
};

static const struct pass {
    const char *name;
    void (*propose)(struct optimizer *optimizer);
    enum team team;
    bool is_rival; /* so it runs only when --only names it */
} passes[] = {
    {"memo", memo_propose, .team = TEAM_MEMO},
    {"tile", tile_propose, .team = TEAM_TILE},
    {"gather", gather_propose, .team = TEAM_IRREGULAR},
    {"ahead", ahead_propose, .team = TEAM_IRREGULAR},
    {"markov", markov_propose, .team = TEAM_IRREGULAR},
    {"heap", heap_propose, .team = TEAM_LINK},
    {"policy", policy_propose, .team = TEAM_LINK},
    {"alt-1", range_copy_propose, TEAM_IRREGULAR, .is_rival = true},
    {"alt-2", element_copy_propose, TEAM_IRREGULAR, .is_rival = true},
    {NULL},
};

struct teams {
    const char *list;
    struct optimizer optimizers[TEAMS];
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

static bool is_chosen(const struct pass *pass, const char *list)
{
    return list ? is_named(pass->name, list) : !pass->is_rival;
}

static void run_team(void *context, size_t team)
{
    struct teams *teams = context;
    struct optimizer *optimizer = &teams->optimizers[team];

    for (const struct pass *pass = passes; pass->name; pass++) {
        size_t known = optimizer->remark_count;

        if (pass->team != team || !is_chosen(pass, teams->list)) {
            continue;
        }
        optimizer_tell(optimizer, "%s: studying the program", pass->name);
        optimizer->pass = pass->name;
        pass->propose(optimizer);
        if (optimizer->remark_count == known) {
            optimizer_decline(optimizer, (struct site){0}, "found nothing that would pay");
        }
    }
}

void passes_run(struct optimizer *optimizer, const char *list)
{
    struct teams teams = {.list = list};
    size_t unit_count;

    for (const struct pass *pass = passes; pass->name; pass++) {
        if (is_chosen(pass, list) && pass->team != TEAM_LINK) {
            optimizer->pass = pass->name;
            optimizer_units(optimizer, &unit_count);
        }
    }
    for (size_t team = 0; team < TEAMS; team++) {
        teams.optimizers[team] = optimizer_fork(optimizer);
    }
    parallel_for(TEAMS, run_team, &teams);
    for (size_t team = 0; team < TEAMS; team++) {
        optimizer_join(optimizer, &teams.optimizers[team]);
    }
    stop_if_interrupted();
}
