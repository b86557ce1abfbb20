/* The static data lies at the top of the RAM and the stack below it. A stack that overflows then
 * leaves the RAM and faults at once, instead of quietly overwriting keys. */
ENTRY(reset_handler)
EXTERN(vector_table)

SECTIONS
{
    .text : {
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)

        . = ALIGN(4);
        constructors = .;
        KEEP(*(.preinit_array SORT(.init_array.*) .init_array))
        LONG(0)

        regions = .; /* start, end, image */
        LONG(ADDR(.data)) LONG(ADDR(.data) + SIZEOF(.data)) LONG(LOADADDR(.data))
        LONG(ADDR(.bss)) LONG(ADDR(.bss) + SIZEOF(.bss)) LONG(0)
        LONG(0)
    } > FLASH

    .rounds : { *(.rounds) } > FLASH
    .ARM.exidx : { *(.ARM.exidx .ARM.exidx.*) } > FLASH

    static_alignment = MAX(32, MAX(ALIGNOF(.data), ALIGNOF(.bss)));
    static_bytes = ALIGN(SIZEOF(.data), static_alignment) + ALIGN(SIZEOF(.bss), static_alignment);
    stack_bottom = ORIGIN(RAM);
    stack_top = ORIGIN(RAM) + LENGTH(RAM) - MIN(static_bytes, LENGTH(RAM));

    .data stack_top : ALIGN(4) {
        *(.data .data.*)
        . = ALIGN(4);
    } > RAM AT > FLASH

    .bss stack_top + ALIGN(SIZEOF(.data), static_alignment) (NOLOAD) : {
        *(.bss .bss.* COMMON)
        *(.ram2 .ram2.* .ccmram .ccmram.*) /* where the chip has no such memory */
        . = ALIGN(8) + 192;
        fault_stack_top = .;
    } > RAM
}
