#include "greatest.h"
#include "spmkit.h"
#include "tests/support/shell.h"

TEST prints_its_version(void)
{
    struct outcome run = shell("spmkit --version");

    ASSERT_EQ(0, run.status);
    ASSERT_STR_EQ("spmkit " SPMKIT_VERSION "\n", run.out);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(prints_its_version);
    GREATEST_MAIN_END();
}
