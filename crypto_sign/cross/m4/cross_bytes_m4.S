/* Arithmetic modulo 127 and 7, four bytes at a time. Choices are made by SEL, from the GE flags. */
#include "cross_kernels.h"
#include "thumb.h"

#define out r0
#define EACH_BYTE(value) (0x01010101 * (value))

.macro subtract_words count
    .set    .Lword, 0
    .rept   \count
    ldr     r3, [r1, #.Lword]
    ldr     r4, [r2, #.Lword]
    .if     .Lword
    str     r5, [out, #.Lword - 4]
    .endif
    usub8   r3, r3, r4
    sel     r4, r6, r7 /* z where that borrowed */
    uadd8   r5, r3, r4
    .set    .Lword, .Lword + 4
    .endr
    .if     .Lword
    str     r5, [out, #.Lword - 4]
    .endif
.endm

/* void cross_subtract_exponents(uint8_t *difference, const uint8_t *a, const uint8_t *b) */
function cross_subtract_exponents
    save    r4, r5, r6, r7, lr
    movs    r6, #0
    mov.w   r7, #EACH_BYTE(CROSS_Z)
    add.w   lr, out, #CROSS_PADDED(CROSS_EXPONENTS) / 16 * 16
1:  subtract_words 4
    adds    r1, #16
    adds    r2, #16
    adds    out, #16
    cmp     out, lr
    bne     1b
    .set    .Lrest, CROSS_PADDED(CROSS_EXPONENTS) / 4 % 4
    subtract_words .Lrest
    pop     {r4-r7, pc}
end_function cross_subtract_exponents

#ifndef CROSS_SUBGROUP_RANK

#define exponents r1
#define values r2
#define four r4    /* values */
#define bits r5    /* their exponents, the next bit at the top of each byte */
#define low_four r6
#define low_two r7
#define low_one r8
#define end lr
#define WORDS (CROSS_PADDED(CROSS_LENGTH) / 4)

/* result = 2^shift * in mod 127: rotates seven bits in each byte. The bits that come round are added
 * at the bottom and taken off the top, where they have spilled into the next byte. */
.macro rotate result, in, shift, mask
    and.w   r12, \mask, \in, lsr #7 - \shift
    add.w   \result, r12, \in, lsl #\shift
    sub.w   \result, \result, r12, lsl #7
.endm

/* Doubling each byte of `bits` moves its top bit into a GE flag. */
.macro rotate_by_next_bit shift, mask, result=four
    rotate  r9, four, \shift, \mask
    uadd8   bits, bits, bits
    sel     \result, r9, four
.endm

/* Runs `step` on each word, four to a turn of the loop. It loads its operands, stores the result of
 * the step before, which is free there, and leaves its own in r3. */
.macro each_word step
    .macro  words count
    .set    .Lword, 0
    .rept   \count
    \step
    .set    .Lword, .Lword + 4
    .endr
    str     r3, [out, #.Lword - 4]
    .endm
    add.w   end, out, #16 * (WORDS / 4)
1:  words   4
    adds    exponents, #16
    adds    values, #16
    adds    out, #16
    cmp     out, end
    bne     1b
    .if     WORDS % 4
    words   (WORDS % 4)
    .endif
    .purgem words
.endm

.macro load_operands value
    ldr     bits, [exponents, #.Lword]
    ldr     \value, [values, #.Lword]
    .if     .Lword
    str     r3, [out, #.Lword - 4]
    .endif
    lsls    bits, #5
.endm

.macro scale_word
    load_operands four
    rotate_by_next_bit 4, low_four
    rotate_by_next_bit 2, low_two
    rotate_by_next_bit 1, low_one, r3
.endm

/* void cross_scale(uint8_t *out, const uint8_t *exponents, const uint8_t *values) */
function cross_scale
    save    r4, r5, r6, r7, r8, r9, lr
    mov.w   low_four, #EACH_BYTE(15)
    mov.w   low_two, #EACH_BYTE(3)
    mov.w   low_one, #EACH_BYTE(1)
    each_word scale_word
    pop.w   {r4-r9, pc}
end_function cross_scale

/* beta times 1, 4, 16 and 64, in each byte */
#define beta_1 r6
#define beta_4 r7
#define beta_16 r10
#define beta_64 r11

.macro scale_add_word
    load_operands r9
    uadd8   bits, bits, bits
    sel     four, beta_16, beta_1
    sel     r3, beta_64, beta_4
    uadd8   bits, bits, bits
    sel     four, r3, four
    rotate  r3, four, 1, low_one
    uadd8   bits, bits, bits
    sel     four, r3, four
    add     four, r9 /* at most 253 */
    mov.w   r9, #EACH_BYTE(CROSS_P)
    usub8   r3, four, r9
    sel     r3, r3, four
.endm

/* void cross_scale_add(uint8_t *out, const uint8_t *exponents, const uint8_t *values,
 *                      uint32_t beta) */
function cross_scale_add
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    mov.w   low_one, #EACH_BYTE(1)
    mov.w   r4, #EACH_BYTE(3)
    mul     beta_1, r3, low_one
    rotate  beta_4, beta_1, 2, r4
    rotate  beta_16, beta_4, 2, r4
    rotate  beta_64, beta_16, 2, r4
    each_word scale_add_word
    pop.w   {r4-r11, pc}
end_function cross_scale_add

#endif
