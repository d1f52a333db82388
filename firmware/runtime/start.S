/* From reset to spm_start, and the vector table. */
#include "spm_mailbox.h"

#define MEMORY_BASE 0x80000000
#define UNKNOWN_MEMORY_BYTES 0x20000

/* A user's script may have no page to spare. */
#ifdef SPM_OWN_SCRIPT
#define ARGUMENT_ALIGNMENT 16
#else
#define ARGUMENT_ALIGNMENT 4096
#endif

    .section .text.init.enter, "ax"
    .option push
    .option norelax
    .globl _start
    .type _start, @function
_start:
    .cfi_startproc
    .cfi_undefined ra
    la gp, __global_pointer$
    la tp, __tls_base
    la t0, vectors + 1
    csrw mtvec, t0

    /* The arguments lie at the end of memory, above the stack. They get whole pages, so that
     * their length does not move the stack in the cache. */
    la t0, __spm_mailbox
    lw a0, SPM_MAILBOX_MEMORY_BYTES(t0)
    bnez a0, 1f
    li a0, UNKNOWN_MEMORY_BYTES
1:  li sp, MEMORY_BASE
    add sp, sp, a0
#ifdef SPM_OWN_SCRIPT
    jal follow_script
#endif
    andi sp, sp, -16
    lw a1, SPM_MAILBOX_ID(t0)
    li t1, SPM_MAILBOX_ID_VALUE
    sub a1, a1, t1
    seqz a1, a1
    beqz a1, 2f
    lw t1, SPM_MAILBOX_COMMAND_BYTES(t0)
    sub sp, sp, t1
    li t1, -ARGUMENT_ALIGNMENT
    and sp, sp, t1
2:  mv a2, sp
    tail spm_start
    .cfi_endproc
    .size _start, . - _start

    /* Ibex leaves reset at this offset, and takes only a vectored table on a 256-byte boundary. */
    .option norvc
    .org 0x80
    j _start

#ifdef SPM_OWN_SCRIPT
    .weak __stack
follow_script:
    lui t1, %hi(__stack)
    addi t1, t1, %lo(__stack)
    beqz t1, 1f
    mv sp, t1
1:  ret
#endif

    .org 0x100
    .type vectors, @function
vectors:
    .set cause, 0
    .rept 32
    .if cause == 0
    j spm_exception_handler
    .elseif cause == 3
    j spm_software_interrupt
    .elseif cause == 7
    j spm_timer_interrupt
    .elseif cause == 11
    j spm_external_interrupt
    .else
    j unhandled
    .endif
    .set cause, cause + 1
    .endr
    .size vectors, . - vectors

    .weak spm_exception_handler, spm_software_interrupt
    .weak spm_timer_interrupt, spm_external_interrupt
spm_exception_handler:
spm_software_interrupt:
spm_timer_interrupt:
spm_external_interrupt:

    /* Trusts no register: the trap may have come from a broken stack. */
    .type unhandled, @function
unhandled:
    csrr a0, mcause
    csrr a1, mepc
    csrr a2, mtval
    la t0, __spm_mailbox
    lw t1, SPM_MAILBOX_ID(t0)
    li t2, SPM_MAILBOX_ID_VALUE
    bne t1, t2, 1f
    sw a0, SPM_MAILBOX_ARGUMENT(t0)
    sw a1, SPM_MAILBOX_ARGUMENT + 4(t0)
    sw a2, SPM_MAILBOX_ARGUMENT + 8(t0)
    sw ra, SPM_MAILBOX_ARGUMENT + 12(t0)
    li t1, SPM_SERVICE_TRAP
    sw t1, SPM_MAILBOX_CALL(t0)
1:  la gp, __global_pointer$
    lw sp, spm_stack_top
    tail spm_board_trap
    .size unhandled, . - unhandled
    .option pop
