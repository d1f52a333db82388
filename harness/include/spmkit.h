/* libspmkit: runs RISC-V programs on the scratchpad subsystem, cycle by cycle.
 *
 * A function that can fail takes a spmkit_error last, and returns false or NULL with one line in it
 * that names the cause. The library never prints or exits and has no global state: each
 * simulation may live in its own thread. */
#ifndef SPMKIT_H
#define SPMKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "spmkit_bus.h"
#include "spmkit_host.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SPMKIT_VERSION "0.1.0"

typedef struct spmkit_error {
    char message[1024];
} spmkit_error;

/* The folder that holds sim/, rtl/ and firmware/. */
const char *spmkit_data_directory(void);

/* Configuration. A new one holds each key's default, which is the `cache` preset. */

typedef struct spmkit_config spmkit_config;

spmkit_config *spmkit_config_create(spmkit_error *error);
spmkit_config *spmkit_config_copy(const spmkit_config *config, spmkit_error *error);
void spmkit_config_destroy(spmkit_config *config);

/* Lays a preset, or an INI file, over the configuration. */
bool spmkit_config_load(spmkit_config *config, const char *preset_or_path, spmkit_error *error);
bool spmkit_config_set(spmkit_config *config, const char *key, const char *value,
                       spmkit_error *error);
bool spmkit_config_get(const spmkit_config *config, const char *key, uint64_t *value,
                       spmkit_error *error);

/* Checks the keys against each other. spmkit_create does so too. */
bool spmkit_config_check(const spmkit_config *config, spmkit_error *error);

/* The name of its model-only predictor, or NULL. Only the `model` engine runs one. */
const char *spmkit_config_model_only(const spmkit_config *config);

/* Writes it as "ini", as start-up code in "c", or as the RTL's parameters in "sv". */
bool spmkit_config_export(const spmkit_config *config, const char *format, FILE *file,
                          spmkit_error *error);

/* On-chip RAM that the hardware needs beside the SRAM of spm.size. */
typedef struct spmkit_storage {
    uint64_t tag_bytes; /* with valid, dirty and replacement bits */
    uint64_t predictor_bytes;
} spmkit_storage;

spmkit_storage spmkit_config_storage(const spmkit_config *config);

/* The keys, such as "spm.size". Name and meaning are NULL past the last. */
size_t spmkit_key_count(void);
const char *spmkit_key_name(size_t index);
const char *spmkit_key_meaning(size_t index);

/* Simulation. */

typedef struct spmkit spmkit;

/* The cycles that a waveform records. All zero gives the whole run. */
typedef struct spmkit_wave_window {
    uint64_t first_cycle;
    uint64_t end_cycle; /* the first that is left out; 0 for none */

    /* Within those, only the calls of a function, or the spans of a marker: "wave", "region",
     * "training" or "prefetch". And of those, counted from 1, only these; 0 is no limit. */
    const char *function;
    const char *marker;
    uint64_t first_pass;
    uint64_t last_pass;
} spmkit_wave_window;

/* All but `program` may be zero. Streams and transcripts must outlive the simulation. */
typedef struct spmkit_options {
    const char *engine;  /* "model" (the default), "rtl", "lockstep" or "soc" */
    const char *program; /* path of the ELF */
    bool without_core;   /* no program, core or devices: spmkit_request drives the data port */
    bool every_cycle;    /* evaluate the RTL even while it is quiet */

    const char *wave_path; /* ends in .fst or .vcd */
    spmkit_wave_window wave_window;

    spmkit_host_options host; /* arguments, streams, granted folders and replay */

    /* Your own off-chip memory, for the `rtl` engine; or your own subsystem, with no engine. They
     * are copied. Memory that the program does not load must read as zeros. */
    const spmkit_bus *memory;
    const spmkit_bus *subsystem;

    /* Told, in one line, of work that the user would wonder about, such as a build. */
    void (*notice)(void *context, const char *message);

    /* No pause can interrupt the core's wait for a DMA copy, which may be very long. This is asked
     * now and then meanwhile, and true ends the run as SPMKIT_FAILED. */
    bool (*cancelled)(void *context, uint64_t cycle);
    void *context;
} spmkit_options;

/* Loads the program and stands before its first instruction. The configuration is copied. */
spmkit *spmkit_create(const spmkit_config *config, const spmkit_options *options,
                      spmkit_error *error);

/* Also finishes the waveform and closes the program's files. */
void spmkit_destroy(spmkit *simulation);

typedef enum spmkit_stop {
    SPMKIT_PAUSED,    /* at the cycle limit; the run can continue */
    SPMKIT_EXITED,    /* the program ended, with `exit_code` */
    SPMKIT_TRAPPED,   /* a trap with no handler, or a stack overflow */
    SPMKIT_STUCK,     /* the program waits, and no interrupt can come */
    SPMKIT_FAILED,    /* a failed assertion, a lockstep difference or a host error */
    SPMKIT_BREAKPOINT /* before an instruction that meets `breakpoint`; the run can continue */
} spmkit_stop;

enum {
    SPMKIT_ON_EXECUTE = 1,
    SPMKIT_ON_LOAD = 2,
    SPMKIT_ON_STORE = 4,
    SPMKIT_MAX_BREAKPOINTS = 4096
};

typedef struct spmkit_breakpoint {
    unsigned on; /* SPMKIT_ON_ bits */
    uint32_t address;
    uint32_t size_bytes;
} spmkit_breakpoint;

typedef struct spmkit_outcome {
    spmkit_stop stop;
    int exit_code;
    const char *message; /* one line, empty if paused or exited; lives as long as the simulation */
    uint64_t cycle;      /* in which it stopped, or in which the hardware failed */
    spmkit_breakpoint breakpoint;
} spmkit_outcome;

/* Runs until the program stops, or up to the first instruction that would start in or after cycle
 * `until_cycle`, counted from reset. Pausing changes no count, so call it in slices to show
 * progress or to answer Ctrl-C. */
spmkit_outcome spmkit_run(spmkit *simulation, uint64_t until_cycle);

/* Runs one instruction, or enters one trap handler, after any sleep in wfi. */
spmkit_outcome spmkit_step(spmkit *simulation);

/* The cycle in which the next instruction or request can start. */
uint64_t spmkit_cycle(const spmkit *simulation);

/* The data port, for a simulation without a core. spmkit_run lets idle cycles pass.
 *
 * Moves any number of bytes, a word at a time, from the transfer's `cycle` or from now if that is
 * later. Sets `cycle` to the start, and `latency_cycles`. After a bus error, the simulation goes on
 * unless spmkit_run says that it has failed. */
bool spmkit_request(spmkit *simulation, spmkit_transfer *transfer, spmkit_error *error);

/* Likewise, on the port for the custom instructions. */
bool spmkit_execute(spmkit *simulation, spmkit_custom *custom, spmkit_error *error);

/* The next cycle in which the subsystem may act by itself, or UINT64_MAX if it has come to rest.
 * Only the `rtl` engine looks ahead; the others give the present cycle. */
uint64_t spmkit_next_cycle(spmkit *simulation);

/* Statistics. They may be read at any stop, and reading them changes nothing. */

enum {
    SPMKIT_MAX_COUNTERS = 64
};

typedef struct spmkit_totals {
    uint64_t cycles;
    uint64_t instructions;
    uint64_t stall_cycles;    /* that data accesses took beyond a hit's */
    uint64_t training_cycles; /* between the firmware's training markers */
    uint64_t prefetch_cycles; /* between its prefetch overhead markers */
    uint64_t counters[SPMKIT_MAX_COUNTERS];
} spmkit_totals;

typedef struct spmkit_statistics {
    spmkit_totals whole;
    spmkit_totals region; /* summed over the regions of interest; the whole run if there is none */
    bool has_region;
    uint64_t wave_cycles; /* that the waveform holds */
} spmkit_statistics;

void spmkit_read_statistics(spmkit *simulation, spmkit_statistics *statistics);

/* The subsystem's event counters, such as "misses". Name and meaning are NULL past the last. */
size_t spmkit_counter_count(void);
const char *spmkit_counter_name(size_t index);
const char *spmkit_counter_meaning(size_t index);

/* 0 for an unknown name. */
uint64_t spmkit_counter(const spmkit_totals *totals, const char *name);

/* Inspection, in no simulated time. Memory is as the program sees it, dirty blocks included. */

bool spmkit_peek(spmkit *simulation, uint32_t address, void *bytes, size_t count,
                 spmkit_error *error);
bool spmkit_poke(spmkit *simulation, uint32_t address, const void *bytes, size_t count,
                 spmkit_error *error);

/* x0 to x31 by number, the program counter, and SPMKIT_CSR plus a CSR's number. */
enum {
    SPMKIT_PC = 32,
    SPMKIT_CSR = 4096
};

/* 0 for one that does not exist. After an unhandled trap, as they were before it. */
uint32_t spmkit_register(const spmkit *simulation, unsigned number);

/* These need the C core. A breakpoint changes no count. One on loads or stores sees the core's own
 * accesses, and makes it run one instruction at a time. */
bool spmkit_set_register(spmkit *simulation, unsigned number, uint32_t value, spmkit_error *error);
bool spmkit_add_breakpoint(spmkit *simulation, spmkit_breakpoint breakpoint, spmkit_error *error);
void spmkit_clear_breakpoints(spmkit *simulation);
bool spmkit_remove_breakpoint(spmkit *simulation, spmkit_breakpoint breakpoint,
                              spmkit_error *error);

enum {
    SPMKIT_MARKOV_EDGES = 4,
    SPMKIT_THROTTLING_DEBT = 256 /* from which a predictor is throttled */
};

/* What is not built in reads as zeros. */
typedef struct spmkit_predictors {
    uint32_t enabled; /* the register PREFETCH_ENABLE */
    uint32_t queued_requests;
    uint32_t throttled_zones; /* of region fetch */
    uint32_t delta_debt;
    uint32_t gather_debt;
    uint32_t pointer_debt;
    uint32_t history_debt;

    /* The Markov table, and its state for the block at the address that was asked for. */
    uint32_t markov_scheme;
    uint32_t markov_total; /* the weight of all its transitions */
    struct {
        uint32_t address;
        uint32_t weight; /* heaviest first; 0: no edge */
    } markov_edges[SPMKIT_MARKOV_EDGES];
} spmkit_predictors;

bool spmkit_read_predictors(spmkit *simulation, uint32_t address, spmkit_predictors *predictors,
                            spmkit_error *error);

/* From the ELF's symbols and debug information. Strings live as long as the simulation. */
typedef struct spmkit_place {
    const char *function; /* or NULL */
    const char *file;     /* or NULL */
    unsigned line;
} spmkit_place;

spmkit_place spmkit_locate(spmkit *simulation, uint32_t address);
bool spmkit_symbol(const spmkit *simulation, const char *name, uint32_t *address);

/* Observers, for the engines with the C core. One that is NULL costs nothing, and none changes a
 * count. They may use the inspection functions above, but for spmkit_poke. */

typedef struct spmkit_access {
    uint64_t cycle; /* in which the instruction started */
    uint32_t pc;
    uint32_t address;
    uint32_t size_bytes;
    uint32_t stall_cycles;
    bool write;
    bool missed; /* it added to the counter "misses" */
} spmkit_access;

/* A jump that links through ra or t0 is a call; one through ra or t0 that does not, a return. */
typedef struct spmkit_jump {
    uint64_t cycle; /* in which the target starts */
    uint32_t pc;
    uint32_t target;
    uint32_t sp; /* the stack pointer */
} spmkit_jump;

/* An access with no stall. Bit 0 of its pc is set for a store. */
typedef struct spmkit_hit {
    uint32_t pc_and_write;
    uint32_t address;
} spmkit_hit;

/* An instruction that has retired. One that traps does not. */
typedef struct spmkit_instruction {
    uint64_t cycle; /* in which it started */
    uint32_t pc;
    uint32_t bits; /* 16 if it is compressed */
    unsigned rd;   /* the register that it wrote `value` to, or 0 */
    uint32_t value;
    unsigned csr; /* the number of the CSR that it wrote, or 0 */
    uint32_t csr_value;
    bool loads;
    bool stores;
    uint32_t address;
    uint32_t size_bytes;
    uint32_t stored;
} spmkit_instruction;

typedef struct spmkit_observers {
    void (*on_instruction)(void *context, const spmkit_instruction *instruction);
    void (*on_access)(void *context, const spmkit_access *access);
    void (*on_call)(void *context, const spmkit_jump *jump);
    void (*on_return)(void *context, const spmkit_jump *jump);
    void (*on_marker)(void *context, uint64_t cycle, uint32_t pc, int marker);
    void *context;

    /* A jump that neither links nor returns, to an address that `starts_function` accepts. */
    void (*on_tail_call)(void *context, const spmkit_jump *jump);
    bool (*starts_function)(void *context, uint32_t address);

    /* Entering a handler, and mret. */
    void (*on_trap)(void *context, const spmkit_jump *jump);
    void (*on_trap_return)(void *context, const spmkit_jump *jump);

    /* For speed. Most hits then come here in batches, and not to on_access, still in order with all
     * other events. A jump's cycle may be one early, and statistics lag during its observer. */
    void (*on_hits)(void *context, const spmkit_hit *hits, size_t count);
} spmkit_observers;

/* Replaces the observers, at any stop. NULL removes them. */
bool spmkit_observe(spmkit *simulation, const spmkit_observers *observers, spmkit_error *error);

#ifdef __cplusplus
}
#endif

#endif
