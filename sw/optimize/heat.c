#include "sw/optimize/heat.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"

enum {
    /* Instructions that are this many halfwords apart take turns at one slot. */
    SLOTS = 1 << 19
};

struct file_heat {
    char *name;      /* as the debug information has it */
    char *real_path; /* or NULL */
    struct heat *lines;
    size_t line_count;
};

struct slot {
    uint32_t pc;
    uint32_t line;
    size_t file;
};

struct heat_map {
    struct file_heat *files;
    size_t file_count;
    pthread_mutex_t lock;               /* over these two, as passes ask side by side */
    char *asked_path, *asked_real_path; /* the latest */

    spmkit *simulation;
    uint64_t latest_cycle; /* in which the latest access ended */
    struct slot slots[SLOTS];
};

struct heat_map *heat_map_create(void)
{
    struct heat_map *map = allocated(calloc(1, sizeof *map));

    pthread_mutex_init(&map->lock, NULL);
    return map;
}

void heat_map_destroy(struct heat_map *map)
{
    for (size_t index = 0; index < map->file_count; index++) {
        free(map->files[index].name);
        free(map->files[index].real_path);
        free(map->files[index].lines);
    }
    free(map->asked_path);
    free(map->asked_real_path);
    free(map->files);
    free(map);
}

static struct slot locate(struct heat_map *map, uint32_t pc)
{
    spmkit_place place = spmkit_locate(map->simulation, pc);
    const char *name = place.file ? place.file : "";
    struct slot slot = {pc, place.file ? place.line : 0, 0};

    while (slot.file < map->file_count && strcmp(map->files[slot.file].name, name) != 0) {
        slot.file++;
    }
    if (slot.file == map->file_count) {
        *APPEND(map->files, map->file_count) = (struct file_heat){
            .name = string_format("%s", name), .real_path = realpath(name, NULL)};
    }

    struct file_heat *file = &map->files[slot.file];
    while (file->line_count <= slot.line) {
        (void)APPEND(file->lines, file->line_count);
    }
    return slot;
}

static void count_access(void *context, const spmkit_access *access)
{
    struct heat_map *map = context;
    struct slot *slot = &map->slots[access->pc / 2 % SLOTS];

    if (slot->pc != access->pc || !map->file_count) {
        *slot = locate(map, access->pc);
    }

    struct heat *heat = &map->files[slot->file].lines[slot->line];
    uint64_t end = access->cycle + access->stall_cycles;
    heat->cycles += end - map->latest_cycle;
    heat->stall_cycles += access->stall_cycles;
    heat->accesses++;
    map->latest_cycle = end;
}

bool heat_map_watch(void *context, spmkit *simulation, spmkit_error *error)
{
    struct heat_map *map = context;

    map->simulation = simulation;
    map->latest_cycle = 0;
    return spmkit_observe(simulation,
                          &(spmkit_observers){.on_access = count_access, .context = map}, error);
}

struct heat heat_map_sum(struct heat_map *map, const char *path, unsigned first_line,
                         unsigned last_line)
{
    struct heat sum = {0};

    pthread_mutex_lock(&map->lock);
    if (!map->asked_path || strcmp(map->asked_path, path) != 0) {
        free(map->asked_path);
        free(map->asked_real_path);
        map->asked_path = string_format("%s", path);
        map->asked_real_path = realpath(path, NULL);
    }
    for (size_t index = 0; map->asked_real_path && index < map->file_count; index++) {
        const struct file_heat *file = &map->files[index];

        if (!file->real_path || strcmp(file->real_path, map->asked_real_path) != 0) {
            continue;
        }
        for (size_t line = first_line; line <= last_line && line < file->line_count; line++) {
            sum.cycles += file->lines[line].cycles;
            sum.accesses += file->lines[line].accesses;
            sum.stall_cycles += file->lines[line].stall_cycles;
        }
    }
    pthread_mutex_unlock(&map->lock);
    return sum;
}
