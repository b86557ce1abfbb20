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

.macro load_lane turns
    ldr.w   even, [state], #8
    ldrh    \turns, [rotations], #2
    ldr     odd, [state, #-4]
.endm

/* Leaves that lane's bytes 0, 1, 4, 5 in `even` and 7, 2, 3, 6 in `odd`, from the low end. */
.macro make_bytes turns
    rors    even, \turns
    add.w   \turns, groups, \turns, lsr #8
    rors    odd, \turns
    exchange even, 1, 0x55555555, \turns
    exchange even, 2, 0x33333333, \turns
    exchange \turns, 4, 0x0F0F0F0F, \turns
    sel     even, \turns, odd
    sel     odd, odd, \turns
.endm

.macro check index
    cmp     candidate, modulus
    bhs.w   .Lrejected\index
.endm

/* Of this candidate and the next, which is in `even`. */
.macro check_two index
    cmp     candidate, modulus
    it      lo
    cmplo   even, modulus
    bhs.w   .Lrejected\index
.endm

/* The store is free, since it follows a load. Its width keeps the next instruction aligned. */
.macro use index, value, sum, next, store=str
    smlal   zero, \sum, \value, factor
    mul     factor, zero, minus_inverse
    smlal   zero, \sum, factor, modulus
    .if     \index < 7
    ldr     factor, [factors, #4 * \index + 4]
    ldr     \next, [sums, #4 * \index + 4]
    \store  \sum, [sums, #4 * \index]
    .else
    ldr     \next, [sums, #32]!
    ldr     factor, [factors, #32]!
    load_lane candidate
    str     \sum, [sums, #-4]
    .endif
.Lused\index:
.endm

/* For one candidate in 1,024: the same sum and factor wait for the next. */
.macro pass_on sum, next
    mov     \next, \sum
    subs    sums, #4
    subs    factors, #4
.endm

.macro reject index, sum, next
.Lrejected\index:
    pass_on \sum, \next
    b       .Lused\index
.endm

/* One of two is rejected. If that is the second, the first takes its place. */
.macro reject_either first, second, sum, next
.Lrejected\first:
    cmp     candidate, modulus
    it      lo
    movlo   even, candidate
    pass_on \sum, \next
    cmp     even, modulus
    blo     .Lused\first
    pass_on \next, \sum
    .if     \second == 7
    adds    sums, #32
    adds    factors, #32
    load_lane candidate
    .endif
    b       .Lused\second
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
    load_lane candidate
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
1:  make_bytes candidate
    pkhbt   candidate, even, odd, lsl #8
    pkhtb   even, even, odd, asr #8
    ubfx    candidate, candidate, #0, #23
    ubfx    even, even, #8, #23
    check_two 0
    use     0, candidate, sum0, sum1
    use     1, even, sum1, sum0, str.w
    uxth.w  candidate, odd, ror #24
    load_lane sum1
    make_bytes sum1
    bfi     candidate, even, #16, #7
    check   2
    use     2, candidate, sum0, sum1
    pkhbt   candidate, even, odd, lsl #8
    ubfx    candidate, candidate, #8, #23
    lsrs    even, #16
    lsrs    sum0, odd, #24
    bfi     even, sum0, #16, #7
    check_two 3
    use     3, candidate, sum1, sum0
    use     4, even, sum0, sum1, str.w
    uxtb.w  candidate, odd
    load_lane sum0
    make_bytes sum0
    bfi     candidate, even, #8, #15
    check   5
    use     5, candidate, sum1, sum0
    pkhtb   candidate, even, odd, asr #8
    ubfx    candidate, candidate, #0, #23
    lsr.w   even, even, #24
    ror.w   odd, odd, #24
    bfi     even, odd, #8, #15
    check_two 6
    use     6, candidate, sum0, sum1
    use     7, even, sum1, sum0
    subs.w  groups, groups, #256
    bhs.w   1b
    pop.w   {r4-r11, pc}

    reject_either 6, 7, sum0, sum1
    reject  5, sum1, sum0
    reject_either 3, 4, sum1, sum0
    reject  2, sum0, sum1
    reject_either 0, 1, sum0, sum1
end_function mldsa_add_sampled
