/* The calls of aes_sliced.h. Slices 0 to 7 are in r4-r11. */
#include "aes_sbox_m4.h"
#include "thumb.h"

#define OUTPUT AES_SBOX_ROOM /* where the arguments are kept */
#define KEYS (OUTPUT + 4)    /* the next round's key, and then the last round's */

.macro swap_bits low, high, distance, mask
    eor.w   r0, \high, \low, lsr #\distance
    and.w   r0, r0, #\mask
    eor.w   \high, \high, r0
    eor.w   \low, \low, r0, lsl #\distance
.endm

.macro swap_in_four_pairs distance, mask, a, b, c, d, e, f, g, h
    swap_bits \a, \b, \distance, \mask
    swap_bits \c, \d, \distance, \mask
    swap_bits \e, \f, \distance, \mask
    swap_bits \g, \h, \distance, \mask
.endm

.macro transpose
    swap_in_four_pairs 1, 0x55555555, r4, r5, r6, r7, r8, r9, r10, r11
    swap_in_four_pairs 2, 0x33333333, r4, r6, r5, r7, r8, r10, r9, r11
    swap_in_four_pairs 4, 0x0F0F0F0F, r4, r8, r5, r9, r6, r10, r7, r11
.endm

.macro move_columns move, base
    .set    .Lword, 0
    .irp    word, r4, r6, r8, r10, r5, r7, r9, r11
    \move   \word, [\base, #.Lword]
    .set    .Lword, .Lword + 4
    .endr
.endm

.macro add_key
    ldr.w   r12, [sp, #KEYS]
    ldm.w   r12!, {r0-r3}
    eor.w   r4, r4, r0
    eor.w   r5, r5, r1
    eor.w   r6, r6, r2
    eor.w   r7, r7, r3
    ldm.w   r12!, {r0-r3}
    str.w   r12, [sp, #KEYS]
    eor.w   r8, r8, r0
    eor.w   r9, r9, r1
    eor.w   r10, r10, r2
    eor.w   r11, r11, r3
.endm

/* MixColumns gives a byte twice its pair, the next row, and the pair two rows on. A pair is a byte
 * plus the next row, which lies `lag` columns to the right. With a lag, this leaves the next row
 * in a register, still to be rotated by .Lpending. */
.macro make_pairs lag, slice, next_row, pairs
    .if \lag
    .set    .Lpending, 2 * \lag
    bic.w   r0, \slice, #0x01010101 * ((1 << .Lpending) - 1)
    and.w   r1, \slice, #0x01010101 * ((1 << .Lpending) - 1)
    eor.w   \next_row, r1, r0, ror #8
    eor.w   \pairs, \slice, \next_row, ror #.Lpending
    .else
    eor.w   \pairs, \slice, \slice, ror #8
    .endif
.endm

.macro finish_slice lag, slice, next_row, pairs, lower_pairs
    .if \lag
    eor.w   \slice, \lower_pairs, \next_row, ror #.Lpending
    .else
    eor.w   \slice, \lower_pairs, \slice, ror #8
    .endif
    .if \lag % 2
    and.w   r0, \pairs, #0x0F0F0F0F
    bic.w   r1, \pairs, #0x0F0F0F0F
    eor.w   \slice, \slice, r0, ror #12
    eor.w   \slice, \slice, r1, ror #20
    .else
    eor.w   \slice, \slice, \pairs, ror #16
    .endif
.endm

.macro mix_slice lag, slice, pairs, lower_pairs
    make_pairs \lag, \slice, r0, \pairs
    finish_slice \lag, \slice, r0, \pairs, \lower_pairs
.endm

/* The pairs of the top slice are in lr: doubling brings them into slices 0, 1, 3 and 4. */
.macro mix_columns_and_add_key lag
    make_pairs \lag, r11, r12, lr
    mix_slice \lag, r4, r2, lr
    mix_slice \lag, r5, r3, r2
    mix_slice \lag, r6, r2, r3
    mix_slice \lag, r7, r3, r2
    mix_slice \lag, r8, r2, r3
    mix_slice \lag, r9, r3, r2
    mix_slice \lag, r10, r2, r3
    finish_slice \lag, r11, r12, lr, r2
    eor.w   r5, r5, lr
    eor.w   r7, r7, lr
    eor.w   r8, r8, lr
    add_key
.endm

/* Only bit 0 of each byte of a slice is used. */
function sigm4_aes_sliced_substitute_word
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve AES_SBOX_ROOM + 4
    mov.w   r4, r0
    .set    .Lbit, 1
    .irp    slice, r5, r6, r7, r8, r9, r10, r11
    lsr.w   \slice, r0, #.Lbit
    .set    .Lbit, .Lbit + 1
    .endr
    bl      sigm4_aes_sbox_in_registers
    and.w   r0, r4, #0x01010101
    .set    .Lbit, 1
    .irp    slice, r5, r6, r7, r8, r9, r10, r11
    and.w   \slice, \slice, #0x01010101
    orr.w   r0, r0, \slice, lsl #.Lbit
    .set    .Lbit, .Lbit + 1
    .endr
    add.w   sp, sp, #AES_SBOX_ROOM + 4
    pop.w   {r4-r11, pc}
end_function sigm4_aes_sliced_substitute_word

function sigm4_aes_sliced_encrypt
    add.w   r3, r2, r3, lsl #5
    save    r0, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, lr
    reserve AES_SBOX_ROOM
    move_columns ldr.w, r1
    transpose
    add_key
1:  bl      sigm4_aes_sbox_in_registers
    mix_columns_and_add_key 1
    bl      sigm4_aes_sbox_in_registers
    ldrd    r0, r1, [sp, #KEYS]
    cmp.w   r0, r1
    beq.w   2f
    mix_columns_and_add_key 2
    bl      sigm4_aes_sbox_in_registers
    mix_columns_and_add_key 3
    bl      sigm4_aes_sbox_in_registers
    mix_columns_and_add_key 0
    b.w     1b
2:  add_key
    transpose
    /* The odd rows are two columns off. */
    swap_in_four_pairs 0, 0xFF00FF00, r4, r8, r5, r9, r6, r10, r7, r11
    ldr.w   r0, [sp, #OUTPUT]
    move_columns str.w, r0
    add.w   sp, sp, #AES_SBOX_ROOM + 12
    pop.w   {r4-r11, pc}
end_function sigm4_aes_sliced_encrypt
