/* The matrix goes from Keccak's lanes into a product, and is never in memory. */
#include "keccak_names.h"
#include "mldsa_kernels.h"
#include "thumb.h"

#define sums r0
#define factors r1
#define state r2
#define rotations r3
#define low r4
#define high r5
#define factor r6
#define sum r7
#define candidate r8
#define modulus r9
#define minus_inverse r10
#define zero r11 /* the low word of a product, which Montgomery's reduction clears again */
#define spare r12
#define groups lr

#include "keccak_lane_macros.h"

/* The group's lane `index`, into low and high. */
.macro take_lane index
    load_lane \index, low, high, factor, high, low, sum
.endm

/* The matrix is public, so this may branch. */
.macro use
    cmp     candidate, modulus
    bhs     .Lrejected\@
    ldr.w   factor, [factors], #4
    ldr.w   sum, [sums]
    smlal   zero, sum, candidate, factor
    mul     factor, zero, minus_inverse
    smlal   zero, sum, factor, modulus
    str.w   sum, [sums], #4
.Lrejected\@:
.endm

/* int32_t *mldsa_add_sampled(int32_t *sums, const int32_t *factors,
 *                            const struct keccak_state *state, size_t first, size_t groups) */
function mldsa_add_sampled
    save    r4, r5, r6, r7, r8, r9, r10, r11, lr
    ldr.w   groups, [sp, #36]
    movw    spare, #:lower16:(keccak_pending_rotations + 50 - (.Lhere + 4))
    movt    spare, #:upper16:(keccak_pending_rotations + 50 - (.Lhere + 4))
    add.w   state, state, r3, lsl #3
    add.w   rotations, spare, r3, lsl #1
.Lhere:
    add     rotations, pc
    mov.w   zero, #0
    movw    modulus, #:lower16:MLDSA_Q
    movt    modulus, #:upper16:MLDSA_Q
    movw    minus_inverse, #MLDSA_MINUS_Q_INVERSE & 0xFFFF
    movt    minus_inverse, #MLDSA_MINUS_Q_INVERSE >> 16
    .balign 4
1:  take_lane 0
    ubfx    candidate, low, #0, #23
    use
    lsr.w   candidate, low, #24
    bfi     candidate, high, #8, #15
    use
    lsr.w   candidate, high, #16
    take_lane 1
    bfi     candidate, low, #16, #7
    use
    ubfx    candidate, low, #8, #23
    use
    ubfx    candidate, high, #0, #23
    use
    lsr.w   candidate, high, #24
    take_lane 2
    adds    state, #24
    adds    rotations, #6
    bfi     candidate, low, #8, #15
    use
    lsr.w   candidate, low, #16
    bfi     candidate, high, #16, #7
    use
    ubfx    candidate, high, #8, #23
    use
    subs.w  groups, groups, #1
    bne.w   1b
    pop.w   {r4-r11, pc}
end_function mldsa_add_sampled
