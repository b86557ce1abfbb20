/* Public symbols, four a register: those of a block of a stream, and those of a prepared key. */
#include "keccak_names.h"
#include "qruov_kernels.h"
#include "thumb.h"

#define EACH_NIBBLE(value) (0x11111111 * (value))
#define ODD_BITS (QRUOV_DIGIT_BITS / 2) /* of a symbol, which has one more even bit */

/* These three point one entry before their next, so that a turn's last access can move them. */
#define data r0
#define state r2
#define rotations r3

#define places r1
#define even r4
#define odd r5
#define holes r6
#define place lr /* of the turn's first symbol, less QRUOV_BLOCK */

#include "keccak_lane_macros.h"

.macro begin_lanes
    movw    rotations, #:lower16:(keccak_pending_rotations + 50 - 1 - (.Lhere\@ + 4))
    movt    rotations, #:upper16:(keccak_pending_rotations + 50 - 1 - (.Lhere\@ + 4))
.Lhere\@:
    add     rotations, pc
    subs    state, #4
    mvn     place, #QRUOV_BLOCK - 1
    .balign 4
.endm

/* A load or a store at `offset`. The one at the end of a turn of three lanes moves its pointer. */
.macro access instruction, register, pointer, offset, turn
    .if     \offset == \turn
    \instruction \register, [\pointer, #\offset]!
    .else
    \instruction \register, [\pointer, #\offset]
    .endif
.endm

.macro load_halves index
    ldr.w   even, [state, #8 * \index + 4]
    ldrb.w  r6, [rotations, #2 * \index + 1]
    access  ldr.w, odd, state, (8 * \index + 8), 24
    access  ldrb, r12, rotations, (2 * \index + 2), 6
.endm

/* Leaves the low nibbles of the lane's eight symbols in `even`, and the high ones in `odd`. For q = 7
 * those would be zeros, and are not made. To begin with, each word has a nibble's worth of every
 * symbol. Adding 1 carries out of bits that are all ones, which marks the holes. A lane that has one
 * is listed out of line. */
.macro make_nibbles name, index
    ror.w   even, even, r6
    ror.w   odd, odd, r12
    and.w   odd, odd, #EACH_NIBBLE((1 << ODD_BITS) - 1)
#if QRUOV_Q != 127
    and.w   even, even, #EACH_NIBBLE((2 << ODD_BITS) - 1)
#endif
#if QRUOV_Q == 7 /* where a whole symbol fits the nibble */
    and.w   r12, even, #EACH_NIBBLE(2)
    add.w   even, even, r12
    add.w   even, even, odd, lsl #1
    add.w   holes, even, #EACH_NIBBLE(1)
    ands.w  holes, holes, #EACH_NIBBLE(8)
    bne.w   .Llist_\name\index
.Llisted_\name\index:
#else
    and.w   holes, even, odd
    add.w   holes, holes, #EACH_NIBBLE(1)
#if QRUOV_Q != 127 /* With 127, so few get this far that the last bit is tested out of line. */
    and.w   holes, holes, even
#endif
    ands.w  holes, holes, #EACH_NIBBLE(1 << ODD_BITS)
    bne.w   .Llist_\name\index
.Llisted_\name\index:
    exchange even, odd, 1, 0x55555555
    exchange even, odd, 2, 0x33333333
#endif
.endm

.macro list_holes name
    .balign 4
    .irp    index, 0, 1, 2
.Llist_\name\index:
#if QRUOV_Q == 127
    ands.w  holes, holes, even
    beq.w   .Llisted_\name\index
#endif
2:  rbit    r12, holes
    clz     r12, r12
    add.w   r12, place, r12, lsr #2
    add.w   r12, r12, #QRUOV_BLOCK + 8 * \index
    strb    r12, [places], #1
    sub.w   r12, holes, #1
    ands.w  holes, holes, r12
    bne.w   2b
    b.w     .Llisted_\name\index
    .endr
.endm

/* size_t qruov_take_block(uint8_t *block, uint8_t *places, const struct sponge *stream)
 * A store is free after a run of loads, so a lane's second word waits in r7 for the next. */
function qruov_take_block
    save    r1, r4, r5, r6, r7, r8, lr
    mov.w   r8, #0x00FF00FF
    uadd8   r8, r8, r8 /* SEL now takes bytes 0 and 2 from its first operand */
    mov.w   r8, #0x0F0F0F0F
    sub.w   data, data, #4
    begin_lanes
1:  .irp    index, 0, 1, 2
    load_halves \index
    .if     \index
    str.w   r7, [data, #8 * \index]
    .endif
    make_nibbles take, \index
#if QRUOV_Q == 7
    and.w   odd, r8, even, ror #28
    and.w   even, r8, even
#else
    eor.w   r12, odd, even, lsr #4 /* as `exchange`, but it also rotates `odd` by a byte */
    and.w   r12, r8, r12, ror #24
    eor.w   odd, r12, odd, ror #24
    eor.w   even, even, r12, ror #4
#endif
    sel     r7, even, odd  /* symbols 0 1 4 5, of 0 2 4 6 and 7 1 3 5 */
    sel     r12, odd, even /* 7 2 3 6 */
    pkhbt   r6, r7, r12, lsl #8
    str.w   r6, [data, #8 * \index + 4]
    ror.w   r12, r12, #8
    pkhtb   r7, r12, r7, asr #16
    .endr
    str.w   r7, [data, #24]!
    adds.w  place, place, #24
    bne.w   1b
    ldr     r0, [sp]
    subs    r0, places, r0
    pop.w   {r1, r4-r8, pc}
    list_holes take
end_function qruov_take_block

.macro weigh sum, word, whole, upper
    smlad   \sum, \word, \whole, \sum
    uxtb16  \word, \word, ror #8
    smlad   \sum, \word, \upper, \sum
.endm

/* size_t qruov_weigh_block(uint32_t *sum, uint8_t *places, const struct sponge *stream,
 *                          const struct qruov_block_weights *weights) */
function qruov_weigh_block
    save    r0, r1, r4, r5, r6, r7, r8, r9, r10, r11, lr
    ldr.w   r8, [r0]
    sub.w   data, r3, #4
    begin_lanes
1:  .irp    index, 0, 1, 2
    load_halves \index
    ldr.w   r7, [data, #QRUOV_BLOCK + 8 * \index + 4]
    ldr.w   r9, [data, #QRUOV_BLOCK + 8 * \index + 8]
    ldr.w   r10, [data, #8 * \index + 4]
    access  ldr.w, r11, data, (8 * \index + 8), 24
    make_nibbles weigh, \index
#if QRUOV_Q == 7
    lsr.w   odd, even, #4
    and.w   even, even, #0x0F0F0F0F
    and.w   odd, odd, #0x0F0F0F0F
#else
    exchange even, odd, 4, 0x0F0F0F0F
#endif
    weigh   r8, even, r10, r7
    weigh   r8, odd, r11, r9
    .endr
    adds.w  place, place, #24
    bne.w   1b
    ldr     r2, [sp]
    ldr     r0, [sp, #4]
    str.w   r8, [r2]
    subs    r0, places, r0
    add     sp, #8
    pop.w   {r4-r11, pc}
    list_holes weigh
end_function qruov_weigh_block

#ifdef CRYPTO_SIGN_PREPARED
.macro load_three
    ldr.w   r8, [r1, lr, lsl #2]
    ldr.w   r9, [r1, lr, lsl #3]
    ldr.w   r11, [r2, #QRUOV_SPAN]
    ldr.w   r7, [r1], #4
    ldr.w   r10, [r2], #4
.endm

.macro weigh_loaded
    weigh   r4, r7, r10, r11
    weigh   r5, r8, r10, r11
    weigh   r6, r9, r10, r11
.endm

/* void qruov_weigh_three(uint32_t *sums, const uint32_t *words,
 *                        const struct qruov_span_weights *weights, size_t count)
 * A turn reads one line of flash of each equation. Code that is prefetched while those are awaited
 * would never be cached, and would hold them up in every turn. So the loop is entered behind them. */
function qruov_weigh_three
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    movw    lr, #QRUOV_EQUATION_WORDS
    mov.w   r4, #0
    movs    r5, #0
    movs    r6, #0
    load_three
    b.w     2f
1:  weigh_loaded
    load_three
2:  .rept   3
    weigh_loaded
    load_three
    .endr
    subs    r3, #4
    bne     1b
    weigh_loaded
    stm     r0!, {r4-r6}
    pop.w   {r4-r11, pc}
end_function qruov_weigh_three
#endif

.macro four_digits a, b
    uxtb16  r2, \a
    uxtb16  r3, \b
    smlad   r12, r2, r3, r12
    uxtb16  r2, \a, ror #8
    uxtb16  r3, \b, ror #8
    smlad   r12, r2, r3, r12
.endm

/* uint32_t qruov_dot_digits(const uint8_t *a, const uint8_t *b) */
function qruov_dot_digits
    save    r4, r5, r6, r7, r8, r9, lr
    mov.w   r12, #0
    add.w   lr, r0, #QRUOV_BLOCK
1:  .rept   2
    ldm.w   r0!, {r4-r6}
    ldm.w   r1!, {r7-r9}
    four_digits r4, r7
    four_digits r5, r8
    four_digits r6, r9
    .endr
    cmp     r0, lr
    bne     1b
    mov     r0, r12
    pop.w   {r4-r9, pc}
end_function qruov_dot_digits
