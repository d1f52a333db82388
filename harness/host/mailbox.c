/* The door of spmkit's own runtime: see firmware/include/spm_mailbox.h. */
#include "harness/host/services.h"

#include <errno.h>
#include <string.h>

static uint32_t pointer_bytes(const struct host *host)
{
    return (host->command_words + 1) * sizeof(uint32_t);
}

static int64_t write_command(struct host *host, uint32_t address)
{
    uint32_t strings = address + pointer_bytes(host);
    bool written = host_poke(host, strings, host->command.data, host->command.count);
    for (size_t at = 0; at < host->command.count; at += strlen(host->command.data + at) + 1) {
        uint32_t pointer = strings + (uint32_t)at;
        written = written && host_poke(host, address, &pointer, sizeof pointer);
        address += sizeof pointer;
    }
    const uint32_t null = 0;
    written = written && host_poke(host, address, &null, sizeof null);
    return written ? (int64_t)host->command_words : -EFAULT;
}

static void note_trap(struct host *host, const uint32_t *arguments)
{
    host_flush(host);
    host->status.state = HOST_TRAPPED;
    host->status.trap.cause = arguments[0];
    host->status.trap.pc = arguments[1];
    host->status.trap.value = arguments[2];
    host->status.trap.return_address = arguments[3];
}

static void note_stack(struct host *host, const uint32_t *arguments)
{
    uint32_t image_end = arguments[3];
    if (image_end > arguments[0]) {
        host_fail(host,
                  "the program's code and static data take %u KiB, which with its stack and "
                  "arguments is more than the %u KiB of memory: raise memory.size",
                  (image_end & INT32_MAX) >> 10, host->config->memory_size >> 10);
        return;
    }
    host->status.stack.guard = arguments[0];
    host->status.stack.limit = arguments[1];
    host->status.stack.top = arguments[2];
}

static int64_t serve(struct host *host, uint32_t service, uint64_t cycle)
{
    const uint32_t *arguments = host->mailbox.arguments;
    switch (service) {
    case SPM_SERVICE_EXIT:
        host_exit(host, (int)arguments[0]);
        return 0;
    case SPM_SERVICE_TRAP:
        note_trap(host, arguments);
        return 0;
    case SPM_SERVICE_STACK:
        note_stack(host, arguments);
        return 0;
    case SPM_SERVICE_COMMAND:
        return write_command(host, arguments[0]);
    case SPM_SERVICE_OPEN:
        return host_open(host, arguments[0], arguments[1]);
    case SPM_SERVICE_CLOSE:
        return host_close(host, arguments[0]);
    case SPM_SERVICE_READ:
        return host_read(host, arguments[0], arguments[1], arguments[2]);
    case SPM_SERVICE_WRITE:
        return host_write(host, arguments[0], arguments[1], arguments[2]);
    case SPM_SERVICE_SEEK:
        return host_seek(host, arguments[0], (int32_t)arguments[1], arguments[2]);
    case SPM_SERVICE_LENGTH:
        return host_length(host, arguments[0]);
    case SPM_SERVICE_REMOVE:
        return host_remove(host, arguments[0]);
    case SPM_SERVICE_RENAME:
        return host_rename(host, arguments[0], arguments[1]);
    case SPM_SERVICE_ELAPSED:
        return (int64_t)host_microseconds(host, cycle);
    default:
        return -ENOSYS;
    }
}

uint32_t host_mailbox_load(struct host *host, uint32_t offset)
{
    switch (offset) {
    case SPM_MAILBOX_ID:
        return SPM_MAILBOX_ID_VALUE;
    case SPM_MAILBOX_MEMORY_BYTES:
        return host->config->memory_size;
    case SPM_MAILBOX_RESULT:
        return (uint32_t)host->mailbox.result;
    case SPM_MAILBOX_RESULT_HIGH:
        return (uint32_t)((uint64_t)host->mailbox.result >> 32);
    case SPM_MAILBOX_COMMAND_BYTES:
        return pointer_bytes(host) + (uint32_t)host->command.count;
    default:
        return 0;
    }
}

void host_mailbox_store(struct host *host, uint32_t offset, uint32_t value, uint64_t cycle)
{
    uint32_t argument = (offset - SPM_MAILBOX_ARGUMENT) / sizeof(uint32_t);
    char byte = (char)value;
    if (argument < SPM_MAILBOX_ARGUMENTS) {
        host->mailbox.arguments[argument] = value;
    } else if (offset == SPM_MAILBOX_CALL) {
        host->mailbox.result = host_firmware_result(serve(host, value, cycle));
    } else if (offset == SPM_MAILBOX_OUTPUT) {
        host_console_write(host, HOST_OUTPUT, &byte, 1);
    } else if (offset == SPM_MAILBOX_ERRORS) {
        host_console_write(host, HOST_ERRORS, &byte, 1);
    }
}
