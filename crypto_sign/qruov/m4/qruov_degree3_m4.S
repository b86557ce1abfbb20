/* Products for l = 3. A multiplier is four words, and a product three SMLAD for digits 0 and
 * 1, and three SMLA for digit 2. Elements have any alignment, so they are read by bytes. */
#include "qruov_kernels.h"
#include "thumb.h"

#if QRUOV_DEGREE == 3

#define sums r0
#define factors r1
#define elements r2
#define count r3
#define SUM_BYTES 12
#define MULTIPLIER_BYTES 16

#include "qruov_walk_macros.h"

/* The factor is in r4 to r7. `first` has digits 0 and 1. */
.macro product a, b, c, first, last
    smlad   \a, \first, r4, \a
    smlad   \b, \first, r5, \b
    smlad   \c, \first, r6, \c
    smlabb  \a, \last, r6, \a
    smlabb  \b, \last, r7, \b
    smlabt  \c, \last, r7, \c
.endm

/* Runs `body` for each element, four to a turn of the loop as far as that goes. `advance` moves the
 * pointers over a number of them. */
.macro repeat body, advance
    subs.w  count, count, #4
    bcc.w   2f
    .balign 4
1:  .irp    index, 0, 1, 2, 3
    \body   \index
    .endr
    \advance 4
    subs.w  count, count, #4
    bcs.w   1b
2:  adds    count, #4
    beq.w   4f
3:  \body   0
    \advance 1
    subs.w  count, count, #1
    bne.w   3b
4:
.endm

/* A store is free after a run of loads, so the last sum waits in lr for the next run. */
.macro scale_one index
    ldrb.w  r1, [elements, #3 * \index]
    ldrb.w  r11, [elements, #3 * \index + 1]
    ldrb.w  r12, [elements, #3 * \index + 2]
    ldr.w   r8, [sums, #12 * \index]
    ldr.w   r9, [sums, #12 * \index + 4]
    ldr.w   r10, [sums, #12 * \index + 8]
    .if     \index
    str.w   lr, [sums, #12 * \index - 4]
    .endif
    orr.w   r11, r1, r11, lsl #16
    smlad   r8, r11, r4, r8
    smlad   r9, r11, r5, r9
    smlabb  r1, r12, r6, r8
    str.w   r1, [sums, #12 * \index]
    smlabb  r1, r12, r7, r9
    str.w   r1, [sums, #12 * \index + 4]
    smlad   r10, r11, r6, r10
    smlabt  lr, r12, r7, r10
.endm

.macro advance_scale by
    str.w   lr, [sums, #12 * \by - 4]
    adds.w  sums, sums, #12 * \by
    adds.w  elements, elements, #3 * \by
.endm

/* void qruov_times_b(struct qruov_products *products, const uint8_t *elements, size_t count) */
begin_walk qruov_times_b, 0
    ldr     r4, [factors, #SUM_BYTES]
    ldr     r5, [factors, #SUM_BYTES + 4]
    ldr     r6, [factors, #SUM_BYTES + 8]
    ldr     r7, [factors, #SUM_BYTES + 12]
    repeat  scale_one, advance_scale
end_walk qruov_times_b

/* For A, three words of a multiplier must do. Its last number is the sum of the two in its second
 * word, so with digit 2 in both halves of r12, that word stands in. Digits 0 and 1 are in r11. */
.macro projection index, sum, first, second, third
    .if     \index == 0
    smlad   \sum, r11, \first, \sum
    smlabb  \sum, r12, \third, \sum
    .elseif \index == 1
    smlad   \sum, r11, \second, \sum
    smlabt  \sum, r12, \third, \sum
    .else
    smlad   \sum, r11, \third, \sum
    smlad   \sum, r12, \second, \sum
    .endif
.endm

.macro load_digits
    ldrb.w  r1, [elements, #1]
    ldrb.w  r12, [elements, #2]
    ldrb    r11, [elements], #3
.endm

.macro pair_digits
    orr.w   r11, r11, r1, lsl #16
    orr.w   r12, r12, r12, lsl #16
.endm

/* The row's sum is in r4 to r6, and its multiplier in r7 to r9. */
.macro add_to_row first, second, third
    projection 0, r4, \first, \second, \third
    projection 1, r5, \first, \second, \third
    projection 2, r6, \first, \second, \third
.endm

.macro both_sides
    load_digits
    ldr.w   r3, [sums, #4]
    ldr.w   r10, [sums, #8]
    ldr.w   lr, [sums]
    pair_digits
    projection 1, r3, r7, r8, r9
    str.w   r3, [sums, #4]
    projection 2, r10, r7, r8, r9
    str.w   r10, [sums, #8]
    projection 0, lr, r7, r8, r9
    ldr.w   r1, [sums, #SUM_BYTES]
    ldr.w   r3, [sums, #SUM_BYTES + 4]
    ldr.w   r10, [sums, #SUM_BYTES + 8]
    str.w   lr, [sums], #LINE_BYTES
    add_to_row r1, r3, r10
.endm

#define FRAME_END 0 /* of the run's elements */
#define FRAME_ROW 4

/* void qruov_times_a(struct qruov_products *products, const uint8_t *elements, size_t count)
 * A turn has four elements, and the first is entered so that the last is whole. */
begin_walk qruov_times_a, 1
    ldm.w   r1, {r4-r9}
    add.w   r10, count, count, lsl #1
    add.w   r10, r10, elements
    str.w   r10, [sp, #FRAME_END]
    str     r1, [sp, #FRAME_ROW]
    cmp     sums, r1
    bne.w   5f
    load_digits /* of the diagonal, which has no mirror image */
    pair_digits
    add_to_row r7, r8, r9
    adds    sums, #LINE_BYTES
    subs    count, #1
    beq.w   7f
5:  lsls.w  count, count, #31
    bcc.w   6f
    bmi.w   3f
    b.w     2f
6:  bmi.w   1f
    .balign 4
4:  both_sides
3:  both_sides
2:  both_sides
1:  both_sides
    ldr.w   r1, [sp, #FRAME_END]
    cmp.w   elements, r1
    bne.w   4b
7:  ldr     r1, [sp, #FRAME_ROW]
    stm     r1!, {r4-r6}
end_walk qruov_times_a

.macro dot_one index
    ldrb.w  r11, [elements, #3 * \index]
    ldrb.w  lr, [elements, #3 * \index + 1]
    ldrb.w  r12, [elements, #3 * \index + 2]
    ldr.w   r4, [factors, #16 * \index]
    ldr.w   r5, [factors, #16 * \index + 4]
    ldr.w   r6, [factors, #16 * \index + 8]
    ldr.w   r7, [factors, #16 * \index + 12]
    orr.w   r11, r11, lr, lsl #16
    product r8, r9, r10, r11, r12
.endm

.macro advance_dot by
    adds.w  factors, factors, #16 * \by
    adds.w  elements, elements, #3 * \by
.endm

/* void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
 *                const uint8_t *elements, size_t count) */
function qruov_dot
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    ldm     sums, {r8-r10}
    repeat  dot_one, advance_dot
    stm.w   sums, {r8-r10}
    pop.w   {r4-r11, pc}
end_function qruov_dot

/* Two of four rows: the factors' digits are in r7 to r9, and the column's in r10 to r12. The five
 * coefficients of the polynomial product are in r3 to r6 and lr. */
.macro two_rows rotation
    uxtb16  r0, r10, ror #\rotation
    smlad   r3, r0, r7, r3
    smlad   r4, r0, r8, r4
    smlad   r5, r0, r9, r5
    uxtb16  r0, r11, ror #\rotation
    smlad   r4, r0, r7, r4
    smlad   r5, r0, r8, r5
    smlad   r6, r0, r9, r6
    uxtb16  r0, r12, ror #\rotation
    smlad   r5, r0, r7, r5
    smlad   r6, r0, r8, r6
    smlad   lr, r0, r9, lr
.endm

#define FOUR_BYTES 24   /* struct qruov_four */
#define COLUMN_BYTES 12 /* an element of four rows, interleaved */

/* The inner loop needs every register, so its pointers are in the frame. The last four are r0 to r3
 * as they were pushed. */
#define FRAME_SUMS_END 0
#define FRAME_SUM 4 /* of this column */
#define FRAME_FACTORS 8
#define FRAME_COLUMN 12 /* in the first four rows */
#define FRAME_FACTORS_END 16
#define FRAME_BYTES 20

/* void qruov_times_fours(struct qruov_sum *sums, const struct qruov_four *factors,
 *                        const uint8_t *rows, size_t count)
 * A column at a time, and within that four rows at a time. */
function qruov_times_fours
    add.w   count, count, count, lsl #1
    add.w   count, factors, count, lsl #3 /* FOUR_BYTES is 3 * 8 */
    save    r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, lr
    add.w   r4, sums, #SUM_BYTES * QRUOV_M
    save    r4
1:  .irp    coefficient, r3, r4, r5, r6, lr
    mov     \coefficient, #0
    .endr
    .balign 4
2:  ldr.w   r7, [factors], #FOUR_BYTES
    ldr.w   r10, [elements]
    ldr.w   r11, [elements, #4]
    ldr.w   r12, [elements, #8]
    ldr     r8, [factors, #-20]
    ldr     r9, [factors, #-16]
    two_rows 0
    ldr.w   r0, [sp, #FRAME_FACTORS_END]
    ldr     r7, [factors, #-12]
    ldr     r8, [factors, #-8]
    ldr     r9, [factors, #-4]
    cmp.w   factors, r0
    two_rows 8
    addw    elements, elements, #4 * QRUOV_OILS
    bne.w   2b

    add     r3, r6 /* x^3 = x + 1 and x^4 = x^2 + x; the projections are digits 0, 2 and 1 */
    add     r5, lr
    add     r6, lr
    add     r6, r4
    ldr     r4, [sp, #FRAME_SUMS_END]
    ldr     sums, [sp, #FRAME_SUM]
    ldr     factors, [sp, #FRAME_FACTORS]
    ldr     elements, [sp, #FRAME_COLUMN]
    stm     sums!, {r3, r5, r6}
    adds    elements, #COLUMN_BYTES
    str     sums, [sp, #FRAME_SUM]
    str     elements, [sp, #FRAME_COLUMN]
    cmp     sums, r4
    bne     1b
    add     sp, #FRAME_BYTES
    pop.w   {r4-r11, pc}
end_function qruov_times_fours

#endif
