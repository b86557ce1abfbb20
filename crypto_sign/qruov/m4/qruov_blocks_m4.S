/* A block of a public stream, four symbols a register. */
#include "qruov_kernels.h"
#include "thumb.h"

#define EACH_BYTE(value) (0x01010101 * (value))

/* size_t qruov_find_holes(uint8_t *block, uint8_t *places)
 * Adding 1 carries a q into bit b. A word that has one is listed out of line. */
function qruov_find_holes
    save    r4, r5, r6, r7, r8, r9, lr
    mov     r12, r1
    mov.w   lr, #0 /* the place of the six words */
    .balign 4
1:  ldm.w   r0, {r4-r9}
    .set    .Lword, 0
    .irp    word, r4, r5, r6, r7, r8, r9
    and.w   \word, \word, #EACH_BYTE(QRUOV_Q)
    add.w   r2, \word, #EACH_BYTE(1)
    ands.w  r2, r2, #EACH_BYTE(QRUOV_Q + 1)
    bne.w   .Llist_\word
.Llisted_\word:
    .endr
    stm.w   r0!, {r4-r9}
    add.w   lr, lr, #24
    cmp.w   lr, #QRUOV_BLOCK
    bne.w   1b
    sub.w   r0, r1, r12
    pop.w   {r4-r9, pc}

    .irp    word, r4, r5, r6, r7, r8, r9
.Llist_\word:
    rbit    r3, r2
    clz     r3, r3
    add.w   r3, lr, r3, lsr #3
    adds    r3, #4 * .Lword
    strb    r3, [r1], #1
    subs    r3, r2, #1
    ands    r2, r3
    beq     .Llisted_\word
    b.w     .Llist_\word
    .set    .Lword, .Lword + 1
    .endr
end_function qruov_find_holes

.macro four_digits a, b
    uxtb16  r2, \a
    uxtb16  r3, \b
    smlad   r12, r2, r3, r12
    uxtb16  r2, \a, ror #8
    uxtb16  r3, \b, ror #8
    smlad   r12, r2, r3, r12
.endm

/* uint32_t qruov_dot_digits(const uint8_t *a, const uint8_t *b) */
function qruov_dot_digits
    save    r4, r5, r6, r7, r8, r9, lr
    mov.w   r12, #0
    add.w   lr, r0, #QRUOV_BLOCK
1:  .rept   2
    ldm.w   r0!, {r4-r6}
    ldm.w   r1!, {r7-r9}
    four_digits r4, r7
    four_digits r5, r8
    four_digits r6, r9
    .endr
    cmp     r0, lr
    bne     1b
    mov     r0, r12
    pop.w   {r4-r9, pc}
end_function qruov_dot_digits
