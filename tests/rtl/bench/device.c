#include "tests/rtl/bench/device.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>

#include "rtl/regs/spm_regs.h"
#include "tests/support/shell.h"

const struct device_ops *device_load(const char *name)
{
    const char *folder = getenv("DEVICES") ? getenv("DEVICES") : "build/tests/rtl/devices";
    void *library = dlopen(formatted("%s/%s.so", folder, name), RTLD_NOW);
    const struct device_ops *ops = library ? dlsym(library, "bench_device") : NULL;

    if (!ops) {
        errx(EXIT_FAILURE, "%s", dlerror());
    }
    return ops;
}

static uint32_t parameter(const char *text, const char *name)
{
    const char *flag = formatted("-G%s=", name);
    const char *found = strstr(text, flag);

    if (!found) {
        errx(EXIT_FAILURE, "a geometry lacks %s", flag);
    }
    return strtoul(found + strlen(flag), NULL, 0);
}

struct geometry geometry_load(const char *name)
{
    const char *text = file_contents(formatted("tests/rtl/geometries/%s.f", name), NULL);

    return (struct geometry){
        .size_bytes = parameter(text, "SizeBytes"),
        .block_bytes = parameter(text, "BlockBytes"),
        .ways = parameter(text, "Ways"),
        .way_bytes = parameter(text, "SizeBytes") / parameter(text, "Ways"),
        .beat_bytes = parameter(text, "BeatBytes"),
        .max_burst_beats = parameter(text, "MaxBurstBeats"),
        .reads = parameter(text, "Reads"),
        .copy_queue = parameter(text, "CopyQueue"),
        .counter_bits = parameter(text, "CounterBits"),
        .dtlb_entries = parameter(text, "DtlbEntries"),
        .sub_pages = parameter(text, "SubPages"),
        .stamp_bits = parameter(text, "StampBits"),
        .features = parameter(text, "Predictors") |
                    (parameter(text, "CopyQueue") > 0 ? SPM_FEATURE_COPY : 0) |
                    (parameter(text, "MarkovRows") > 0 ? SPM_FEATURE_MARKOV : 0) |
                    (parameter(text, "DtlbEntries") > 0 ? SPM_FEATURE_DTLB : 0),
        .direct_base = parameter(text, "DirectBase"),
        .register_base = parameter(text, "RegisterBase"),
        .cacheable_first = parameter(text, "CacheableFirst"),
        .cacheable_last = parameter(text, "CacheableLast"),
    };
}
