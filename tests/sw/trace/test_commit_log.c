#include "greatest.h"
#include "tests/harness/simulation/rig.h"

/* Spike writes the same lines for these instructions. The ecall does not retire. */
TEST logs_each_kind_of_instruction(const char *engine)
{
    const char *program = assemble("li a0, 0x80100000; .option rvc; c.li a1, -2; .option norvc\n"
                                   "sb a1, 5(a0); lh t1, 4(a0); lw zero, 0(a0)\n"
                                   "amoadd.w a4, a1, (a0); lr.w a4, (a0)\n"
                                   "sc.w a4, a1, (a0); sc.w a4, a1, (a0)\n"
                                   ".option rvc; c.nop; .option norvc; la t0, 1f\n"
                                   "csrrw a5, mtvec, t0; csrr a5, mtvec; ecall\n"
                                   "1: la t0, 2f; csrw mepc, t0; mret\n"
                                   "2: beq a0, a1, 2b");
    struct outcome run = shell("spmkit run -q --engine %s --log-commits $SCRATCH/log %s && "
                               "head -n 19 $SCRATCH/log | sed 's/^core   0: 3 0x800000//'",
                               engine, program);

    ASSERT_STR_EQ("00 (0x80100537) x10 0x80100000\n"
                  "04 (0x55f9) x11 0xfffffffe\n"
                  "06 (0x00b502a3) mem 0x80100005 0xfe\n"
                  "0a (0x00451303) x6  0xfffffe00 mem 0x80100004\n"
                  "0e (0x00052003) mem 0x80100000\n"
                  "12 (0x00b5272f) x14 0x00000000 mem 0x80100000 mem 0x80100000 0xfffffffe\n"
                  "16 (0x1005272f) x14 0xfffffffe mem 0x80100000\n"
                  "1a (0x18b5272f) x14 0x00000000 mem 0x80100000 0xfffffffe\n"
                  "1e (0x18b5272f) x14 0x00000001\n"
                  "22 (0x0001)\n"
                  "24 (0x00000297) x5  0x80000024\n"
                  "28 (0x01428293) x5  0x80000038\n"
                  "2c (0x305297f3) x15 0x00000000 c773_mtvec 0x80000038\n"
                  "30 (0x305027f3) x15 0x80000038\n"
                  "38 (0x00000297) x5  0x80000038\n"
                  "3c (0x01028293) x5  0x80000048\n"
                  "40 (0x34129073) c833_mepc 0x80000048\n"
                  "44 (0x30200073) c768_mstatus 0x00001880 c784_mstatush 0x00000000\n"
                  "48 (0x00b50063)\n",
                  run.out);
    PASS();
}

TEST a_log_that_is_lost_is_an_error(void)
{
    const char *program = assemble("nop");
    struct outcome full = shell("spmkit run -q --log-commits /dev/full %s", program);

    ASSERT_EQ(125, full.status);
    ASSERT_CONTAINS(full.err, "cannot write /dev/full: No space left");
    ASSERT_CONTAINS(shell("spmkit run --log-commits %s %s", program, program).err, "is an input");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(logs_each_kind_of_instruction, "rtl");
    RUN_TEST1(logs_each_kind_of_instruction, "model");
    RUN_TEST(a_log_that_is_lost_is_an_error);
    GREATEST_MAIN_END();
}
