#include "harness/simulation/fault.h"

#include "harness/devices/devices.h"
#include "harness/error.h"
#include "harness/simulation/machine.h"
#include "rtl/regs/spm_regs.h"

#include <string.h>

enum {
    STACK_POINTER = 2,
    DEEPEST_LIBRARY_CALL = 32
};

typedef struct {
    char text[400];
} phrase;

/* " in main (main.c:12)", or as much of it as is known. */
static phrase describe_place(spmkit_place place)
{
    phrase result = {""};
    int length = 0;

    if (place.function != NULL) {
        length = snprintf(result.text, sizeof result.text, " in %.120s", place.function);
    }
    if (place.file != NULL) {
        snprintf(result.text + length, sizeof result.text - (size_t)length, " (%.250s:%u)",
                 place.file, place.line);
    }
    return result;
}

/* The last bytes of the call that left `return_address`, if it is one. */
static bool find_caller(struct program *program, struct site site, spmkit_place *caller)
{
    *caller = program_locate(program, site.return_address - 2);
    return caller->function != NULL;
}

/* Library code is where a bad pointer does its harm, not where it comes from. */
static bool is_users_source(spmkit_place place)
{
    return place.file != NULL && strstr(place.file, "/newlib/") == NULL &&
           strstr(place.file, "/libgcc/") == NULL &&
           strncmp(place.file, "firmware/runtime/", strlen("firmware/runtime/")) != 0;
}

uint32_t fault_users_call(struct program *program, struct site site, struct machine *machine)
{
    uint32_t sp = machine->ops->read_register(machine, STACK_POINTER);
    uint32_t return_address = site.return_address;
    uint32_t pc = site.pc;

    for (int depth = 0; depth < DEEPEST_LIBRARY_CALL; depth++) {
        struct frame_layout frame = {0};

        /* Assembly has no frame information, and is taken for a leaf. */
        program_frame_layout(program, pc, &frame);
        if (frame.saves_return_address
                ? !machine->ops->peek(machine, sp + frame.return_address_offset, &return_address,
                                      sizeof return_address)
                : depth > 0) {
            break;
        }
        sp += frame.bytes;
        pc = return_address - 2;
        if (is_users_source(program_locate(program, pc))) {
            return return_address;
        }
    }
    return site.return_address;
}

void fault_at(struct program *program, struct site site, const char *what, spmkit_error *message)
{
    spmkit_place place = program_locate(program, site.pc);
    spmkit_place caller;
    spmkit_error result;

    if (!is_users_source(place) && find_caller(program, site, &caller) &&
        (place.function == NULL || strcmp(place.function, caller.function) != 0)) {
        fail(&result, "%s at pc 0x%08x%s, after a call%s", what, site.pc,
             describe_place(place).text, describe_place(caller).text);
    } else {
        fail(&result, "%s at pc 0x%08x%s", what, site.pc, describe_place(place).text);
    }
    *message = result;
}

static const char *explain_address(const struct spmkit_config *config, uint32_t address)
{
    if (address - config->map_direct < config->spm_size) {
        return " (past the direct ways; spm.direct sets their size)";
    }
    if (address - config->map_registers < SPM_REGISTER_WINDOW_BYTES) {
        return " (the subsystem's registers refused it)";
    }
    return config->dtlb_entries > 0 ? " (if the DTLB refused it, DTLB_FAULT says why)" : "";
}

static void describe_access(const struct spmkit_config *config, const char *kind, uint32_t address,
                            spmkit_error *what)
{
    if (address < DEVICE_PAGE_BYTES) {
        fail(what, "null access: %s 0x%08x", kind, address);
    } else {
        fail(what, "bus error: %s 0x%08x%s", kind, address, explain_address(config, address));
    }
}

static const char *explain_instruction(uint32_t bits)
{
    static const char floating[] = " (floating point, which the core lacks: use -march=rv32imac)";

    if ((bits & 3) != 3) {
        return (bits & 3) != 1 && (bits >> 13 & 1) ? floating : "";
    }
    switch (bits & 0x7f) {
    case 0x07: /* LOAD-FP */
    case 0x27: /* STORE-FP */
    case 0x43: /* the four fused multiply-adds */
    case 0x47:
    case 0x4b:
    case 0x4f:
    case 0x53: /* OP-FP */
        return floating;
    case 0x0b: /* custom-0 */
        return " (custom-0: the memo unit's need dtlb.entries, and a core other than Ibex)";
    case 0x2f: /* AMO */
        return " (an atomic, which Ibex lacks)";
    default:
        return "";
    }
}

static void describe_trap(const struct spmkit_config *config, const struct trap *trap,
                          spmkit_error *what)
{
    switch (trap->cause) {
    case TRAP_FETCH_MISALIGNED:
    case TRAP_FETCH_FAULT:
        describe_access(config, "jump to", trap->value, what);
        break;
    case TRAP_LOAD_FAULT:
        describe_access(config, "load from", trap->value, what);
        break;
    case TRAP_STORE_FAULT:
        describe_access(config, "store to", trap->value, what);
        break;
    case TRAP_LOAD_MISALIGNED:
    case TRAP_STORE_MISALIGNED:
        fail(what, "misaligned atomic access to 0x%08x", trap->value);
        break;
    case TRAP_ILLEGAL:
        fail(what, "illegal instruction 0x%08x%s", trap->value, explain_instruction(trap->value));
        break;
    case TRAP_BREAKPOINT:
        fail(what, "ebreak (a breakpoint, or the compiler's trap for undefined behaviour)");
        break;
    case TRAP_ECALL:
        fail(what, "ecall with no handler (there is no operating system here)");
        break;
    case TRAP_INTERRUPT | INTERRUPT_SOFTWARE:
        fail(what, "software interrupt with no handler");
        break;
    case TRAP_INTERRUPT | INTERRUPT_TIMER:
        fail(what, "timer interrupt with no handler");
        break;
    default:
        fail(what, "trap with mcause 0x%08x and no handler", trap->cause);
        break;
    }
}

void fault_trap(struct program *program, const struct spmkit_config *config,
                const struct trap *trap, spmkit_error *message)
{
    describe_trap(config, trap, message);
    fault_at(program, trap->site, message->message, message);
}

void fault_stack_overflow(struct program *program, struct site site, uint32_t address,
                          uint32_t limit, uint32_t top, spmkit_error *message)
{
    fail(message, "stack overflow: 0x%08x is %u bytes below the stack of %u KiB", address,
         limit - address, (top - limit) / 1024);
    fault_at(program, site, message->message, message);
}
