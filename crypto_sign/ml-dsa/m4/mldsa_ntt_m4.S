/* The NTT and its inverse, in four passes of two layers. A pass splits the polynomial into groups,
 * and a step takes four coefficients of a group. Group k, counted from 1 through all layers of the
 * tree, has the roots k, 2 k and 2 k + 1. */
#include "mldsa_kernels.h"
#include "thumb.h"

#ifdef __OPTIMIZE_SIZE__
#define STEPS 1 /* in one turn of a loop */
#else
#define STEPS 4
#endif

#define poly r0
#define x0 r1
#define x1 r2
#define x2 r3 /* It changes places with `spare` from one step to the next. */
#define x3 r4
#define outer r5 /* each root as b', and as b */
#define left r6
#define right r7
#define outer_b r8
#define left_b r9
#define right_b r10
#define modulus r11
#define spare r12
#define group lr /* k, and in the top bits a count of the turns within it */

/* The pass whose groups are four neighbours takes new roots at every step. */
#define outer_roots r9
#define inner_roots r10
#define last_root lr

/* The inverse's other passes have each root as -b 2^32, and two products of roots. */
#define outer_left r8
#define outer_right r9
#define minus_inverse r10
#define scale lr

/* r0 to r3, as they were saved. */
#define SAVED_START [sp]
#define SAVED_ROOTS [sp, #4]
#define SAVED_QUARTER [sp, #8]  /* forwards: the number of the first group of 64 */
#define SAVED_LAST_END [sp, #8] /* backwards: where the last pass ends */
#define SAVED_END [sp, #12]

.macro begin
    save    r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, lr
    movw    modulus, #:lower16:MLDSA_Q
    movt    modulus, #:upper16:MLDSA_Q
.endm

/* One of the four places of this step, or of the one before. Wide forms keep the code aligned. */
.macro access operation, register, place, back=0
    .set    .Loffset, .Lat + 4 * .Ldistance * \place - .Lstride * \back
    .if     .Loffset < 0 || STEPS == 1
    \operation \register, [poly, #.Loffset]
    .else
    \operation\().w \register, [poly, #.Loffset]
    .endif
.endm

/* A step leaves one result to be stored after the next one's loads, where that is free. */
.macro next_step step, new_roots, place, result, third
    .set    .Lat, .Lat + .Lstride
    \new_roots
    access  ldr, x0, 0
    access  ldr, x1, 1
    access  ldr, \third, 2
    access  ldr, x3, 3
    access  str, \result, \place, 1
    \step   \third, \result
.endm

.macro turn step, distance, place, new_roots=no_roots, count=STEPS
    .set    .Ldistance, \distance
    .set    .Lstride, 4 + 12 * (1 / \distance)
    .set    .Lat, 0
    \new_roots
    access  ldr, x1, 1
    access  ldr, x2, 2
    access  ldr, x3, 3
    ldr.w   x0, [poly], #\count * .Lstride
    .set    .Lat, -\count * .Lstride
    \step   x2, spare
    .if     \count > 1
    next_step \step, \new_roots, \place, x2, spare
    .rept   \count / 2 - 1
    next_step \step, \new_roots, \place, spare, x2
    next_step \step, \new_roots, \place, x2, spare
    .endr
    access  str, spare, \place
    .else
    access  str, x2, \place
    .endif
.endm

.macro no_roots
.endm

.macro one_group step, distance, place, count=STEPS
    .balign 4
2:  turn    \step, \distance, \place, no_roots, \count
    .if     \distance > \count
    adds.w  group, group, #(1 << 31) / (\distance / \count) * 2
    bcc.w   2b
    .endif
.endm

.macro start_pass
    ldr     poly, SAVED_START
    ldr     x1, SAVED_ROOTS
.endm

.macro next_group distance, direction
    add.w   group, group, #\direction
    ldr     x0, SAVED_END
    ldr     x1, SAVED_ROOTS
    add.w   poly, poly, #12 * \distance
    cmp     poly, x0
    bne     1b
    start_pass
.endm

/* x1 points at the table, as after either macro above. */
.macro load_roots
    add.w   x2, x1, group, lsl #3
    ldr.w   outer, [x1, group, lsl #2]
    ldr     left, [x2]
    ldr     right, [x2, #4]
.endm

.macro forward_roots
    load_roots
    smmulr  outer_b, outer, modulus
    smmulr  left_b, left, modulus
    smmulr  right_b, right, modulus
.endm

/* x + b y and x - b y. The addition comes free with the product. It stores the second. */
.macro forward x, y, root, b, quotient, place=-1
    smmulr  \quotient, \y, \root
    mls     \y, \y, \b, \x
    mla     \y, \quotient, modulus, \y
    .if     \place >= 0
    access  str, \y, \place
    .endif
    rsb.w   \x, \y, \x, lsl #1
.endm

.macro forward_step third, quotient
    forward x0, \third, outer, outer_b, \quotient
    forward x1, x3, outer, outer_b, \quotient
    forward x0, x1, left, left_b, \quotient, 1
    access  str, x0, 0
    forward \third, x3, right, right_b, \quotient, 3
.endm

.macro one_layer_step third, quotient
    forward x1, x3, outer, outer_b, \quotient, 3
    access  str, x1, 1
    forward x0, \third, outer, outer_b, \quotient
    access  str, x0, 0
.endm

.macro next_roots
    ldr.w   outer, [outer_roots], #4
    ldr.w   right, [inner_roots, #4]
    ldr.w   left, [inner_roots], #8
.endm

.macro last_forward_step third, quotient
    smmulr  outer_b, outer, modulus
    forward x0, \third, outer, outer_b, \quotient
    forward x1, x3, outer, outer_b, \quotient
    smmulr  outer_b, left, modulus
    forward x0, x1, left, outer_b, \quotient, 1
    access  str, x0, 0
    smmulr  outer_b, right, modulus
    forward \third, x3, right, outer_b, \quotient, 3
.endm

/* void mldsa_forward_layers(int32_t *poly, const int32_t *roots, size_t part) */
function mldsa_forward_layers
    mov     spare, r2
    add.w   r3, poly, #2 * MLDSA_N
    lsls    r2, #1
    cmp     r2, #2 * MLDSA_WHOLE
    itt     eq
    moveq   r2, #4
    addeq   r3, r3, #2 * MLDSA_N
    begin
    mov     group, spare
    mov     x1, r1
    forward_roots
    beq     3f
    one_group one_layer_step, 32, 2, 1
    b       4f
3:  one_group forward_step, 64, 2
4:  start_pass
    ldr.w   group, SAVED_QUARTER
    .balign 4
1:  forward_roots
    one_group forward_step, 16, 2
    next_group 16, 1
    ldr     x0, SAVED_QUARTER
    lsl.w   group, x0, #2
    .balign 4
1:  forward_roots
    one_group forward_step, 4, 2
    next_group 4, 1
    ldr     x0, SAVED_QUARTER
    add.w   outer_roots, x1, x0, lsl #6
    add.w   inner_roots, x1, x0, lsl #7
    add.w   last_root, x1, group, lsl #4
    .balign 4
1:  turn    last_forward_step, 1, 2, next_roots
    cmp     outer_roots, last_root
    bne     1b
    pop.w   {r0-r11, pc}
end_function mldsa_forward_layers

/* x + y and b (y - x). */
.macro inverse x, y, root, b, quotient, place=-1
    sub.w   \y, \y, \x
    add.w   \x, \y, \x, lsl #1
    .if     \place >= 0
    access  str, \x, \place
    .endif
    smmulr  \quotient, \y, \root
    mul     \y, \y, \b
    mls     \y, \quotient, modulus, \y
.endm

.macro previous_roots
    ldr     right, [inner_roots, #-4]
    ldr     left, [inner_roots, #-8]!
    ldr     outer, [outer_roots, #-4]!
.endm

.macro first_inverse_step third, quotient
    smmulr  outer_b, right, modulus
    inverse x0, x1, right, outer_b, \quotient
    smmulr  outer_b, left, modulus
    inverse \third, x3, left, outer_b, \quotient
    smmulr  outer_b, outer, modulus
    inverse x1, x3, outer, outer_b, \quotient, 1
    access  str, x3, 3
    inverse x0, \third, outer, outer_b, \quotient, 0
.endm

/* Montgomery's product a b, or a b + c d. It overwrites x0. */
.macro montgomery to, low, a, b, c, d
    smull   \low, \to, \a, \b
    .ifnb   \c
    smlal   \low, \to, \c, \d
    .endif
    mul     x0, \low, minus_inverse
    smlal   \low, \to, x0, modulus
.endm

/* Modulo 2^32, b' q is the -b 2^32 that is nearest to 0 modulo q. */
.macro inverse_roots is_last=0
    load_roots
    mul     outer, outer, modulus
    mul     left, left, modulus
    mul     right, right, modulus
    .if     \is_last
    movw    scale, #MLDSA_SCALE
    montgomery left, spare, left, scale
    montgomery right, spare, right, scale
    .endif
    montgomery outer_right, spare, outer, right
    montgomery outer_left, spare, outer, left
    rsb.w   outer_left, outer_left, #0
    .if     \is_last
    montgomery outer, spare, outer, scale
    .endif
.endm

/* Both layers at once, so that two products share a reduction: 17 operations in place of 20. */
.macro inverse_step third, low, is_last=0
    sub.w   x1, x0, x1
    rsb.w   x0, x1, x0, lsl #1
    sub.w   x3, \third, x3
    rsb.w   \third, x3, \third, lsl #1
    sub.w   \third, x0, \third
    rsb.w   x0, \third, x0, lsl #1
    .if     \is_last
    movw    scale, #MLDSA_SCALE
    smull   \low, x0, x0, scale
    mul     scale, \low, minus_inverse
    smlal   \low, x0, scale, modulus
    .endif
    access  str, x0, 0
    montgomery \third, \low, \third, outer
    access  str, \third, 2
    montgomery \third, \low, x1, right, x3, left
    access  str, \third, 1
    montgomery \third, \low, x1, outer_right, x3, outer_left
.endm

.macro last_inverse_step third, low
    inverse_step \third, \low, 1
.endm

/* void mldsa_inverse_layers(int32_t *poly, const int32_t *roots) */
function mldsa_inverse_layers
    add.w   r2, poly, #MLDSA_N
    add.w   r3, poly, #4 * MLDSA_N
    begin
    add.w   outer_roots, r1, #4 * 128
    add.w   inner_roots, r1, #4 * 256
    add.w   last_root, r1, #4 * 64
    .balign 4
1:  turn    first_inverse_step, 1, 2, previous_roots
    cmp     outer_roots, last_root
    bne     1b
    movw    minus_inverse, #MLDSA_MINUS_Q_INVERSE & 0xFFFF
    movt    minus_inverse, #MLDSA_MINUS_Q_INVERSE >> 16
    start_pass
    mov.w   group, #31
    .balign 4
1:  inverse_roots
    one_group inverse_step, 4, 3
    sub.w   group, group, #1
    ldr     x2, [poly, #-16] /* The group's first may have grown to 2^30. */
    ldr     x0, SAVED_END
    ldr     x1, SAVED_ROOTS
    asr.w   x3, x2, #23
    mls     x2, x3, modulus, x2
    str     x2, [poly, #-16]
    add.w   poly, poly, #48
    cmp     poly, x0
    bne     1b
    start_pass
    mov.w   group, #7
    .balign 4
1:  inverse_roots
    one_group inverse_step, 16, 3
    next_group 16, -1
    mov.w   group, #1
    inverse_roots 1
    .balign 4
1:  turn    last_inverse_step, 64, 3
    ldr     x0, SAVED_LAST_END
    cmp     poly, x0
    bne     1b
    pop.w   {r0-r11, pc}
end_function mldsa_inverse_layers
