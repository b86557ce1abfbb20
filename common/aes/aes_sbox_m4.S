/* The S-box without its constant, on slices 0 to 7 in r4-r11. It is no C function: it destroys
 * every other register, and uses the AES_SBOX_ROOM bytes at sp.
 *
 * The circuit and the names of its wires are from Boyar and Peralta, "A New Combinational Logic
 * Minimization Technique with Applications to Cryptology" (SEA 2010); x0 and s0 are the top bits.
 * Some sums are taken from other wires, and the gates are ordered, so that few wires are spilled.
 * tests/schemes/test_constants.py holds this text against the S-box's definition, on every input. */
#include "aes_sbox_m4.h"
#include "thumb.h"

function sigm4_aes_sbox_in_registers
    str.w   lr, [sp, #AES_SBOX_ROOM - 4]
    .cfi_rel_offset lr, AES_SBOX_ROOM - 4
    eor.w   r0, r11, r6       /* y8 */
    eor.w   lr, r10, r9       /* t0 */
    eor.w   r9, r4, lr        /* y1 */
    eor.w   r12, r8, r9       /* y4 */
    eor.w   r1, r11, r5       /* y13 */
    eor.w   r3, r8, r6        /* y14 */
    and.w   r2, r12, r4       /* t5 */
    str.w   r4, [sp, #0]      /* x7 */
    eor.w   r4, r3, r1        /* y12 */
    eor.w   r7, r7, r4        /* t1 */
    eor.w   r6, r6, r7        /* y15 */
    eor.w   r8, r11, r8       /* y9 */
    eor.w   lr, lr, r6        /* y10 */
    eor.w   r10, r10, r7      /* y20 */
    eor.w   r7, r12, r4       /* y3 */
    str.w   r12, [sp, #4]     /* y4 */
    eor.w   r12, r9, lr       /* y6 */
    eor.w   r5, r5, r9        /* y5 */
    str.w   r4, [sp, #8]      /* y12 */
    and.w   r4, r4, r6        /* t2 */
    str.w   r12, [sp, #12]    /* y6 */
    and.w   r12, r7, r12      /* t3 */
    str.w   r7, [sp, #16]     /* y3 */
    eor.w   r7, r8, r10       /* y11 */
    str.w   r8, [sp, #20]     /* y9 */
    and.w   r8, r8, r7        /* t12 */
    eor.w   r12, r4, r12      /* t4 */
    eor.w   r7, lr, r7        /* y17 */
    eor.w   r4, r4, r2        /* t6 */
    eor.w   r2, r6, r7        /* y16 */
    and.w   r7, r3, r7        /* t13 */
    eor.w   r7, r8, r7        /* t14 */
    str.w   r3, [sp, #24]     /* y14 */
    and.w   r3, r0, lr        /* t15 */
    eor.w   r12, r12, r7      /* t17 */
    eor.w   r11, r11, r2      /* y18 */
    str.w   r0, [sp, #28]     /* y8 */
    eor.w   r0, r0, lr        /* y19 */
    str.w   lr, [sp, #32]     /* y10 */
    and.w   lr, r1, r2        /* t7 */
    eor.w   r8, r8, r3        /* t16 */
    and.w   r3, r5, r9        /* t8 */
    eor.w   r3, lr, r3        /* t9 */
    eor.w   r10, r10, r12     /* t21 */
    eor.w   r12, r3, r7       /* t19 */
    eor.w   r3, r9, r2        /* y7 */
    eor.w   r4, r4, r8        /* t18 */
    eor.w   r7, r1, r2        /* y21 */
    eor.w   r7, r7, r12       /* t23 */
    eor.w   r12, r1, r5       /* y2 */
    eor.w   r0, r0, r4        /* t22 */
    and.w   r4, r12, r3       /* t10 */
    eor.w   lr, lr, r4        /* t11 */
    eor.w   r8, lr, r8        /* t20 */
    and.w   lr, r10, r7       /* t26 */
    eor.w   r11, r11, r8      /* t24 */
    eor.w   r8, r7, r11       /* t30 */
    eor.w   r4, r0, lr        /* t31 */
    and.w   r4, r4, r8        /* t32 */
    eor.w   r4, r11, r4       /* t33 */
    eor.w   r8, r10, r0       /* t25 */
    eor.w   lr, r11, lr       /* t27 */
    eor.w   r10, lr, r4       /* t35 */
    and.w   r10, r11, r10     /* t36 */
    and.w   r11, r8, lr       /* t28 */
    eor.w   r0, r0, r11       /* t29 */
    eor.w   lr, lr, r10       /* t38 */
    and.w   r11, r0, r3       /* z5 */
    eor.w   r7, r7, r10       /* t44 */
    ldr.w   r10, [sp, #0]     /* x7 */
    eor.w   r3, r10, r3       /* y11 */
    and.w   lr, r0, lr        /* t39 */
    and.w   r12, r0, r12      /* z14 */
    eor.w   lr, r8, lr        /* t40 */
    and.w   r5, lr, r5        /* z13 */
    eor.w   r8, r0, r4        /* t42 */
    and.w   r3, r8, r3        /* z6 */
    eor.w   r5, r11, r5       /* t48 */
    str.w   r5, [sp, #36]     /* t48 */
    and.w   r5, r7, r6        /* z0 */
    and.w   r9, lr, r9        /* z4 */
    and.w   r10, r4, r10      /* z2 */
    eor.w   lr, r0, lr        /* t43 */
    and.w   r0, lr, r1        /* z12 */
    eor.w   r1, r6, r2        /* y17 */
    and.w   r6, lr, r2        /* z3 */
    eor.w   r2, lr, r7        /* t45 */
    and.w   lr, r2, r1        /* z7 */
    eor.w   r1, r10, r11      /* t51 */
    eor.w   r5, r5, r6        /* t53 */
    ldr.w   r11, [sp, #24]    /* y14 */
    and.w   r11, r2, r11      /* z16 */
    eor.w   r3, r3, lr        /* t54 */
    eor.w   r2, r8, r2        /* t41 */
    eor.w   r3, r6, r3        /* t59 */
    ldr.w   r6, [sp, #32]     /* y10 */
    and.w   r6, r2, r6        /* z8 */
    eor.w   r10, r10, r0      /* t50 */
    eor.w   lr, lr, r6        /* t52 */
    ldr.w   r6, [sp, #28]     /* y8 */
    and.w   r2, r2, r6        /* z17 */
    ldr.w   r6, [sp, #20]     /* y9 */
    and.w   r8, r8, r6        /* z15 */
    ldr.w   r6, [sp, #4]      /* y4 */
    and.w   r6, r4, r6        /* z11 */
    eor.w   r2, r11, r2       /* t55 */
    eor.w   r8, r8, r11       /* t46 */
    ldr.w   r11, [sp, #8]     /* y12 */
    and.w   r11, r7, r11      /* z9 */
    eor.w   r4, r4, r7        /* t37 */
    eor.w   r10, r10, r5      /* t57 */
    ldr.w   r7, [sp, #16]     /* y3 */
    and.w   r7, r4, r7        /* z10 */
    eor.w   r6, r7, r6        /* t47 */
    eor.w   r11, r11, r7      /* t49 */
    ldr.w   r7, [sp, #12]     /* y6 */
    and.w   r4, r4, r7        /* z1 */
    eor.w   r7, r9, r8        /* t58 */
    eor.w   r12, r12, r10     /* t61 */
    eor.w   r9, r9, r3        /* t64 */
    eor.w   r11, r11, r7      /* t63 */
    eor.w   r7, lr, r7        /* t62 */
    eor.w   r12, r12, r7      /* t65 */
    eor.w   r10, r8, r10      /* t60 */
    eor.w   r6, r6, r12       /* s5 */
    eor.w   r4, r4, r11       /* t66 */
    ldr.w   lr, [sp, #36]     /* t48 */
    eor.w   r0, r0, lr        /* t56 */
    eor.w   r8, r5, r4        /* s3 */
    eor.w   r1, r1, r4        /* s4 */
    eor.w   r4, lr, r10       /* s7 */
    eor.w   r10, r9, r8       /* s1 */
    eor.w   r5, r0, r7        /* s6 */
    eor.w   r11, r3, r11      /* s0 */
    eor.w   r12, r9, r12      /* t67 */
    eor.w   r9, r2, r12       /* s2 */
    mov.w   r7, r1            /* s4 */
    ldr.w   lr, [sp, #AES_SBOX_ROOM - 4]
    bx      lr
end_function sigm4_aes_sbox_in_registers
