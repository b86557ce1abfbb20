/* Assembler macros. A routine declares its frame with `save` and `reserve`, so that debuggers can
 * unwind through it and its stack use can be read from the ELF file. */
/* clang-format off */
#if !defined(__ARM_FEATURE_DSP) || __ARM_ARCH_ISA_THUMB != 2 || defined(__ARM_BIG_ENDIAN)
#ifdef THUMB_REPORTS_THE_PROCESSOR /* as one file of each build does, while the others keep quiet */
#error "this assembly is for a little-endian Cortex-M4, M7 or M33 with the DSP extension: give the assembler that -mcpu, or export with --impl ref"
#endif
    .end
#endif
    .syntax unified
    .thumb
    .cfi_sections .debug_frame

.macro function name
    .section .text.\name, "ax", %progbits
    .global \name
    .type   \name, %function
    .balign 4
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size   \name, . - \name
.endm

/* Pushes registers, which must be listed one by one in ascending order. */
.macro save registers:vararg
    push.w  {\registers}
    .set    .Lsaved, 0
    .irp    register, \registers
    .cfi_adjust_cfa_offset 4
    .endr
    .irp    register, \registers
    .cfi_rel_offset \register, .Lsaved
    .set    .Lsaved, .Lsaved + 4
    .endr
.endm

.macro reserve bytes
    sub.w   sp, sp, #\bytes
    .cfi_adjust_cfa_offset \bytes
.endm

/* As DECLASSIFY, for the condition flags before the next instruction, which no jump may lead to. */
.macro declassify_flags reason
.Lmark\@:
    .pushsection .debug_sigm4_marks, "", %progbits
    .4byte  .Lmark\@
    .asciz  "public-flags"
    .popsection
.endm

.macro constant name
    .section .rodata.\name, "a", %progbits
    .global \name
    .type   \name, %object
    .balign 4
\name:
.endm

.macro end_constant name
    .size   \name, . - \name
.endm
