#include "sw/optimize/policy.h"

#include "sw/simulate/config.h"

/* A setting suits the training input more closely than a change to a loop does. */
#define LEAST_GAIN 0.015

#define ENABLES(change)                                                                            \
    "spm_write(SPM_REG_PREFETCH_ENABLE, spm_read(SPM_REG_PREFETCH_ENABLE) " change ");"

static const struct setting {
    unsigned group;
    const char *key; /* that must be set for it to change anything */
    const char *description;
    const char *statement;
} settings[] = {
    {1, "prefetch.throttle", "throttle predictors only below 2 useful blocks in 16",
     "spm_write(SPM_REG_PREFETCH_ACCURACY, 2);"},
    {1, "prefetch.throttle", "never throttle predictors on their accuracy",
     "spm_write(SPM_REG_PREFETCH_ACCURACY, 0);"},
    {1, "prefetch.throttle", "throttle predictors below 8 useful blocks in 16",
     "spm_write(SPM_REG_PREFETCH_ACCURACY, 8);"},
    {2, "predictor.pointer", "switch pointer prefetch off", ENABLES("& ~SPM_ENABLE_POINTER")},
    {3, "predictor.region", "switch region fetch off", ENABLES("& ~SPM_ENABLE_REGION")},
    {4, "predictor.delta", "switch delta prediction off", ENABLES("& ~SPM_ENABLE_DELTA")},
    {5, "predictor.history", "switch the history log off", ENABLES("& ~SPM_ENABLE_HISTORY")},
    {6, "spm.block", "switch next-line prefetch on", ENABLES("| SPM_ENABLE_NEXT_LINE")},
};

void policy_propose(struct optimizer *optimizer)
{
    const struct subject *subject = optimizer_subject(optimizer);

    if (!subject->forced &&
        (double)subject->stall_cycles < 2 * LEAST_GAIN * (double)subject->cycles) {
        return;
    }
    for (size_t index = 0; index < sizeof settings / sizeof *settings; index++) {
        const struct setting *setting = &settings[index];

        /* --force shows what the transformations do, so it keeps the predictors on. */
        if (config_value(subject->config, setting->key) && (!subject->forced || !index)) {
            struct candidate *candidate =
                optimizer_propose(optimizer, (struct site){0}, "%s", setting->description);

            candidate->group = setting->group;
            candidate->expected_cycles = (uint64_t)(LEAST_GAIN * (double)subject->cycles);
            candidate->least_gain = LEAST_GAIN;
            text_add(&candidate->startup, "%s", setting->statement);
        }
    }
}
