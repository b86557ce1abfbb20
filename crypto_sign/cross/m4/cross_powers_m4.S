/* Powers of g from their table, times or plus a vector, modulo 509. Three entries go side by side, so
 * that their loads pipeline. */
#include "cross_kernels.h"
#include "thumb.h"

#ifdef CROSS_SUBGROUP_RANK

#define out r0
#define source r1 /* the sums, and then the exponents */
#define values r2
#define beta r3
#define powers r7
#define p_reciprocal r11
#define p r12
#define z_reciprocal lr
#define RECIPROCAL(modulus) (0xFFFFFFFF / (modulus) + 1) /* as in cross_reduce */

/* Runs `step` for the first `count` entries, each with its number and its two registers. */
.macro each count, step, argument
    \step   0, r4, r8, \argument
    .if     \count > 1
    \step   1, r5, r9, \argument
    .endif
    .if     \count > 2
    \step   2, r6, r10, \argument
    .endif
.endm

.macro load_exponent i, x, y, is_sum
    .if     \is_sum
    ldr     \x, [source, #4 * (.Lentry + \i)]
    .else
    ldrb    \x, [source, #.Lentry + \i]
    .endif
.endm

.macro reduce_exponent i, x, y, unused
    smmul   \y, \x, z_reciprocal
    add.w   \x, \x, \y
    and.w   \x, \x, #CROSS_Z /* x - 127 y is below 128 */
.endm

.macro load_value i, x, y, unused
    ldrh    \y, [values, #2 * (.Lentry + \i)]
.endm

.macro load_power i, x, y, unused
    ldrh    \x, [powers, \x, lsl #1]
.endm

.macro multiply i, x, y, plus
    .if     \plus
    mla     \x, \x, beta, \y
    .else
    mul     \x, \x, \y
    .endif
    smmul   \y, \x, p_reciprocal
    mls     \x, \y, p, \x
.endm

.macro store i, x, y, unused
    strh    \x, [out, #2 * (.Lentry + \i)]
.endm

.macro group count, is_sum, plus
    .if     \is_sum
    each    \count, load_exponent, 1
    each    \count, reduce_exponent
    each    \count, load_value
    .else
    each    \count, load_exponent, 0
    each    \count, load_value
    .endif
    each    \count, load_power
    each    \count, multiply, \plus
    each    \count, store
    .set    .Lentry, .Lentry + \count
.endm

.macro advance is_sum
    adds    source, #.Lentry * (1 + 3 * \is_sum)
    adds    values, #2 * .Lentry
    adds    out, #2 * .Lentry
.endm

/* The frame's first word is where the loop ends. */
.macro entries count, is_sum, plus
    add.w   r4, out, #2 * (\count - \count % 6)
    str     r4, [sp]
    .set    .Lentry, 0
1:  group   3, \is_sum, \plus
    group   3, \is_sum, \plus
    advance \is_sum
    ldr     r4, [sp]
    cmp     out, r4
    bne     1b
    .set    .Lentry, 0
    .if     \count % 6 >= 3
    group   3, \is_sum, \plus
    .endif
    .if     \count % 3
    group   (\count % 3), \is_sum, \plus
    .endif
    .if     \is_sum && .Lentry
    advance 1
    .endif
.endm

/* void name(uint16_t *out, const struct cross_lift *lift, const uint16_t *values, uint32_t beta) */
.macro power_times name, plus
function \name
    ldr.w   r12, [r1, #4]
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve 12
    ldr     powers, [r1, #8]
    ldr     source, [r1]
    str.w   r12, [sp, #4]
    movw    p, #CROSS_P
    movw    p_reciprocal, #RECIPROCAL(CROSS_P) % 0x10000
    movt    p_reciprocal, #RECIPROCAL(CROSS_P) / 0x10000
    movw    z_reciprocal, #RECIPROCAL(CROSS_Z) % 0x10000
    movt    z_reciprocal, #RECIPROCAL(CROSS_Z) / 0x10000
    entries .Llifted, 1, \plus
    ldr     source, [sp, #4]
    entries CROSS_EXPONENTS, 0, \plus
    add     sp, #12
    pop.w   {r4-r11, pc}
end_function \name
.endm

    .set    .Llifted, CROSS_LIFTED
power_times cross_power_times, 0
power_times cross_power_times_plus, 1

#endif
