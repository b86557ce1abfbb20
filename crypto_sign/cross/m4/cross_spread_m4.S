/* Candidates from a stream into entries, a word at a time. All places are constants. Each word is
 * stored after the next load, where that is free. */
#include "cross_kernels.h"
#include "thumb.h"

#define entries r0
#define maps r1
#define words r2
#define low r3 /* the word of the stream in which the next candidate begins, or else r4 */
#define word r5
#define map r6
#define any r7
#define odd_bits r8
#define end lr

.macro store_waiting
    .if     .Lwaiting >= 0
    str     word, [entries, #.Lwaiting]
    .set    .Lwaiting, -1
    .endif
.endm

/* Puts the `bits` from .Lat on at the bottom of `word`, below junk. `held` has the word of the
 * stream in which they begin. */
.macro take bits, held, other
    .if     .Lat % 32 + \bits >= 32
    ldr     \other, [words, #4 * (.Lat / 32 + 1)]
    .set    .Lheld, 1 - .Lheld
    .endif
    store_waiting
    .if     .Lat % 32
    lsrs    word, \held, #.Lat % 32
    .else
    mov     word, \held
    .endif
    .if     .Lat % 32 + \bits > 32
    orr.w   word, word, \other, lsl #32 - .Lat % 32
    .endif
    .set    .Lat, .Lat + \bits
.endm

/* Adding the distance from the modulus to 2^width carries a rejected entry into bit `width`. */
.macro period count, width, modulus, first_bit
    .set    .Lper_word, 4 - 2 * (\width / 9)
    .set    .Lat, \first_bit
    .set    .Lheld, 0
    .set    .Lwaiting, -1
    .set    .Lword, 0
    ldr     low, [words]
    .rept   (\count + .Lper_word - 1) / .Lper_word
    .set    .Lbits, .Lper_word * \width
    .if     \count < (.Lword + 1) * .Lper_word
    .set    .Lbits, (\count % .Lper_word) * \width
    .endif
    .if     .Lheld
    take    .Lbits, r4, low
    .else
    take    .Lbits, low, r4
    .endif
    .if     .Lbits < .Lper_word * \width
    ubfx    word, word, #0, #.Lbits
    .endif
    .if     \width == 7
    pkhbt   word, word, word, lsl #2
    and.w   r12, word, odd_bits
    and.w   word, word, #0x007F007F
    add.w   word, word, r12, lsl #1
    add.w   r12, word, #0x01010101 * (128 - \modulus)
    and.w   r12, r12, #0x80808080
    .elseif \width == 3
    pkhbt   word, word, word, lsl #10
    and.w   r12, word, #0x00380038
    and.w   word, word, #0x00070007
    add.w   word, word, r12, lsl #5
    add.w   r12, word, #0x01010101 * (8 - \modulus)
    and.w   r12, r12, #0x08080808
    .else
    pkhbt   word, word, word, lsl #7
    bic.w   word, word, #0xFE00FE00
    add.w   r12, word, #0x00010001 * (512 - \modulus)
    and.w   r12, r12, #0x02000200
    .endif
    .if     .Lword == 0
    lsr.w   map, r12, #\width
    .elseif .Lword == \width
    orr.w   map, map, r12
    .else
    orr.w   map, map, r12, ror #(\width - .Lword + 32) % 32
    .endif
    .set    .Lwaiting, 4 * .Lword
    .set    .Lword, .Lword + 1
    .endr
    store_waiting
    str     map, [maps], #4
    orrs    any, map
.endm

/* uint32_t name(uint8_t *entries, uint32_t *maps, const uint8_t *words) */
.macro spread name, count, width, modulus, first_bit
function \name
    save    r4, r5, r6, r7, r8, lr
    movs    any, #0
    .if     \width == 7
    mov.w   odd_bits, #0x007F007F
    lsl.w   odd_bits, odd_bits, #7
    .endif
    .if     \count >= 32
    add.w   end, maps, #4 * (\count / 32)
1:  period  32, \width, \modulus, \first_bit
    adds    entries, #32 * (1 + \width / 9)
    adds    words, #4 * \width
    cmp     maps, end
    bne     1b
    .endif
    .if     \count % 32
    period  (\count % 32), \width, \modulus, \first_bit
    .endif
    mov     r0, any
    pop.w   {r4-r8, pc}
end_function \name
.endm

    .set    .Lcount, CROSS_USUAL_VALUES
    .set    .Lfirst_bit, CROSS_VALUES_FIRST_BIT
spread cross_spread_values, .Lcount, CROSS_VALUE_BITS, CROSS_P, .Lfirst_bit
    .set    .Lcount, CROSS_SPREAD_EXPONENTS
spread cross_spread_exponents, .Lcount, CROSS_EXPONENT_BITS, CROSS_Z, 0
