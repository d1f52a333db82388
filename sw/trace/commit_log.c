#include "sw/trace/commit_log.h"

#include <string.h>

#include "sw/trace/csr_names.h"

enum {
    INSTRUCTION_MRET = 0x30200073
};

/* printf would take most of the run's time. */
static char *put_hex(char *end, const char *before, uint32_t value, unsigned size_bytes)
{
    end = stpcpy(end, before);
    for (unsigned digit = 2 * size_bytes; digit-- > 0;) {
        *end++ = "0123456789abcdef"[value >> 4 * digit & 15];
    }
    return end;
}

static char *put_register(char *end, unsigned number, uint32_t value)
{
    end = stpcpy(end, " x");
    *end++ = (char)('0' + (number < 10 ? number : number / 10));
    *end++ = (char)(number < 10 ? ' ' : '0' + number % 10);
    return put_hex(end, " 0x", value, 4);
}

/* A write to any other CSR changes nothing. */
static char *put_csr(char *end, unsigned number, uint32_t value)
{
    for (const struct csr_name *csr = csr_names; csr->name; csr++) {
        if (csr->number == number) {
            return end + sprintf(end, " c%u_%s 0x%08x", number, csr->name, value);
        }
    }
    return end;
}

void commit_log_write(void *file, const spmkit_instruction *instruction)
{
    char line[160];
    char *end = put_hex(line, "core   0: 3 0x", instruction->pc, 4);

    end = put_hex(end, " (0x", instruction->bits, instruction->bits % 4 == 3 ? 4 : 2);
    *end++ = ')';
    if (instruction->rd != 0) {
        end = put_register(end, instruction->rd, instruction->value);
    }
    if (instruction->csr != 0) {
        end = put_csr(end, instruction->csr, instruction->csr_value);
    }
    if (instruction->bits == INSTRUCTION_MRET) {
        end = stpcpy(end, " c784_mstatush 0x00000000");
    }
    if (instruction->loads) {
        end = put_hex(end, " mem 0x", instruction->address, 4);
    }
    if (instruction->stores) {
        end = put_hex(end, " mem 0x", instruction->address, 4);
        end = put_hex(end, " 0x", instruction->stored, instruction->size_bytes);
    }
    *end++ = '\n';
    fwrite_unlocked(line, 1, (size_t)(end - line), file);
}
