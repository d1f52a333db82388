#include <stdlib.h>

#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"
#include "sw/predict/rules.h"

int bind_command(int argc, char **argv)
{
    const struct flag flags[] = {{NULL}};
    const struct syntax syntax = {
        .usage = "bind PROG.elf",
        .description =
            "Writes this link's addresses into the heap predictor of a program that was built\n"
            "from `spmkit optimize --emit`. Until then it predicts by size alone. `spmkit cc`\n"
            "does this by itself.",
        .examples = "  spmkit bind prog.elf\n",
        .needs_program = true,
        .flags = flags,
    };
    struct system_options options;
    spmkit_error error;
    bool is_bound;

    options_parse(&syntax, argc, argv, &options);

    const char *program = options.programs.items[0];
    struct image *image = image_open(program, &error);

    if (!image) {
        give_up("%s", error.message);
    }
    image_close(image);
    if (!rules_bind(program, &is_bound, &error)) {
        give_up("%s: %s", program, error.message);
    }
    if (!is_bound) {
        complain("%s has no heap predictor, or is stripped; it stays as it is", program);
    }
    options_free(&options);
    return EXIT_SUCCESS;
}
