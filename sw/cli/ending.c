#include "sw/cli/ending.h"

#include "sw/cli/message.h"
#include "sw/report/json.h"
#include "sw/report/run_report.h"
#include "sw/wave/suggest.h"

void report_ending(const char *command, const struct trial *trial,
                   const struct system_options *options, const struct wave_request *wave,
                   bool quiet)
{
    if (trial->end != TRIAL_EXITED) {
        complain("%s", trial->cause.message);
    }
    if (trial->end == TRIAL_REFUSED || trial->end == TRIAL_NOT_STARTED) {
        return;
    }
    wave_suggest(trial);
    if (!quiet) {
        fflush(stdout);
        run_report_print(trial, stderr);
    }
    if (options->json_path) {
        json_t *document = report_document(command);

        report_add_trial(document, trial);
        report_save(document, options->json_path);
    }
    wave_conclude(wave, trial);
}
