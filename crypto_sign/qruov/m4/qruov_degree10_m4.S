/* Products for l = 10. The element is five pairs of digits, in r3 to r7. A projection is five SMLAD
 * with every other word of the multiplier, and shares four of those with the next but one. So
 * the even projections go first and then the odd, and each of nine words passes by once.
 * The loops fit the flash's cache, so they are all of 32-bit instructions, which straddle no fetch. */
#include "qruov_kernels.h"
#include "thumb.h"

#if QRUOV_DEGREE == 10

#define sums r0
#define factor r1
#define x r2 /* two words of the factor */
#define y lr
#define element r9 /* between turns */
#define SUM_BYTES 40
#define MULTIPLIER_BYTES 72

#include "qruov_walk_macros.h"

/* The loop needs every register. */
#define FRAME_ELEMENTS 0
#define FRAME_END 4

.macro load_element
    .set    .Ldigit, 1
    .irp    digit, x, r4, y, r5, r8, r6, r10, r7, r11
    ldrb.w  \digit, [element, #.Ldigit]
    .set    .Ldigit, .Ldigit + 1
    .endr
    ldrb    r3, [element], #10
    str.w   element, [sp, #FRAME_ELEMENTS]
    orr.w   r3, r3, x, lsl #16
    orr.w   r4, r4, y, lsl #16
    orr.w   r5, r5, r8, lsl #16
    orr.w   r6, r6, r10, lsl #16
    orr.w   r7, r7, r11, lsl #16
.endm

/* Adds `word` times a pair to a sum, for each "sum, pair" that follows. */
.macro times word, sum, pair, rest:vararg
    smlad   \sum, \pair, \word, \sum
    .ifnb   \rest
    times   \word, \rest
    .endif
.endm

#define SUM(i) [\to, #\sum_offset + 8 * i]
#define WORD(i) [\from, #\factor_offset + 8 * i]

/* Every other projection, from these offsets on. A store is free after a run of loads, so each of
 * the five runs ends with one. The last two sums wait in r11 and r12 for the next half, which is
 * told how many still wait, and where the first belongs. A turn's last half also loads the next element's address,
 * and that of the end into r3. */
.macro half to, sum_offset, from, factor_offset, ends_turn, waiting=0, waiting_to, waiting_offset
    ldr.w   x, WORD(0)
    ldr.w   y, WORD(1)
    ldr.w   r8, SUM(0)
    ldr.w   r9, SUM(1)
    ldr.w   r10, SUM(2)
    .if     \waiting == 2
    str.w   r11, [\waiting_to, #\waiting_offset]
    .endif
    times   x, r8, r3
    times   y, r8, r4, r9, r3
    ldr.w   x, WORD(2)
    ldr.w   y, WORD(3)
    ldr.w   r11, WORD(4)
    .if     \waiting
    str.w   r12, [\waiting_to, #\waiting_offset + 8]
    .endif
    times   x, r8, r5, r9, r4, r10, r3
    times   y, r8, r6, r9, r5, r10, r4
    times   r11, r8, r7, r9, r6, r10, r5
    ldr.w   x, WORD(5)
    ldr.w   r12, SUM(3)
    str.w   r8, SUM(0)
    smlad   r8, r3, y, r12
    times   r11, r8, r4
    times   x, r9, r7, r10, r6, r8, r5
    ldr.w   y, WORD(6)
    ldr.w   r12, SUM(4)
    str.w   r9, SUM(1)
    times   r11, r12, r3
    times   x, r12, r4
    times   y, r10, r7, r8, r6, r12, r5
    ldr.w   x, WORD(7)
    ldr.w   y, WORD(8)
    .if     \ends_turn
    ldr.w   element, [sp, #FRAME_ELEMENTS]
    ldr.w   r3, [sp, #FRAME_END]
    .endif
    str.w   r10, SUM(2)
    smlad   r11, r7, x, r8
    times   x, r12, r6
    times   y, r12, r7
.endm

#define WAITING 28 /* where in a sum the two belong that a product leaves waiting */

.macro product to, sum_offset, from, factor_offset, ends_turn, waiting=0, waiting_to
    half    \to, \sum_offset, \from, \factor_offset, 0, \waiting, \waiting_to, WAITING
    half    \to, (\sum_offset + 4), \from, (\factor_offset + 4), \ends_turn, 2, \to, (\sum_offset + 24)
.endm

/* With the elements in r2, and their number in r3. */
.macro find_end
    add.w   r3, r3, r3, lsl #2
    add.w   r3, r2, r3, lsl #1
    str.w   r3, [sp, #FRAME_END]
    mov.w   element, r2
.endm

.macro begin_turn
    .balign 4
1:  load_element
.endm

.macro end_turn to, sum_offset, pointer, step, waiting=0
    str.w   r11, [\to, #\sum_offset + WAITING]
    .if     !\waiting
    str.w   r12, [\to, #\sum_offset + WAITING + 8]
    .endif
    add.w   \pointer, \pointer, #\step
    cmp.w   element, r3
    bne.w   1b
.endm

/* void name(struct qruov_sum *sums, const struct qruov_multiplier *factors, const uint8_t *elements,
 *           size_t count) */
.macro products name, factors, pointer, step
function \name
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve 12
    find_end
    begin_turn
    product sums, 0, factor, 0, (\factors == 1)
    .if     \factors == 2
    product sums, SUM_BYTES, factor, MULTIPLIER_BYTES, 1, 2, sums
    .endif
    end_turn sums, ((\factors - 1) * SUM_BYTES), \pointer, \step
    add     sp, #12
    pop.w   {r4-r11, pc}
end_function \name
.endm

products qruov_scale, 1, sums, SUM_BYTES
products qruov_dot, 1, factor, MULTIPLIER_BYTES
products qruov_scale_twice, 2, sums, (2 * SUM_BYTES)

#define column r0 /* the lines of the two */
#define row r1

/* void qruov_times_a(struct qruov_products *products, const uint8_t *elements, size_t count)
 * The row's last sum waits from turn to turn. A run begins by loading what is taken to wait. */
begin_walk qruov_times_a, 1
    ldr.w   r12, [row, #WAITING + 8]
    find_end
    cmp     column, row
    bne     1f
    load_element /* of the diagonal, which has only the second product */
    ldr.w   r11, [row, #WAITING]
    b.w     2f
    begin_turn
    product column, 0, row, SUM_BYTES, 0, 1, row
2:  product row, 0, column, SUM_BYTES, 1, 2, column
    end_turn row, 0, column, LINE_BYTES, 1
    str.w   r12, [row, #WAITING + 8]
    mov     r2, element
end_walk qruov_times_a

/* void qruov_times_b(struct qruov_products *products, const uint8_t *elements, size_t count) */
begin_walk qruov_times_b, 0
    find_end
    begin_turn
    product sums, 0, row, SUM_BYTES, 1
    end_turn sums, 0, sums, SUM_BYTES
    mov     r2, element
end_walk qruov_times_b

/* void qruov_add_multiple(uint32_t *terms, const uint8_t *row, uint32_t multiplier) */
function qruov_add_multiple
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    add.w   lr, r1, #QRUOV_OILS
    .balign 4
1:  .rept   2
    ldrb.w  r3, [r1]
    ldrb.w  r4, [r1, #1]
    ldrb.w  r5, [r1, #2]
    ldrb.w  r6, [r1, #3]
    ldrb.w  r7, [r1, #4]
    ldr.w   r8, [r0]
    ldr.w   r9, [r0, #4]
    ldr.w   r10, [r0, #8]
    ldr.w   r11, [r0, #12]
    ldr.w   r12, [r0, #16]
    mla     r3, r3, r2, r8
    mla     r4, r4, r2, r9
    mla     r5, r5, r2, r10
    mla     r6, r6, r2, r11
    mla     r7, r7, r2, r12
    stm.w   r0!, {r3-r7}
    adds.w  r1, r1, #5
    .endr
    adds.w  r0, r0, #4 * 9
    cmp.w   r1, lr
    bne.w   1b
    pop.w   {r4-r11, pc}
end_function qruov_add_multiple

/* sum += value * the pairs at that offset. The last projection waits in lr, as one may have before. */
.macro add_hole sum, pairs, offset, value, waiting_to
    .irp    pair, 0, 1, 2, 3, 4
    ldr.w   r4, [\pairs, #\offset + 8 * \pair]
    ldr.w   r12, [\sum, #8 * \pair]
    .if     \pair
    str.w   lr, [\sum, #8 * \pair - 4]
    .else
    .ifnb   \waiting_to
    str.w   lr, [\waiting_to, #SUM_BYTES - 4]
    .endif
    .endif
    smlabb  r12, \value, r4, r12
    ldr.w   lr, [\sum, #8 * \pair + 4]
    str.w   r12, [\sum, #8 * \pair]
    smlabt  lr, \value, r4, lr
    .endr
.endm

/* void qruov_add_hole(struct qruov_sum *sum, const uint16_t (*pairs)[2], uint32_t value) */
function qruov_add_hole
    save    r4, lr
    add_hole r0, r1, 0, r2
    str.w   lr, [r0, #SUM_BYTES - 4]
    pop     {r4, pc}
end_function qruov_add_hole

/* void qruov_mirror_hole(struct qruov_line *a, struct qruov_line *b, size_t d, uint32_t value) */
function qruov_mirror_hole
    save    r4, r5, lr
    add.w   r5, r1, r2, lsl #2
    add.w   r2, r0, r2, lsl #2
    add_hole r0, r5, SUM_BYTES, r3
    add_hole r1, r2, SUM_BYTES, r3, r0
    str.w   lr, [r1, #SUM_BYTES - 4]
    pop     {r4, r5, pc}
end_function qruov_mirror_hole

#endif
