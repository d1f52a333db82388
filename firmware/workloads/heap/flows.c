/* A network monitor's flow table. Every packet updates a small entry. Each flow also has a record
 * and a name, which only its opening, a rare sample and its end touch. All three come from one
 * wrapper around malloc, one after the other, and flows end and open throughout.
 *
 *   flows [FLOWS [PACKETS [SEED]]] */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLOWS_A_BUCKET = 4,
    PACKETS_A_SAMPLE = 128,
    PACKETS_AN_ENDING = 512,
    SAMPLES = 12
};

struct record {
    char *name;
    uint32_t opened, sample_count;
    uint32_t samples[SAMPLES];
};

struct entry {
    struct entry *next;
    uint32_t key;
    uint32_t packets, bytes, last_seen;
    struct record *record;
};

static struct entry **buckets;
static uint32_t bucket_count;
static uint32_t checksum;
static uint64_t random_state;

static uint32_t draw(uint32_t bound)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((random_state >> 32) * bound >> 32);
}

__attribute__((noinline)) static void *allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory) {
        fputs("flows: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

/* The link that leads to the flow's entry, or the one that ends its bucket. */
static struct entry **find(uint32_t key)
{
    struct entry **link = &buckets[(uint64_t)(key * 2654435761u) * bucket_count >> 32];
    while (*link && (*link)->key != key) {
        link = &(*link)->next;
    }
    return link;
}

static void open_flow(uint32_t key, uint32_t now)
{
    size_t letters = 8 + draw(32);
    struct entry *entry = allocate(sizeof *entry);
    struct record *record = allocate(sizeof *record);
    char *name = allocate(letters + 1);

    memset(name, (int)('a' + key % 26), letters);
    name[letters] = '\0';
    *record = (struct record){.name = name, .opened = now};
    *entry = (struct entry){.key = key, .record = record};
    *find(key) = entry;
}

static void end_flow(uint32_t key)
{
    struct entry **link = find(key);
    struct entry *entry = *link;
    struct record *record = entry->record;

    checksum = checksum * 33 + entry->packets + entry->bytes + (entry->last_seen - record->opened) +
               record->samples[0] + (uint32_t)record->name[0];
    *link = entry->next;
    free(record->name);
    free(record);
    free(entry);
}

static void count_packet(uint32_t key, uint32_t bytes, uint32_t now)
{
    struct entry *entry = *find(key);

    entry->packets++;
    entry->bytes += bytes;
    entry->last_seen = now;
    if (now % PACKETS_A_SAMPLE == 0) {
        entry->record->samples[entry->record->sample_count++ % SAMPLES] = bytes;
    }
}

static uint32_t argument(int argc, char **argv, int index, uint32_t usual)
{
    char *end = NULL;
    unsigned long value = index < argc ? strtoul(argv[index], &end, 10) : usual;
    if (argc > 4 || (end && *end) || value == 0 || value > 1u << 30) {
        fputs("usage: flows [FLOWS [PACKETS [SEED]]], each a positive number\n", stderr);
        exit(2);
    }
    return (uint32_t)value;
}

int main(int argc, char **argv)
{
    uint32_t flows = argument(argc, argv, 1, 2000);
    uint32_t packets = argument(argc, argv, 2, 200000);
    uint32_t *keys = allocate(flows * sizeof *keys);
    uint32_t next_key = 0;

    random_state = argument(argc, argv, 3, 1);
    bucket_count = flows / FLOWS_A_BUCKET + 1;
    buckets = allocate(bucket_count * sizeof(struct entry *));
    memset(buckets, 0, bucket_count * sizeof(struct entry *));
    for (uint32_t flow = 0; flow < flows; flow++) {
        open_flow(keys[flow] = next_key += 1 + draw(64), 0);
    }
    for (uint32_t now = 1; now <= packets; now++) {
        uint32_t flow = draw(flows);
        count_packet(keys[flow], 64 + draw(1400), now);
        if (now % PACKETS_AN_ENDING == 0) {
            end_flow(keys[flow]);
            open_flow(keys[flow] = next_key += 1 + draw(64), now);
        }
    }
    for (uint32_t flow = 0; flow < flows; flow++) {
        end_flow(keys[flow]);
    }
    printf("flows: %" PRIu32 " flows, %" PRIu32 " packets, checksum %08" PRIx32 "\n", flows,
           packets, checksum);
    free(buckets);
    free(keys);
    return 0;
}
