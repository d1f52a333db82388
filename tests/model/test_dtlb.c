/* The DTLB and the memo unit in lockstep, on random traffic, against a plain account of what is
 * mapped where and what was written when. SEEDS=N in the environment makes it a soak. */
#include <inttypes.h>

#include "greatest.h"
#include "harness/memory/backing.h"
#include "tests/model/geometries.h"
#include "tests/model/traffic.h"
#include "tests/support/shell.h"

#define FRAMES_BASE 0x803f4000U /* across the end of a megapage */
#define TABLES 0x90000000U      /* the root, and then the table of WINDOW */
#define DIRECTORY 0x91000000U   /* the root, three tables and the records */
#define WINDOW 0x10000000U      /* of small pages */
#define ALIAS 0x20000000U       /* of the frames' two megapages */

enum {
    STEPS = 2500,
    PAGE = 4096,
    FRAMES = 25, /* the last is the direct window's first */
    PAGES = 40,
    WATCHES = 8,
    READ_WRITE = 0xc7
};

struct watch {
    uint32_t since;
    uint64_t serial;
    bool exact; /* no copy was unfinished */
};

static struct world {
    struct engine *engine;
    struct spmkit_config *config;
    uint64_t random, cycle, serial;
    uint32_t sub_page_bytes, never, ptes[PAGES];
    bool translating, copying, has_record[FRAMES];
    uint8_t owner[FRAMES][128];
    uint64_t written[FRAMES][128], structure_written[256]; /* the serial of the latest write */
    uint32_t copy_first, copy_bytes, copy_rows, copy_stride;
    struct watch watches[WATCHES];
    unsigned unchanged, changed, faults;
    const char *problem;
} world;

#define EXPECT(condition)                                                                          \
    (world.problem = world.problem || (condition) ? world.problem : #condition)

static uint32_t below(uint64_t limit)
{
    world.random = world.random * UINT64_C(6364136223846793005) + 1442695040888963407U;
    return (uint32_t)((world.random >> 32) % limit);
}

static struct response request(struct access access)
{
    access.cycle = world.cycle;
    access.byte_enable = access.byte_enable ? access.byte_enable : 0xf;

    struct response response = world.engine->ops->access(world.engine, &access);

    world.cycle = response.cycle + 1 + below(2) * below(4);
    return response;
}

static struct response set(uint32_t offset, uint32_t data)
{
    return request(
        (struct access){.address = world.config->map_registers + offset, data, .write = true});
}

static struct response get(uint32_t offset)
{
    return request((struct access){.address = world.config->map_registers + offset});
}

/* By the port or by the registers. */
static struct response execute(enum instruction instruction, uint32_t rs1, uint32_t rs2)
{
    if (below(2) == 0) {
        return request((struct access){.address = rs1,
                                       rs2,
                                       .instruction = instruction,
                                       .write = instruction == INSTRUCTION_STORE_INDEX});
    }
    set(SPM_REG_MEMO_OPERAND, rs1);
    switch (instruction) {
    case INSTRUCTION_NUM_STORES:
        return get(SPM_REG_MEMO_STORES);
    case INSTRUCTION_GET_INDEX:
        return get(SPM_REG_MEMO_INDEX);
    case INSTRUCTION_STORE_INDEX:
        return set(SPM_REG_MEMO_INDEX, rs2);
    case INSTRUCTION_LAST_UPDATE:
        return get(rs2 ? SPM_REG_MEMO_STRUCTURE_UPDATE + 4 * rs1 : SPM_REG_MEMO_SUB_PAGE_UPDATE);
    default:
        set(SPM_REG_MEMO_SINCE, rs2);
        return get(SPM_REG_MEMO_CHECK);
    }
}

static void poke_word(uint32_t address, uint32_t word)
{
    world.engine->ops->advance(world.engine, world.cycle);
    world.engine->ops->poke(world.engine, address, &word, sizeof word);
}

static uint32_t frame_address(uint32_t frame)
{
    return frame == FRAMES - 1 ? world.config->map_direct : FRAMES_BASE + frame * PAGE;
}

static uint32_t frame_of(uint32_t physical)
{
    return physical < FRAMES_BASE ? FRAMES - 1 : (physical - FRAMES_BASE) / PAGE;
}

static void note_write(uint32_t first, uint64_t bytes)
{
    world.serial++;
    for (uint32_t frame = 0; frame < FRAMES && bytes > 0; frame++) {
        for (uint32_t i = 0; i < world.config->memo_sub_pages; i++) {
            uint64_t start = frame_address(frame) + i * world.sub_page_bytes;

            if (start < first + bytes && start + world.sub_page_bytes > first) {
                world.written[frame][i] = world.serial;
                world.structure_written[world.owner[frame][i]] = world.serial;
            }
        }
    }
}

static void note_copy(void)
{
    for (uint32_t row = 0; row < world.copy_rows; row++) {
        note_write(world.copy_first + row * world.copy_stride, world.copy_bytes);
    }
}

static void finish_copy(void)
{
    if (world.copying) {
        set(SPM_REG_DMA_WAIT, get(SPM_REG_DMA_STARTED).data);
        world.copying = false;
    }
}

struct place {
    uint32_t virtual, physical, load_fault, store_fault;
};

static struct place any_place(void)
{
    uint32_t frame = below(2) ? below(3) : below(FRAMES);
    uint32_t offset = below(frame == FRAMES - 1 || below(2) ? 512 : PAGE) & ~3U;
    struct place place = {frame_address(frame) + offset, frame_address(frame) + offset, 0, 0};

    if (world.translating && below(2) == 0) {
        uint32_t page = below(2) ? below(3) : below(PAGES);
        uint32_t pte = world.ptes[page];

        offset %= 512;
        place = (struct place){WINDOW + page * PAGE + offset, (pte >> 10 << 12) + offset, 0, 0};
        if (!(pte & 1) || (pte & 6) == 4 || !(pte & 0xa)) {
            place.load_fault = SPM_FAULT_UNMAPPED;
        } else if ((pte & 0x42) != 0x42 ||
                   place.physical >> 12 == world.config->map_registers >> 12) {
            place.load_fault = SPM_FAULT_DENIED;
        } else if (pte >> 30) {
            place.load_fault = SPM_FAULT_WALK;
        }
        place.store_fault = place.load_fault != SPM_FAULT_UNMAPPED && (pte & 0x84) != 0x84
                                ? SPM_FAULT_DENIED
                                : place.load_fault;
    } else if (world.translating && frame != FRAMES - 1 && below(3) == 0) {
        place.virtual += ALIAS - 0x80000000U;
    }
    return place;
}

static bool faults(struct response response, uint32_t fault)
{
    if (fault != 0) {
        EXPECT(response.error && get(SPM_REG_DTLB_FAULT).data == fault);
        world.faults++;
    }
    return fault != 0;
}

static void load_or_store(void)
{
    struct place place = any_place();
    struct access access = {.address = place.virtual, below(UINT32_MAX), .write = below(4) == 0};
    struct response response = request(access);
    uint32_t word = 0;

    if (faults(response, access.write ? place.store_fault : place.load_fault)) {
        return;
    }
    if (access.write) {
        note_write(place.physical, 4);
    }
    if (!world.copying && below(4) == 0) {
        world.engine->ops->advance(world.engine, world.cycle);
        EXPECT(world.engine->ops->peek(world.engine, place.physical, &word, 4) != response.error);
        EXPECT(response.error || word == (access.write ? access.data : response.data));
    }
}

static void assign(void)
{
    struct place place = any_place();
    uint8_t index = (uint8_t)(below(8) == 0 ? below(256) : below(6));

    /* The account has no copy that is older than its structure. */
    finish_copy();

    struct response response = execute(INSTRUCTION_STORE_INDEX, place.virtual, index);
    uint32_t frame = frame_of(place.physical);

    if (!faults(response, place.load_fault) &&
        !faults(response, world.has_record[frame] ? 0 : SPM_FAULT_NO_RECORD)) {
        note_write(place.physical, 4);
        world.owner[frame][place.physical % PAGE / world.sub_page_bytes] = index;
        note_write(place.physical, 4);
    }
}

static void watch(void)
{
    struct watch *watch = &world.watches[below(WATCHES)];

    *watch =
        (struct watch){execute(INSTRUCTION_NUM_STORES, 0, 0).data, world.serial, !world.copying};
    if (world.copying && get(SPM_REG_DMA_FINISHED).data != get(SPM_REG_DMA_STARTED).data) {
        note_copy();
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
    const struct watch *watch = &world.watches[below(WATCHES)];
    struct place place = any_place();
    uint32_t structures = 0;
    bool was_written = false;

    for (uint32_t left = 1 + below(4); left > 0; left--) {
        structures = structures << 8 | (1 + below(7));
        was_written |= world.structure_written[structures % 256] > watch->serial;
    }
    judge(watch, was_written, execute(INSTRUCTION_CHK_UPDATES, structures, watch->since).data);
    judge(watch, world.structure_written[structures % 256] > watch->serial,
          execute(INSTRUCTION_LAST_UPDATE, structures % 256, 1).data > watch->since);
    EXPECT(execute(INSTRUCTION_CHK_UPDATES, 0, watch->since).data == 1);

    struct response index = execute(INSTRUCTION_GET_INDEX, place.virtual, 0);

    if (!faults(index, place.load_fault)) {
        uint32_t frame = frame_of(place.physical);
        uint32_t sub_page = place.physical % PAGE / world.sub_page_bytes;

        EXPECT(index.data == world.owner[frame][sub_page]);
        judge(watch, index.data == 0 || world.written[frame][sub_page] > watch->serial,
              execute(INSTRUCTION_LAST_UPDATE, place.virtual, 0).data > watch->since);
    }
}

static void copy(void)
{
    uint32_t memory = FRAMES_BASE + below(8 * PAGE) + below(3) * 6 * PAGE;
    uint32_t direct = world.config->map_direct + below(200);
    bool outbound = below(4) != 0;

    if (world.config->dma_queue == 0) {
        return;
    }
    finish_copy();
    world.copy_first = outbound ? memory : direct;
    world.copy_bytes = below(300);
    world.copy_rows = below(5);
    world.copy_stride = outbound ? below(3000) - 1000 : 0;
    set(SPM_REG_DMA_SOURCE, outbound ? direct : memory);
    set(SPM_REG_DMA_DESTINATION, world.copy_first);
    set(SPM_REG_DMA_BYTES, world.copy_bytes);
    set(SPM_REG_DMA_ROWS, world.copy_rows);
    set(SPM_REG_DMA_DESTINATION_STRIDE, world.copy_stride);
    set(SPM_REG_DMA_START, 1);
    note_copy();
    world.copying = true;
}

static void change_otherwise(void)
{
    uint32_t first = FRAMES_BASE + below((FRAMES - 3) * (uint64_t)PAGE);
    uint32_t bytes = below(1U << below(14));
    uint32_t command = below(16) == 0 ? SPM_RANGE_ALL | 3 : below(4);
    static const uint8_t zeros[2 * PAGE];

    finish_copy();
    if (below(2) == 0) {
        world.engine->ops->advance(world.engine, world.cycle);
        world.engine->ops->poke(world.engine, first, zeros, bytes);
        note_write(first, bytes);
    } else if (below(16) == 0) {
        set(SPM_REG_DIRECT_WAYS, below(world.config->spm_ways));
        note_write(world.config->map_direct, world.config->spm_size);
    } else {
        set(SPM_REG_RANGE_ADDRESS, first);
        set(SPM_REG_RANGE_BYTES, bytes);
        set(SPM_REG_RANGE_COMMAND, command);
        if (command & SPM_RANGE_INVALIDATE) {
            note_write(command & SPM_RANGE_ALL ? 0 : first, command & SPM_RANGE_ALL ? ~0U : bytes);
        }
    }
}

static void remap(void)
{
    uint32_t page = below(PAGES);
    uint32_t frame = below(32) == 0 ? world.config->map_registers : frame_address(below(FRAMES));

    world.ptes[page] =
        frame >> 2 | (below(4) == 0 ? below(1024) : READ_WRITE) | (below(32) == 0 ? 1U << 30 : 0);
    poke_word(TABLES + PAGE + 4 * page, world.ptes[page]);
    world.translating = below(4) != 0;
    set(SPM_REG_DTLB_SATP, (uint32_t)world.translating << 31 | TABLES >> 12);
}

static void restart(void)
{
    finish_copy();
    set(SPM_REG_MEMO_DIRECTORY, 0);
    EXPECT(execute(INSTRUCTION_LAST_UPDATE, 1, 1).data == world.never);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        uint32_t address = frame_address(frame);
        uint32_t table = DIRECTORY + (frame == FRAMES - 1 ? 3 : 1 + (address >> 22) % 2) * PAGE;
        uint32_t record = DIRECTORY + 4 * PAGE + frame * 512;

        world.has_record[frame] = below(5) != 0;
        poke_word(DIRECTORY + (address >> 22) * 4, table | 1);
        poke_word(table + (address >> 12) % 1024 * 4, record | world.has_record[frame]);
        for (uint32_t i = 0; i < world.config->memo_sub_pages; i++) {
            world.owner[frame][i] = (uint8_t)(world.has_record[frame] * below(2) * (frame + i % 3));
            poke_word(record + 4 * i, (uint32_t)world.owner[frame][i] << 24);
        }
    }
    set(SPM_REG_MEMO_DIRECTORY, DIRECTORY | 1);
    for (unsigned i = 0; i < WATCHES; i++) {
        world.watches[i] = (struct watch){0, world.serial, true};
    }
}

static void run(void)
{
    static void (*const others[])(void) = {
        assign, watch, watch, watch, check, check, check, copy, change_otherwise, remap};

    poke_word(TABLES + (WINDOW >> 22) * 4, (TABLES + PAGE) >> 2 | 1);
    poke_word(TABLES + (world.config->map_direct >> 22) * 4,
              world.config->map_direct >> 2 | READ_WRITE);
    for (uint32_t offset = 0; offset < 2U << 22; offset += 1U << 22) {
        poke_word(TABLES + ((0x80000000U + offset) >> 22) * 4,
                  (0x80000000U + offset) >> 2 | READ_WRITE);
        poke_word(TABLES + ((ALIAS + offset) >> 22) * 4, (0x80000000U + offset) >> 2 | READ_WRITE);
    }
    for (unsigned i = 0; i < 2 * PAGES; i++) {
        remap();
    }
    restart();
    for (unsigned i = 0; i < STEPS && !world.engine->failed && world.problem == NULL; i++) {
        if (below(1000) == 0) {
            restart();
        } else if (below(3) == 0) {
            others[below(sizeof others / sizeof *others)]();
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
        world.config->memory_latency = 1 + below(40);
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
