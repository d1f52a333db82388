/* The top of the stack lies at the start of the direct window, and the rest in the memory below it,
 * which a simulated system has and a board may lack. */
#include "../runtime/runtime.h"
#include "spm.h"
#include "spm_hot.h"

static uintptr_t top;
static main_function *own_main;

int spm_call_on_stack(int argc, char **argv, char **environment, main_function *function,
                      uintptr_t sp);

__asm__(".section .text.spm_call_on_stack, \"ax\"\n"
        ".type spm_call_on_stack, @function\n"
        "spm_call_on_stack:\n"
        "    sw ra, -4(a4)\n"
        "    sw sp, -8(a4)\n"
        "    addi sp, a4, -16\n"
        "    jalr a3\n"
        "    lw ra, 12(sp)\n"
        "    lw sp, 8(sp)\n"
        "    ret\n"
        ".size spm_call_on_stack, . - spm_call_on_stack\n"
        ".previous");

static int main_on_hot_stack(int argc, char **argv, char **environment)
{
    uintptr_t guard = top - (spm_stack_top - spm_heap_end);
    (&MAILBOX(ARGUMENT))[3] = 0;
    spm_host_call(SPM_SERVICE_STACK, guard, guard + (top - guard) / 9, top);
    return spm_call_on_stack(argc, argv, environment, own_main, top);
}

void spm_hot_move_stack(char *memory, size_t bytes)
{
    if (spm_has_host && (uintptr_t)memory == spm_read(SPM_REG_DIRECT_BASE) &&
        spm_stack_top - spm_heap_end < (uintptr_t)memory / 2) {
        top = (uintptr_t)memory + bytes;
        own_main = spm_main;
        spm_main = main_on_hot_stack;
    }
}
