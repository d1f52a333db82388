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

/* All but `program` may be zero. Streams and transcripts must outlive the simulation. */
typedef struct spmkit_options {
    const char *engine;  /* "model" (the default), "rtl", "lockstep" or "soc" */
    const char *program; /* path of the ELF */
    const char *wave_path;
    bool every_cycle;         /* evaluate the RTL even while it is quiet */
    spmkit_host_options host; /* arguments, streams, granted folders and replay */

    /* Told, in one line, of work that the user would wonder about, such as a build. */
    void (*notice)(void *context, const char *message);
    void *context;
} spmkit_options;

/* Loads the program and stands before its first instruction. The configuration is copied. */
spmkit *spmkit_create(const spmkit_config *config, const spmkit_options *options,
                      spmkit_error *error);

/* Also finishes the waveform and closes the program's files. */
void spmkit_destroy(spmkit *simulation);

typedef enum spmkit_stop {
    SPMKIT_PAUSED,  /* at the cycle limit; the only stop that a run continues from */
    SPMKIT_EXITED,  /* the program ended, with `exit_code` */
    SPMKIT_TRAPPED, /* a trap with no handler, or a stack overflow */
    SPMKIT_STUCK,   /* the program waits, and no interrupt can come */
    SPMKIT_FAILED   /* a failed assertion, a lockstep difference or a host error */
} spmkit_stop;

typedef struct spmkit_outcome {
    spmkit_stop stop;
    int exit_code;
    const char *message; /* one line, empty if paused or exited; lives as long as the simulation */
} spmkit_outcome;

/* Runs until the program stops, or up to the first instruction that would start in or after cycle
 * `until_cycle`, counted from reset. Pausing changes no count, so call it in slices to show
 * progress or to answer Ctrl-C. */
spmkit_outcome spmkit_run(spmkit *simulation, uint64_t until_cycle);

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

/* x0 to x31 by number, and then the program counter. */
enum {
    SPMKIT_PC = 32
};

uint32_t spmkit_register(const spmkit *simulation, unsigned number);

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
} spmkit_jump;

/* An access with no stall. Bit 0 of its pc is set for a store. */
typedef struct spmkit_hit {
    uint32_t pc_and_write;
    uint32_t address;
} spmkit_hit;

typedef struct spmkit_observers {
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
