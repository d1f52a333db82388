/* Host input and output for a simulated program: console, files, arguments, clock and exit code.
 *
 * Three doors lead to one set of services: the mailbox, semihosting and HTIF. A call takes no
 * simulated time. After each, the core looks at host_status(), since any may end the run. */
#ifndef HARNESS_HOST_HOST_H
#define HARNESS_HOST_HOST_H

#include "firmware/include/spm_mailbox.h"
#include "harness/config/config.h"
#include "spmkit.h"
#include "spmkit_host.h"

struct host;

/* Memory as the program sees it at the time of the call. False for a range that is not memory. */
struct host_memory {
    bool (*peek)(void *context, uint32_t address, void *bytes, size_t count);
    bool (*poke)(void *context, uint32_t address, const void *bytes, size_t count);
    void *context;
};

enum host_state {
    HOST_RUNNING,
    HOST_EXITED,  /* see exit_code */
    HOST_TRAPPED, /* the runtime's handler caught a trap that the program does not handle */
    HOST_FAILED   /* see failure */
};

struct host_status {
    enum host_state state;
    int exit_code;
    struct {
        uint32_t cause, pc, value; /* mcause, mepc, mtval */
        uint32_t return_address;
    } trap;
    spmkit_error failure;

    /* All 0 until the runtime announces its stack, which is [limit, top). Nothing is ever placed
     * in [guard, limit). The stack has overflowed when arithmetic on sp takes it from inside the
     * stack to below `limit`, or when the program touches the guard. */
    struct {
        uint32_t guard, limit, top;
    } stack;
};

/* `program` becomes argv[0]. The configuration, streams and transcripts outlive the host. */
struct host *host_create(const struct spmkit_config *config, const char *program,
                         const spmkit_host_options *options, struct host_memory memory,
                         spmkit_error *error);
void host_destroy(struct host *host);

/* The address stays the same for the host's life. */
const struct host_status *host_status(const struct host *host);

/* Whole-word accesses at an offset below SPM_MAILBOX_WINDOW_BYTES from map.mailbox. */
uint32_t host_mailbox_load(struct host *host, uint32_t offset);
void host_mailbox_store(struct host *host, uint32_t offset, uint32_t value, uint64_t cycle);

/* An ebreak between `slli x0, x0, 0x1f` and `srai x0, x0, 7`: takes a0 and a1, returns a0. */
uint32_t host_semihost(struct host *host, uint32_t operation, uint32_t parameter, uint64_t cycle);

/* HTIF. Give the addresses of the ELF's `tohost` and `fromhost` (0 if it has none), and then tell
 * of each finished store to tohost's 8 bytes. A command runs once both its words are written, or
 * one of them twice. host_htif_settle runs a half-written one: call it when the program only spins.
 */
void host_htif_attach(struct host *host, uint32_t tohost, uint32_t fromhost);
void host_htif_stored(struct host *host, uint32_t address, uint64_t cycle);
void host_htif_settle(struct host *host, uint64_t cycle);

/* For the UART and the exit register. host_console_get waits for a byte, and gives -1 at the end
 * of input. host_console_ready never waits. */
void host_console_put(struct host *host, uint8_t byte);
bool host_console_ready(struct host *host);
int host_console_get(struct host *host);
void host_exit(struct host *host, int exit_code);

/* The cycle count to show a program that reads the time at `cycle`: that same count, unless the
 * run is a replay. For the cycle and time CSRs, so that a program that prints them compares equal.
 */
uint64_t host_clock(struct host *host, uint64_t cycle);

/* Call it when a run stops or pauses, so that the console is up to date. */
void host_flush(struct host *host);

#endif
