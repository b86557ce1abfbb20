/* void sigm4_aes_table_encrypt(uint8_t *output, const uint8_t *input, const uint32_t *round_keys,
 *                              size_t rounds)
 *
 * The state alternates between r4-r7 and r8-r11. r2 walks the round keys, and lr is the table. */
#include "thumb.h"

#define LAST_KEYS 0 /* on the stack: where r2 is when the last round begins */
#define OUTPUT 4

/* Adds a column of the next round to `to`, from byte 0 of a, 1 of b, 2 of c and 3 of d. */
.macro column load, to, a, b, c, d
    uxtb.w  r0, \a
    ubfx    r1, \b, #8, #8
    ubfx    r3, \c, #16, #8
    lsr.w   r12, \d, #24
    \load   r0, [lr, r0, lsl #2]
    \load   r1, [lr, r1, lsl #2]
    \load   r3, [lr, r3, lsl #2]
    \load   r12, [lr, r12, lsl #2]
    ldr.w   \to, [r2], #4
    eor.w   \to, \to, r0
    eor.w   \to, \to, r1, ror #24
    eor.w   \to, \to, r3, ror #16
    eor.w   \to, \to, r12, ror #8
.endm

.macro round load, to0, to1, to2, to3, s0, s1, s2, s3
    column  \load, \to0, \s0, \s1, \s2, \s3
    column  \load, \to1, \s1, \s2, \s3, \s0
    column  \load, \to2, \s2, \s3, \s0, \s1
    column  \load, \to3, \s3, \s0, \s1, \s2
.endm

function sigm4_aes_table_encrypt
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve 12
    add.w   r3, r2, r3, lsl #4
    strd    r3, r0, [sp, #LAST_KEYS]
    movw    lr, #:lower16:sigm4_aes_table
    movt    lr, #:upper16:sigm4_aes_table
    ldr.w   r4, [r1]
    ldr.w   r5, [r1, #4]
    ldr.w   r6, [r1, #8]
    ldr.w   r7, [r1, #12]
    ldm.w   r2!, {r8-r11}
    eor.w   r4, r4, r8
    eor.w   r5, r5, r9
    eor.w   r6, r6, r10
    eor.w   r7, r7, r11
    b.w     2f
1:  round   ldr.w, r4, r5, r6, r7, r8, r9, r10, r11
2:  round   ldr.w, r8, r9, r10, r11, r4, r5, r6, r7
    ldr.w   r0, [sp, #LAST_KEYS]
    cmp.w   r0, r2
    bne.w   1b
    add.w   lr, lr, #1 /* an entry's second byte is the S-box's */
    round   ldrb.w, r4, r5, r6, r7, r8, r9, r10, r11
    ldr.w   r0, [sp, #OUTPUT]
    add.w   sp, sp, #12
    str.w   r4, [r0]
    str.w   r5, [r0, #4]
    str.w   r6, [r0, #8]
    str.w   r7, [r0, #12]
    pop.w   {r4-r11, pc}
end_function sigm4_aes_table_encrypt
