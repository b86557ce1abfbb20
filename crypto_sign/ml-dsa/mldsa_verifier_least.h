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

static void keep_factors(struct verifier *work, struct pieces *pieces) {
    mldsa_pack(pieces->kept, work->words + AT_FACTOR(MLDSA_COLUMNS), MLDSA_C_BITS, 1);
    memset(work->words + MLDSA_N, 0, sizeof work->words - MLDSA_POLY_BYTES);
}

/* As mldsa_unpack and mldsa_ntt, for half 0 or 1 of the result. The NTT's first layer is done while
 * unpacking. With `top` up to 2^19, its results are below 1.1 q. */
static ALWAYS_INLINE void transform_half(int32_t *restrict half, size_t which,
                                         const uint8_t *restrict bytes, uint32_t width,
                                         int32_t top) {
    const int32_t root = which == 0 ? MLDSA_FIRST_ROOT : -MLDSA_FIRST_ROOT;
    const int32_t start = top + mldsa_montgomery(signed_long_product(top, root));
    ROLLED
    for (int32_t *run = half; run != half + MLDSA_HALF; run += MLDSA_RUN) {
        struct mldsa_word_reader low = {bytes, 0, 0}, high = {bytes + MLDSA_HALF / 8 * width, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            run[i] = start - (int32_t)mldsa_read(&low, width) -
                     mldsa_montgomery(signed_long_product((int32_t)mldsa_read(&high, width), root));
        }
        bytes = low.bytes;
    }
    mldsa_ntt_of_half(half, which);
}

static NOINLINE void transform_response(int32_t *half, size_t which, const uint8_t *packed) {
    transform_half(half, which, packed, MLDSA_Z_BITS, MLDSA_GAMMA1);
}

static NOINLINE void transform_challenge(int32_t *half, size_t which, const uint8_t *packed) {
    transform_half(half, which, packed, MLDSA_C_BITS, 1);
}

static void compute_row(struct verifier *work, const struct pieces *pieces,
                        const uint8_t *responses, size_t row) {
    int32_t *sum = work->words + AT_SUM, *half = work->words + AT_HALF;
    mldsa_transform_t1(sum, pieces->key.bytes, row);
    ROLLED
    for (size_t which = 0; which < 2; which++) {
        transform_challenge(half, which, pieces->kept);
        mldsa_multiply(sum + MLDSA_HALF * which, sum + MLDSA_HALF * which, half, MLDSA_HALF);
    }
    ROLLED
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        mldsa_open_entry(&work->matrix, row, column);
        ROLLED
        for (size_t which = 0; which < 2; which++) {
            transform_response(half, which, responses + MLDSA_BYTES(Z) * column);
            mldsa_add_entry(&work->matrix, sum + MLDSA_HALF * which, half, MLDSA_HALF);
        }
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
