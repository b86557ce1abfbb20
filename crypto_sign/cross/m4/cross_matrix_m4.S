/* Vector times matrix by SMLAD, four columns at a time, with the rows unrolled.
 * cross_kernels.h gives the layouts. Nothing is reduced. */
#include "cross_kernels.h"
#include "thumb.h"

#define sums r0
#define vector r1
#define strip r2
#define strips_left r3

.macro start_strip
    mov.w   r4, #0
    mov.w   r5, #0
    mov.w   r6, #0
    mov.w   r7, #0
    .set    .Lrow, 0
.endm

.macro load_tile offset
    ldr.w   r8, [strip, #\offset]
    ldr.w   r9, [strip, #\offset + 4]
    ldr.w   r10, [strip, #\offset + 8]
    ldr.w   r11, [strip, #\offset + 12]
.endm

.macro end_strip bytes
    stm.w   sums!, {r4-r7}
    addw    strip, strip, #\bytes
    subs.w  strips_left, strips_left, #1
    bne.w   1b
    pop.w   {r4-r11, pc}
.endm

/* A halfword of `entries` is a + 256b, for neighbouring columns a and b. Taken whole it gives
 * both sums in one; taking a alone as well tells them apart, so b is never unpacked. The whole
 * sums stay below 152 * 127 * 32639 < 2^30. */
.macro two_columns left, both, entries, pair
    smlad   \both, \entries, \pair, \both
    uxtb16  \entries, \entries
    smlad   \left, \entries, \pair, \left
.endm

/* void cross_multiply_bytes(uint32_t *sums, const uint8_t *vector, const uint8_t *matrix) */
function cross_multiply_bytes
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    mov.w   strips_left, #CROSS_BYTE_COLUMNS / 4
1:  start_strip
    .rept   CROSS_BYTE_ROWS / 4
    ldr.w   lr, [vector, #.Lrow]
    load_tile (4 * .Lrow)
    uxtb16  r12, lr         /* rows 0 and 2 of the four */
    uxtb16  lr, lr, ror #8  /* rows 1 and 3 */
    two_columns r4, r5, r8, r12
    two_columns r6, r7, r9, r12
    two_columns r4, r5, r10, lr
    two_columns r6, r7, r11, lr
    .set    .Lrow, .Lrow + 4
    .endr
    sub.w   r5, r5, r4
    sub.w   r7, r7, r6
    lsr.w   r5, r5, #8
    lsr.w   r7, r7, #8
    end_strip (4 * CROSS_BYTE_ROWS)
end_function cross_multiply_bytes

#ifdef CROSS_SUBGROUP_RANK
/* void cross_multiply_halves(uint32_t *sums, const uint16_t *vector, const uint16_t *matrix)
 * The sums stay below 70 * 511^2 < 2^25. */
function cross_multiply_halves
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    mov.w   strips_left, #CROSS_HALF_COLUMNS / 4
1:  start_strip
    .rept   CROSS_HALF_ROWS / 2
    ldr.w   lr, [vector, #2 * .Lrow]
    load_tile (8 * .Lrow)
    smlad   r4, r8, lr, r4
    smlad   r5, r9, lr, r5
    smlad   r6, r10, lr, r6
    smlad   r7, r11, lr, r7
    .set    .Lrow, .Lrow + 2
    .endr
    end_strip (8 * CROSS_HALF_ROWS)
end_function cross_multiply_halves
#endif
