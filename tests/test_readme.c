#include "greatest.h"
#include "tests/support/shell.h"

TEST the_first_example_runs_as_typed(void)
{
    struct outcome run = shell("cd $SCRATCH && ln -s \"$ROOT/build\" build && "
                               "sed -n '/^cat > prog.c/,/^```/p' \"$ROOT/README.md\" | "
                               "sed '$d' >example.sh && sh -e example.sh");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "2382278259\n2382278259\n");
    ASSERT_CONTAINS(run.out, "best cache");
    ASSERT_CONTAINS(run.err, "hit rate");
    ASSERT_CONTAINS(run.err, "ahead: applied");
    PASS();
}

TEST the_tutorial_runs_as_typed(void)
{
    struct outcome run = shell("mkdir $SCRATCH/tutorial && cd $SCRATCH/tutorial && "
                               "ln -s \"$ROOT/sim\" sim && "
                               "sed -n '/^```sh/,/^```/{/^```/!p}' \"$ROOT/docs/tutorial.md\" "
                               ">steps.sh && sh -e steps.sh");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "applied: prefetch counts[slot_of(visitors[i])]");
    ASSERT_CONTAINS(run.out, "The smallest scratchpad");
    PASS();
}

TEST every_page_is_listed_and_every_link_leads_somewhere(void)
{
    ASSERT_STR_EQ("", shell("for page in docs/*.md; do grep -qF \"($page)\" README.md || "
                            "echo $page; done")
                          .out);
    ASSERT_STR_EQ("", shell("for page in README.md docs/*.md; do\n"
                            "    for link in $(grep -oP '\\]\\(\\K[^)#:]+(?=[)#])' $page); do\n"
                            "        [ -e $(dirname $page)/$link ] || echo $page: $link\n"
                            "    done\n"
                            "done")
                          .out);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(the_first_example_runs_as_typed);
    RUN_TEST(the_tutorial_runs_as_typed);
    RUN_TEST(every_page_is_listed_and_every_link_leads_somewhere);
    GREATEST_MAIN_END();
}
