#include "greatest.h"
#include "tests/support/shell.h"

static const char *build(const char *flags)
{
    return compile_firmware(
        "track", "#include <track.c>\n",
        formatted("-I tests/firmware/programs -Wall -Wextra -Wshadow -Werror %s", flags));
}

TEST passes(const char *flags, const char *system, const char *arguments)
{
    struct outcome run =
        shell("spmkit run --dir $SCRATCH %s %s -- %s", system, build(flags), arguments);

    ASSERT_EQm(formatted("%s%s", run.out, run.err), 0, run.status);
    ASSERT_STR_EQ("ok\n", run.out);
    PASS();
}

TEST the_instructions_are_illegal_without_the_unit(void)
{
    struct outcome run = shell(
        "spmkit run --config cache %s",
        compile_firmware("illegal",
                         "#include <spm_stamps.h>\nint main(void) { return spm_num_stores(); }\n",
                         "-DSPM_CUSTOM_INSTRUCTIONS"));

    ASSERT_EQ(125, run.status);
    ASSERT(strstr(run.err, "dtlb.entries") != NULL);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TESTp(passes, "", "--engine lockstep", "");
    RUN_TESTp(passes, "", "--engine soc", "");
    RUN_TESTp(passes, "-DSPM_CUSTOM_INSTRUCTIONS", "--engine lockstep", "");
    RUN_TESTp(passes, "",
              "--engine model --set dtlb.entries=2 --set memo.sub_pages=64 "
              "--set map.cacheable_first=0x100000",
              "");
    RUN_TESTp(passes, "", "--engine model --set memo.counter_bits=7", "");
    RUN_TESTp(passes, "", "--engine model --config cache", "none");
    RUN_TESTp(passes, "", "--config ideal", "none");
    RUN_TEST(the_instructions_are_illegal_without_the_unit);
    GREATEST_MAIN_END();
}
