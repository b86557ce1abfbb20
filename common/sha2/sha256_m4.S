/* void sigm4_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count)
 *
 * All 64 words of the schedule are made first, while there are registers to spare. Each loop
 * fits the flash's instruction cache. A block that is not aligned costs up to 32 more cycles. */
#include "thumb.h"

#define SCHEDULE_BYTES 256
#define STATE SCHEDULE_BYTES /* where the arguments are kept */
#define BLOCKS (SCHEDULE_BYTES + 4)

/* r0 points 16 words back. `old16` holds that word, and `old2`, which becomes the new one, the
 * word before last. `old15` is loaded for the next turn. The newest word is stored here, where no
 * load follows it. */
.macro extend at, old16, old15, old2, newest
    ldr.w   \old15, [r0, #\at + 4]
    ldr.w   r5, [r0, #\at + 36]
    str.w   \newest, [r0, #\at + 60]
    add.w   r5, r5, \old16
    eor.w   r6, \old15, \old15, ror #11
    lsr.w   r7, \old15, #3
    eor.w   r6, r7, r6, ror #7
    add.w   r5, r5, r6
    eor.w   r6, \old2, \old2, ror #2
    lsr.w   r7, \old2, #10
    eor.w   r6, r7, r6, ror #17
    add.w   \old2, r5, r6
.endm

/* r0 and r1 walk the schedule and the constants. `bc` holds b ^ c, and `ab` is left with a ^ b,
 * which is the next round's b ^ c. */
.macro round a, b, d, e, f, g, h, bc, ab
    ldr.w   r12, [r0], #4
    ldr.w   lr, [r1], #4
    add.w   \h, \h, r12
    add.w   \h, \h, lr
    eor.w   r12, \e, \e, ror #5
    eor.w   r12, r12, \e, ror #19
    add.w   \h, \h, r12, ror #6
    eor.w   r12, \f, \g
    and.w   r12, r12, \e
    eor.w   r12, r12, \g
    add.w   \h, \h, r12
    add.w   \d, \d, \h
    eor.w   r12, \a, \a, ror #11
    eor.w   r12, r12, \a, ror #20
    add.w   \h, \h, r12, ror #2
    eor.w   \ab, \a, \b
    and.w   \bc, \bc, \ab
    eor.w   \bc, \bc, \b
    add.w   \h, \h, \bc
.endm

.macro load_eight_words
    .irp    word, r3, r4, r5, r6, r7, r8, r9, r10
    ldr.w   \word, [r1], #4
    .endr
    .irp    word, r3, r4, r5, r6, r7, r8, r9, r10
    rev.w   \word, \word
    .endr
    stm.w   r0!, {r3-r10}
.endm

function sigm4_sha256_blocks
    save    r0, r1, r2, r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve SCHEDULE_BYTES
1:  ldrd    r1, r2, [sp, #BLOCKS]
    subs.w  r2, r2, #1
    bcc.w   4f
    add.w   r0, sp, #0
    load_eight_words
    load_eight_words
    strd    r1, r2, [sp, #BLOCKS]

    add.w   r0, sp, #0
    add.w   r12, sp, #SCHEDULE_BYTES - 64
    ldr.w   r1, [sp]
2:  .irp    at, 0, 8, 16, 24
    extend  \at, r1, r2, r9, r10
    extend  (\at + 4), r2, r1, r10, r9
    .endr
    add.w   r0, r0, #32
    cmp.w   r0, r12
    bne.w   2b
    str.w   r10, [r0, #60]

    ldr.w   r12, [sp, #STATE]
    movw    r1, #:lower16:(sigm4_sha256_constants - (.Lhere + 4))
    movt    r1, #:upper16:(sigm4_sha256_constants - (.Lhere + 4))
    ldm.w   r12, {r4-r11}
.Lhere:
    add     r1, pc
    mov     r0, sp
    eor.w   r2, r5, r6
3:  round   r4, r5, r7, r8, r9, r10, r11, r2, r3
    round   r11, r4, r6, r7, r8, r9, r10, r3, r2
    round   r10, r11, r5, r6, r7, r8, r9, r2, r3
    round   r9, r10, r4, r5, r6, r7, r8, r3, r2
    round   r8, r9, r11, r4, r5, r6, r7, r2, r3
    round   r7, r8, r10, r11, r4, r5, r6, r3, r2
    round   r6, r7, r9, r10, r11, r4, r5, r2, r3
    round   r5, r6, r8, r9, r10, r11, r4, r3, r2
    add.w   r12, sp, #SCHEDULE_BYTES
    cmp.w   r0, r12
    bne.w   3b

    ldr.w   r12, [sp, #STATE]
    ldm.w   r12, {r0-r3}
    add.w   r4, r4, r0
    add.w   r5, r5, r1
    add.w   r6, r6, r2
    add.w   r7, r7, r3
    stm.w   r12!, {r4-r7}
    ldm.w   r12, {r0-r3}
    add.w   r8, r8, r0
    add.w   r9, r9, r1
    add.w   r10, r10, r2
    add.w   r11, r11, r3
    stm.w   r12, {r8-r11}
    b.w     1b
4:  add.w   sp, sp, #SCHEDULE_BYTES + 12
    pop.w   {r4-r11, pc}
end_function sigm4_sha256_blocks
