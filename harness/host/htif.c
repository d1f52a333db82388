/* The Berkeley host-target interface, as Spike serves it. A command is one 64-bit word: the device
 * in bits 63:56, its command in 55:48, and a payload. */
#include "harness/host/services.h"

#include <errno.h>

enum command {
    COMMAND_SYSTEM = 0x0000,
    COMMAND_GET = 0x0100,
    COMMAND_PUT = 0x0101
};

/* Linux's numbers for RISC-V. */
enum system_call {
    CALL_OPENAT = 56,
    CALL_CLOSE = 57,
    CALL_LSEEK = 62,
    CALL_READ = 63,
    CALL_WRITE = 64,
    CALL_EXIT = 93
};

enum {
    PAYLOAD_BITS = 48,
    BOTH_WORDS = 0x3
};

static unsigned open_flags(uint32_t linux_flags)
{
    static const unsigned modes[] = {SPM_OPEN_READ, SPM_OPEN_WRITE, SPM_OPEN_READ | SPM_OPEN_WRITE,
                                     0};
    return modes[linux_flags & 3] | (linux_flags & 0x40 ? SPM_OPEN_CREATE : 0) |
           (linux_flags & 0x80 ? SPM_OPEN_EXCLUSIVE : 0) |
           (linux_flags & 0x200 ? SPM_OPEN_TRUNCATE : 0) |
           (linux_flags & 0x400 ? SPM_OPEN_APPEND : 0);
}

static int64_t serve(struct host *host, const uint64_t *words)
{
    uint32_t first = (uint32_t)words[1];
    uint32_t second = (uint32_t)words[2];
    uint32_t third = (uint32_t)words[3];
    switch (words[0]) {
    case CALL_OPENAT: /* directory, path, the path's length, flags */
        return host_open(host, second, open_flags((uint32_t)words[4]));
    case CALL_CLOSE:
        return host_close(host, first);
    case CALL_LSEEK:
        return host_seek(host, first, (int32_t)second, third);
    case CALL_READ:
        return host_read(host, first, second, third);
    case CALL_WRITE:
        return host_write(host, first, second, third);
    case CALL_EXIT:
        host_exit(host, (int)first);
        return 0;
    default:
        return -ENOSYS;
    }
}

/* The block holds the call's number and arguments. The result replaces the number. */
static void run_system_call(struct host *host, uint32_t block)
{
    uint64_t words[5];
    if (!host_peek(host, block, words, sizeof words)) {
        host_fail(host, "tohost points to 0x%08x, which is not memory", block);
        return;
    }
    int64_t result = serve(host, words);
    host_poke(host, block, &result, sizeof result);
}

static void run_command(struct host *host)
{
    const uint64_t zero = 0;
    uint64_t word = 0;
    host->htif.words_written = 0;
    if (!host_peek(host, host->htif.tohost, &word, sizeof word) || word == 0) {
        return;
    }
    host_poke(host, host->htif.tohost, &zero, sizeof zero);

    uint64_t command = word >> PAYLOAD_BITS;
    uint64_t reply = 1;
    if (command == COMMAND_SYSTEM && (word & 1)) {
        /* A failure must not read as success once it is cut to a byte. */
        uint32_t code = (uint32_t)word >> 1;
        host_exit(host, code && !(code & 0xff) ? 0xff : (int)code);
        return;
    }
    if (command == COMMAND_SYSTEM) {
        run_system_call(host, (uint32_t)word);
    } else if (command == COMMAND_PUT) {
        host_console_put(host, (uint8_t)word);
        return;
    } else if (command == COMMAND_GET) {
        if (!host_console_ready(host)) {
            return;
        }
        reply = 0x100 | (unsigned)host_console_get(host);
    } else {
        host_fail(host, "the program wrote the unknown command 0x%016llx to tohost",
                  (unsigned long long)word);
        return;
    }
    if (host->htif.fromhost) {
        reply |= command << PAYLOAD_BITS;
        host_poke(host, host->htif.fromhost, &reply, sizeof reply);
    }
}

void host_htif_attach(struct host *host, uint32_t tohost, uint32_t fromhost)
{
    host->htif.tohost = tohost;
    host->htif.fromhost = fromhost;
}

void host_htif_stored(struct host *host, uint32_t address, uint64_t cycle)
{
    (void)cycle;
    unsigned word = address - host->htif.tohost < sizeof(uint32_t) ? 1 : 2;
    bool again = host->htif.words_written & word;
    host->htif.words_written |= word;
    if (again || host->htif.words_written == BOTH_WORDS) {
        run_command(host);
    }
}

void host_htif_settle(struct host *host, uint64_t cycle)
{
    (void)cycle;
    if (host->htif.words_written) {
        run_command(host);
    }
}
