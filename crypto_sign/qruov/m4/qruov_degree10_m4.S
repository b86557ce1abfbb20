/* Products for l = 10. The element is five pairs of digits, in r4 to r8. A projection is five SMLAD
 * with every other word of the prepared factor, and shares four of those with the next but one. So
 * the even projections go first and then the odd, each with a window that slides over the words. */
#include "qruov_kernels.h"
#include "thumb.h"

#if QRUOV_DEGREE == 10

#define sums r0
#define factor r1
#define elements r2

.macro load_element
    ldrb    r4, [elements], #10
    ldr.w   lr, [sums]
    .set    .Ldigit, 1
    .irp    digit, r3, r5, r9, r6, r10, r7, r11, r8, r12
    ldrb    \digit, [elements, #.Ldigit - 10]
    .set    .Ldigit, .Ldigit + 1
    .endr
    orr.w   r4, r4, r3, lsl #16
    orr.w   r5, r5, r9, lsl #16
    orr.w   r6, r6, r10, lsl #16
    orr.w   r7, r7, r11, lsl #16
    orr.w   r8, r8, r12, lsl #16
.endm

/* The window is in w0 to w4. Its first word is done with after one use, and that register takes the
 * next sum, whose load makes this one's store free. The old sum's register then takes a new word. */
.macro projection c, sum, w0, w1, w2, w3, w4
    smlad   \sum, r4, \w0, \sum
    .if     \c > 1
    ldr.w   \w4, [factor, #4 * (\c + 8)]
    .endif
    smlad   \sum, r5, \w1, \sum
    smlad   \sum, r6, \w2, \sum
    smlad   \sum, r7, \w3, \sum
    smlad   \sum, r8, \w4, \sum
    .if     \c < 9
    ldr.w   \w0, [sums, #4 * ((\c + 2) % 10 + \c / 8)]
    .endif
    str.w   \sum, [sums, #4 * \c]
.endm

.macro five_projections c, u, v, w, x, y, z
    .set    .Lword, \c
    .irp    word, \v, \w, \x, \y, \z
    ldr.w   \word, [factor, #4 * .Lword]
    .set    .Lword, .Lword + 2
    .endr
    projection \c, \u, \v, \w, \x, \y, \z
    projection (\c + 2), \v, \w, \x, \y, \z, \u
    projection (\c + 4), \w, \x, \y, \z, \u, \v
    projection (\c + 6), \x, \y, \z, \u, \v, \w
    projection (\c + 8), \y, \z, \u, \v, \w, \x
.endm

/* Does `count` products. The frame holds where the elements end. */
.macro products name, sum_stride, factor_stride
function \name
    add.w   r3, r3, r3, lsl #2
    add.w   r3, elements, r3, lsl #1
    save    r3, r4, r5, r6, r7, r8, r9, r10, r11, lr
1:  load_element
    five_projections 0, lr, r3, r9, r10, r11, r12
    five_projections 1, r12, lr, r3, r9, r10, r11
    .if     \sum_stride
    add.w   sums, sums, #\sum_stride
    .else
    add.w   factor, factor, #\factor_stride
    .endif
    ldr     r3, [sp]
    cmp     elements, r3
    bne.w   1b
    pop.w   {r3-r11, pc}
end_function \name
.endm

/* void qruov_scale(struct qruov_sum *sums, const struct qruov_prepared *factor,
 *                  const uint8_t *elements, size_t count), and qruov_dot likewise */
products qruov_scale, 40, 0
products qruov_dot, 0, 72

#endif
