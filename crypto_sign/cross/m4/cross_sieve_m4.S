/* Rejection sampling, from 63 bits at a time. Each candidate is stored, and the next goes over it
 * if it is out of range. */
#include "cross_kernels.h"
#include "thumb.h"

#define out r0
#define end r1
#define words r2
#define batch r3 /* candidates that the output has room for even if all are accepted */
#define low r4
#define high r5
#define candidate r6
#define largest r7
#define at r8
#define left r9 /* candidates after the batch */
#define span r10

/* Sets `low` and `high` to the 64 bits from `at` on. */
.macro fetch
    lsr.w   r12, at, #5
    add.w   r12, words, r12, lsl #2
    and.w   lr, at, #31
    ldr.w   low, [r12]
    ldr.w   high, [r12, #4]
    ldr.w   candidate, [r12, #8]
    rsb.w   r12, lr, #32
    lsr.w   low, low, lr
    lsl.w   r11, high, r12
    lsr.w   high, high, lr
    lsl.w   candidate, candidate, r12
    orr.w   low, low, r11
    orr.w   high, high, candidate
.endm

.macro offer width
    .if     \width > 8
    strh    candidate, [out]
    cmp     largest, candidate
    declassify_flags "a rejected candidate is thrown away"
    it      cs
    addcs   out, #2
    .else
    cmp     largest, candidate
    declassify_flags "a rejected candidate is thrown away"
    strb    candidate, [out]
    adc     out, out, #0
    .endif
.endm

/* uint8_t *name(uint8_t *out, const uint8_t *end, const uint8_t *words, struct cross_span *span) */
.macro sieve name, width, modulus
function \name
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    mov     span, r3
    ldrd    at, left, [span]
    movw    largest, #\modulus - 1
    b.n     4f

    .balign 4
1:  fetch
    .set    .Lbit, 0
    .rept   63 / \width
    .if     .Lbit + \width <= 32
    ubfx    candidate, low, #.Lbit, #\width
    .elseif .Lbit < 32
    lsr.w   candidate, low, #.Lbit
    bfi     candidate, high, #32 - .Lbit, #.Lbit + \width - 32
    .else
    ubfx    candidate, high, #.Lbit - 32, #\width
    .endif
    offer   \width
    .set    .Lbit, .Lbit + \width
    .endr
    add.w   at, at, #63
2:  subs    batch, #63 / \width
    bcs     1b
    adds    batch, #63 / \width
    beq     4f

    fetch
3:  ubfx    candidate, low, #0, #\width
    offer   \width
    lsrs    low, #\width
    orr.w   low, low, high, lsl #32 - \width
    lsrs    high, #\width
    add.w   at, at, #\width
    subs    batch, #1
    bne     3b

4:  subs    batch, end, out
    .if     \width > 8
    lsrs    batch, #1
    .endif
    cmp     batch, left
    it      hi
    movhi   batch, left
    sub.w   left, left, batch
    cmp     batch, #0
    bne     2b
    str.w   at, [span]
    pop.w   {r4-r11, pc}
end_function \name
.endm

sieve cross_sieve_values, CROSS_VALUE_BITS, CROSS_P
sieve cross_sieve_exponents, CROSS_EXPONENT_BITS, CROSS_Z

#if CROSS_EXPONENT_BITS == 3

#define groups r3
#define zero r4
#define word r5

.macro offer_triple
    cmp     largest, candidate
    declassify_flags "a rejected candidate is thrown away"
    strb    candidate, [out]
    adcs    out, zero
.endm

.macro ten_triples first_bit
    .set    .Lbit, \first_bit
    .rept   10
    ubfx    candidate, word, #.Lbit, #3
    offer_triple
    .set    .Lbit, .Lbit + 3
    .endr
    cmp     out, end
.endm

/* A candidate that has `bits` in this word, and the rest in the next. */
.macro straddling_triple bits
    lsrs    candidate, word, #32 - \bits
    ldr     word, [words, #4 * (3 - \bits)]
    bfi     candidate, word, #\bits, #3 - \bits
    offer_triple
.endm

/* uint8_t *cross_sieve_triples(uint8_t *out, const uint8_t *end, const uint8_t *words,
 *                              size_t groups) */
function cross_sieve_triples
    save    r4, r5, r6, r7, lr
    movs    zero, #0
    movs    largest, #CROSS_Z - 1
1:  ldr     word, [words]
    ten_triples 0
    bcs     2f
    straddling_triple 2
    ten_triples 1
    bcs     2f
    straddling_triple 1
    ten_triples 2
    bcs     2f
    adds    words, #12
    subs    groups, #1
    bne     1b
2:  pop     {r4-r7, pc}
end_function cross_sieve_triples

#endif
