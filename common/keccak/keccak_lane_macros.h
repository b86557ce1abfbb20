/* For Thumb-2 code that reads or writes the state of keccak_permute_m4.S. There a lane is two
 * words, its even bits and its odd bits, each rotated by its entry in keccak_pending_rotations.
 * The file that includes this has named the registers `state` and `rotations`. */
/* clang-format off */

/* A bit of the lane has a 6-bit index, whose top bit picks the word. This exchanges that top bit
 * with the index bit of weight `shift`. Doing so for 16, 8, 4, 2 and 1 interleaves the lane.
 * It overwrites r12. */
.macro exchange even, odd, shift, mask
    eor.w   r12, \odd, \even, lsr #\shift
    and.w   r12, r12, #\mask
    eor.w   \odd, \odd, r12
    eor.w   \even, \even, r12, lsl #\shift
.endm

/* Turns a lane as it lies in the state into its two plain words, given its entries in the second
 * half of the table. `to_low` must be neither `even` nor `odd`. It overwrites those, and r12. */
.macro deinterleave to_low, to_high, even, odd, even_rotation, odd_rotation
    rors    \even, \even_rotation
    rors    \odd, \odd_rotation
    exchange \even, \odd, 1, 0x55555555
    exchange \even, \odd, 2, 0x33333333
    exchange \even, \odd, 4, 0x0F0F0F0F
    exchange \even, \odd, 8, 0x00FF00FF
    pkhbt   \to_low, \even, \odd, lsl #16
    pkhtb   \to_high, \odd, \even, asr #16
.endm

/* Loads and deinterleaves the lane that is `index` behind those that the two pointers are at. */
.macro load_lane index, to_low, to_high, even, odd, even_rotation, odd_rotation
    ldr     \even, [state, #8 * \index]
    ldr     \odd, [state, #8 * \index + 4]
    ldrb    \even_rotation, [rotations, #2 * \index]
    ldrb    \odd_rotation, [rotations, #2 * \index + 1]
    deinterleave \to_low, \to_high, \even, \odd, \even_rotation, \odd_rotation
.endm
