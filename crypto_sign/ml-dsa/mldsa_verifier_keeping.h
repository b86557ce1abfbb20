/* The verifier that keeps the NTTs of z and c. */
#define AT_FACTOR(column) (MLDSA_N * (column))
#define AT_SUM AT_FACTOR(MLDSA_COLUMNS + 1)
#define VERIFIER_WORDS MLDSA_WORDS(MLDSA_COLUMNS + 2)

#include "mldsa_verifier.h"

static void keep_factors(struct verifier *work, struct pieces *pieces) {
    (void)pieces;
    ROLLED
    for (size_t column = 0; column <= MLDSA_COLUMNS; column++) {
        mldsa_ntt(work->words + AT_FACTOR(column));
    }
}

static void compute_row(struct verifier *work, const struct pieces *pieces,
                        const uint8_t *responses, size_t row) {
    int32_t *sum = work->words + AT_SUM;
    (void)responses;
    mldsa_transform_t1(sum, pieces->key.bytes, row);
    mldsa_multiply(sum, sum, work->words + AT_FACTOR(MLDSA_COLUMNS), MLDSA_N);
    ROLLED
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        mldsa_open_entry(&work->matrix, row, column);
        mldsa_add_entry(&work->matrix, sum, work->words + AT_FACTOR(column), MLDSA_N);
    }
}

#ifdef CRYPTO_SIGN_PREPARED
static void compute_prepared_row(struct verifier *work, const struct pieces *pieces,
                                 const uint8_t *responses, size_t row) {
    (void)responses;
    mldsa_multiply_longer_row(work->words + AT_SUM, mldsa_prepared_row(pieces, row),
                              work->words + AT_FACTOR(0));
}
#endif
