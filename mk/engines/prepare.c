/* prepare PRESET... builds the `rtl` engine for each preset's hardware, by starting it once. */
#include <stdio.h>

#include "harness/engine/engine.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        spmkit_error error;
        spmkit_config *config = spmkit_config_create(&error);
        struct engine_options options = {.config = config};
        struct engine *engine = NULL;

        if (config != NULL && spmkit_config_load(config, argv[i], &error)) {
            engine = engine_create("rtl", &options, &error);
        }
        if (engine == NULL) {
            fprintf(stderr, "%s\n", error.message);
            spmkit_config_destroy(config);
            return 1;
        }
        engine->ops->destroy(engine);
        spmkit_config_destroy(config);
    }
    return 0;
}
