/* The default address map, and a board's clock rate. The linker option --defsym=NAME=VALUE
 * replaces any of them. */
.macro default name, value
    .weak \name
    .set \name, \value
.endm

default __spm_registers, 0x41000000
default __spm_mailbox, 0x41001000
default __spm_uart, 0x41002000
default __spm_exit, 0x41003000
default __spm_clock_hertz, 25000000
