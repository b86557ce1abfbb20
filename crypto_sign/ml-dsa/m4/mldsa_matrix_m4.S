/* The matrix goes from Keccak's lanes into a product, and is never in memory. keccak_lane_macros.h
 * explains the form of a lane. The matrix is public, so this may branch on it. */
#include "keccak_names.h"
#include "mldsa_kernels.h"
#include "thumb.h"

#define sums r0
#define factors r1
#define factor r2 /* the next, which is loaded ahead */
#define sum0 r3   /* likewise the next sum, for the candidates 0, 2, 4 and 6 */
#define sum1 r4   /* and for the others. The one that waits is scratch. */
#define even r5
#define odd r6
#define candidate r7
#define state r8
#define rotations r9
#define modulus r10
#define minus_inverse r11
#define zero r12  /* the low word of a product, which Montgomery's reduction clears again */
#define groups lr /* 256 for each that is yet to start, plus the 24 by which `odd` is turned */

/* As in keccak_lane_macros.h, but with `odd` turned left by a byte. `even` goes to `to`. */
.macro exchange to, shift, mask, scratch
    eor.w   \scratch, odd, even, ror #24 + \shift
    and.w   \scratch, \scratch, #\mask
    eor.w   odd, odd, \scratch
    eor.w   \to, even, \scratch, ror #8 - \shift
.endm

/* Leaves the next lane's bytes 0, 1, 4, 5 in `even` and 7, 2, 3, 6 in `odd`, from the low end. */
.macro take_lane scratch
    ldr.w   even, [state], #8
    ldrh    \scratch, [rotations], #2
    ldr     odd, [state, #-4]
    rors    even, \scratch
    add.w   \scratch, groups, \scratch, lsr #8
    rors    odd, \scratch
    exchange even, 1, 0x55555555, \scratch
    exchange even, 2, 0x33333333, \scratch
    exchange \scratch, 4, 0x0F0F0F0F, \scratch
    sel     even, \scratch, odd
    sel     odd, odd, \scratch
.endm

/* The store is free, since it follows a load. */
.macro use index, sum, next
    cmp     candidate, modulus
    bhs.w   .Lrejected\index
    smlal   zero, \sum, candidate, factor
    mul     factor, zero, minus_inverse
    smlal   zero, \sum, factor, modulus
    .if     \index < 7
    ldr     factor, [factors, #4 * \index + 4]
    ldr     \next, [sums, #4 * \index + 4]
    str     \sum, [sums, #4 * \index]
    .else
    ldr     \next, [sums, #32]!
    ldr     factor, [factors, #32]!
    str     \sum, [sums, #-4]
    .endif
.Lused\index:
.endm

/* For one candidate in 1,024: the same sum and factor wait for the next. */
.macro reject index, sum, next
.Lrejected\index:
    mov     \next, \sum
    .if     \index < 7
    subs    sums, #4
    subs    factors, #4
    .else
    adds    sums, #28
    adds    factors, #28
    .endif
    b       .Lused\index
.endm

/* int32_t *mldsa_add_sampled(int32_t *sums, const int32_t *factors,
 *                            const struct keccak_state *state, size_t first, size_t groups) */
function mldsa_add_sampled
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    movw    rotations, #:lower16:(keccak_pending_rotations + 50 - (.Lhere + 4))
    movt    rotations, #:upper16:(keccak_pending_rotations + 50 - (.Lhere + 4))
    add.w   state, r2, r3, lsl #3
    add.w   rotations, rotations, r3, lsl #1
.Lhere:
    add     rotations, pc
    ldr     r4, [sp, #36]
    ldr     factor, [factors]
    ldr     sum0, [sums]
    lsls    r4, #8
    sub.w   groups, r4, #256 - 24
    mov.w   r4, #0x00FF00FF
    uadd8   r4, r4, r4 /* so sel takes the bytes 0 and 2 of its first operand */
    mov.w   zero, #0
    movw    modulus, #:lower16:MLDSA_Q
    movt    modulus, #:upper16:MLDSA_Q
    movw    minus_inverse, #MLDSA_MINUS_Q_INVERSE & 0xFFFF
    movt    minus_inverse, #MLDSA_MINUS_Q_INVERSE >> 16
    .balign 4
1:  take_lane sum1
    pkhbt   candidate, even, odd, lsl #8
    ubfx    candidate, candidate, #0, #23
    use     0, sum0, sum1
    pkhtb   candidate, even, odd, asr #8
    ubfx    candidate, candidate, #8, #23
    use     1, sum1, sum0
    uxth.w  candidate, odd, ror #24
    take_lane sum1
    bfi     candidate, even, #16, #7
    use     2, sum0, sum1
    pkhbt   candidate, even, odd, lsl #8
    ubfx    candidate, candidate, #8, #23
    use     3, sum1, sum0
    lsrs    candidate, even, #16
    lsrs    even, odd, #24
    bfi     candidate, even, #16, #7
    use     4, sum0, sum1
    uxtb.w  candidate, odd
    take_lane sum0
    bfi     candidate, even, #8, #15
    use     5, sum1, sum0
    pkhtb   candidate, even, odd, asr #8
    ubfx    candidate, candidate, #0, #23
    use     6, sum0, sum1
    lsr.w   candidate, even, #24
    ror.w   odd, odd, #24
    bfi     candidate, odd, #8, #15
    use     7, sum1, sum0
    subs.w  groups, groups, #256
    bhs.w   1b
    pop.w   {r4-r11, pc}

    .irp    index, 0, 2, 4, 6
    reject  \index, sum0, sum1
    .endr
    .irp    index, 1, 3, 5, 7
    reject  \index, sum1, sum0
    .endr
end_function mldsa_add_sampled
