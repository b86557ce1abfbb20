/* Vectors modulo 1021, two entries a register and eight a step. */
#include "perk_kernels.h"
#include "thumb.h"

#define BOTH(half) (0x10001 * (half))

.macro add_pair a, b
    add.w   \a, \a, \b
    usub16  \b, \a, r3
    sel     \a, \b, \a
.endm

/* void perk_add(union perk_vector *sum, const union perk_vector *a, const union perk_vector *b) */
function perk_add
    save    r4, r5, r6, r7, r8, r9, r10, lr
    movw    r3, #PERK_Q
    movt    r3, #PERK_Q
    .rept   PERK_LENGTH / 8
    ldm.w   r1!, {r4-r7}
    ldm.w   r2!, {r8-r10, r12}
    add_pair r4, r8
    add_pair r5, r9
    add_pair r6, r10
    add_pair r7, r12
    stm.w   r0!, {r4-r7}
    .endr
    .rept   PERK_LENGTH % 8 / 2
    ldr.w   r4, [r1], #4
    ldr.w   r8, [r2], #4
    add_pair r4, r8
    str.w   r4, [r0], #4
    .endr
    .if     PERK_LENGTH % 2
    ldrh    r4, [r1]
    ldrh    r5, [r2]
    add_pair r4, r5
    strh    r4, [r0]
    .endif
    pop.w   {r4-r10, pc}
end_function perk_add

/* size_t perk_accept(union perk_vector *words)
 * Adding 3 carries 1021 to 1023 into bit 10. */
function perk_accept
    save    r4, r5, r6, r7, lr
    mov     r1, r0
    movs    r0, #0
    movw    r12, #1023
    movt    r12, #1023
1:  ldm.w   r1, {r4-r7}
    .irp    pair, r4, r5, r6, r7
    and.w   \pair, \pair, r12
    .endr
    add.w   r2, r4, #BOTH(1024 - PERK_Q)
    .irp    pair, r5, r6, r7
    add.w   r3, \pair, #BOTH(1024 - PERK_Q)
    orr.w   r2, r2, r3
    .endr
    tst.w   r2, #BOTH(1024)
    declassify_flags "a rejected candidate is thrown away"
    bne.w   2f
    stm     r1!, {r4-r7}
    adds    r0, #8
    cmp     r0, #PERK_LENGTH / 8 * 8
    bne     1b
2:  pop     {r4-r7, pc}
end_function perk_accept
