/* Bytes into and out of the state, whose form keccak_lane_macros.h explains.
 * No access is unaligned, wherever the bytes lie. */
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

/* Bytes that start within a word are read as the aligned words that hold them. Times r10, a word
 * falls into the part that completes r9, and the part that is kept there for the next. */
.macro xor_lanes aligned
    .balign 4
1:  ldr.w   r12, [bytes], #8
    ldrb    low_rotation, [rotations], #2
    ldr.w   r8, [state]
    ldr.w   lr, [state, #4]
    ldr     high, [bytes, #-4]
    ldrb    high_rotation, [rotations, #-1]
    .if     !\aligned
    umull   r12, low, r12, r10
    orr.w   r12, r12, r9
    umull   high, r9, high, r10
    orr.w   high, high, low
    .endif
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
    bne     1b
.endm

/* void keccak_xor_lanes(struct keccak_state *state, size_t first, const uint8_t *bytes,
 *                       size_t count) */
function keccak_xor_lanes
    save    r4, r5, r6, r7, r8, lr
    seek_first_lane 0
    lsls    low, bytes, #30
    bne.w   2f
    xor_lanes 1
    pop.w   {r4-r8, pc}
2:  save    r9, r10
    lsrs    low, #27
    bic.w   bytes, bytes, #3
    ldr.w   r9, [bytes], #4
    lsr.w   r9, r9, low
    mov.w   r10, #1
    ror.w   r10, r10, low
    xor_lanes 0
    pop.w   {r9, r10}
    pop.w   {r4-r8, pc}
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
    untangle r12, high, low, high, low_rotation, high_rotation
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
