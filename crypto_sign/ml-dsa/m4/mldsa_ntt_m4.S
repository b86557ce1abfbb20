/* The NTT and its inverse, in four passes of two layers. A pass splits the polynomial into groups,
 * and takes four coefficients of a group at a time. Group k, counted from 1 through all passes of
 * the tree, has the roots k, 2 k and 2 k + 1. */
#include "mldsa_kernels.h"
#include "thumb.h"

#define poly r0
#define x0 r1
#define x1 r2
#define x2 r3
#define x3 r4
#define outer r5 /* each root as b', and as b */
#define left r6
#define right r7
#define outer_b r8
#define left_b r9
#define right_b r10
#define modulus r11
#define quotient r12
#define group lr /* k, and in the top bits a count of the steps within it */

/* The pass whose groups are four neighbours takes new roots at every step. */
#define outer_roots r9
#define inner_roots r10
#define end lr

/* x + b y and x - b y. The addition comes free with the product. */
.macro forward x, y, root, b
    smmulr  quotient, \y, \root
    mls     \y, \y, \b, \x
    mla     \y, quotient, modulus, \y
    rsb.w   \x, \y, \x, lsl #1
.endm

.macro times x, root, b
    smmulr  quotient, \x, \root
    mul     \x, \x, \b
    mls     \x, quotient, modulus, \x
.endm

/* x + y and b (y - x). */
.macro inverse x, y, root, b
    sub.w   \y, \y, \x
    add.w   \x, \y, \x, lsl #1
    times   \y, \root, \b
.endm

.macro begin
    save    r1, r4, r5, r6, r7, r8, r9, r10, r11, lr /* so the roots are at sp */
    movw    modulus, #:lower16:MLDSA_Q
    movt    modulus, #:upper16:MLDSA_Q
.endm

.macro four access, distance
    \access\().w x1, [poly, #4 * \distance]
    \access\().w x2, [poly, #8 * \distance]
    \access\().w x3, [poly, #12 * \distance]
.endm

.macro load_four distance
    ldr.w   x0, [poly]
    four    ldr, \distance
.endm

.macro store_four distance, advance
    four    str, \distance
    str.w   x0, [poly], #\advance
.endm

.macro take_roots
    ldr.w   quotient, [sp]
    add.w   right, quotient, group, lsl #3
    ldr.w   outer, [quotient, group, lsl #2]
    ldr     left, [right]
    ldr     right, [right, #4]
    smmulr  outer_b, outer, modulus
    smmulr  left_b, left, modulus
    smmulr  right_b, right, modulus
.endm

/* A pass whose groups are 4 * distance long. The inverse counts them down. */
.macro pass step, distance, direction
    .set    .Lgroups, 64 / \distance
    mov.w   group, #.Lgroups + (.Lgroups - 1) * ((1 - \direction) / 2)
    .balign 4
1:  take_roots
2:  load_four \distance
    \step   \distance
    store_four \distance, 4
    adds.w  group, group, #(1 << 31) / (\distance / 2)
    bcc.w   2b
    .if     .Lgroups > 1
    add.w   poly, poly, #12 * \distance
    add.w   group, group, #\direction
    cmp.w   group, #.Lgroups - 1 + (.Lgroups + 1) * ((1 + \direction) / 2)
    bne.w   1b
    sub.w   poly, poly, #4 * MLDSA_N
    .else
    sub.w   poly, poly, #MLDSA_N
    .endif
.endm

.macro forward_step distance
    forward x0, x2, outer, outer_b
    forward x1, x3, outer, outer_b
    forward x0, x1, left, left_b
    forward x2, x3, right, right_b
.endm

/* void mldsa_forward_layers(int32_t *poly, const int32_t *roots) */
function mldsa_forward_layers
    begin
    pass    forward_step, 64, 1
    pass    forward_step, 16, 1
    pass    forward_step, 4, 1
    ldr.w   outer_roots, [sp]
    add.w   inner_roots, outer_roots, #4 * 128
    add.w   outer_roots, outer_roots, #4 * 64
    mov.w   end, inner_roots
1:  ldr.w   outer, [outer_roots], #4
    ldr.w   right, [inner_roots, #4]
    ldr.w   left, [inner_roots], #8
    ldr     x0, [poly]
    ldr     x1, [poly, #4]
    ldr     x2, [poly, #8]
    ldr     x3, [poly, #12]
    smmulr  outer_b, outer, modulus
    forward x0, x2, outer, outer_b
    forward x1, x3, outer, outer_b
    smmulr  outer_b, left, modulus
    forward x0, x1, left, outer_b
    smmulr  outer_b, right, modulus
    forward x2, x3, right, outer_b
    store_four 1, 16
    cmp     outer_roots, end
    bne     1b
    pop.w   {r1, r4-r11, pc}
end_function mldsa_forward_layers

/* After four layers x0 may have grown to 2^30, so it is brought back to about q. */
.macro inverse_step distance
    inverse x0, x1, right, right_b
    inverse x2, x3, left, left_b
    inverse x0, x2, outer, outer_b
    inverse x1, x3, outer, outer_b
    .if     \distance == 4
    asr.w   quotient, x0, #23
    mls     x0, quotient, modulus, x0
    .endif
.endm

/* void mldsa_inverse_layers(int32_t *poly, const int32_t *roots) */
function mldsa_inverse_layers
    begin
    add.w   outer_roots, r1, #4 * 128
    add.w   inner_roots, r1, #4 * 256
    add.w   end, r1, #4 * 64
1:  ldr     outer, [outer_roots, #-4]!
    ldr     right, [inner_roots, #-4]
    ldr     left, [inner_roots, #-8]!
    ldr     x0, [poly]
    ldr     x1, [poly, #4]
    ldr     x2, [poly, #8]
    ldr     x3, [poly, #12]
    smmulr  outer_b, right, modulus
    inverse x0, x1, right, outer_b
    smmulr  outer_b, left, modulus
    inverse x2, x3, left, outer_b
    smmulr  outer_b, outer, modulus
    inverse x0, x2, outer, outer_b
    inverse x1, x3, outer, outer_b
    store_four 1, 16
    cmp     outer_roots, end
    bne     1b
    sub.w   poly, poly, #4 * MLDSA_N
    pass    inverse_step, 4, -1
    pass    inverse_step, 16, -1

    /* Root 0 is root 1 times the scale. left_b serves each of the other three constants in turn. */
    ldr.w   right, [sp]
    movw    right_b, #:lower16:MLDSA_SCALE
    movt    right_b, #:upper16:MLDSA_SCALE
    add.w   end, poly, #MLDSA_N
    ldr.w   outer, [right]
    ldr     left, [right, #8]
    ldr     right, [right, #12]
    smmulr  outer_b, outer, modulus
1:  load_four 64
    smmulr  left_b, right, modulus
    inverse x0, x1, right, left_b
    smmulr  left_b, left, modulus
    inverse x2, x3, left, left_b
    inverse x0, x2, outer, outer_b
    inverse x1, x3, outer, outer_b
    smmulr  left_b, right_b, modulus
    times   x0, right_b, left_b
    times   x1, right_b, left_b
    store_four 64, 4
    cmp     poly, end
    bne     1b
    pop.w   {r1, r4-r11, pc}
end_function mldsa_inverse_layers
