#include "sw/gdb/monitor.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "rtl/regs/spm_regs.h"

static void print_count(FILE *answer, const char *name, uint64_t count)
{
    fprintf(answer, "%-20s %" PRIu64 "\n", name, count);
}

static void show_counters(spmkit *simulation, FILE *answer)
{
    spmkit_statistics statistics;

    spmkit_read_statistics(simulation, &statistics);
    print_count(answer, "cycles", statistics.whole.cycles);
    print_count(answer, "instructions", statistics.whole.instructions);
    print_count(answer, "stall_cycles", statistics.whole.stall_cycles);
    for (size_t i = 0; i < spmkit_counter_count(); i++) {
        print_count(answer, spmkit_counter_name(i), statistics.whole.counters[i]);
    }
}

static uint64_t count_of(const spmkit_totals *totals, const char *predictor, const char *event)
{
    char name[32];

    snprintf(name, sizeof name, "%s_%s", predictor, event);
    return spmkit_counter(totals, name);
}

static void show_predictors(spmkit *simulation, const spmkit_predictors *state, FILE *answer)
{
    const struct {
        const char *name;
        uint32_t bit;
        const uint32_t *debt; /* NULL where each zone has its own */
    } predictors[] = {
        {"region", SPM_ENABLE_REGION, NULL},
        {"delta", SPM_ENABLE_DELTA, &state->delta_debt},
        {"gather", SPM_ENABLE_GATHER, &state->gather_debt},
        {"pointer", SPM_ENABLE_POINTER, &state->pointer_debt},
        {"history", SPM_ENABLE_HISTORY, &state->history_debt},
    };
    spmkit_statistics statistics;
    const spmkit_totals *totals = &statistics.whole;

    spmkit_read_statistics(simulation, &statistics);
    for (size_t i = 0; i < sizeof predictors / sizeof *predictors; i++) {
        const char *name = predictors[i].name;
        const uint32_t *debt = predictors[i].debt;

        fprintf(answer, "%-10s %-4s %" PRIu64 " issued, %" PRIu64 " useful, ", name,
                state->enabled & predictors[i].bit ? "on" : "off", count_of(totals, name, "issued"),
                count_of(totals, name, "useful"));
        if (debt == NULL) {
            fprintf(answer, "%u zones throttled\n", state->throttled_zones);
        } else {
            fprintf(answer, "debt %u%s\n", *debt,
                    *debt >= SPMKIT_THROTTLING_DEBT ? " (throttled)" : "");
        }
    }
    fprintf(answer, "next line  %s\n", state->enabled & SPM_ENABLE_NEXT_LINE ? "on" : "off");
    if (state->markov_scheme == 0) {
        fputs("markov     off\n", answer);
    } else {
        fprintf(answer, "markov     A%u   %" PRIu64 " transitions, %" PRIu64 " predictions\n",
                state->markov_scheme, count_of(totals, "markov", "transitions"),
                count_of(totals, "markov", "predictions"));
    }
    fprintf(answer, "%u requests wait in the prefetch queue\n", state->queued_requests);
}

static void show_markov(const spmkit_predictors *state, uint32_t address, FILE *answer)
{
    fprintf(answer, "the block of 0x%08x has %u transitions in the Markov table\n", address,
            state->markov_total);
    for (size_t i = 0; i < SPMKIT_MARKOV_EDGES && state->markov_edges[i].weight != 0; i++) {
        fprintf(answer, "  %3u to 0x%08x\n", state->markov_edges[i].weight,
                state->markov_edges[i].address);
    }
}

static bool read_address(const spmkit *simulation, const char *word, uint32_t *address)
{
    char *end;
    unsigned long long number = strtoull(word, &end, 0);

    *address = (uint32_t)number;
    return isdigit((unsigned char)word[0]) ? *end == '\0' && number <= UINT32_MAX
                                           : spmkit_symbol(simulation, word, address);
}

void gdb_monitor(spmkit *simulation, const char *command, FILE *answer)
{
    char verb[16] = "";
    char word[256] = "";
    int words = sscanf(command, "%15s %255s", verb, word);
    bool markov = strcmp(verb, "markov") == 0 && words == 2;
    uint32_t address = 0;
    spmkit_predictors state;
    spmkit_error error;

    if (strcmp(verb, "counters") == 0) {
        show_counters(simulation, answer);
    } else if (!markov && strcmp(verb, "predictors") != 0) {
        fputs("monitor counters        cycles, instructions and every event counter\n"
              "monitor predictors      what each predictor has done, and whether it is throttled\n"
              "monitor markov ADDRESS  the Markov table's edges from the block at an address or a "
              "symbol\n",
              answer);
    } else if (markov && !read_address(simulation, word, &address)) {
        fprintf(answer, "'%s' is no address and no symbol\n", word);
    } else if (!spmkit_read_predictors(simulation, address, &state, &error)) {
        fprintf(answer, "%s\n", error.message);
    } else if (markov) {
        show_markov(&state, address, answer);
    } else {
        show_predictors(simulation, &state, answer);
    }
}
