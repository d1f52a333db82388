/* What each instruction computes. The assembler is the reference for encodings. */
#include "greatest.h"
#include "harness/core/decode.h"
#include "tests/harness/simulation/rig.h"

#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const int64_t operands[] = {0,  1,     -1,   2,         -7,        31,
                                   33, -2048, 2047, INT32_MIN, INT32_MAX, 0x12345678};

/* From the ISA manual, in wider arithmetic: `a` and `b` are signed, `ua` and `ub` not. */
static uint32_t reference(const char *name, int64_t a, int64_t b)
{
    uint64_t ua = (uint32_t)a;
    uint64_t ub = (uint32_t)b;
    const struct {
        const char *name;
        uint64_t value;
    } results[] = {
        {"add", ua + ub},
        {"sub", ua - ub},
        {"sll", ua << (ub & 31)},
        {"srl", ua >> (ub & 31)},
        {"sra", (uint64_t)a >> (ub & 31)},
        {"slt", a < b},
        {"sltu", ua < ub},
        {"xor", ua ^ ub},
        {"or", ua | ub},
        {"and", ua & ub},
        {"mul", ua * ub},
        {"mulh", (uint64_t)(a * b) >> 32},
        {"mulhsu", (uint64_t)a * ub >> 32},
        {"mulhu", ua * ub >> 32},
        {"div", b == 0 ? -1 : a / b},
        {"divu", b == 0 ? UINT32_MAX : ua / ub},
        {"rem", b == 0 ? a : a % b},
        {"remu", b == 0 ? ua : ua % ub},
        {"swap", ub},
        {"min", a < b ? ua : ub},
        {"max", a > b ? ua : ub},
        {"minu", ua < ub ? ua : ub},
        {"maxu", ua > ub ? ua : ub},
        {"beq", a == b},
        {"bne", a != b},
        {"blt", a < b},
        {"bge", a >= b},
        {"bltu", ua < ub},
        {"bgeu", ua >= ub},
    };

    for (size_t i = 0; i < COUNT(results); i++) {
        if (strcmp(results[i].name, name) == 0) {
            return (uint32_t)results[i].value;
        }
    }
    abort();
}

/* `form` takes a0 and a1, or the constant B, and leaves its result in a2. NAME is the operation. */
static const char *run_on_all_operands(const char *names, const char *form, int64_t least_b,
                                       int64_t most_b)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    char *list = strdup(names);

    fprintf(stream, ".macro try NAME, B; %s; .endm\n", form);
    for (char *name = strtok(list, " "); name != NULL; name = strtok(NULL, " ")) {
        for (size_t i = 0; i < COUNT(operands) * COUNT(operands); i++) {
            int64_t a = operands[i / COUNT(operands)];
            int64_t b = operands[i % COUNT(operands)];

            if (b >= least_b && b <= most_b) {
                fprintf(stream, "li a0, %d; li a1, %d; try %s, %d; expect a2, %u\n", (int)a, (int)b,
                        name, (int)b, reference(name, a, b));
            }
        }
    }
    fclose(stream);

    const char *result = run_assembly(IDEAL, text);

    free(text);
    free(list);
    return result;
}

TEST register_operations(void)
{
    ASSERT_STR_EQ("exit 0", run_on_all_operands("add sub sll srl sra slt sltu xor or and mul mulh "
                                                "mulhsu mulhu div divu rem remu",
                                                "\\NAME a2, a0, a1", INT32_MIN, INT32_MAX));
    PASS();
}

TEST immediate_operations(void)
{
    ASSERT_STR_EQ("exit 0", run_on_all_operands("add slt sltu xor or and", "\\NAME a2, a0, \\B",
                                                -2048, 2047));
    ASSERT_STR_EQ("exit 0", run_on_all_operands("sll srl sra", "\\NAME a2, a0, \\B", 0, 31));
    PASS();
}

TEST branches(void)
{
    ASSERT_STR_EQ("exit 0", run_on_all_operands(
                                "beq bne blt bge bltu bgeu",
                                "li a2, 1; \\NAME a0, a1, 1f; li a2, 0; 1:", INT32_MIN, INT32_MAX));
    PASS();
}

TEST atomics_return_the_old_word_and_store_the_new(void)
{
    ASSERT_STR_EQ("exit 0",
                  run_on_all_operands("add swap xor or and min max minu maxu",
                                      "li s0, DATA; sw a0, (s0); amo\\NAME\\().w a1, a1, (s0);"
                                      "beq a1, a0, 1f; jal x31, unmet; 1: lw a2, (s0)",
                                      INT32_MIN, INT32_MAX));
    PASS();
}

TEST program_passes(const char *text)
{
    ASSERT_STR_EQ("exit 0", run_assembly(IDEAL, text));
    PASS();
}

static const char store_conditional[] =
    "li s0, DATA; addi s1, s0, 4; li a1, 7\n"
    "sc.w a0, a1, (s0); expect a0, 1\n"
    "lr.w a0, (s0); expect a0, 0; sc.w a0, a1, (s1); expect a0, 1\n"
    "lr.w a0, (s0); sc.w a0, a1, (s0); expect a0, 0; lw a0, (s0); expect a0, 7\n"
    "sc.w a0, x0, (s0); expect a0, 1; lw a0, (s0); expect a0, 7\n";

/* The first pass goes through the engine, the second through the lookaside. */
static const char narrow_and_misaligned_accesses[] =
    "li s0, DATA + 4092; li s1, 2\n"
    "1: li a0, 0x8382f180; sw a0, (s0); li a0, 0x07868504; sw a0, 4(s0)\n"
    "lb a0, 1(s0); expect a0, -15; lbu a0, 1(s0); expect a0, 0xf1\n"
    "lh a0, 2(s0); expect a0, 0xffff8382; lhu a0, 1(s0); expect a0, 0x82f1\n"
    "lh a0, 3(s0); expect a0, 0x0483; lw a0, 1(s0); expect a0, 0x048382f1\n"
    "lw a0, 3(s0); expect a0, 0x86850483\n"
    "li a0, 0xddccbbaa; sw a0, 2(s0); sb a0, 0(s0); sh a0, 6(s0)\n"
    "lw a1, (s0); expect a1, 0xbbaaf1aa; lw a1, 4(s0); expect a1, 0xbbaaddcc\n"
    "sh a0, 3(s0); lw a1, 2(s0); expect a1, 0xddbbaaaa\n"
    "addi s1, s1, -1; bnez s1, 1b\n";

static const char x0_stays_zero[] =
    "li s0, DATA; sw s0, (s0); lw x0, (s0); lw x0, (s0); addi x0, s0, 1; lui x0, 1\n"
    "jal x0, 1f; 1: csrr x0, misa; fence; mv a0, x0; seqz a0, a0; beqz a0, unmet\n";

static const char jumps_link[] = "la ra, 1f + 1; jalr ra, ra; 2: j unmet\n"
                                 "1: expect ra, 2b; .option rvc; c.jal 3f; 4: j unmet\n"
                                 "3: expect ra, 4b; 5: auipc a0, 1; expect a0, 5b + 4096\n";

static const char code_changes_after_fence_i[] =
    "li s1, 0; li s2, 0; la s0, 2f\n"
    "1: slli a0, s1, 20; addi a0, a0, 0x513; sw a0, (s0); fence.i\n" /* li a0, s1 */
    "2: nop; add s2, s2, a0; addi s1, s1, 1; li a0, 100; bne s1, a0, 1b\n"
    "expect s2, 4950\n";

/* More blocks than the cache of decoded code holds, twice over. */
static const char large_program[] = "li s1, 2; 2: .rept 60000\n"
                                    "addi a0, a0, 1; beqz a0, 1f; j 1f; 1:\n"
                                    ".endr; addi s1, s1, -1; beqz s1, 3f; tail 2b\n"
                                    "3: expect a0, 120000\n";

/* Each line of `body` is assembled compressed and then in full, for every value of N. */
TEST compressed_form_expands(const char *body, int first, int last, int step)
{
    const char *form = formatted(".set N, %d; .rept %d; .if N; %s; .endif; .set N, N + %d; .endr",
                                 first, (last - first) / step + 1, body, step);
    spmkit *simulation = simulate(
        IDEAL, assemble(formatted(".option rvc; %s; .option norvc; full: %s", form, form)));
    uint32_t full;
    spmkit_error error;

    ASSERT(spmkit_symbol(simulation, "full", &full));
    for (uint32_t offset = 0; 0x80000000 + offset < full; offset += 2) {
        uint16_t half;
        uint32_t word;

        ASSERT(spmkit_peek(simulation, 0x80000000 + offset, &half, 2, &error));
        ASSERT(spmkit_peek(simulation, full + 2 * offset, &word, 4, &error));
        ASSERT_EQ_FMTm(body, word, expand_compressed(half), "%08x");
    }
    spmkit_destroy(simulation);
    PASS();
}

TEST reserved_encodings_are_illegal(void)
{
    static const uint32_t reserved[] = {
        0x0000,     0x0004,     0x2000,     0x6081,     0x6101,     0x9005,     0x9c01,
        0x1082,     0x4002,     0x8002,     0xe000,     0xffffffff, 0x00003003, 0x00003023,
        0x00002063, 0x00001067, 0x02001013, 0x40001033, 0x0000302f, 0x1010202f, 0x2800202f,
        0x10200073, 0x00004073, 0x0000200f, 0x0000003b,
    };

    for (size_t i = 0; i < COUNT(reserved); i++) {
        ASSERTm(formatted("%08x", reserved[i]), decode(reserved[i], 0).kind == OP_ILLEGAL);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(register_operations);
    RUN_TEST(immediate_operations);
    RUN_TEST(branches);
    RUN_TEST(atomics_return_the_old_word_and_store_the_new);
    RUN_TEST1(program_passes, store_conditional);
    RUN_TEST1(program_passes, narrow_and_misaligned_accesses);
    RUN_TEST1(program_passes, x0_stays_zero);
    RUN_TEST1(program_passes, jumps_link);
    RUN_TEST1(program_passes, code_changes_after_fence_i);
    RUN_TEST1(program_passes, large_program);
    RUN_TESTp(compressed_form_expands, "addi a3, sp, N", 4, 1020, 4);
    RUN_TESTp(compressed_form_expands, "addi sp, sp, N", -512, 496, 16);
    RUN_TESTp(compressed_form_expands, "lw s1, N(a4); sw a5, N(s0)", 0, 124, 4);
    RUN_TESTp(compressed_form_expands, "lw t6, N(sp); sw s5, N(sp)", 0, 252, 4);
    RUN_TESTp(compressed_form_expands, "addi t3, t3, N; li s7, N; andi a2, a2, N", -32, 31, 1);
    RUN_TESTp(compressed_form_expands, "lui t1, N & 0xfffff", -32, 31, 1);
    RUN_TESTp(compressed_form_expands, "slli t4, t4, N; srli a1, a1, N; srai s0, s0, N", 1, 31, 1);
    RUN_TESTp(compressed_form_expands,
              "j . + N; .ifdef full; jal . + N; .else; c.jal . + N; .endif", -2048, 2046, 2);
    RUN_TESTp(compressed_form_expands, "beqz a5, . + N; bnez s1, . + N", -256, 254, 2);
    RUN_TESTp(compressed_form_expands,
              "sub a0, a0, s1; xor a1, a1, a5; or s0, s0, a2; and a3, a3, a4; add t0, t0, t6;"
              "add s3, x0, t2; jr t1; jalr s4; ebreak",
              1, 1, 1);
    RUN_TEST(reserved_encodings_are_illegal);
    GREATEST_MAIN_END();
}
