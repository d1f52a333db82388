/* Runs random nests, counts what each copy holds and moves, and compares the estimator. */
#include <inttypes.h>
#include <stdlib.h>

#include "greatest.h"
#include "shell.h"
#include "sw/estimate/assignment.h"
#include "tests/sw/estimate/random_nest.h"

/* The iterations in which an element was last touched and written. */
struct stamps {
    int touched, written;
};

struct run {
    const struct copy *copy;
    int loop_line;
    int variables[RANDOM_DEPTH];
    int64_t size, reuse, accesses;
    struct traffic traffic;
};

static struct stamps stamps[RANDOM_ROW * RANDOM_ROW];
static int clock_now;

static void touch(struct run *run, const struct random_statement *access)
{
    int index = random_value(&access->forms[0], run->variables);

    if (access->array) {
        index = index * RANDOM_ROW + random_value(&access->forms[1], run->variables);
    }

    struct stamps *element = &stamps[abs(index)];
    bool is_kept = element->touched == clock_now - 1;

    run->accesses += 1 + (access->kind == RANDOM_UPDATE);
    if (element->touched != clock_now) {
        run->traffic.size = larger(run->traffic.size, ++run->size);
        run->traffic.reuse = larger(run->traffic.reuse, run->reuse += is_kept);
        run->traffic.fetched += !is_kept && access->kind != RANDOM_WRITE;
        element->touched = clock_now;
    }
    if (access->kind != RANDOM_READ) {
        run->traffic.written_back += element->written < clock_now - 1;
        element->written = clock_now;
    }
}

static void execute(struct run *run, const struct random_statement *statement, int depth);

static void execute_loop(struct run *run, const struct random_statement *loop, int depth)
{
    bool is_followed =
        loop->line == run->loop_line && (unsigned)depth + 1 == run->copy->loop->depth;
    int last = random_value(&loop->forms[1], run->variables), *variable = &run->variables[depth];

    clock_now += is_followed;
    for (*variable = random_value(&loop->forms[0], run->variables);
         loop->step > 0 ? *variable <= last : *variable >= last; *variable += loop->step) {
        if (is_followed) {
            clock_now++;
            run->size = run->reuse = 0;
        }
        execute(run, loop->body, depth + 1);
    }
}

static bool is_served(const struct run *run, const struct random_statement *access)
{
    for (size_t i = 0; i < run->copy->accesses.count; i++) {
        if ((int)run->copy->accesses.items[i].reference->node->range.line == access->line) {
            return true;
        }
    }
    return false;
}

static void execute(struct run *run, const struct random_statement *statement, int depth)
{
    for (; statement; statement = statement->next) {
        if (statement->kind == RANDOM_LOOP) {
            execute_loop(run, statement, depth);
        } else if (statement->kind == RANDOM_IF) {
            int left = random_value(&statement->forms[0], run->variables);
            int right = random_value(&statement->forms[1], run->variables);
            bool holds = statement->step ? left <= right : left == right;

            execute(run, holds ? statement->body : statement->otherwise, depth);
        } else if (is_served(run, statement)) {
            touch(run, statement);
        }
    }
}

static const char *figures(struct traffic traffic, int64_t accesses)
{
    return formatted("size %" PRId64 ", reuse %" PRId64 ", fetched %" PRId64 ", written %" PRId64
                     ", accesses %" PRId64,
                     traffic.size, traffic.reuse, traffic.fetched, traffic.written_back, accesses);
}

static int exact_copies, other_copies;

TEST check_copy(const struct copy *copy, const struct random_statement *body)
{
    struct run run = {.copy = copy, .loop_line = (int)copy->loop->node->range.line};

    clock_now += 2;
    execute(&run, body, 0);
    if (copy->approximation) {
        other_copies++;
        ASSERT_GTE(copy->traffic.size, run.traffic.size);
        ASSERT_GTE(copy->misses, run.traffic.fetched + run.traffic.written_back);
        PASS();
    }
    exact_copies++;
    ASSERT_STR_EQ(figures(run.traffic, run.accesses), figures(copy->traffic, copy->access_count));
    PASS();
}

/* Each point of the heuristic's curve is what its copies add up to, and the exact one is lower. */
TEST check_curves(const struct reuse_tree *tree)
{
    struct assignment assignment = assign_by_ratio(tree, true);
    struct curve exact = assign_exactly(tree, &assignment, true);

    for (size_t i = 0; i < assignment.curve.count; i++) {
        const struct point *point = &assignment.curve.points[i];
        int64_t misses = tree->access_count, size_bytes = 0;

        for (size_t at = 0; at < tree->nest->reference_count; at++) {
            int64_t live_bytes = 0;

            for (size_t j = 0; j < assignment.choice_count; j++) {
                const struct copy *copy = assignment.choices[j].copy;

                if (is_chosen(&assignment.choices[j], point) && copy->begin <= at &&
                    at < copy->end) {
                    live_bytes += copy->size_bytes;
                    misses -= at == copy->begin ? copy->access_count - copy->misses : 0;
                }
            }
            size_bytes = larger(size_bytes, live_bytes);
        }
        ASSERT_EQ(size_bytes, point->size_bytes);
        ASSERT_EQ(misses, point->misses);
        ASSERT(i == 0 || (point->size_bytes > point[-1].size_bytes && misses < point[-1].misses));
        ASSERT(!exact.count || curve_at(&exact, size_bytes)->misses <= misses);
    }
    PASS();
}

TEST check_function(struct arena *arena, const struct source_unit *unit, struct ranges *ranges,
                    uint32_t seed, const struct random_statement *body, struct reuse_cache *cache)
{
    struct nest_options options = {.ranges = ranges, .follows_calls = true};
    const struct source_node *function = source_find_function(unit, formatted("f%u", seed));
    struct source_error error;
    struct reuse_tree tree;
    struct nest *nest = nest_build(arena, function, &options, &error);

    ASSERTm(error.message, nest && reuse_tree_build(&tree, nest, cache, &error));
    ASSERT_EQ(0, tree.uncovered_count);
    for (size_t i = 0; i < tree.chain_count; i++) {
        for (size_t j = 0; j < tree.chains[i].copy_count; j++) {
            if (check_copy(&tree.chains[i].copies[j], body) != GREATEST_TEST_RES_PASS) {
                FAILm(formatted("seed %u, the loop at line %u of the file, from line %u: %s", seed,
                                tree.chains[i].copies[j].loop->node->range.line,
                                function->range.line, nest_text(arena, function)));
            }
        }
    }
    return check_curves(&tree);
}

/* One cache serves them all, so a chain that is wrongly taken for another shows too. */
TEST sizes_and_misses_equal_a_count(uint32_t seeds)
{
    struct arena *arena = arena_create();
    struct random_text text = {fopen(scratch_path("nests.c"), "w"), 1};
    const struct random_statement **bodies =
        ARENA_NEW(arena, const struct random_statement *, seeds);
    struct reuse_cache *cache = reuse_cache_create();
    struct source_error error;

    for (uint32_t seed = 0; seed < seeds; seed++) {
        bodies[seed] = random_nest(arena, seed, &text);
    }
    fclose(text.file);

    struct source_parser *parser = source_parser_create(NULL, 0, &error);
    struct source_unit *unit =
        parser ? source_parse(parser, scratch_path("nests.c"), &error) : NULL;

    ASSERTm(error.message, unit);

    struct ranges *ranges = ranges_create(arena, unit, true);

    for (uint32_t seed = 0; seed < seeds; seed++) {
        struct arena *scratch = arena_create();

        CHECK_CALL(check_function(scratch, unit, ranges, seed, bodies[seed], cache));
        arena_destroy(scratch);
    }
    printf("%d copies are exact, and %d are not\n", exact_copies, other_copies);
    ASSERT_GT(exact_copies, 20 * other_copies);
    reuse_cache_destroy(cache);
    source_unit_destroy(unit);
    source_parser_destroy(parser);
    arena_destroy(arena);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    const char *seeds = getenv("SEEDS");

    GREATEST_MAIN_BEGIN();
    RUN_TEST1(sizes_and_misses_equal_a_count, seeds ? strtoul(seeds, NULL, 10) : 150);
    GREATEST_MAIN_END();
}
