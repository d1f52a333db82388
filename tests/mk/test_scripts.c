#include "greatest.h"
#include "tests/support/shell.h"

/* Runs packages.sh on a PATH that holds only stand-ins, which log their arguments. */
static struct outcome packages(const char *stand_ins, int user_id, const char *arguments)
{
    return shell("cd $SCRATCH && rm -rf bin && mkdir bin && : >log\n"
                 "for name in %s; do\n"
                 "    printf '#!/bin/sh\\necho %%s \"$@\" >>log\\n' $name >bin/$name\n"
                 "done\n"
                 "printf '#!/bin/sh\\necho %d\\n' >bin/id && chmod +x bin/*\n"
                 "ln -s \"$(command -v env)\" bin/env\n"
                 "PATH=$SCRATCH/bin \"$ROOT/mk/packages.sh\" %s",
                 stand_ins, user_id, arguments);
}

static const char *logged(void)
{
    return file_contents(scratch_path("log"), NULL);
}

TEST installs_only_what_is_missing(void)
{
    ASSERT_STR_EQ("", packages("apt-get tool", 0, "have:tool").out);
    ASSERT_STR_EQ("", logged());

    struct outcome run = packages("apt-get tool", 0, "have:tool lack:other");
    ASSERT_EQ(0, run.status);
    ASSERT_STR_EQ("Installing missing packages: lack\n", run.out);
    ASSERT_CONTAINS(logged(), "\napt-get install ");
    ASSERT_CONTAINS(logged(), "=0 lack\n");
    PASS();
}

TEST uses_sudo_when_not_root(void)
{
    ASSERT_CONTAINS(packages("apt-get sudo", 1000, "lack:other").out, "with sudo: lack");
    ASSERT_CONTAINS(logged(), "sudo apt-get update");

    struct outcome run = packages("apt-get", 1000, "lack:other");
    ASSERT_EQ(1, run.status);
    ASSERT_CONTAINS(run.err, "As root, run: apt-get install lack");
    PASS();
}

TEST lists_the_packages_on_other_systems(void)
{
    struct outcome run = packages("", 0, "one:first two:second.h");

    ASSERT_EQ(1, run.status);
    ASSERT_CONTAINS(run.err, "Debian packages: one two\n");
    PASS();
}

TEST the_runner_counts_failures_and_crashes(void)
{
    struct outcome run =
        shell("cd $SCRATCH && runner=\"$ROOT/tests/support/runner.sh\"\n"
              "\"$runner\" run a.log sh -c 'echo Pass: 3, fail: 2, skip: 1.; exit 1'\n"
              "\"$runner\" run b.log sh -c 'printf unfinished; kill -KILL $$'\n"
              "\"$runner\" run c.log true\n"
              "\"$runner\" total a.log b.log c.log");

    ASSERT_EQ(1, run.status);
    ASSERT_CONTAINS(run.out, "unfinished");
    ASSERT_CONTAINS(run.out, "\n1 skipped\n4 passed, 3 failed\n");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(installs_only_what_is_missing);
    RUN_TEST(uses_sudo_when_not_root);
    RUN_TEST(lists_the_packages_on_other_systems);
    RUN_TEST(the_runner_counts_failures_and_crashes);
    GREATEST_MAIN_END();
}
