/* High and low bits (FIPS 204, section 7.4). Each takes any r above -q and below q, and only
 * mldsa_use_hint branches. */
#ifndef MLDSA_ROUNDING_H
#define MLDSA_ROUNDING_H

#include "mldsa_ring.h"
#include "multiply.h"

static inline int32_t mldsa_sign_bit(int32_t r) {
    return (int32_t)top_bit((uint32_t)r);
}

static inline uint32_t mldsa_canonical(int32_t r) {
    return (uint32_t)(r + (-mldsa_sign_bit(r) & MLDSA_Q));
}

/* Power2Round (Algorithm 35). The low part comes as 2^12 - r0, which is how a key holds it. */
static inline uint32_t mldsa_round(int32_t r, uint32_t *low) {
    const uint32_t raised = mldsa_canonical(r) + (1 << (MLDSA_DROPPED_BITS - 1)) - 1;
    *low = ~raised & ((1 << MLDSA_DROPPED_BITS) - 1);
    return raised >> MLDSA_DROPPED_BITS;
}

/* The nearest multiple of 2 gamma2, the lower of two, counted from -steps. A negative r stands for
 * one more than it is. Rounding r steps / q does just that, since each of its edges lies less than
 * 1 further from 0, and at least 1 / 88 from any integer. The reciprocal errs by less than that. */
static inline uint32_t mldsa_nearest_step(int32_t r) {
    const int32_t reciprocal = (int32_t)((((int64_t)MLDSA_STEPS << 48) + MLDSA_Q / 2) / MLDSA_Q);
    const int32_t start = (2 * MLDSA_STEPS + 1) * (INT32_C(1) << 15);
    return (uint32_t)mldsa_add_high_product(start, r, reciprocal) >> 16;
}

/* HighBits (Algorithm 37): that step modulo the number of steps. With 44 of them the quotient comes
 * from the reciprocal 2^12 / 44, rounded up, which is exact for the steps up to 88 that occur. */
static inline uint32_t mldsa_high_bits(int32_t r) {
    const uint32_t step = mldsa_nearest_step(r);
    return MLDSA_STEPS == 16 ? step % 16
                             : step - MLDSA_STEPS * (step * (4096 / MLDSA_STEPS + 1) >> 12);
}

/* LowBits (Algorithm 38). The step at q - 1 counts as that at 0, which is one further away. */
static inline int32_t mldsa_low_bits(int32_t r) {
    const int32_t step = (int32_t)mldsa_nearest_step(r) - MLDSA_STEPS;
    return r - step * (2 * MLDSA_GAMMA2) + mldsa_sign_bit(step) -
           mldsa_sign_bit(MLDSA_STEPS - 1 - step);
}

/* MakeHint (Algorithm 39): whether adding z changes the high bits. r + z must be in range too. */
static inline uint32_t mldsa_make_hint(int32_t r, int32_t z) {
    return top_bit(-unbranched(mldsa_high_bits(r) ^ mldsa_high_bits(r + z)));
}

/* UseHint (Algorithm 40) for a hint of 1, as a value that has those high bits. */
static inline int32_t mldsa_use_hint(int32_t r) {
    return mldsa_reduce(r + (mldsa_low_bits(r) > 0 ? 2 * MLDSA_GAMMA2 : -2 * MLDSA_GAMMA2));
}

#endif
