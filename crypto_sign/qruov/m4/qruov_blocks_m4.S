/* A block of a public stream, four symbols a register. */
#include "keccak_names.h"
#include "qruov_kernels.h"
#include "thumb.h"

#define EACH_BYTE(value) (0x01010101 * (value))

#define block r0
#define places r1
#define state r2
#define rotations r3
#define low r4
#define high r5
#define first r6
#define second r7
#define start r8 /* of the block */
#define end lr

#include "keccak_lane_macros.h"

/* Adding 1 carries a q into bit b. A lane that has one is listed out of line. */
.macro take_lane index
    load_lane \index, first, second, low, high, first, second
    and.w   first, first, #EACH_BYTE(QRUOV_Q)
    and.w   second, second, #EACH_BYTE(QRUOV_Q)
    str     first, [block, #8 * \index]
    str     second, [block, #8 * \index + 4]
    add.w   first, first, #EACH_BYTE(1)
    add.w   second, second, #EACH_BYTE(1)
    orr.w   low, first, second
    tst.w   low, #EACH_BYTE(QRUOV_Q + 1)
    bne.w   .Llist\index
.Llisted\index:
.endm

.macro list_word word, offset
    ands.w  \word, \word, #EACH_BYTE(QRUOV_Q + 1)
    beq     3f
2:  rbit    high, \word
    clz     high, high
    add.w   high, low, high, lsr #3
    .if     \offset
    adds    high, #\offset
    .endif
    strb    high, [places], #1
    subs    high, \word, #1
    ands    \word, high
    bne     2b
3:
.endm

/* size_t qruov_take_block(uint8_t *block, uint8_t *places, const struct sponge *stream) */
function qruov_take_block
    save    r4, r5, r6, r7, r8, r9, lr
    movw    rotations, #:lower16:(keccak_pending_rotations + 50 - (.Lhere + 4))
    movt    rotations, #:upper16:(keccak_pending_rotations + 50 - (.Lhere + 4))
.Lhere:
    add     rotations, pc
    mov     start, block
    mov     r9, places
    add.w   end, block, #QRUOV_BLOCK
1:  .irp    index, 0, 1, 2
    take_lane \index
    .endr
    adds    state, #3 * 8
    adds    rotations, #3 * 2
    adds    block, #3 * 8
    cmp     block, end
    bne     1b
    sub.w   r0, places, r9
    pop.w   {r4-r9, pc}

    .irp    index, 0, 1, 2
.Llist\index:
    sub.w   low, block, start
    .if     \index
    adds    low, #8 * \index
    .endif
    list_word first, 0
    list_word second, 4
    b.w     .Llisted\index
    .endr
end_function qruov_take_block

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
