/* Vector times matrix by SMLAD, four columns at a time. cross_kernels.h gives the layouts. Nothing is
 * reduced. Loads go to low registers, and rows are unrolled only as far as the flash's cache holds. */
#include "cross_kernels.h"
#include "thumb.h"

#define strip r0
#define vector r1
#define sums r12

/* Moves the pointer on before an offset gets too long for a 16-bit load. */
.macro next_tile
    .set    .Ltile, .Ltile + 16
    .if     .Ltile == 128
    adds    strip, #128
    .set    .Ltile, 0
    .endif
.endm

.macro end_tiles
    .if     .Ltile
    adds    strip, #.Ltile
    .endif
.endm

.macro load_tile
    ldr     r2, [strip, #.Ltile]
    ldr     r3, [strip, #.Ltile + 4]
    ldr     r4, [strip, #.Ltile + 8]
    ldr     r5, [strip, #.Ltile + 12]
.endm

/* sum += the two products, or sum = those if it is the first of its strip */
.macro accumulate sum, entries, pair, is_first
    .if     \is_first
    smuad   \sum, \entries, \pair
    .else
    smlad   \sum, \entries, \pair, \sum
    .endif
.endm

/* A halfword of `entries` is a + 256b, for neighbouring columns a and b. Taken whole it gives
 * both sums in one; taking a alone as well tells them apart, so b is never unpacked. The whole
 * sums stay below 152 * 127 * 32639 < 2^30. */
.macro two_columns left, both, entries, pair, is_first=0
    accumulate \both, \entries, \pair, \is_first
    uxtb16  \entries, \entries
    accumulate \left, \entries, \pair, \is_first
.endm

.macro byte_tiles count, base, begins
    .set    .Ltile, 0
    .set    .Lpairs, 0
    .rept   \count
    ldr     r6, [\base, #.Lpairs]
    ldr     r7, [\base, #.Lpairs + 4]
    load_tile
    two_columns r8, r9, r2, r6, (\begins && !.Lpairs)
    two_columns r10, r11, r3, r6, (\begins && !.Lpairs)
    two_columns r8, r9, r4, r7
    two_columns r10, r11, r5, r7
    next_tile
    .set    .Lpairs, .Lpairs + 8
    .endr
    end_tiles
.endm

/* A tile is 60 bytes of code, so 15 of them and the rest fill the cache. */
    .set    .Ltiles, CROSS_BYTE_ROWS / 4
    .set    .Lturns, (.Ltiles > 15) & ((.Ltiles - 1) / 8)
    .set    .Lfirst_tiles, .Ltiles - 8 * .Lturns
    .set    .Lframe, 8 * .Ltiles + 4

/* void cross_multiply_bytes(uint32_t *sums, const uint8_t *vector, const uint8_t *matrix)
 * The frame has the vector in halfwords, as rows 0 and 2 and rows 1 and 3 of each four, and then
 * where the sums end. */
function cross_multiply_bytes
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve .Lframe
    mov     sums, r0
    mov     strip, r2
    add.w   r2, sums, #4 * CROSS_BYTE_COLUMNS
    str     r2, [sp, #8 * .Ltiles]
    mov     r2, sp
    add.w   lr, vector, #CROSS_BYTE_ROWS
1:  ldr     r3, [vector], #4
    uxtb16  r4, r3, ror #8
    uxtb16  r3, r3
    stm     r2!, {r3, r4}
    cmp     vector, lr
    bne     1b
    add.w   lr, sp, #8 * .Ltiles

2:  byte_tiles .Lfirst_tiles, sp, 1
    .if     .Lturns
    add     vector, sp, #8 * .Lfirst_tiles
3:  byte_tiles 8, vector, 0
    adds    vector, #8 * 8
    cmp     vector, lr
    bne.w   3b
    .endif
    sub.w   r9, r9, r8
    sub.w   r11, r11, r10
    lsr.w   r9, r9, #8
    lsr.w   r11, r11, #8
    ldr     r2, [sp, #8 * .Ltiles]
    str.w   r8, [sums], #16
    cmp     sums, r2
    str     r9, [sums, #-12]
    str     r10, [sums, #-8]
    str     r11, [sums, #-4]
    bne.w   2b
    add     sp, #.Lframe
    pop.w   {r4-r11, pc}
end_function cross_multiply_bytes

#ifdef CROSS_SUBGROUP_RANK
/* void cross_multiply_halves(uint32_t *sums, const uint16_t *vector, const uint16_t *matrix)
 * The sums stay below 70 * 511^2 < 2^25. */
function cross_multiply_halves
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    mov     sums, r0
    mov     strip, r2
    add.w   lr, sums, #4 * CROSS_HALF_COLUMNS
1:  .set    .Ltile, 0
    .set    .Lrow, 0
    .rept   CROSS_HALF_ROWS / 2
    ldr     r6, [vector, #2 * .Lrow]
    load_tile
    accumulate r8, r2, r6, !.Lrow
    accumulate r9, r3, r6, !.Lrow
    accumulate r10, r4, r6, !.Lrow
    accumulate r11, r5, r6, !.Lrow
    next_tile
    .set    .Lrow, .Lrow + 2
    .endr
    end_tiles
    stm.w   sums!, {r8-r11}
    cmp     sums, lr
    bne.w   1b
    pop.w   {r4-r11, pc}
end_function cross_multiply_halves
#endif
