/* The `rtl` engine's bus checkers. */
#include "greatest.h"
#include "harness/engine/engine.h"
#include "harness/memory/backing.h"
#include "tests/support/shell.h"

TEST an_assertion_stops_its_own_engine_alone(void)
{
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);
    struct engine_options options = {.config = config, .memory = backing_create(&error)};
    struct engine *older = engine_create("rtl", &options, &error);
    struct engine *newer = engine_create("rtl", &options, &error);

    ASSERT(older != NULL && newer != NULL);
    ASSERT(older->ops->access(older, &(struct access){.address = 0x80000000}).error);
    ASSERT_CONTAINS(older->failure.message, "no byte is enabled");
    ASSERT(!newer->ops->access(newer, &(struct access){.byte_enable = 0xf}).error);

    older->ops->destroy(older);
    newer->ops->destroy(newer);
    backing_destroy(options.memory);
    spmkit_config_destroy(config);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(an_assertion_stops_its_own_engine_alone);
    GREATEST_MAIN_END();
}
