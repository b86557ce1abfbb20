/* Link with --defsym=origin=ADDRESS, and before this script with --defsym=ram_kib=N for less RAM. */
ENTRY(reset)
stack_top = 0x20000000 + 1024 * (DEFINED(ram_kib) ? ram_kib : 112);

SECTIONS
{
    .text origin : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    .slot 0x08020000 : { KEEP(*(.slot)) }
    .data 0x20000000 : { *(.data .data.* .bss .bss.* COMMON) }
    ASSERT(SIZEOF(.data) == 0, "board.c does not set up static data")
}
