/* void sigm4_aes_table_encrypt(uint8_t *output, const uint8_t *input, const uint32_t *round_keys,
 *                              size_t rounds)
 *
 * The state is in r4-r7. Column c of the next one is summed in r8-r11, rotated left by c bytes.
 * r2 walks the round keys, and lr is the table. */
#include "thumb.h"

#define LAST_KEYS 0 /* on the stack: where r2 is when the last round begins */
#define OUTPUT 4

/* Gives each column the byte of state word `i` that ShiftRows moves to it. `last` is the register
 * that is written last, so it may be the word's own. */
.macro bytes_of word, i, first, second, third, last
    .set    .Lcolumn, 0
    .irp    byte, \first, \second, \third, \last
    ubfx    \byte, \word, #8 * ((4 + \i - .Lcolumn) % 4), #8
    .set    .Lcolumn, .Lcolumn + 1
    .endr
.endm

.macro look_up load, bytes:vararg
    .irp    byte, \bytes
    \load   \byte, [lr, \byte, lsl #2]
    .endr
.endm

.macro add_to_columns i, a, b, c, d
    eor.w   r8, r8, \a, ror #32 - 8 * \i
    eor.w   r9, r9, \b, ror #32 - 8 * \i
    eor.w   r10, r10, \c, ror #32 - 8 * \i
    eor.w   r11, r11, \d, ror #32 - 8 * \i
.endm

/* Loads come eight at a time, since all but the first of a run take one cycle. */
.macro round load
    bytes_of r4, 0, r8, r9, r10, r11
    bytes_of r5, 1, r0, r1, r3, r12
    look_up \load, r8, r9, r10, r11, r0, r1, r3, r12
    add_to_columns 1, r0, r1, r3, r12
    bytes_of r6, 2, r0, r1, r3, r6
    bytes_of r7, 3, r4, r5, r12, r7
    look_up \load, r0, r1, r3, r6, r4, r5, r12, r7
    add_to_columns 2, r0, r1, r3, r6
    add_to_columns 3, r4, r5, r12, r7
    ldm.w   r2!, {r4-r7}
    eor.w   r4, r4, r8
    eor.w   r5, r5, r9, ror #8
    eor.w   r6, r6, r10, ror #16
    eor.w   r7, r7, r11, ror #24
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
1:  round   ldr.w
2:  round   ldr.w
    ldr.w   r0, [sp, #LAST_KEYS]
    cmp.w   r0, r2
    bne.w   1b
    add.w   lr, lr, #1 /* an entry's second byte is the S-box's */
    round   ldrb.w
    ldr.w   r0, [sp, #OUTPUT]
    add.w   sp, sp, #12
    str.w   r4, [r0]
    str.w   r5, [r0, #4]
    str.w   r6, [r0, #8]
    str.w   r7, [r0, #12]
    pop.w   {r4-r11, pc}
end_function sigm4_aes_table_encrypt
