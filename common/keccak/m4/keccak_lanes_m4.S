/* Bytes into and out of the state, whose form keccak_lane_macros.h explains.
 * Wherever the bytes lie, no access is unaligned, and none is outside them. */
#define THUMB_REPORTS_THE_PROCESSOR
#include "keccak_names.h"
#include "thumb.h"

#define state r0
#define rotations r1
#define bytes r2
#define count r3
#define low r4  /* the lane's low word, or its even bits */
#define high r5 /* its high word, or its odd bits */
#define low_rotation r6
#define high_rotation r7

#include "keccak_lane_macros.h"

/* Turns (state, first) into pointers at that lane and at its two entries in the table, whose
 * second half has the opposite rotations. The table is found from the PC, so that the code can run
 * at any address. */
.macro seek_first_lane half
    movw    r12, #:lower16:(keccak_pending_rotations + 50 * \half - (.Lhere\@ + 4))
    movt    r12, #:upper16:(keccak_pending_rotations + 50 * \half - (.Lhere\@ + 4))
    add.w   state, state, r1, lsl #3
    add.w   rotations, r12, r1, lsl #1
.Lhere\@:
    add     rotations, pc
.endm

/* void keccak_start(struct keccak_state *state, const uint64_t *lanes, size_t count) */
function keccak_start
    movs    r3, #0
    .set    .Lword, 0
    .rept   50
    str     r3, [state, #4 * .Lword]
    .set    .Lword, .Lword + 1
    .endr
    cbz     r2, 2f
    .balign 4
1:  ldr.w   r12, [r1, #4]
    ldr.w   r3, [r1], #8
    str.w   r12, [state, #4]
    str.w   r3, [state], #8
    subs    r2, #1
    bne     1b
2:  bx      lr
end_function keccak_start

/* Loads a lane of the state and its rotations, and a word of the bytes into r12. With `both`, the
 * next word goes into `high`. */
.macro load_operands both
    ldr.w   r12, [bytes], #8
    ldrb    low_rotation, [rotations], #2
    ldr.w   r8, [state]
    ldr.w   lr, [state, #4]
    .if     \both
    ldr     high, [bytes, #-4]
    .endif
    ldrb    high_rotation, [rotations, #-1]
.endm

/* XORs r12 and `high` into that lane, and counts it. */
.macro xor_lane
    pkhbt   low, r12, high, lsl #16
    pkhtb   high, high, r12, asr #16
    exchange low, high, 8, 0x00FF00FF
    exchange low, high, 4, 0x0F0F0F0F
    exchange low, high, 2, 0x33333333
    exchange low, high, 1, 0x55555555
    rors    low, low_rotation
    rors    high, high_rotation
    eor.w   low, low, r8
    eor.w   high, high, lr
    str.w   high, [state, #4]
    str.w   low, [state], #8
    subs    count, #1
.endm

/* Three bytes from `at` on, as the low part of a word. It overwrites r6 and r7. */
.macro load_three word, at
    ldrb    \word, [\at]
    ldrb    r6, [\at, #1]
    ldrb    r7, [\at, #2]
    orr.w   \word, \word, r6, lsl #8
    orr.w   \word, \word, r7, lsl #16
.endm

/* void keccak_xor_lanes(struct keccak_state *state, size_t first, const uint8_t *bytes,
 *                       size_t count)
 *
 * Bytes that start within a word are read as the aligned words among them. Times r10, such a word
 * falls into the part that completes r9, and the part that is kept there for the next. The first
 * three bytes and the last three are read singly, and ORed in. That does no harm to those of them
 * that an aligned word has too. */
function keccak_xor_lanes
    save    r4, r5, r6, r7, r8, lr
    seek_first_lane 0
    lsls    low, bytes, #30
    bne.w   2f
    .balign 4
1:  load_operands 1
    xor_lane
    bne     1b
    pop.w   {r4-r8, pc}

2:  save    r9, r10, r11
    add.w   r11, bytes, count, lsl #3
    sub.w   r11, r11, #3
    load_three r9, bytes
    lsrs    low, #27
    mov.w   r10, #1
    ror.w   r10, r10, low
    bic.w   bytes, bytes, #3
    adds    bytes, #4
    subs    count, #1 /* the last lane is apart */
    beq     5f
    .balign 4
3:  load_operands 1
    umull   r12, low, r12, r10
    orr.w   r12, r12, r9
    umull   high, r9, high, r10
4:  orr.w   high, high, low
    xor_lane
    bgt     3b
    beq     5f
    pop.w   {r9-r11}
    pop.w   {r4-r8, pc}
5:  load_three high, r11
    load_operands 0
    umull   r12, low, r12, r10
    orr.w   r12, r12, r9
    lsls    high, #8
    b       4b
end_function keccak_xor_lanes

.macro store_bytewise word, offset
    strb.w  \word, [bytes, #\offset]
    .irp    byte, 1, 2, 3
    lsr.w   \word, \word, #8
    strb.w  \word, [bytes, #\offset + \byte]
    .endr
.endm

.macro extract_lanes aligned
    .balign 4
1:  ldr.w   low, [state], #8
    ldrb    low_rotation, [rotations], #2
    ldr     high, [state, #-4]
    ldrb    high_rotation, [rotations, #-1]
    deinterleave r12, high, low, high, low_rotation, high_rotation
    .if     \aligned
    str.w   high, [bytes, #4]
    str.w   r12, [bytes], #8
    .else
    store_bytewise r12, 0
    store_bytewise high, 4
    add.w   bytes, bytes, #8
    .endif
    subs    count, #1
    bne     1b
    pop.w   {r4-r7, pc}
.endm

/* void keccak_extract_lanes(const struct keccak_state *state, size_t first, uint8_t *bytes,
 *                           size_t count) */
function keccak_extract_lanes
    save    r4, r5, r6, r7, lr
    seek_first_lane 1
    lsls    low, bytes, #30
    bne.w   2f
    extract_lanes 1
2:  extract_lanes 0
end_function keccak_extract_lanes

/* Undoes the other word's rotation, and gives it that of this one. */
.macro xor_word offset
    ldr     low, [r2, #4 * \offset]
    ldr     high, [state, #4 * \offset]
    ldrb    r6, [r3, #\offset]
    ldrb    r7, [rotations, #\offset]
    .if     \offset
    str.w   r12, [state]
    .endif
    add     r6, r7
    rors    low, r6
    eor.w   r12, high, low
.endm

/* void keccak_xor_state(struct keccak_state *state, size_t first, const struct keccak_state *other,
 *                       size_t other_first, size_t count) */
function keccak_xor_state
    save    r4, r5, r6, r7, lr
    add.w   r2, r2, r3, lsl #3
    subs    r3, r1
    seek_first_lane 0
    ldr.w   lr, [sp, #20]
    add.w   r3, rotations, r3, lsl #1
    adds    r3, #50
1:  xor_word 0
    xor_word 1
    str.w   r12, [state, #4]
    adds    state, #8
    adds    r2, #8
    adds    rotations, #2
    adds    r3, #2
    subs    lr, lr, #1
    bne     1b
    pop     {r4-r7, pc}
end_function keccak_xor_state
