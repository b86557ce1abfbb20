/* The verifier that has a polynomial and a half. For every row it makes the NTTs of z and c again,
 * half of one at a time. That half lies between zeros, as mldsa_add_entry asks. The first of those
 * are also the sum's spare words, to which only their products with the others are added. */
#define AT_FACTOR(column) 0
#define AT_SUM 0
#define AT_HALF MLDSA_WORDS(1)
#define VERIFIER_WORDS (AT_HALF + MLDSA_HALF + MLDSA_SPARE)

#include "mldsa_verifier.h"

#define MLDSA_C_BITS 2
_Static_assert(MLDSA_BYTES(C) <= SCHEME_KEPT_BYTES,
               "the state keeps c, packed, in the place of mu");

/* The challenge is packed as 1 less each coefficient, and only scaled when it is unpacked. */
static void keep_factors(struct verifier *work, struct pieces *pieces) {
    const int32_t *challenge = work->words + AT_FACTOR(MLDSA_COLUMNS);
    ROLLED
    for (size_t i = 0; i < MLDSA_N; i++) {
        pieces->kept[i / 4] = (uint8_t)(pieces->kept[i / 4] >> 2 | (1 - challenge[i]) << 6);
    }
    memset(work->words + MLDSA_N, 0, sizeof work->words - MLDSA_POLY_BYTES);
}

/* Of a constant, modulo q and within q / 2 of zero. */
#define TIMES_FIRST_ROOT(constant)                                                                 \
    ((int32_t)((((int64_t)MLDSA_FIRST_ROOT * (constant) % MLDSA_Q) + 3 * MLDSA_Q / 2) % MLDSA_Q -  \
               MLDSA_Q / 2))

/* Half 0 or 1 of the NTT of z, whose first layer is done while unpacking. The product is Barrett's
 * with the quotient rounded down, so it is from 0 to q, give or take q / 4096. For either gamma1,
 * `start` less a packed number is below 0.48 q. So that layer's results are below 1.49 q. */
static NOINLINE void transform_response(int32_t *half, size_t which, const uint8_t *bytes) {
    const int32_t sign = 2 * (int32_t)which - 1, b = sign * MLDSA_FIRST_ROOT,
                  scaled_b = sign * (int32_t)(MLDSA_FIRST_ROOT * (INT64_C(1) << 32) / MLDSA_Q),
                  start = MLDSA_GAMMA1 - sign * TIMES_FIRST_ROOT(MLDSA_GAMMA1);
    ROLLED
    for (mldsa_unmerged *run = half; run != half + MLDSA_HALF; run += MLDSA_RUN) {
        struct mldsa_word_reader low = {bytes, 0, 0}, high = {bytes + MLDSA_BYTES(Z) / 2, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            const uint32_t first = (uint32_t)start - mldsa_read(&low, MLDSA_Z_BITS),
                           second = mldsa_read(&high, MLDSA_Z_BITS),
                           quotient =
                               (uint32_t)mldsa_add_high_product(0, (int32_t)second, scaled_b);
            run[i] =
                (int32_t)(first + second * (uint32_t)b - quotient * (uint32_t)MLDSA_Q_AS_FACTOR);
        }
        bytes += MLDSA_RUN_BYTES(MLDSA_Z_BITS);
    }
    mldsa_ntt_of_half(half, which);
}

/* Likewise for c, where that layer's results are below 0.51 q. */
static NOINLINE void transform_challenge(int32_t *half, size_t which, const uint8_t *bytes) {
    const int32_t root = (1 - 2 * (int32_t)which) * TIMES_FIRST_ROOT(MLDSA_C_SCALE);
    ROLLED
    for (mldsa_unmerged *run = half; run != half + MLDSA_HALF; run += MLDSA_RUN) {
        struct mldsa_word_reader low = {bytes, 0, 0}, high = {bytes + MLDSA_BYTES(C) / 2, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            const int32_t first = (int32_t)mldsa_read(&low, MLDSA_C_BITS),
                          second = (int32_t)mldsa_read(&high, MLDSA_C_BITS);
            run[i] = MLDSA_C_SCALE + root - first * MLDSA_C_SCALE - second * root;
        }
        bytes += MLDSA_RUN_BYTES(MLDSA_C_BITS);
    }
    mldsa_ntt_of_half(half, which);
}

static void compute_row(struct verifier *work, const struct pieces *pieces,
                        const uint8_t *responses, size_t row) {
    int32_t *half = work->words + AT_HALF;
    mldsa_transform_t1(work->words + AT_SUM, pieces->key.bytes, row);
    ROLLED
    for (size_t step = 0; step < 2 * (1 + MLDSA_COLUMNS); step++) { /* the halves of c, then of z */
        const size_t which = step % 2, column = step / 2 - 1;
        int32_t *sum = work->words + AT_SUM + MLDSA_HALF * which;
        if (step < 2) {
            transform_challenge(half, which, pieces->kept);
            mldsa_multiply(sum, sum, half, MLDSA_HALF);
            continue;
        }
        if (which == 0) {
            mldsa_open_entry(&work->matrix, row, column);
        }
        transform_response(half, which, responses + MLDSA_BYTES(Z) * column);
        mldsa_add_entry(&work->matrix, sum, half, MLDSA_HALF);
    }
}

#ifdef CRYPTO_SIGN_PREPARED
static void compute_prepared_row(struct verifier *work, const struct pieces *pieces,
                                 const uint8_t *responses, size_t row) {
    int32_t *half = work->words + AT_HALF;
    ROLLED
    for (size_t which = 0; which < 2; which++) {
        int32_t *sum = work->words + AT_SUM + MLDSA_HALF * which;
        const int32_t *entries = mldsa_prepared_row(pieces, row) + MLDSA_HALF * which;
        transform_challenge(half, which, pieces->kept);
        mldsa_multiply(sum, entries + MLDSA_N * MLDSA_COLUMNS, half, MLDSA_HALF);
        ROLLED
        for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
            transform_response(half, which, responses + MLDSA_BYTES(Z) * column);
            mldsa_add_product(sum, entries + MLDSA_N * column, half, MLDSA_HALF);
        }
    }
}
#endif
