/* The Verilated SoC, in a shared object for each set of parameters. Its loop runs by itself, and
 * calls its client only in a cycle with an event. */
#ifndef HARNESS_SOC_SOC_MODEL_H
#define HARNESS_SOC_SOC_MODEL_H

#include "harness/config/boot.h"
#include "harness/engine/engine.h"

/* The bits of spm_soc_sim's `events_o`. Each tells of the cycle that is about to end. */
enum soc_event {
    SOC_MAILBOX = 1 << 0,
    SOC_CONSOLE_PUT = 1 << 1,
    SOC_CONSOLE_POLL = 1 << 2,
    SOC_CONSOLE_GET = 1 << 3,
    SOC_EXIT = 1 << 4,
    SOC_WATCHED_STORE = 1 << 5, /* has just been answered */
    SOC_MARKER = 1 << 6,
    SOC_FENCE_I = 1 << 7,
    SOC_TRAP = 1 << 8,
    SOC_STACK_LIMIT = 1 << 9, /* sp gets a value below it */
    SOC_IDLE = 1 << 10        /* asleep, or in a jump to itself */
};

/* The cases of spm_soc_sim's `soc_sim_probe`. */
enum soc_probe {
    SOC_PC,
    SOC_INSTRUCTION, /* expanded, if compressed */
    SOC_RESULT,
    SOC_BUS_ADDRESS,
    SOC_BUS_WRITE,
    SOC_BUS_DATA,
    SOC_LATEST_ADDRESS,
    SOC_EXIT_CODE,
    SOC_TRAP_CAUSE,
    SOC_TRAP_VALUE,
    SOC_HAS_HANDLER,
    SOC_ASLEEP,
    SOC_INTERRUPTS_ENABLED,
    SOC_CONSOLE_BYTE,
    SOC_MTVEC /* as the program wrote it */
};

enum {
    SOC_LINE_BYTES = 64 /* of instruction memory, filled at once */
};

struct soc_client {
    uint32_t entry;
    bool null_page_faults;
    size_t boot_write_count;
    struct boot_write boot_writes[BOOT_MAX_WRITES];

    void (*attend)(struct soc_client *client, unsigned events);
    bool (*fetch)(struct soc_client *client, uint32_t address, void *line);

    /* The client's to set, also from `attend`. */
    uint64_t until_cycle;
    uint32_t mailbox_word;
    int console_byte; /* or -1 */

    /* The model's. */
    uint64_t cycle;
    uint64_t instructions;
    uint64_t stall_cycles;
};

struct soc_model;

struct soc_model_ops {
    struct soc_model *(*create)(const struct engine_options *options, struct soc_client *client);
    void (*destroy)(struct soc_model *model);

    /* Up to the client's `until_cycle`, and on through an access that is then outstanding.
     * Returns why that was not answered, or else NULL. */
    const char *(*run)(struct soc_model *model);

    /* As an engine's. */
    bool (*peek)(struct soc_model *model, uint32_t address, void *bytes, size_t count);
    bool (*poke)(struct soc_model *model, uint32_t address, const void *bytes, size_t count);
    void (*counters)(struct soc_model *model, uint64_t values[SPM_COUNTERS]);

    uint32_t (*probe)(struct soc_model *model, enum soc_probe probe);
    uint32_t (*read_register)(struct soc_model *model, unsigned number);

    /* Whether an interrupt that mie enables is pending, or will be. */
    bool (*expects_interrupt)(struct soc_model *model);

    /* Arms SOC_STACK_LIMIT, and SOC_WATCHED_STORE for the 8 bytes at `stored`. */
    void (*watch)(struct soc_model *model, uint32_t stack_limit, uint32_t stored);

    /* Empties the instruction memory, which then fills from memory as the program sees it. */
    void (*forget_code)(struct soc_model *model);
};

/* The name under which the shared object exports its soc_model_ops. */
#define SOC_MODEL_SYMBOL "soc_model_ops"

#endif
