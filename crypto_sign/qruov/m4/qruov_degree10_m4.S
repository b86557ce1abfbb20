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
#define SUM_BYTES 40
#define MULTIPLIER_BYTES 72

/* The loop needs every register. A turn starts with x at its element. */
#define FRAME_ELEMENTS 0
#define FRAME_END 4
#define FRAME_POINTERS 8 /* of qruov_mirror */

.macro load_element
    .set    .Ldigit, 0
    .irp    digit, r3, lr, r4, r8, r5, r9, r6, r10, r7, r11
    ldrb.w  \digit, [x, #.Ldigit]
    .set    .Ldigit, .Ldigit + 1
    .endr
    str.w   x, [sp, #FRAME_ELEMENTS]
    orr.w   r3, r3, lr, lsl #16
    orr.w   r4, r4, r8, lsl #16
    orr.w   r5, r5, r9, lsl #16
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

#define SUM(i) [sums, #.Lsums + 8 * i]
#define WORD(i) [factor, #.Lfactor + 8 * i]

/* Every other projection, from these offsets on. A store is free after a run of loads, so the last
 * sum is left in r12, for the next half or for `store_last`. */
.macro half sum_offset, factor_offset
    .set    .Lsums, \sum_offset
    .set    .Lfactor, \factor_offset
    ldr.w   x, WORD(0)
    ldr.w   y, WORD(1)
    ldr.w   r11, WORD(2)
    ldr.w   r8, SUM(0)
    ldr.w   r9, SUM(1)
    ldr.w   r10, SUM(2)
    store_last
    times   x, r8, r3
    times   y, r8, r4, r9, r3
    times   r11, r8, r5, r9, r4, r10, r3
    ldr.w   x, WORD(3)
    ldr.w   y, WORD(4)
    ldr.w   r11, SUM(3)
    ldr.w   r12, SUM(4)
    times   x, r8, r6, r9, r5, r10, r4, r11, r3
    times   y, r8, r7, r9, r6, r10, r5, r11, r4, r12, r3
    ldr.w   x, WORD(5)
    ldr.w   y, WORD(6)
    str.w   r8, SUM(0)
    times   x, r9, r7, r10, r6, r11, r5, r12, r4
    times   y, r10, r7, r11, r6, r12, r5
    ldr.w   x, WORD(7)
    ldr.w   y, WORD(8)
    str.w   r9, SUM(1)
    str.w   r10, SUM(2)
    times   x, r11, r7
    str.w   r11, SUM(3)
    times   x, r12, r6
    times   y, r12, r7
    .set    .Llast, .Lsums + 8 * 4
.endm

.macro store_last
    .if     .Llast >= 0
    str.w   r12, [sums, #.Llast]
    .set    .Llast, -1
    .endif
.endm

.macro product sum_offset=0, factor_offset=0
    half    \sum_offset, \factor_offset
    half    (\sum_offset + 4), (\factor_offset + 4)
.endm

/* With the elements in r2, and their number in r3. */
.macro begin_loop
    add.w   r3, r3, r3, lsl #2
    add.w   r3, r2, r3, lsl #1
    str.w   r3, [sp, #FRAME_END]
    .set    .Llast, -1
    .balign 4
1:  load_element
.endm

.macro end_loop step:vararg
    ldr.w   x, [sp, #FRAME_ELEMENTS]
    ldr.w   r3, [sp, #FRAME_END]
    store_last
    add.w   x, x, #10
    cmp.w   x, r3
    \step
    bne.w   1b
.endm

/* void name(struct qruov_sum *sums, const struct qruov_multiplier *factors, const uint8_t *elements,
 *           size_t count) */
.macro products name, factors, step:vararg
function \name
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve 12
    begin_loop
    product
    .if     \factors == 2
    product SUM_BYTES, MULTIPLIER_BYTES
    .endif
    end_loop \step
    add     sp, #12
    pop.w   {r4-r11, pc}
end_function \name
.endm

products qruov_scale, 1, add.w sums, sums, #SUM_BYTES
products qruov_dot, 1, add.w factor, factor, #MULTIPLIER_BYTES
products qruov_scale_twice, 2, add.w sums, sums, #2 * SUM_BYTES

/* void qruov_mirror(const struct qruov_sides *sides, size_t column, const uint8_t *elements,
 *                   size_t count)
 * The frame has the row's sum and factor, and the next column's. */
function qruov_mirror
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve 28
    ldm     r0, {r4-r7}
    movs    r0, #MULTIPLIER_BYTES
    mla     r7, r1, r0, r7
    movs    r0, #SUM_BYTES
    mla     sums, r1, r0, r6
    str.w   r4, [sp, #FRAME_POINTERS]
    str.w   r5, [sp, #FRAME_POINTERS + 4]
    str.w   r7, [sp, #FRAME_POINTERS + 12]
    mov.w   factor, r5
    begin_loop
    product
    ldr.w   factor, [sp, #FRAME_POINTERS + 12]
    ldr.w   x, [sp, #FRAME_POINTERS]
    store_last
    adds.w  sums, sums, #SUM_BYTES
    str.w   sums, [sp, #FRAME_POINTERS + 8]
    add.w   y, factor, #MULTIPLIER_BYTES
    str.w   y, [sp, #FRAME_POINTERS + 12]
    mov.w   sums, x
    product
    ldr.w   factor, [sp, #FRAME_POINTERS + 4]
    ldr.w   r4, [sp, #FRAME_POINTERS + 8]
    end_loop mov.w sums, r4
    add     sp, #28
    pop.w   {r4-r11, pc}
end_function qruov_mirror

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

/* void qruov_add_hole(struct qruov_sum *sum, const uint16_t (*pairs)[2], uint32_t value) */
function qruov_add_hole
    save    r4, lr
    .irp    pair, 0, 1, 2, 3, 4
    ldr.w   r3, [r1, #8 * \pair]
    ldr.w   r12, [r0, #8 * \pair]
    ldr.w   r4, [r0, #8 * \pair + 4]
    .if     \pair
    str.w   lr, [r0, #8 * \pair - 4]
    .endif
    smlabb  r12, r2, r3, r12
    str.w   r12, [r0, #8 * \pair]
    smlabt  lr, r2, r3, r4
    .endr
    str.w   lr, [r0, #36]
    pop     {r4, pc}
end_function qruov_add_hole

#endif
