#include "harness/engine/rtl.h"

#include "harness/engine/verilated.h"

struct engine *rtl_engine_create(const struct engine_options *options, spmkit_error *error)
{
    struct boot_write writes[BOOT_MAX_WRITES];
    rtl_engine_start_function *start = NULL;

    *(void **)&start = verilated_symbol("rtl", "rtl_engine_start", options, NULL, 0, error);
    return start == NULL ? NULL : start(options, writes, boot_writes(options->config, writes));
}
