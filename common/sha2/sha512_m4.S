/* void sigm4_sha512_blocks(uint64_t state[8], const uint8_t *blocks, size_t count)
 *
 * All 80 words of the schedule are made first. The working words lie on the stack in two rings of
 * four, a to d and e to h, where each round replaces the oldest. A pair of registers is written
 * low half first. The loop of four rounds must fit the flash's instruction cache, of 1 KiB, so it
 * has pairs of 16-bit instructions where the registers allow. */
#include "thumb.h"

#define RING_A 0
#define RING_E 32
#define SCHEDULE 64
#define STATE (SCHEDULE + 640) /* where the arguments are kept */
#define BLOCKS (STATE + 4)

/* One half of a sigma function, whose own half of the argument is `x`. A rotation by 32 or more
 * is asked for by naming the halves the other way round. */
.macro begin_rotation to, x, y, bits
    lsr.w   \to, \x, #\bits
    eor.w   \to, \to, \y, lsl #32 - \bits
.endm

.macro add_rotation to, x, y, bits
    eor.w   \to, \to, \x, lsr #\bits
    eor.w   \to, \to, \y, lsl #32 - \bits
.endm

.macro add_pair low, high, other_low, other_high
    adds.w  \low, \low, \other_low
    adc.w   \high, \high, \other_high
.endm

.macro load_pair low, high, base, at, width=w
    ldr.\width \low, [\base, #\at]
    ldr.\width \high, [\base, #\at + 4]
.endm

.macro store_pair low, high, base, at, width=w
    str.\width \low, [\base, #\at]
    str.\width \high, [\base, #\at + 4]
.endm

/* r0 points 16 words back, and r2:r3 holds that word. The word before last is replaced by the new
 * one. The newest, which the previous turn made, is stored here, where no load follows it. */
.macro extend at, low, high, newest_low, newest_high
    load_pair r10, r11, r0, (\at + 72)
    load_pair r8, r9, r0, (\at + 8)
    store_pair \newest_low, \newest_high, r0, (\at + 120)
    add_pair r10, r11, r2, r3
    begin_rotation r12, \low, \high, 19
    add_rotation r12, \high, \low, 29
    add_rotation r12, \low, \high, 6
    begin_rotation lr, \high, \low, 19
    add_rotation lr, \low, \high, 29
    eor.w   lr, lr, \high, lsr #6
    add_pair r10, r11, r12, lr
    begin_rotation \low, r8, r9, 1
    add_rotation \low, r8, r9, 8
    add_rotation \low, r8, r9, 7
    begin_rotation \high, r9, r8, 1
    add_rotation \high, r9, r8, 8
    eor.w   \high, \high, r9, lsr #7
    add_pair \low, \high, r10, r11
    mov.w   r2, r8
    mov.w   r3, r9
.endm

/* r12 and lr walk the schedule and the constants, e is in r4:r5, and the sum in r8:r9. `bc` holds
 * b ^ c and becomes the new a; `a` is left with a ^ b, which is the next round's b ^ c. */
.macro round turn, a_low, a_high, bc_low, bc_high
    load_pair r8, r9, sp, (RING_E + 8 * \turn)
    load_pair r10, r11, r12, (8 * \turn)
    load_pair r0, r1, lr, (8 * \turn)
    store_pair \a_low, \a_high, sp, (RING_A + (8 * \turn + 24) % 32), n
    add_pair r8, r9, r10, r11
    add_pair r8, r9, r0, r1

    load_pair r10, r11, sp, (RING_E + (8 * \turn + 16) % 32)
    load_pair r0, r1, sp, (RING_E + (8 * \turn + 8) % 32), n
    eor.w   r10, r10, r0
    eor.w   r11, r11, r1
    and.w   r10, r10, r4
    and.w   r11, r11, r5
    eor.w   r10, r10, r0
    eor.w   r11, r11, r1
    add_pair r8, r9, r10, r11
    begin_rotation r10, r4, r5, 14
    add_rotation r10, r4, r5, 18
    add_rotation r10, r5, r4, 9
    begin_rotation r11, r5, r4, 14
    add_rotation r11, r5, r4, 18
    add_rotation r11, r4, r5, 9
    add_pair r8, r9, r10, r11

    load_pair r4, r5, sp, (RING_A + 8 * \turn), n
    load_pair r0, r1, sp, (RING_A + (8 * \turn + 16) % 32), n
    add_pair r4, r5, r8, r9
    store_pair r4, r5, sp, (RING_E + 8 * \turn), n
    begin_rotation r10, \a_low, \a_high, 28
    add_rotation r10, \a_high, \a_low, 2
    add_rotation r10, \a_high, \a_low, 7
    begin_rotation r11, \a_high, \a_low, 28
    add_rotation r11, \a_low, \a_high, 2
    add_rotation r11, \a_low, \a_high, 7
    add_pair r8, r9, r10, r11
    eors.n  \a_low, r0
    eors.n  \a_high, r1
    ands.n  \bc_low, \a_low
    ands.n  \bc_high, \a_high
    eors.n  \bc_low, r0
    eors.n  \bc_high, r1
    add_pair \bc_low, \bc_high, r8, r9
.endm

/* Where word `index` of the state lies in the rings, before the first round and after the last. */
#define PLACE(index) (8 * (index ^ 3))

function sigm4_sha512_blocks
    save    r0, r1, r2, r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve STATE
1:  ldrd    r1, r2, [sp, #BLOCKS]
    subs.w  r2, r2, #1
    bcc.w   5f
    add.w   r0, sp, #SCHEDULE
    add.w   r12, r1, #128
    strd    r12, r2, [sp, #BLOCKS]
2:  .irp    word, r5, r4, r7, r6
    ldr.w   \word, [r1], #4
    .endr
    .irp    word, r4, r5, r6, r7
    rev.w   \word, \word
    .endr
    stm.w   r0!, {r4-r7}
    cmp.w   r1, r12
    bne.w   2b

    add.w   r0, sp, #SCHEDULE
    add.w   r1, sp, #STATE - 128
    load_pair r2, r3, r0, 0
3:  extend  0, r4, r5, r6, r7
    extend  8, r6, r7, r4, r5
    add.w   r0, r0, #16
    cmp.w   r0, r1
    bne.w   3b
    store_pair r6, r7, r0, 120

    ldr.w   r12, [sp, #STATE]
    .irp    index, 0, 1, 2, 3, 4, 5, 6, 7
    load_pair r2, r3, r12, (8 * \index)
    store_pair r2, r3, sp, PLACE(\index)
    .endr
    ldm.w   r12, {r2-r9}
    eor.w   r6, r6, r4
    eor.w   r7, r7, r5
    load_pair r4, r5, r12, 32
    add.w   r12, sp, #SCHEDULE
    movw    lr, #:lower16:(sigm4_sha512_constants - (.Lhere + 4))
    movt    lr, #:upper16:(sigm4_sha512_constants - (.Lhere + 4))
.Lhere:
    add     lr, pc
    nop     /* keeps the loop on whole words */
4:  round   0, r2, r3, r6, r7
    round   1, r6, r7, r2, r3
    round   2, r2, r3, r6, r7
    round   3, r6, r7, r2, r3
    add.w   r12, r12, #32
    add.w   lr, lr, #32
    add.w   r0, sp, #STATE
    cmp.w   r12, r0
    bne.w   4b
    store_pair r2, r3, sp, PLACE(0)

    ldr.w   r12, [sp, #STATE]
    .irp    index, 0, 1, 2, 3, 4, 5, 6, 7
    load_pair r2, r3, r12, (8 * \index)
    load_pair r4, r5, sp, PLACE(\index)
    add_pair r2, r3, r4, r5
    store_pair r2, r3, r12, (8 * \index)
    .endr
    b.w     1b
5:  add.w   sp, sp, #STATE + 12
    pop.w   {r4-r11, pc}
end_function sigm4_sha512_blocks
