/* What a model-only predictor sees, and how the commands treat one. */
#include "greatest.h"
#include "harness/memory/backing.h"
#include "model/subsystem.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define BASE 0x80000000U
#define STRIDE "--config cache --set prefetch.model=stride"

/* Walks a shuffled list twice the size of the SRAM, with some work on each node. */
static const char source[] =
    "struct node { struct node *volatile next; int pad[7]; } nodes[4096];\n"
    "int main(void) {\n"
    "    unsigned at = 0;\n"
    "    for (int i = 0; i < 4096; i++, at = (at * 77 + 13) % 4096)\n"
    "        nodes[at].next = &nodes[(at * 77 + 13) % 4096];\n"
    "    struct node *node = nodes;\n"
    "    for (int i = 0; i < 4 * 4096; i++) {\n"
    "        node = node->next;\n"
    "        for (volatile int work = 0; work < 20; work++) {}\n"
    "    }\n"
    "    return node != nodes;\n"
    "}\n";

static const char *program;
static struct subsystem *spm;
static struct lookaside lookaside;
static struct observation accessed, loaded;
static uint32_t wanted_address, wanted_blocks;

static void on_access(void *state, const struct observation *seen, struct predictor_port *port)
{
    (void)state;
    accessed = *seen;
    for (; wanted_blocks > 0; wanted_blocks--, wanted_address += 4096 + port->block_bytes) {
        port->request(port, wanted_address);
    }
}

static void on_loaded(void *state, const struct observation *seen, struct predictor_port *port)
{
    (void)state;
    (void)port;
    loaded = *seen;
}

static void start_recorder(void)
{
    static const struct predictor recorder = {.on_access = on_access, .on_loaded = on_loaded};
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);

    spmkit_config_set(config, "prefetch.model", "stride", &error);
    spm = subsystem_create(config, backing_create(&error), &lookaside);
    spm->plugin.predictor = &recorder;
    spmkit_config_destroy(config);
}

static void stop_recorder(void)
{
    backing_destroy(spm->offchip.bytes);
    subsystem_destroy(spm);
}

static uint64_t load(uint64_t cycle, uint32_t address, uint8_t byte_enable)
{
    struct access access = {
        .cycle = cycle, .address = address, .pc = 0x1234, .byte_enable = byte_enable};

    return subsystem_access(spm, &access).cycle;
}

TEST a_miss_is_seen_at_once_and_its_data_when_they_arrive(void)
{
    start_recorder();
    memcpy(spm->offchip.bytes + BASE, "\x11\x22\x33\x84", 4);

    uint64_t arrival = load(10, BASE, 0xc);

    ASSERT_GT(arrival, 210);
    ASSERT_EQ(OUTCOME_MISS, accessed.outcome);
    ASSERT_EQ(11, accessed.cycle);
    ASSERT_EQ(0x1234, accessed.pc);
    ASSERT_EQ(BASE + 2, accessed.address);
    ASSERT_EQ(2, accessed.size_bytes);
    ASSERT_EQ(0, accessed.data);
    ASSERT_EQ(arrival, loaded.cycle);
    ASSERT_EQ(arrival - 11, loaded.stall_cycles);
    ASSERT_EQ(0x8433, loaded.data);

    subsystem_access(
        spm,
        &(struct access){
            .cycle = 1000, .address = BASE, .data = 0xaabbccdd, .byte_enable = 2, .write = true});
    ASSERT_EQ(OUTCOME_HIT, accessed.outcome);
    ASSERT(accessed.write);
    ASSERT_EQ(0xcc, accessed.data);
    ASSERT_EQ(arrival, loaded.cycle);
    ASSERT_EQ(LOOKASIDE_EMPTY, lookaside_entry(&lookaside, BASE)->load_granule);
    stop_recorder();
    PASS();
}

TEST requests_share_the_queue_and_its_limit(void)
{
    start_recorder();
    wanted_address = BASE + 4096;
    wanted_blocks = PREFETCH_QUEUE_DEPTH + 5;
    load(10, BASE, 0xf);

    ASSERT_EQ(5001, load(5000, BASE + 4096, 0xf));
    ASSERT_EQ(OUTCOME_FIRST_USE, accessed.outcome);
    load(5010, BASE + 4096, 0xf);
    ASSERT_EQ(OUTCOME_HIT, accessed.outcome);
    ASSERT_EQ(PREFETCH_QUEUE_DEPTH, spm->counters[SPM_COUNTER_PREFETCHES_ISSUED]);
    ASSERT_EQ(5, spm->counters[SPM_COUNTER_PREFETCHES_DROPPED]);
    ASSERT_EQ(1, spm->counters[SPM_COUNTER_PREFETCHES_USEFUL]);
    stop_recorder();
    PASS();
}

TEST run_picks_the_model_and_marks_the_predictor(void)
{
    struct outcome run = shell("spmkit run " STRIDE " --json $SCRATCH/r.json %s", program);
    json_t *document = scratch_json("r.json");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "stride (model only)");
    ASSERT_STR_EQ("model", string_at(document, "engine"));
    ASSERT_STR_EQ("stride", string_at(document, "config/prefetch.model"));
    ASSERT(json_is_true(json_at(document, "model_only")));
    ASSERT_GT(number_at(document, "predictor_bytes"), 4096);

    shell("spmkit run --engine model --config cache --json $SCRATCH/r.json %s", program);
    ASSERT(json_is_false(json_at(scratch_json("r.json"), "model_only")));
    PASS();
}

TEST hardware_refuses_it(const char *command)
{
    struct outcome run = shell("spmkit %s " STRIDE, command);

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "'stride' is model-only");
    PASS();
}

TEST a_configuration_file_keeps_its_name(void)
{
    struct outcome run = shell("spmkit export --set prefetch.model=Stride -o $SCRATCH/s.ini && "
                               "spmkit export --config $SCRATCH/s.ini");

    ASSERT_CONTAINS(run.out, "\nprefetch.model = stride\n");
    run = shell("spmkit export --set prefetch.model=1");
    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "prefetch.model cannot be '1'");
    PASS();
}

TEST the_guide_works_as_typed_in_a_copy(void)
{
    struct outcome run = shell(
        "mkdir -p $SCRATCH/copy/build && cp -a build/obj $SCRATCH/copy/build && "
        "cp -a Makefile firmware harness mk model rtl sim sw $SCRATCH/copy && "
        "cd $SCRATCH/copy && cp %s prog.elf && unset MAKEFLAGS MAKELEVEL && "
        "cp model/predictors/stride.c model/predictors/my-stride.c && "
        "sed -n '/^```sh/,/^```$/{/^```/!p}' \"$ROOT/docs/writing-a-predictor.md\" | sh -e && "
        "build/spmkit compare --quick --config cache --set prefetch.model=pointer "
        "--json $SCRATCH/c.json prog.elf && "
        "build/spmkit run --set prefetch.model=my-stride prog.elf",
        program);
    json_t *yours = json_at(scratch_json("c.json"), "programs/0/variants/yours (model only)");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "yours (model only)");
    ASSERT_CONTAINS(run.err, "my-stride (model only)");
    ASSERT(json_is_true(json_at(yours, "model_only")));
    ASSERT_GT(number_at(yours, "speedup"), 1.3);

    run = shell("cd $SCRATCH/copy && rm model/predictors/pointer.c && unset MAKEFLAGS MAKELEVEL && "
                "make build/spmkit && build/spmkit export --set prefetch.model=pointer");
    ASSERT_CONTAINS(run.err, "prefetch.model cannot be 'pointer'");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    program = compile_firmware("list", source, "");
    RUN_TEST(a_miss_is_seen_at_once_and_its_data_when_they_arrive);
    RUN_TEST(requests_share_the_queue_and_its_limit);
    RUN_TEST(run_picks_the_model_and_marks_the_predictor);
    RUN_TEST1(hardware_refuses_it, formatted("run --engine rtl %s", program));
    RUN_TEST1(hardware_refuses_it, formatted("run --engine lockstep %s", program));
    RUN_TEST1(hardware_refuses_it, formatted("run --engine soc %s", program));
    RUN_TEST1(hardware_refuses_it, "export -o $SCRATCH/x.sv");
    RUN_TEST1(hardware_refuses_it, "export -o $SCRATCH/x.c");
    RUN_TEST(a_configuration_file_keeps_its_name);
    RUN_TEST(the_guide_works_as_typed_in_a_copy);
    GREATEST_MAIN_END();
}
