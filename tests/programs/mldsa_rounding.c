/* mldsa_rounding.h against FIPS 204's own definitions, for every r above -q and below q. Returns
 * the number of the first check that fails. */
#include "mldsa_rounding.h"

#define STEP (2 * MLDSA_GAMMA2)

static int32_t positive(int32_t r) {
    return (r % MLDSA_Q + MLDSA_Q) % MLDSA_Q;
}

static int32_t centred(int32_t r, int32_t modulus) {
    return r % modulus > modulus / 2 ? r % modulus - modulus : r % modulus;
}

static int32_t decompose(int32_t r, int32_t *low) {
    *low = centred(positive(r), STEP);
    if (positive(r) - *low == MLDSA_Q - 1) {
        *low -= 1;
        return 0;
    }
    return (positive(r) - *low) / STEP;
}

static int check(int32_t r) {
    int32_t low, ignored;
    uint32_t stored;
    const int32_t r0 = centred(positive(r), 1 << MLDSA_DROPPED_BITS), high = decompose(r, &low);
    if ((int32_t)mldsa_round(r, &stored) != (positive(r) - r0) >> MLDSA_DROPPED_BITS ||
        (int32_t)stored != (1 << (MLDSA_DROPPED_BITS - 1)) - r0) {
        return 1;
    }
    if ((int32_t)mldsa_high_bits(r) != high || mldsa_low_bits(r) != low) {
        return 2;
    }
    const int32_t hinted = mldsa_use_hint(r), next = high + (low > 0 ? 1 : MLDSA_STEPS - 1);
    if (hinted <= -MLDSA_Q || hinted >= MLDSA_Q ||
        decompose(hinted, &ignored) != next % MLDSA_STEPS) {
        return 3;
    }
    /* The sums that lie on either side of both of the nearest edges, where a hint begins. */
    for (int32_t i = 0; i < 4; i++) {
        const int32_t z = (i < 2 ? MLDSA_GAMMA2 : -MLDSA_GAMMA2) - low + i % 2, sum = r + z;
        if (sum > -MLDSA_Q && sum < MLDSA_Q &&
            mldsa_make_hint(r, z) != (decompose(sum, &ignored) != high)) {
            return 4;
        }
    }
    return 0;
}

int main(void) {
    int failed = 0;
    for (int32_t r = 1 - MLDSA_Q; r < MLDSA_Q && failed == 0; r++) {
        failed = check(r);
    }
    return failed;
}
