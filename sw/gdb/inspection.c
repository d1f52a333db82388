#include "sw/gdb/inspection.h"

#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/strings.h"
#include "sw/trace/csr_names.h"

enum {
    PLAIN_REGISTERS = SPMKIT_PC + 1,
    FIRST_CSR = 65 /* in gdb's numbering */
};

struct target {
    struct gdb_link *link;
    spmkit *simulation;
    spmkit_error error;
};

static unsigned register_number(uint32_t gdb_number)
{
    return gdb_number >= FIRST_CSR ? SPMKIT_CSR + (gdb_number - FIRST_CSR) : gdb_number;
}

static void read_registers(struct target *target, const char *arguments)
{
    uint32_t values[PLAIN_REGISTERS];

    (void)arguments;
    for (unsigned i = 0; i < PLAIN_REGISTERS; i++) {
        values[i] = spmkit_register(target->simulation, i);
    }
    gdb_link_send_hex(target->link, "", values, sizeof values);
}

static void write_registers(struct target *target, const char *arguments)
{
    uint32_t values[PLAIN_REGISTERS];
    bool good = gdb_read_hex(arguments, values, sizeof values);

    for (unsigned i = 0; good && i < PLAIN_REGISTERS; i++) {
        good = spmkit_set_register(target->simulation, i, values[i], &target->error);
    }
    gdb_link_send_status(target->link, good);
}

static void read_register(struct target *target, const char *arguments)
{
    uint32_t number;

    if (!gdb_take_number(&arguments, &number, '\0')) {
        gdb_link_send_status(target->link, false);
        return;
    }

    uint32_t value = spmkit_register(target->simulation, register_number(number));

    gdb_link_send_hex(target->link, "", &value, sizeof value);
}

static void write_register(struct target *target, const char *arguments)
{
    uint32_t number;
    uint32_t value;

    gdb_link_send_status(target->link,
                         gdb_take_number(&arguments, &number, '=') &&
                             gdb_read_hex(arguments, &value, sizeof value) &&
                             spmkit_set_register(target->simulation, register_number(number), value,
                                                 &target->error));
}

/* gdb asks again for what an answer leaves out. */
static void read_memory(struct target *target, const char *arguments)
{
    uint8_t bytes[GDB_PACKET_BYTES / 2];
    uint32_t address;
    uint32_t count;

    if (gdb_take_number(&arguments, &address, ',') && gdb_take_number(&arguments, &count, '\0')) {
        for (count = count < sizeof bytes ? count : sizeof bytes; count > 0; count /= 2) {
            if (spmkit_peek(target->simulation, address, bytes, count, &target->error)) {
                gdb_link_send_hex(target->link, "", bytes, count);
                return;
            }
        }
    }
    gdb_link_send_status(target->link, false);
}

static void write_memory(struct target *target, const char *arguments)
{
    uint8_t bytes[GDB_PACKET_BYTES / 2];
    uint32_t address;
    uint32_t count;

    gdb_link_send_status(
        target->link, gdb_take_number(&arguments, &address, ',') &&
                          gdb_take_number(&arguments, &count, ':') && count <= sizeof bytes &&
                          gdb_read_hex(arguments, bytes, count) &&
                          spmkit_poke(target->simulation, address, bytes, count, &target->error));
}

/* With no operating system named, gdb would take Linux, and step by setting breakpoints. */
static void describe_target(FILE *xml)
{
    fputs("<target><architecture>riscv:rv32</architecture><osabi>none</osabi>"
          "<feature name='org.gnu.gdb.riscv.cpu'>",
          xml);
    for (unsigned i = 0; i < SPMKIT_PC; i++) {
        fprintf(xml, "<reg name='x%u' bitsize='32'/>", i);
    }
    fputs("<reg name='pc' bitsize='32' type='code_ptr'/></feature>"
          "<feature name='org.gnu.gdb.riscv.csr'>",
          xml);
    for (const struct csr_name *csr = csr_names; csr->name; csr++) {
        fprintf(xml, "<reg name='%s' bitsize='32' regnum='%u' save-restore='no'/>", csr->name,
                FIRST_CSR + csr->number);
    }
    fputs("</feature></target>", xml);
}

static void read_description(struct target *target, const char *arguments)
{
    char *text;
    size_t size;
    FILE *xml = allocated(open_memstream(&text, &size));
    uint32_t offset;
    uint32_t count;

    fputc(' ', xml);
    describe_target(xml);
    fclose(xml);
    if (gdb_take_number(&arguments, &offset, ',') && gdb_take_number(&arguments, &count, '\0') &&
        offset < size) {
        bool last = count >= size - 1 - offset;

        text[offset] = last ? 'l' : 'm';
        text[last ? size : offset + 1 + count] = '\0';
        gdb_link_send(target->link, text + offset);
    } else {
        gdb_link_send_status(target->link, false);
    }
    free(text);
}

bool gdb_inspect(struct gdb_link *link, spmkit *simulation, const char *packet)
{
    static const struct {
        const char *prefix;
        void (*serve)(struct target *target, const char *arguments);
    } commands[] = {
        {"g", read_registers},
        {"G", write_registers},
        {"p", read_register},
        {"P", write_register},
        {"m", read_memory},
        {"M", write_memory},
        {"qXfer:features:read:target.xml:", read_description},
    };
    struct target target = {.link = link, .simulation = simulation};

    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (starts_with(packet, commands[i].prefix)) {
            commands[i].serve(&target, packet + strlen(commands[i].prefix));
            return true;
        }
    }
    return false;
}
