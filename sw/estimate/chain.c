/* One array's copies. Their counts are kept under a description of all that they depend on, so a
 * later version computes only the chains that it has changed. */
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sw/estimate/reuse.h"

struct counts {
    const char *description;
    struct traffic *items; /* in the order of footprint_walk */
    size_t count;
};

struct reuse_cache {
    struct arena *arena;
    isl_ctx *context;
    void *known;
};

/* The copies of some of an array's accesses. */
struct job {
    struct reuse_cache *cache;
    struct reuse_chain *chain;
    const struct reuse_tree *tree;
    struct arena *arena;
    bool is_partial;
    const struct atom **offsets;
    size_t offset_count;
    struct counts *counts;
};

struct reuse_cache *reuse_cache_create(void)
{
    struct arena *arena = arena_create();
    struct reuse_cache *cache = ARENA_NEW(arena, struct reuse_cache, 1);

    cache->arena = arena;
    cache->context = sets_create_context();
    return cache;
}

static void keep(void *counts)
{
    (void)counts;
}

void reuse_cache_destroy(struct reuse_cache *cache)
{
    tdestroy(cache->known, keep);
    isl_ctx_free(cache->context);
    arena_destroy(cache->arena);
}

isl_ctx *reuse_cache_context(const struct reuse_cache *cache)
{
    return cache->context;
}

static const char *name_atom(const struct atom *atom, void *context)
{
    struct job *job = context;
    size_t number = 0;

    if (atom->kind != ATOM_OFFSET) {
        return atom->kind == ATOM_COUNTER ? arena_format(job->arena, "n%u", atom->depth) : NULL;
    }
    while (number < job->offset_count && job->offsets[number] != atom) {
        number++;
    }
    if (number == job->offset_count) {
        ARENA_APPEND(job->arena, job->offsets, job->offset_count, atom);
    }
    return arena_format(job->arena, "o%zu(%u, %" PRId64 ", %" PRId64 ")", number, atom->depth,
                        atom->range.low, atom->range.high);
}

static void describe(struct job *job, FILE *description, const struct formula *formula)
{
    fprintf(description, "%s;",
            is_known(formula) ? formula_text(job->arena, formula, name_atom, job) : "?");
}

/* Separate copies of one array would disagree after a write. */
static bool is_wanted(const struct job *job, const struct nest_loop *loop,
                      const struct access_list *accesses)
{
    const struct access_list *all = &job->chain->accesses;
    size_t count = 0;

    for (size_t i = 0; job->is_partial && i < all->count; i++) {
        if (all->items[i].position >= loop->begin && all->items[i].position < loop->end) {
            count++;
            if (all->items[i].reference->writes) {
                return false;
            }
        }
    }
    return !job->is_partial || count > accesses->count;
}

/* Describes the loop, and adds its copy after those of the loops in it. */
static void list_copies(struct job *job, FILE *description, const struct nest_loop *loop,
                        const struct access_list *accesses)
{
    bool wanted = is_wanted(job, loop, accesses);

    fprintf(description, "{%d", wanted);
    describe(job, description, loop->guard.condition);
    describe(job, description, loop->last);
    for (size_t first = 0; first < accesses->count;) {
        const struct nest_loop *inner;
        struct access_list part = next_part(loop, accesses, first, &inner);
        const struct nest_reference *reference = part.items->reference;

        if (inner) {
            list_copies(job, description, inner, &part);
        } else {
            fprintf(description, "[%d%d%d", reference->reads, reference->writes,
                    reference->guard.is_uncertain);
            describe(job, description, reference->guard.condition);
            for (unsigned i = 0; i < part.rank; i++) {
                describe(job, description, part.items->subscripts[i]);
            }
        }
        first += part.count;
    }
    fputc('}', description);
    if (wanted) {
        ARENA_APPEND(
            job->arena, job->chain->copies, job->chain->copy_count,
            (struct copy){.loop = loop, .accesses = *accesses, .is_partial = job->is_partial});
    }
}

static void count_copy(const struct nest_loop *loop, const struct access_list *accesses,
                       const struct footprint *footprint, void *context)
{
    struct job *job = context;

    if (is_wanted(job, loop, accesses)) {
        ARENA_APPEND(job->cache->arena, job->counts->items, job->counts->count,
                     traffic_of(job->cache->context, loop, accesses, footprint,
                                job->tree->trips[loop->index]));
    }
}

static int compare_counts(const void *a, const void *b)
{
    return strcmp(((const struct counts *)a)->description, ((const struct counts *)b)->description);
}

static void add_copies(struct job job, const struct access_list *accesses)
{
    const struct nest_loop *whole = job.tree->nest->loops[0];
    size_t first = job.chain->copy_count, size;
    char *text = NULL;
    FILE *description = open_memstream(&text, &size);

    list_copies(&job, description, whole, accesses);
    fclose(description);

    struct counts **found =
        tfind(&(struct counts){.description = text}, &job.cache->known, compare_counts);

    job.counts = found ? *found : ARENA_NEW(job.cache->arena, struct counts, 1);
    if (!found && job.chain->copy_count > first) {
        job.counts->description = arena_format(job.cache->arena, "%s", text);
        footprint_walk(job.cache->context, whole, accesses, count_copy, &job);
        tsearch(job.counts, &job.cache->known, compare_counts);
        job.chain->is_recomputed = true;
    }
    for (size_t i = 0; i < job.counts->count; i++) {
        job.chain->copies[first + i].traffic = job.counts->items[i];
    }
    free(text);
}

/* Whether they differ only by constants, with counters of equal depth taken as one. */
static bool are_alike(const struct access *a, const struct access *b, unsigned rank)
{
    for (unsigned i = 0; i < rank; i++) {
        const struct formula *left = a->subscripts[i], *right = b->subscripts[i];

        if (left->term_count != right->term_count) {
            return false;
        }
        for (size_t j = 0; j < left->term_count; j++) {
            if (left->terms[j].coefficient != right->terms[j].coefficient ||
                left->terms[j].factors[0]->depth != right->terms[j].factors[0]->depth) {
                return false;
            }
        }
    }
    return true;
}

static void add_partial_copies(struct job job)
{
    const struct access_list *all = &job.chain->accesses;
    bool *is_taken = ARENA_NEW(job.arena, bool, all->count);

    job.is_partial = true;
    for (size_t i = 0; i < all->count; i++) {
        struct access_list alike = {all->array, all->rank, NULL, 0};

        for (size_t j = i; j < all->count && (!is_taken[i] || alike.count); j++) {
            if (!is_taken[j] && are_alike(&all->items[i], &all->items[j], all->rank)) {
                is_taken[j] = true;
                ARENA_APPEND(job.arena, alike.items, alike.count, all->items[j]);
            }
        }
        if (alike.count > 0 && alike.count < all->count) {
            add_copies(job, &alike);
        }
    }
}

static const char *approximation_of(const struct copy *copy)
{
    for (size_t i = 0; i < copy->accesses.count; i++) {
        const struct access *access = &copy->accesses.items[i];
        const struct nest_guard *guard = &access->reference->guard;

        for (unsigned j = 0; j < copy->accesses.rank; j++) {
            if (formula_has(access->subscripts[j], ATOM_OFFSET)) {
                return "an offset depends on data";
            }
        }
        for (const struct nest_loop *loop = access->reference->loop; loop; loop = loop->parent) {
            if (guard->is_uncertain || !is_known(guard->condition)) {
                return "a condition depends on data";
            }
            if (!is_known(loop->last) || loop->may_end_early) {
                return "a loop's trips depend on data";
            }
            guard = &loop->guard;
        }
    }
    return copy->traffic.is_bound ? "the shape is too intricate, so these are upper bounds" : NULL;
}

static void complete(struct copy *copy, const struct reuse_tree *tree)
{
    const struct access *first = copy->accesses.items, *last = first + copy->accesses.count - 1;
    const struct nest_loop *loop = copy->loop;
    bool is_local = true;

    for (const struct access *access = first; access <= last; access++) {
        const struct nest_loop *home = access->reference->declared_in;

        copy->access_count += tree->access_counts[access->position];
        is_local &= home && home->depth >= loop->depth;
    }
    /* An array that is declared in the loop has nothing to fetch, and no one reads it later. */
    if (is_local) {
        copy->traffic.fetched = copy->traffic.written_back = copy->traffic.reuse = 0;
    }
    copy->misses = copy->traffic.fetched + copy->traffic.written_back;
    copy->size_bytes =
        smaller(copy->traffic.size, UNBOUNDED / INT32_MAX) * copy->accesses.array->element_bytes;
    copy->approximation = approximation_of(copy);
    copy->begin = loop->begin;
    copy->end = loop->end;
    /* With nothing to carry to the next iteration, it lives from its first use to its last. */
    if (copy->traffic.reuse == 0) {
        const struct nest_loop *from = nest_ancestor(first->reference->loop, loop->depth + 1);
        const struct nest_loop *to = nest_ancestor(last->reference->loop, loop->depth + 1);

        copy->begin = from == loop ? first->position : from->begin;
        copy->end = to == loop ? last->position + 1 : to->end;
    }
}

static bool is_useful(const struct reuse_chain *chain, const struct copy *copy)
{
    for (const struct copy *other = chain->copies; other < chain->copies + chain->copy_count;
         other++) {
        bool is_same = other->size_bytes == copy->size_bytes && other->misses == copy->misses &&
                       other->begin == copy->begin && other->end == copy->end;

        if (other->accesses.items->position == copy->accesses.items->position &&
            other->accesses.count == copy->accesses.count &&
            other->is_partial == copy->is_partial && other->size_bytes <= copy->size_bytes &&
            other->misses <= copy->misses && other->begin >= copy->begin &&
            other->end <= copy->end && (!is_same || other < copy)) {
            return false;
        }
    }
    return copy->misses < copy->access_count;
}

static void shape(struct access_list *accesses, const struct reuse_tree *tree,
                  const struct reuse_cache *cache)
{
    sets_renew(cache->context);
    access_list_shape(cache->context, &tree->nest->algebra, accesses);
    sets_renew(cache->context);
}

struct single {
    const struct reuse_tree *tree;
    isl_ctx *context;
    struct copy copy;
};

static void count_single(const struct nest_loop *loop, const struct access_list *accesses,
                         const struct footprint *footprint, void *context)
{
    struct single *single = context;

    if (loop == single->copy.loop) {
        single->copy.traffic = traffic_of(single->context, loop, accesses, footprint,
                                          single->tree->trips[loop->index]);
    }
}

struct copy reuse_copy(const struct reuse_tree *tree, const struct nest_loop *loop,
                       struct access_list accesses, struct reuse_cache *cache)
{
    shape(&accesses, tree, cache);

    struct single single = {tree, cache->context, {.loop = loop, .accesses = accesses}};

    footprint_walk(cache->context, loop, &accesses, count_single, &single);
    complete(&single.copy, tree);
    return single.copy;
}

void reuse_chain_build(struct reuse_chain *chain, const struct reuse_tree *tree,
                       struct reuse_cache *cache)
{
    struct job job = {
        .cache = cache, .chain = chain, .tree = tree, .arena = tree->nest->algebra.arena};

    shape(&chain->accesses, tree, cache);
    add_partial_copies(job);
    add_copies(job, &chain->accesses);
    for (size_t i = 0; i < chain->copy_count; i++) {
        complete(&chain->copies[i], tree);
    }
    for (size_t i = 0; i < chain->copy_count; i++) {
        chain->copies[i].is_useful = is_useful(chain, &chain->copies[i]);
    }
}
