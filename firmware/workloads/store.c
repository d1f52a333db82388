/* An object store on malloc: parts behind a hash index, linked to each other and to their open
 * orders. Transactions look parts up, walk their links, and place and fill orders; between
 * batches, an audit scans everything. Links follow Cattell and Skeen's OO1 benchmark, in which nine
 * in ten lead to the nearest hundredth of the parts. */
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LINKS = 3,
    WALK_DEPTH = 3,
    BATCHES = 4,
    FIRST_STOCK = 1000,
    MOST_ORDERED = 20,
    PARTS_PER_BUCKET = 2
};

static const struct {
    uint32_t parts, transactions;
} sizes[WORKLOAD_SIZES] = {{800, 1200}, {5000, 10000}, {64000, 200000}};

struct order {
    struct order *next;
    uint32_t number;
    int32_t quantity;
};

struct part {
    struct part *next_in_bucket;
    struct part *next; /* in the order of creation */
    uint32_t key;
    int32_t stock;
    uint32_t price;
    struct order *orders;
    struct part *links[LINKS];
    char name[12];
};

struct store {
    uint32_t count, bucket_count;
    struct part **buckets;
    struct part *first;
    uint32_t orders_placed;
    int32_t shipped;
    uint32_t random;
};

static uint32_t key_of(uint32_t number)
{
    uint32_t key = (number + 1) * 0x9e3779b1u;
    return (key ^ key >> 16) * 0x85ebca6bu;
}

static struct part **bucket_of(const struct store *store, uint32_t key)
{
    return &store->buckets[(uint64_t)key * store->bucket_count >> 32];
}

static struct part *find(const struct store *store, uint32_t number)
{
    uint32_t key = key_of(number);
    struct part *part = *bucket_of(store, key);
    while (part && part->key != key) {
        part = part->next_in_bucket;
    }
    if (!part) {
        workload_fail("part %" PRIu32 " is missing from the index", number);
    }
    return part;
}

static struct store create(uint32_t count)
{
    struct store store = {.count = count, .bucket_count = count / PARTS_PER_BUCKET, .random = 1};
    store.buckets = workload_allocate(store.bucket_count, sizeof(struct part *));
    struct part **parts = workload_allocate(count, sizeof(struct part *));
    for (uint32_t number = 0; number < count; number++) {
        struct part *part = parts[number] = workload_allocate(1, sizeof *part);
        part->key = key_of(number);
        part->stock = FIRST_STOCK;
        part->price = 1 + workload_random(&store.random, 999);
        part->name[0] = (char)('a' + workload_random(&store.random, 26));
        part->next_in_bucket = *bucket_of(&store, part->key);
        *bucket_of(&store, part->key) = part;
    }
    for (uint32_t number = 0; number < count; number++) {
        parts[number]->next = number + 1 < count ? parts[number + 1] : NULL;
        for (int i = 0; i < LINKS; i++) {
            uint32_t other = number + workload_random_offset(&store.random, (int32_t)count / 200);
            if (other >= count || workload_random(&store.random, 10) == 0) {
                other = workload_random(&store.random, count);
            }
            parts[number]->links[i] = parts[other];
        }
    }
    store.first = parts[0];
    free(parts);
    return store;
}

/* Four requests in five are for the newest fifth of the parts. */
static struct part *pick(struct store *store)
{
    uint32_t range = workload_random(&store->random, 5) ? store->count / 5 : store->count;
    return find(store, store->count - 1 - workload_random(&store->random, range));
}

static uint32_t assembly_price(const struct part *part, int depth)
{
    uint32_t price = part->price;
    for (int i = 0; i < LINKS && depth > 0; i++) {
        price += assembly_price(part->links[i], depth - 1);
    }
    return price;
}

static uint32_t place_order(struct store *store, struct part *part)
{
    struct order *order = workload_allocate(1, sizeof *order);
    order->number = ++store->orders_placed;
    order->quantity = 1 + (int32_t)workload_random(&store->random, MOST_ORDERED);
    order->next = part->orders;
    part->orders = order;
    part->stock -= order->quantity;
    return order->number;
}

/* Ships the part's oldest order. */
static uint32_t fill_order(struct store *store, struct part *part)
{
    if (!part->orders) {
        return 0;
    }
    struct order **link = &part->orders;
    while ((*link)->next) {
        link = &(*link)->next;
    }
    uint32_t number = (*link)->number;
    store->shipped += (*link)->quantity;
    free(*link);
    *link = NULL;
    return number;
}

static uint32_t transact(struct store *store)
{
    struct part *part = pick(store);
    uint32_t kind = workload_random(&store->random, 10);
    if (kind < 5) {
        return part->price * (uint32_t)part->stock + (uint32_t)part->name[0];
    }
    if (kind < 6) {
        return assembly_price(part, WALK_DEPTH);
    }
    return kind < 8 ? place_order(store, part) : fill_order(store, part);
}

/* Every item is in stock, on order or shipped. */
static bool audit(const struct store *store)
{
    int32_t items = store->shipped;
    const struct part *part = store->first;
    for (uint32_t i = 0, count = store->count; i < count; i++) {
        items += part->stock;
        for (const struct order *order = part->orders; order; order = order->next) {
            items += order->quantity;
        }
        part = part->next;
    }
    return !part && items == (int32_t)store->count * FIRST_STOCK;
}

int main(int argc, char **argv)
{
    enum workload_size size = workload_start("store", argc, argv, NULL);
    struct store store = create(sizes[size].parts);

    spm_region_begin();
    uint32_t checksum = 0;
    bool correct = true;
    for (int batch = 0; batch < BATCHES; batch++) {
        for (uint32_t i = 0; i < sizes[size].transactions / BATCHES; i++) {
            checksum = workload_fold(checksum, transact(&store));
        }
        correct &= audit(&store);
    }
    spm_region_end();

    printf("store: %" PRIu32 " parts, %" PRIu32 " orders, %" PRId32 " items shipped\n", store.count,
           store.orders_placed, store.shipped);
    return workload_finish(checksum, correct);
}
