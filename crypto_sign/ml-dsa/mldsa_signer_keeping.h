/* The signer that keeps the matrix, w and the NTT of s2. Few attempts get as far as s1 and t0, so
 * their NTTs are not worth keeping. */
#include "mldsa_signer.h"

#define MLDSA_HINTS_COME_FIRST 0

/* y (SECRET) is parked in the draft. Each polynomial of z then replaces that of y. */
ARRAY_REGION(PARKED_MASK, RESPONSE_START, MLDSA_COLUMNS, MLDSA_BYTES(Z));
LIVE_REGIONS("until the response", COMMITMENT, PARKED_MASK);
#define AT_PARKED_MASK(column) (PARKED_MASK_START + MLDSA_BYTES(Z) * (column))
_Static_assert(AT_PARKED_MASK(0) == MLDSA_AT_Z(0), "z overwrites only the y that it is made from");

struct storage {
    int32_t work[MLDSA_N * MLDSA_COLUMNS]; /* at first the NTT of y */
    int32_t w[MLDSA_ROWS][MLDSA_N], pairs[MLDSA_ROWS / 2][MLDSA_N];
    union {
        uint8_t high_bits[MLDSA_BYTES(W1)];
        mldsa_hint_bits hints[MLDSA_ROWS];
    };
};

struct plain_storage {
    struct storage storage;
    int32_t matrix[MLDSA_WORDS(MLDSA_ROWS * MLDSA_COLUMNS)];
};

static void keep_secrets(struct storage *storage, struct attempt *attempt) {
    for (size_t row = 0; row < MLDSA_ROWS; row += 2) {
        transform_pair(storage->pairs[row / 2], attempt->pieces->key.bytes, MLDSA_COLUMNS + row);
    }
}

static void keep_matrix(struct plain_storage *plain, const uint8_t *rho) {
    mldsa_expand_matrix(plain->matrix, MLDSA_N * MLDSA_COLUMNS, rho, plain->storage.work);
}

static NOINLINE void commit_by(struct storage *storage, struct attempt *attempt,
                               const int32_t *matrix, size_t row_words) {
    struct sponge *sponge = &attempt->pieces->message;
    ROLLED
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        squeeze_mask(attempt->signature + AT_PARKED_MASK(column), attempt, column);
        unpack_mask(storage->work + MLDSA_N * column, attempt->signature + AT_PARKED_MASK(column));
        mldsa_ntt(storage->work + MLDSA_N * column);
    }
    mldsa_begin_hash(sponge, attempt->pieces->kept, MLDSA_DIGEST_BYTES);
    ROLLED
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        mldsa_multiply_row(storage->w[row], matrix + row_words * row, storage->work);
        mldsa_inverse_ntt(storage->w[row]);
        mldsa_absorb_high_bits(sponge, storage->w[row], storage->high_bits);
    }
}

static void commit(struct plain_storage *plain, struct attempt *attempt) {
    commit_by(&plain->storage, attempt, plain->matrix, MLDSA_N * MLDSA_COLUMNS);
}

#ifdef CRYPTO_SIGN_PREPARED
static void commit_prepared(struct storage *storage, struct attempt *attempt) {
    commit_by(storage, attempt, mldsa_prepared_row(attempt->pieces, 0), MLDSA_PREPARED_ROW_WORDS);
}
#endif

static const int32_t *recall_pair(struct storage *storage, struct attempt *attempt, size_t row) {
    (void)attempt;
    return storage->pairs[row / 2];
}

static int32_t *recall_row(struct storage *storage, struct attempt *attempt, size_t row) {
    (void)attempt;
    return storage->w[row];
}

static void store_row(struct storage *storage, struct attempt *attempt, size_t row,
                      const int32_t *w) {
    (void)storage, (void)attempt, (void)row, (void)w;
}

static const uint8_t *recall_mask(struct storage *storage, struct attempt *attempt, size_t column) {
    (void)storage;
    return attempt->signature + AT_PARKED_MASK(column);
}
