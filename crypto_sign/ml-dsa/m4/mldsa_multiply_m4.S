#include "mldsa_kernels.h"
#include "thumb.h"

#define product r0
#define low r3
#define modulus r8
#define minus_inverse r12
#define end lr

/* Montgomery's product of a and b, into a. */
.macro multiply a, b
    smull   low, \a, \a, \b
    mul     \b, low, minus_inverse
    smlal   low, \a, \b, modulus
.endm

/* void mldsa_multiply(int32_t *product, const int32_t *a, const int32_t *b) */
function mldsa_multiply
    save    r4, r5, r6, r7, r8, lr
    movw    modulus, #:lower16:MLDSA_Q
    movt    modulus, #:upper16:MLDSA_Q
    movw    minus_inverse, #MLDSA_MINUS_Q_INVERSE & 0xFFFF
    movt    minus_inverse, #MLDSA_MINUS_Q_INVERSE >> 16
    add.w   end, product, #4 * MLDSA_N
1:  ldr     r5, [r1, #4]
    ldr     r7, [r2, #4]
    ldr.w   r4, [r1], #8
    ldr.w   r6, [r2], #8
    multiply r4, r6
    multiply r5, r7
    str.w   r5, [product, #4]
    str.w   r4, [product], #8
    cmp     product, end
    bne     1b
    pop.w   {r4-r8, pc}
end_function mldsa_multiply
