/* Impossible parameters stop elaboration with their own message, and the extremes elaborate. */
#include "greatest.h"
#include "tests/rtl/bench/random.h"
#include "tests/support/shell.h"

static const struct refusal {
    const char *flags, *message;
} refusals[] = {
    {"-GSizeBytes=49152", "SizeBytes must be a power of two"},
    {"-GSizeBytes=512", "SizeBytes must be a power of two"},
    {"-GSizeBytes=0", "SizeBytes must be a power of two"},
    {"-GWays=0", "Ways must be 1, 2, 4, 8 or 16"},
    {"-GWays=3", "Ways must be 1, 2, 4, 8 or 16"},
    {"-GWays=32", "Ways must be 1, 2, 4, 8 or 16"},
    {"-GBlockBytes=0", "BlockBytes must be a power of two"},
    {"-GBlockBytes=48", "BlockBytes must be a power of two"},
    {"-GBlockBytes=8192", "BlockBytes must be a power of two"},
    {"-GBeatBytes=0", "BeatBytes must be 4, 8, 16 or 32"},
    {"-GBeatBytes=2", "BeatBytes must be 4, 8, 16 or 32"},
    {"-GBeatBytes=64 -GBlockBytes=128", "BeatBytes must be 4, 8, 16 or 32"},
    {"-GMaxBurstBeats=512", "MaxBurstBeats must be a power of two"},
    {"-GMaxBurstBeats=0", "MaxBurstBeats must be a power of two"},
    {"-GSizeBytes=4096 -GBlockBytes=1024", "A way must hold two blocks"},
    {"-GBeatBytes=32", "A block must hold two beats"},
    {"-GReads=1", "Reads must be a power of two"},
    {"-GReads=6", "Reads must be a power of two"},
    {"-GWrites=1", "Writes must be a power of two"},
    {"-GCopyQueue=1", "CopyQueue must be 0, 2, 4, 8 or 16"},
    {"-GMarkovRows=1000", "MarkovRows must be 0, or a power of two"},
    {"-GPredictors=2", "Predictors must be made of"},
    {"-GDtlbEntries=1", "DtlbEntries must be 0 or a power of two"},
    {"-GSubPages=3", "SubPages must be a power of two"},
    {"-GStampBits=25", "StampBits must be from 4 to 24"},
    {"-GCounterBits=65", "CounterBits must be from 16 to 64"},
    {"-GDirectBase=0x40001000", "DirectBase must be a multiple of SizeBytes"},
    {"-GRegisterBase=0x41000800", "RegisterBase must be a multiple of 4 KiB"},
    {"-GRegisterBase=0x4000f000", "The windows at DirectBase and RegisterBase overlap"},
    {"-GSizeBytes=1024 -GDirectBase=0x41000c00", "The windows at DirectBase and RegisterBase"},
    {"-GCacheableFirst=0x100", "must be whole 4 KiB pages"},
    {"-GCacheableLast=0x10000", "must be whole 4 KiB pages"},
    {"-GCacheableFirst=0x2000 -GCacheableLast=0xfff", "must be whole 4 KiB pages"},
};

static struct outcome elaborate(const char *flags)
{
    return shell("verilator --lint-only --top-module spm_subsystem -f rtl/spm_subsystem.f %s",
                 flags);
}

TEST is_refused(const struct refusal *refusal)
{
    struct outcome outcome = elaborate(refusal->flags);

    greatest_set_test_suffix(refusal->flags);
    ASSERT_CONTAINS(outcome.err, refusal->message);
    ASSERT_NEQ(0, outcome.status);
    PASS();
}

TEST is_accepted(const char *flags)
{
    struct outcome outcome = elaborate(formatted("-Wall %s", flags));

    greatest_set_test_suffix(flags);
    ASSERT_STR_EQ("", outcome.err);
    ASSERT_EQ(0, outcome.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        RUN_TEST1(is_refused, &refusals[i]);
    }
    RUN_TEST1(is_accepted,
              "-GSizeBytes=1024 -GWays=1 -GBlockBytes=16 -GBeatBytes=4 -GReads=2 "
              "-GWrites=2 -GCopyQueue=0 -GMaxBurstBeats=1 -GCounterBits=16 -GPredictors=0x7c "
              "-GDtlbEntries=2 -GSubPages=1 -GStampBits=4");
    RUN_TEST1(is_accepted,
              "-GSizeBytes=16777216 -GWays=16 -GBlockBytes=4096 -GBeatBytes=32 "
              "-GReads=32 -GWrites=32 -GCopyQueue=16 -GMarkovRows=65536 -GPredictors=0x7c "
              "-GDtlbEntries=32 -GSubPages=128");
    GREATEST_MAIN_END();
}
