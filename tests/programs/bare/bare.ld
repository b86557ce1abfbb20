/* ORIGIN may be given with --defsym. */
SECTIONS
{
    . = DEFINED(origin) ? origin : 0x08000000;
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); }
    .data 0x20000000 : AT(ADDR(.text) + SIZEOF(.text)) { data_start = .; *(.data*) . = ALIGN(4); data_end = .; }
    .bss (NOLOAD) : { *(.bss*) . = ALIGN(4); bss_end = .; *(.noinit) }
    data_image = LOADADDR(.data);
    /DISCARD/ : { *(.ARM.exidx*) }
}
