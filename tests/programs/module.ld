/* Link with --defsym=origin=ADDRESS. */
ENTRY(round_trip)
SECTIONS
{
    .text origin : { *(.text*) }
    .rodata : ALIGN(0x10000) { *(.rodata*) }
    .got : { *(.got*) }
    .data : { *(.data*) *(.bss*) *(COMMON) }
    ASSERT(SIZEOF(.data) == 0, "an export has no static data")
    /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}
PROVIDE(__stack_chk_guard = 0x08000004);
PROVIDE(__stack_chk_fail = origin + 0x3FF01);
