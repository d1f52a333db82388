/* The DTLB and the memo unit in lockstep, on random traffic, against the account in
 * dtlb_world.h. SEEDS=N in the environment makes it a soak. */
#include <inttypes.h>

#include "greatest.h"
#include "harness/memory/backing.h"
#include "tests/model/dtlb_world.h"
#include "tests/model/geometries.h"
#include "tests/model/traffic.h"
#include "tests/support/shell.h"

enum {
    STEPS = 2500
};

#define EXPECT(condition)                                                                          \
    (world.problem = world.problem || (condition) ? world.problem : #condition)

static bool faults(struct response response, uint32_t fault)
{
    if (fault != 0) {
        EXPECT(response.error && world_get(SPM_REG_DTLB_FAULT).data == fault);
        world.faults++;
    }
    return fault != 0;
}

static void load_or_store(void)
{
    struct place place = world_any_place();
    struct access access = {
        .address = place.virtual, world_below(UINT32_MAX), .write = world_below(4) == 0};
    struct response response = world_request(access);
    uint32_t word = 0;

    if (faults(response, access.write ? place.store_fault : place.load_fault)) {
        return;
    }
    if (access.write) {
        world_note_write(place.physical, 4);
    }
    if (!world.copying && world_below(4) == 0) {
        world.engine->ops->advance(world.engine, world.cycle);
        EXPECT(world.engine->ops->peek(world.engine, place.physical, &word, 4) != response.error);
        EXPECT(response.error || word == (access.write ? access.data : response.data));
    }
}

static void assign(void)
{
    struct place place = world_any_place();
    uint8_t index = (uint8_t)(world_below(8) == 0 ? world_below(256) : world_below(6));

    /* The account has no copy that is older than its structure. */
    world_finish_copy();

    struct response response = world_execute(INSTRUCTION_STORE_INDEX, place.virtual, index);
    uint32_t frame = world_frame_of(place.physical);

    if (!faults(response, place.load_fault) &&
        !faults(response, world.has_record[frame] ? 0 : SPM_FAULT_NO_RECORD)) {
        world_note_write(place.physical, 4);
        world.owner[frame][place.physical % PAGE / world.sub_page_bytes] = index;
        world_note_write(place.physical, 4);
    }
}

static void watch(void)
{
    struct watch *watch = &world.watches[world_below(WATCHES)];

    *watch = (struct watch){world_execute(INSTRUCTION_NUM_STORES, 0, 0).data, world.serial,
                            !world.copying};
    if (world.copying &&
        world_get(SPM_REG_DMA_FINISHED).data != world_get(SPM_REG_DMA_STARTED).data) {
        world_note_copy();
        for (unsigned i = 0; i < WATCHES; i++) {
            world.watches[i].exact = false;
        }
    }
}

static void judge(const struct watch *watch, bool was_written, bool says_changed)
{
    EXPECT(says_changed || !was_written);
    EXPECT(!says_changed || was_written || !watch->exact || watch->since == world.never - 1);
    *(says_changed ? &world.changed : &world.unchanged) += 1;
}

static void check(void)
{
    const struct watch *watch = &world.watches[world_below(WATCHES)];
    struct place place = world_any_place();
    uint32_t structures = 0;
    bool was_written = false;

    for (uint32_t left = 1 + world_below(4); left > 0; left--) {
        structures = structures << 8 | (1 + world_below(7));
        was_written |= world.structure_written[structures % 256] > watch->serial;
    }
    judge(watch, was_written,
          world_execute(INSTRUCTION_CHK_UPDATES, structures, watch->since).data);
    judge(watch, world.structure_written[structures % 256] > watch->serial,
          world_execute(INSTRUCTION_LAST_UPDATE, structures % 256, 1).data > watch->since);
    EXPECT(world_execute(INSTRUCTION_CHK_UPDATES, 0, watch->since).data == 1);

    struct response index = world_execute(INSTRUCTION_GET_INDEX, place.virtual, 0);

    if (!faults(index, place.load_fault)) {
        uint32_t frame = world_frame_of(place.physical);
        uint32_t sub_page = place.physical % PAGE / world.sub_page_bytes;

        EXPECT(index.data == world.owner[frame][sub_page]);
        judge(watch, index.data == 0 || world.written[frame][sub_page] > watch->serial,
              world_execute(INSTRUCTION_LAST_UPDATE, place.virtual, 0).data > watch->since);
    }
}

static void copy(void)
{
    uint32_t memory = FRAMES_BASE + world_below(8 * PAGE) + world_below(3) * 6 * PAGE;
    uint32_t direct = world.config->map_direct + world_below(200);
    bool outbound = world_below(4) != 0;

    if (world.config->dma_queue == 0) {
        return;
    }
    world_finish_copy();
    world.copy_first = outbound ? memory : direct;
    world.copy_bytes = world_below(300);
    world.copy_rows = world_below(5);
    world.copy_stride = outbound ? world_below(3000) - 1000 : 0;
    world_set(SPM_REG_DMA_SOURCE, outbound ? direct : memory);
    world_set(SPM_REG_DMA_DESTINATION, world.copy_first);
    world_set(SPM_REG_DMA_BYTES, world.copy_bytes);
    world_set(SPM_REG_DMA_ROWS, world.copy_rows);
    world_set(SPM_REG_DMA_DESTINATION_STRIDE, world.copy_stride);
    world_set(SPM_REG_DMA_START, 1);
    world_note_copy();
    world.copying = true;
}

static void change_otherwise(void)
{
    uint32_t first = FRAMES_BASE + world_below((FRAMES - 3) * (uint64_t)PAGE);
    uint32_t bytes = world_below(1U << world_below(14));
    uint32_t command = world_below(16) == 0 ? SPM_RANGE_ALL | 3 : world_below(4);
    static const uint8_t zeros[2 * PAGE];

    world_finish_copy();
    if (world_below(2) == 0) {
        world.engine->ops->advance(world.engine, world.cycle);
        world.engine->ops->poke(world.engine, first, zeros, bytes);
        world_note_write(first, bytes);
    } else if (world_below(16) == 0) {
        world_set(SPM_REG_DIRECT_WAYS, world_below(world.config->spm_ways));
        world_note_write(world.config->map_direct, world.config->spm_size);
    } else {
        world_set(SPM_REG_RANGE_ADDRESS, first);
        world_set(SPM_REG_RANGE_BYTES, bytes);
        world_set(SPM_REG_RANGE_COMMAND, command);
        if (command & SPM_RANGE_INVALIDATE) {
            world_note_write(command & SPM_RANGE_ALL ? 0 : first,
                             command & SPM_RANGE_ALL ? ~0U : bytes);
        }
    }
}

static void remap(void)
{
    uint32_t page = world_below(PAGES);
    uint32_t frame = world_below(32) == 0 ? world.config->map_registers
                                          : world_frame_address(world_below(FRAMES));

    world.ptes[page] = frame >> 2 | (world_below(4) == 0 ? world_below(1024) : READ_WRITE) |
                       (world_below(32) == 0 ? 1U << 30 : 0);
    world_poke_word(TABLES + PAGE + 4 * page, world.ptes[page]);
    world.translating = world_below(4) != 0;
    world_set(SPM_REG_DTLB_SATP, (uint32_t)world.translating << 31 | TABLES >> 12);
}

static void restart(void)
{
    world_finish_copy();
    world_set(SPM_REG_MEMO_DIRECTORY, 0);
    EXPECT(world_execute(INSTRUCTION_LAST_UPDATE, 1, 1).data == world.never);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint32_t address = world_frame_address(frame);
        uint32_t table = DIRECTORY + (frame == FRAMES - 1 ? 3 : 1 + (address >> 22) % 2) * PAGE;
        uint32_t record = DIRECTORY + 4 * PAGE + frame * 512;

        world.has_record[frame] = world_below(5) != 0;
        world_poke_word(DIRECTORY + (address >> 22) * 4, table | 1);
        world_poke_word(table + (address >> 12) % 1024 * 4, record | world.has_record[frame]);
        for (uint32_t i = 0; i < world.config->memo_sub_pages; i++) {
            world.owner[frame][i] =
                (uint8_t)(world.has_record[frame] * world_below(2) * (frame + i % 3));
            world_poke_word(record + 4 * i, (uint32_t)world.owner[frame][i] << 24);
        }
    }
    world_set(SPM_REG_MEMO_DIRECTORY, DIRECTORY | 1);
    for (unsigned i = 0; i < WATCHES; i++) {
        world.watches[i] = (struct watch){0, world.serial, true};
    }
}

static void run(void)
{
    static void (*const others[])(void) = {
        assign, watch, watch, watch, check, check, check, copy, change_otherwise, remap};

    world_poke_word(TABLES + (WINDOW >> 22) * 4, (TABLES + PAGE) >> 2 | 1);
    world_poke_word(TABLES + (world.config->map_direct >> 22) * 4,
                    world.config->map_direct >> 2 | READ_WRITE);
    for (uint32_t offset = 0; offset < 2U << 22; offset += 1U << 22) {
        world_poke_word(TABLES + ((0x80000000U + offset) >> 22) * 4,
                        (0x80000000U + offset) >> 2 | READ_WRITE);
        world_poke_word(TABLES + ((ALIAS + offset) >> 22) * 4,
                        (0x80000000U + offset) >> 2 | READ_WRITE);
    }
    for (unsigned i = 0; i < 2 * PAGES; i++) {
        remap();
    }
    restart();
    for (unsigned i = 0; i < STEPS && !world.engine->failed && world.problem == NULL; i++) {
        if (world_below(1000) == 0) {
            restart();
        } else if (world_below(3) == 0) {
            others[world_below(sizeof others / sizeof *others)]();
        } else {
            load_or_store();
        }
    }
}

TEST translates_and_never_misses_a_write(const char *settings)
{
    unsigned unchanged = 0, changed = 0, refused = 0;

    for (uint64_t seed = 1; seed <= (seeds() + 3) / 4; seed++) {
        spmkit_error error = {0};

        world = (struct world){.random = seed, .config = spmkit_config_create(&error)};
        ASSERT(traffic_load_settings(world.config, settings, &error));
        world.config->memory_latency = 1 + world_below(40);
        world.config->spm_direct =
            world.config->spm_size / world.config->spm_ways * (world.config->spm_ways / 2);
        world.sub_page_bytes = PAGE / world.config->memo_sub_pages;
        world.never = (1U << world.config->memo_counter_bits) - 1;

        struct engine_options options = {.config = world.config, .memory = backing_create(&error)};

        world.engine = engine_create("lockstep", &options, &error);
        ASSERTm(formatted("%s", error.message), world.engine != NULL);
        run();
        ASSERTm(formatted("seed %" PRIu64 ": %s", seed, world.engine->failure.message),
                !world.engine->failed);
        ASSERTm(formatted("seed %" PRIu64 ": %s", seed, world.problem), world.problem == NULL);
        world.engine->ops->destroy(world.engine);
        spmkit_config_destroy(world.config);
        backing_destroy(options.memory);
        unchanged += world.unchanged;
        changed += world.changed;
        refused += world.faults;
    }
    ASSERT(seeds() < USUAL_SEEDS || (unchanged > 100 && changed > 100 && refused > 100));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof geometries / sizeof *geometries; i++) {
        if (strncmp(geometries[i], "default", strlen("default")) == 0) {
            greatest_set_test_suffix(formatted("%zu", i));
            RUN_TEST1(translates_and_never_misses_a_write, geometries[i]);
        }
    }
    for (size_t i = 0; i < sizeof extremes / sizeof *extremes && seeds() > USUAL_SEEDS; i++) {
        greatest_set_test_suffix(formatted("extreme %zu", i));
        RUN_TEST1(translates_and_never_misses_a_write, extremes[i]);
    }
    GREATEST_MAIN_END();
}
