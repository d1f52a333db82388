/* One image from 0x80000000. The heap follows it; start.S puts the stack at the end of memory.
 * The symbols have the names that picolibc's own script gives them. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PHDRS
{
    text PT_LOAD;
    data PT_LOAD;
    tls PT_TLS;
}

SECTIONS
{
    . = 0x80000000;
    __spm_memory_start = .;

    .text : {
        KEEP(*(.text.init.enter))
        *(.text.unlikely .text.unlikely.* .text.startup .text.startup.*)
        *(.text .text.*)
        PROVIDE(etext = .);
    } :text

    .rodata : {
        *(.rodata .rodata.* .data.rel.ro .data.rel.ro.* .got .got.*)
    } :text

    .init_array : ALIGN(4) {
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        __fini_array_end = .;
    } :data

    .data : ALIGN(8) {
        *(.data .data.*)
        . = ALIGN(8);
        __global_pointer$ = . + 0x800;
        *(.srodata .srodata.* .sdata .sdata.*)
    } :data
    __data_start = ADDR(.data);
    __data_source = LOADADDR(.data);

    /* There is one thread, and the template is its block. */
    .tdata : {
        *(.tdata .tdata.*)
    } :data :tls
    .tbss (NOLOAD) : {
        *(.tbss .tbss.* .tcommon)
    } :data :tls
    __tls_base = SIZEOF(.tdata) ? ADDR(.tdata) : ADDR(.tbss);
    __data_end = ADDR(.tbss);
    __bss_start = ADDR(.tbss);
    PROVIDE(edata = __data_end);

    /* The linker gives .tbss no addresses of its own. */
    .bss (NOLOAD) : {
        . = MAX(ABSOLUTE(.), ADDR(.tbss) + SIZEOF(.tbss));
        *(.sbss .sbss.* .scommon)
        *(.bss .bss.* COMMON)
        . = ALIGN(16);
        __bss_end = .;
    } :data

    /* After any sections with names of the user's own, which the linker puts before this one. */
    .heap (NOLOAD) : ALIGN(16) {
        __heap_start = .;
        PROVIDE(end = .);
        PROVIDE(_end = .);
    } :data

    /DISCARD/ : {
        *(.note .note.* .eh_frame .eh_frame.*)
    }
}
