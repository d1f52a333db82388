/* Programs that write wild values to every register and device, and that run random code. Each may
 * end as it likes, but the host must neither crash nor hang, and the hardware must not fail. */
#include <unistd.h>

#include "rtl/regs/spm_regs.h"
#include "tests/harness/simulation/rig.h"
#include "tests/support/fuzz.h"

#define CODE 0x80000000U
#define DATA 0x90000000U
#define REGISTERS 0x41000000U
#define DIRECT 0x40000000U

enum {
    STEPS = 150,
    TABLE_WORDS = 4096,
    MOST_CYCLES = 150000,
    FIRST_STEP = 0x100
};

/* The handler skips whatever traps. A fuzzed program follows it. */
static const char skeleton[] = "la t0, handler; csrw mtvec, t0; j steps\n"
                               ".balign 128; handler: csrr t6, mepc; addi t6, t6, 4\n"
                               "csrw mepc, t6; mret\n"
                               ".balign 256; steps: .space 0x2000";

static const char *program;
static uint32_t code[5 * STEPS];
static size_t code_words;
static spmkit_totals reached;

static void load_constant(unsigned rd, uint32_t value)
{
    code[code_words++] = ((value + 0x800) & 0xfffff000) | rd << 7 | 0x37;
    code[code_words++] = value << 20 | rd << 15 | rd << 7 | 0x13;
}

/* The instruction gets the address in a0 and the value in a1. */
static void add_step(uint32_t instruction, uint32_t address, uint32_t value)
{
    if (code_words == sizeof code / sizeof *code) {
        return;
    }
    load_constant(10, address);
    load_constant(11, value);
    code[code_words++] = instruction;
}

static uint32_t any_address(void)
{
    static const uint32_t bases[] = {DATA, DATA, DATA, DIRECT, DIRECT, REGISTERS, 0x42000000, 0};

    return FUZZ_PICK(bases) + (fuzz_below(2) ? 4096 * fuzz_below(4) : 0) +
           (fuzz_below(4) ? 4 * fuzz_below(64) : fuzz_word());
}

/* It serves as a page table's entry, as one of the stamp directory, and as a pointer. */
static uint32_t any_entry(void)
{
    switch (fuzz_below(4)) {
    case 0:
        return any_address() >> 12 << 10 | (fuzz_below(2) ? 0xcf : 1);
    case 1:
        return any_address() | 1;
    case 2:
        return any_address() >> 22 << 20 | 0xcf;
    default:
        return fuzz_word();
    }
}

static uint32_t any_register(void)
{
    static const struct {
        uint32_t offset, words;
        const char *access;
    } registers[] = {
#define SPM_REGISTER(name, offset, words, access, meaning) {offset, words, access},
#include "rtl/regs/spm_regs.def"
    };
    size_t index;

    do {
        index = fuzz_below(sizeof registers / sizeof *registers);
    } while (!strchr(registers[index].access, 'w') && fuzz_below(3));
    return REGISTERS + registers[index].offset + 4 * fuzz_below(registers[index].words);
}

static void set_register(uint32_t offset, uint32_t value)
{
    add_step(11 << 20 | 10 << 15 | 2 << 12 | 0x23, REGISTERS + offset, value);
}

/* Single writes would seldom add up to a copy that is accepted. */
static void add_copy(void)
{
    bool inwards = fuzz_below(2);

    set_register(SPM_REG_DIRECT_WAYS, 1 + fuzz_below(3));
    set_register(inwards ? SPM_REG_DMA_SOURCE : SPM_REG_DMA_DESTINATION, any_address());
    set_register(inwards ? SPM_REG_DMA_DESTINATION : SPM_REG_DMA_SOURCE, DIRECT + fuzz_below(999));
    set_register(SPM_REG_DMA_BYTES, fuzz_below(4) ? fuzz_below(300) : fuzz_word());
    set_register(SPM_REG_DMA_ROWS, fuzz_below(8) ? 1 + fuzz_below(3) : fuzz_word());
    set_register(SPM_REG_DMA_START, 0);
}

/* Likewise for a page with stamps, whose directory is as wild as the page tables. */
static void add_tracking(void)
{
    uint32_t address = any_address();

    set_register(SPM_REG_MEMO_DIRECTORY, (DATA + 4096 * fuzz_below(4)) | 1);
    set_register(SPM_REG_MEMO_OPERAND, address);
    set_register(SPM_REG_MEMO_INDEX, fuzz_word());
    add_step(11 << 20 | 10 << 15 | 0x23, address, 0);
}

static void add_register_step(void)
{
    const uint32_t load = 10 << 15 | 12 << 7 | 0x03;
    const uint32_t store = 11 << 20 | 10 << 15 | 0x23;
    const uint32_t word = 2 << 12;
    uint32_t value = fuzz_below(3) ? fuzz_word() : any_address();

    switch (fuzz_below(14)) {
    case 13:
        (fuzz_below(2) ? add_copy : add_tracking)();
        break;
    case 0:
        add_step(11 << 20 | 10 << 15 | fuzz_below(8) << 12 | 12 << 7 | 0x0b, any_address(), value);
        break;
    case 1:
    case 2:
        add_step(load | fuzz_below(3) << 12, any_address(), 0);
        break;
    case 3:
    case 4:
        add_step(store | fuzz_below(3) << 12, any_address(), any_entry());
        break;
    case 5:
        add_step(load | word, any_register(), 0);
        break;
    default: {
        uint32_t address = any_register();

        if (address == REGISTERS + SPM_REG_DTLB_SATP && fuzz_below(4)) {
            value = 0x80000000 | DATA >> 12;
        } else if (address == REGISTERS + SPM_REG_MEMO_DIRECTORY && fuzz_below(4)) {
            value = (DATA + 4096 * fuzz_below(4)) | 1;
        }
        add_step(store | word, address, value);
    }
    }
}

/* The mailbox is left out: tests/harness/host fuzzes that, in a folder of its own. */
static void add_random_step(void)
{
    static const uint32_t devices[] = {0x41002000, 0x41010000, 0x41014000, 0x4101bff8,
                                       CODE + 0x200};
    static const uint32_t opcodes[] = {0x03, 0x0b, 0x0f, 0x13, 0x23, 0x2f, 0x33, 0x63, 0x73, 0x73};
    uint32_t bits = fuzz_bits();

    if (fuzz_below(4)) {
        bits = (bits & 0xfe007f80) | 11 << 20 | 10 << 15 | FUZZ_PICK(opcodes);
        bits &= fuzz_below(2) ? 0x01fff07f : ~0U;
    }
    if ((bits & 0x7f) == 0x73 && fuzz_below(2)) {
        bits = (bits & 0xfffff) | (FUZZ_PICK(((uint32_t[]){0x300, 0x304, 0x320, 0xb00}))) << 20;
    }
    add_step(bits, fuzz_below(2) ? FUZZ_PICK(devices) + fuzz_below(8) : any_address(), fuzz_word());
}

static bool is_over(void *context, uint64_t cycle)
{
    *(bool *)context = cycle >= MOST_CYCLES;
    return cycle >= MOST_CYCLES;
}

TEST survives(const char *engine, const char *preset, void (*add)(void))
{
    static uint32_t tables[TABLE_WORDS];
    bool cancelled = false;
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);
    spmkit_options options = {
        .engine = engine, .program = program, .cancelled = is_over, .context = &cancelled};

    spmkit_config_load(config, preset, &error);

    spmkit *simulation = spmkit_create(config, &options, &error);

    ASSERTm(error.message, simulation);
    for (code_words = 0; code_words < sizeof code / sizeof *code;) {
        add();
    }
    for (size_t i = 0; i < TABLE_WORDS; i++) {
        tables[i] = any_entry();
    }
    tables[REGISTERS >> 22] = REGISTERS >> 2 | 0xcf;
    ASSERT(spmkit_poke(simulation, CODE + FIRST_STEP, code, sizeof code, &error));
    ASSERT(spmkit_poke(simulation, DATA, tables, sizeof tables, &error));
    ASSERT(spmkit_poke(simulation, CODE + FIRST_STEP + sizeof code, &(uint32_t){0x6f}, 4, &error));

    spmkit_outcome outcome = spmkit_run(simulation, MOST_CYCLES);
    spmkit_statistics statistics;

    ASSERTm(outcome.message, outcome.stop != SPMKIT_FAILED || cancelled);
    spmkit_read_statistics(simulation, &statistics);
    ASSERT_GT(statistics.whole.instructions, 5);
    for (size_t i = 0; i < SPMKIT_MAX_COUNTERS; i++) {
        reached.counters[i] += statistics.whole.counters[i];
    }
    spmkit_destroy(simulation);
    spmkit_config_destroy(config);
    PASS();
}

FUZZER(registers_on_the_model, 150)
{
    static const char *const presets[] = {"default", "default", "default", "a3", "cache", "ideal"};

    return survives("model", FUZZ_PICK(presets), add_register_step);
}

FUZZER(registers_in_lockstep, 25)
{
    return survives("lockstep", fuzz_below(4) ? "default" : "a3", add_register_step);
}

FUZZER(random_code, 200)
{
    return survives("model", fuzz_below(2) ? "default" : "ideal", add_random_step);
}

TEST the_rounds_reached_each_block(void)
{
    static const char *const events[] = {"write_backs", "copy_bytes",         "dtlb_misses",
                                         "stamps",      "markov_transitions", "prefetches_issued"};

    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        ASSERTm(events[i], spmkit_counter(&reached, events[i]) > 0);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    program = assemble(skeleton);
    if (chdir(scratch_path("")) != 0) {
        return EXIT_FAILURE;
    }
    RUN_TEST(registers_on_the_model);
    RUN_TEST(registers_in_lockstep);
    RUN_TEST(random_code);
    RUN_TEST(the_rounds_reached_each_block);
    GREATEST_MAIN_END();
}
