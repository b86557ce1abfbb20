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
    int32_t work[MLDSA_WORDS(MLDSA_COLUMNS)]; /* at first the NTT of y */
    int32_t matrix[MLDSA_WORDS(MLDSA_ROWS * MLDSA_COLUMNS)];
    int32_t w[MLDSA_ROWS][MLDSA_N], pairs[MLDSA_ROWS / 2][MLDSA_N];
    union {
        uint8_t high_bits[MLDSA_BYTES(W1)];
        mldsa_hint_bits hints[MLDSA_ROWS];
    };
};

static void prepare(struct storage *storage, struct attempt *attempt) {
    for (size_t i = 0; i < MLDSA_WORDS(1); i++) {
        storage->work[i] = MLDSA_MONTGOMERY_ONE;
    }
    int32_t *entry = storage->matrix;
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        for (size_t column = 0; column < MLDSA_COLUMNS; column++, entry += MLDSA_N) {
            memset(entry, 0, MLDSA_POLY_BYTES);
            mldsa_add_matrix_entry(entry, storage->work, attempt->sk, row, column, attempt->sponge);
        }
    }
    for (size_t row = 0; row < MLDSA_ROWS; row += 2) {
        transform_pair(storage->pairs[row / 2], attempt->sk, MLDSA_COLUMNS + row);
    }
}

/* Seven products of 0.51 q and 5.1 q stay below 2^51, so one reduction does for all. */
static NOINLINE void multiply_row(int32_t *restrict w, const int32_t *restrict entries,
                                  const int32_t *restrict masks) {
    ROLLED
    for (const int32_t *end = w + MLDSA_N; w != end; entries++, masks++) {
        int64_t sum = 0;
        FLATTENED
        for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
            sum += signed_long_product(entries[MLDSA_N * column], masks[MLDSA_N * column]);
        }
        *w++ = mldsa_montgomery(sum);
    }
}

static void commit(struct storage *storage, struct attempt *attempt, const uint8_t *mu) {
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        squeeze_mask(attempt->signature + AT_PARKED_MASK(column), attempt, column);
        mldsa_unpack_response(storage->work + MLDSA_N * column,
                              attempt->signature + AT_PARKED_MASK(column));
        mldsa_ntt(storage->work + MLDSA_N * column);
    }
    mldsa_begin_hash(attempt->sponge, mu, MLDSA_DIGEST_BYTES);
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        multiply_row(storage->w[row], storage->matrix + MLDSA_N * MLDSA_COLUMNS * row,
                     storage->work);
        mldsa_inverse_ntt(storage->w[row]);
        mldsa_absorb_high_bits(attempt->sponge, storage->w[row], storage->high_bits);
    }
}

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
