/* Entries into packed bits, half a word at a time. All places are constants. The word that is being
 * filled has junk above its bits, until BFI gets there. */
#include "cross_kernels.h"
#include "thumb.h"

#define packed r0
#define entries r1
#define filling r2
#define end lr

/* Appends the low `bits` of `source`. */
.macro put source, bits
    .if     .Lat % 32 + \bits < 32
    bfi     filling, \source, #.Lat % 32, #\bits
    .else
    bfi     filling, \source, #.Lat % 32, #32 - .Lat % 32
    str.w   filling, [packed, #.Lat / 32 * 4]
    lsr.w   filling, \source, #32 - .Lat % 32
    .endif
    .set    .Lat, .Lat + \bits
    .set    .Lleft, .Lleft - \bits
.endm

.macro put_half source, bits
    .if     .Lleft >= \bits
    put     \source, \bits
    .elseif .Lleft > 0
    .set    .Llast, .Lleft
    put     \source, .Llast
    .endif
.endm

.macro put_word word, width
    .if     .Lleft > 0
    .if     \width == 7
    and.w   r12, \word, #0xFF00FF00
    sub.w   \word, \word, r12, lsr #1
    .elseif \width == 3
    orr.w   \word, \word, \word, lsr #5
    .endif
    put_half \word, .Lhalf
    lsr.w   \word, \word, #16
    put_half \word, .Lhalf
    .endif
.endm

.macro put_entries count, width, first_bit
    .set    .Lat, \first_bit
    .set    .Lleft, \count * \width
    .set    .Lhalf, \width * (2 - \width / 9)
    .set    .Lword, 0
    .rept   (.Lleft + 4 * .Lhalf - 1) / (4 * .Lhalf)
    ldr.w   r3, [entries, #.Lword]
    ldr.w   r4, [entries, #.Lword + 4]
    put_word r3, \width
    put_word r4, \width
    .set    .Lword, .Lword + 8
    .endr
.endm

/* void name(uint8_t *packed, const uint8_t *entries), where the first `kept` bytes stay as they are.
 * It may read the word behind the entries. */
.macro pack name, count, width, kept
function \name
    save    r4, lr
    .if     \kept
    ldr.w   filling, [packed]
    .endif
    .if     \count >= 32
    add.w   end, packed, #4 * \width * (\count / 32)
1:  put_entries 32, \width, (8 * \kept)
    add.w   packed, packed, #4 * \width
    add.w   entries, entries, #.Lword
    cmp.w   packed, end
    bne.w   1b
    .endif
    put_entries (\count % 32), \width, (8 * \kept)
    .if     .Lat % 32
    ubfx    filling, filling, #0, #.Lat % 32
    .set    .Lbyte, .Lat / 32 * 4
    .rept   (.Lat % 32 + 7) / 8
    strb    filling, [packed, #.Lbyte]
    lsrs    filling, #8
    .set    .Lbyte, .Lbyte + 1
    .endr
    .endif
    pop     {r4, pc}
end_function \name
.endm

    .set    .Lredundancy, CROSS_REDUNDANCY
    .set    .Lkept, CROSS_S_BYTES % 4
pack cross_pack_y, CROSS_LENGTH, CROSS_VALUE_BITS, 0
pack cross_pack_s, .Lredundancy, CROSS_VALUE_BITS, 0
pack cross_pack_d, CROSS_EXPONENTS, CROSS_EXPONENT_BITS, .Lkept
