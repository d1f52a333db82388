/* The size and the misses of a copy that follows one loop. */
#include <isl/aff.h>
#include <isl/val.h>

#include "sw/count/count.h"
#include "sw/estimate/footprint.h"

enum {
    LONGEST_PERIOD = 16
};

struct trips trips_of(isl_ctx *context, const struct nest_loop *loop)
{
    if (loop->depth == 0) {
        return (struct trips){1, 1};
    }

    isl_set *all = sets_iterations(context, loop);
    isl_set *first = isl_set_fix_si(isl_set_copy(all), isl_dim_set, loop->depth - 1, 0);

    return (struct trips){count_points(all), count_points(first)};
}

/* A step of one loop's counter. */
struct shift {
    unsigned depth;
    int64_t count;
    bool is_uneven; /* it does not change some formula by a fixed amount */
};

static int64_t change_of(const struct formula *formula, struct shift *shift)
{
    int64_t change = 0;

    for (size_t i = 0; is_known(formula) && i < formula->term_count; i++) {
        const struct atom *atom = formula->terms[i].factors[0];
        int64_t own = atom->kind == ATOM_COUNTER && atom->depth == shift->depth ? shift->count : 0;

        if (atom->kind == ATOM_FLOOR || atom->kind == ATOM_MODULO) {
            int64_t inner = change_of(atom->operands[0], shift);

            shift->is_uneven |= inner % atom->operands[1]->constant != 0;
            own = atom->kind == ATOM_FLOOR ? inner / atom->operands[1]->constant : 0;
        }
        for (int j = 0; atom->kind > ATOM_MODULO && j < 3; j++) {
            int64_t inner = change_of(atom->operands[j], shift);

            shift->is_uneven |= inner != 0;
        }
        change += own * formula->terms[i].coefficient;
    }
    return change;
}

/* Whether the step moves the footprint and leaves its shape alone. */
static bool only_moves(const struct nest_loop *loop, const struct access_list *accesses,
                       struct shift shift)
{
    bool same = true;

    for (size_t i = 0; same && i < accesses->count; i++) {
        const struct access *access = &accesses->items[i];

        same = !change_of(access->reference->guard.condition, &shift);
        for (unsigned j = 0; same && j < accesses->rank; j++) {
            int64_t change = change_of(access->subscripts[j], &shift);

            same = change == change_of(accesses->items[0].subscripts[j], &shift);
        }
        for (const struct nest_loop *inner = access->reference->loop; same && inner != loop;
             inner = inner->parent) {
            same = !change_of(inner->last, &shift) && !change_of(inner->guard.condition, &shift);
        }
    }
    return same && !shift.is_uneven;
}

/* After how many steps of each counter the shape repeats, or 0. Returns whether all are 1. */
static bool find_periods(const struct nest_loop *loop, const struct access_list *accesses,
                         int64_t *periods)
{
    bool is_uniform = true;

    for (unsigned i = 0; i < loop->depth; i++) {
        struct shift shift = {i + 1, 1, false};

        while (shift.count <= LONGEST_PERIOD && !only_moves(loop, accesses, shift)) {
            shift.count++;
        }
        periods[i] = shift.count <= LONGEST_PERIOD ? shift.count : 0;
        is_uniform &= periods[i] == 1;
    }
    return is_uniform;
}

/* When the loop's own counter has this value, and the others are 0. */
static isl_set *image_at(isl_map *map, int count)
{
    int depth = isl_map_dim(map, isl_dim_in);

    map = sets_pin(isl_map_copy(map));
    for (int i = 0; i < depth; i++) {
        map = isl_map_fix_si(map, isl_dim_in, i, i == depth - 1 ? count : 0);
    }
    return isl_map_range(map);
}

/* Of what `map` gives, the part that `held` gave in the iteration before. */
static int64_t count_kept(isl_map *map, isl_map *held, struct trips trips)
{
    return trips.all == trips.first
               ? 0
               : count_points(isl_set_intersect(image_at(map, 1), image_at(held, 0)));
}

/* The paper's formula: everything at the start of a run, and then only the update part. */
static int64_t total(int64_t size, int64_t kept, struct trips trips)
{
    return size < 0 || kept < 0 ? -1
                                : size * trips.first + (size - kept) * (trips.all - trips.first);
}

static struct traffic count_uniform(const struct footprint *footprint, struct trips trips)
{
    struct traffic traffic = {.size = count_points(image_at(footprint->touched, 0)),
                              .reuse = count_kept(footprint->touched, footprint->touched, trips)};

    traffic.fetched = traffic.written_back = total(traffic.size, traffic.reuse, trips);
    if (!footprint->needs_all) {
        traffic.fetched = total(count_points(image_at(footprint->needed, 0)),
                                count_kept(footprint->needed, footprint->touched, trips), trips);
    }
    if (footprint->is_read_only) {
        traffic.written_back = 0;
    } else if (!footprint->writes_all) {
        traffic.written_back =
            total(count_points(image_at(footprint->written, 0)),
                  count_kept(footprint->written, footprint->written, trips), trips);
    }
    return traffic;
}

static isl_map *within(isl_map *map, isl_set *domain)
{
    return isl_map_intersect_domain(sets_pin(map), isl_set_copy(domain));
}

static isl_map *kept_part(isl_map *map, isl_map *held, isl_set *domain)
{
    return sets_merge(isl_map_intersect(within(map, domain), sets_delay(within(held, domain))));
}

int64_t count_arrivals(isl_map *map, isl_map *held, isl_set *domain)
{
    int64_t kept =
        held ? count_points(isl_map_wrap(kept_part(isl_map_copy(map), held, domain))) : 0;
    int64_t all = count_points(isl_map_wrap(within(map, domain)));

    return all < 0 || kept < 0 ? -1 : all - kept;
}

/* Looks at one period of each counter that has one. Takes the map and the domain. */
static int64_t count_largest(isl_map *map, isl_set *domain, const int64_t *periods)
{
    isl_ctx *context = isl_set_get_ctx(domain);
    isl_multi_aff *fold = isl_multi_aff_identity_on_domain_space(isl_set_get_space(domain));

    for (int i = 0; i < isl_set_dim(domain, isl_dim_set); i++) {
        if (periods[i]) {
            fold = isl_multi_aff_set_at(fold, i,
                                        isl_aff_mod_val(isl_multi_aff_get_at(fold, i),
                                                        isl_val_int_from_si(context, periods[i])));
        }
    }
    domain = isl_set_apply(domain, isl_map_from_multi_aff(fold));
    return count_largest_image(sets_merge(isl_map_intersect_domain(map, domain)));
}

static struct traffic count_any(const struct footprint *footprint, isl_set *domain,
                                const int64_t *periods)
{
    isl_map *touched = footprint->touched;
    struct traffic traffic = {0};

    traffic.fetched = traffic.written_back =
        count_arrivals(isl_map_copy(footprint->needs_all ? touched : footprint->needed),
                       isl_map_copy(touched), domain);
    if (footprint->is_read_only) {
        traffic.written_back = 0;
    } else if (!footprint->writes_all || !footprint->needs_all) {
        isl_map *written = footprint->writes_all ? touched : footprint->written;

        traffic.written_back = count_arrivals(isl_map_copy(written), isl_map_copy(written), domain);
    }

    isl_map *pinned = sets_pin(isl_map_copy(touched));
    isl_map *before = sets_delay(isl_map_copy(pinned));
    isl_set *later = isl_set_lower_bound_si(isl_set_copy(domain), isl_dim_set,
                                            isl_set_dim(domain, isl_dim_set) - 1, 1);

    traffic.size = count_largest(isl_map_copy(pinned), isl_set_copy(domain), periods);
    traffic.reuse = count_largest(isl_map_intersect(pinned, before), later, periods);
    return traffic;
}

/* The box around all references, over the largest iteration. */
static int64_t common_box(struct algebra *algebra, const struct nest_loop *loop,
                          const struct access_list *accesses)
{
    struct interval box = {1, 1};

    for (unsigned j = 0; j < accesses->rank; j++) {
        const struct formula *origin =
            formula_bound(algebra, accesses->items[0].subscripts[j], loop->depth, false);
        struct interval span = {0, 0};

        for (size_t i = 0; i < 2 * accesses->count; i++) {
            const struct formula *edge =
                formula_bound(algebra, accesses->items[i / 2].subscripts[j], loop->depth, i % 2);
            struct interval range = formula_range(algebra, formula_add(algebra, edge, -1, origin));

            span = (struct interval){smaller(span.low, range.low), larger(span.high, range.high)};
        }
        box = interval_multiply(
            box, interval_add((struct interval){0, span.high}, (struct interval){0, 1 - span.low}));
    }
    return box.high;
}

/* That, or the boxes around each reference if they are smaller. */
static int64_t bound_size(const struct nest_loop *loop, const struct access_list *accesses)
{
    struct algebra algebra = {.arena = arena_create(), .atom_count = SIZE_MAX / 2};
    struct interval sum = {0, 0};

    for (size_t i = 0; i < accesses->count; i++) {
        struct interval box = {1, 1}, runs = {1, 1};

        for (unsigned j = 0; j < accesses->rank; j++) {
            const struct formula *subscript = accesses->items[i].subscripts[j];
            const struct formula *width =
                formula_add(&algebra, formula_bound(&algebra, subscript, loop->depth, true), -1,
                            formula_bound(&algebra, subscript, loop->depth, false));

            box = interval_multiply(box,
                                    (struct interval){0, formula_range(&algebra, width).high + 1});
        }
        for (const struct nest_loop *inner = accesses->items[i].reference->loop; inner != loop;
             inner = inner->parent) {
            int64_t last = is_known(inner->last) ? formula_range(&algebra, inner->last).high : 0;

            runs = interval_multiply(runs, (struct interval){0, last + 1});
        }
        sum = interval_add(sum, (struct interval){0, smaller(box.high, runs.high)});
    }
    sum.high = smaller(sum.high, common_box(&algebra, loop, accesses));
    arena_destroy(algebra.arena);
    return sum.high;
}

struct traffic traffic_of(isl_ctx *context, const struct nest_loop *loop,
                          const struct access_list *accesses, const struct footprint *footprint,
                          struct trips trips)
{
    struct traffic traffic = {0};
    int64_t periods[NEST_MOST_LOOPS_DEEP] = {0};

    if (trips.all == 0) {
        return traffic;
    }
    if (find_periods(loop, accesses, periods)) {
        traffic = count_uniform(footprint, trips);
    } else {
        isl_set *domain = sets_iterations(context, loop);

        traffic = count_any(footprint, domain, periods);
        isl_set_free(domain);
    }
    traffic.is_bound =
        traffic.size < 0 || traffic.reuse < 0 || traffic.fetched < 0 || traffic.written_back < 0;
    traffic.size = traffic.size < 0 ? bound_size(loop, accesses) : traffic.size;
    traffic.reuse = traffic.reuse < 0 ? traffic.size : traffic.reuse;

    int64_t everything =
        interval_multiply((struct interval){0, traffic.size}, (struct interval){0, trips.all}).high;

    traffic.fetched = traffic.fetched < 0 ? everything : traffic.fetched;
    traffic.written_back = traffic.written_back < 0 ? everything : traffic.written_back;
    return traffic;
}
