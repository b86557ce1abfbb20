/* The signer that has three polynomials. It adds up w a column at a time, at 24 bits a coefficient.
 */
#include "mldsa_signer.h"

#define MLDSA_HINTS_COME_FIRST 1
#define MLDSA_W_BITS 24

/* The last rows of w (SECRET) are parked in the draft, as many as fit in the place of z. */
#define ROWS_IN_THE_DRAFT ((RESPONSE_END - RESPONSE_START) / MLDSA_BYTES(W))
#define ROWS_ON_THE_STACK (MLDSA_ROWS - ROWS_IN_THE_DRAFT)
ARRAY_REGION(PARKED_ROWS, RESPONSE_START, ROWS_IN_THE_DRAFT, MLDSA_BYTES(W));
LIVE_REGIONS("until the response", COMMITMENT, PARKED_ROWS);
_Static_assert(MLDSA_HINTS_COME_FIRST, "the hints need w, which z overwrites");

struct storage {
    union {
        int32_t work[3 * MLDSA_N];
        struct { /* while w is computed */
            int32_t mask_and_sum[MLDSA_WORDS(2)];
            struct mldsa_matrix matrix;
        };
    };
    union {
        uint8_t w[ROWS_ON_THE_STACK][MLDSA_BYTES(W)];
        mldsa_hint_bits hints[MLDSA_ROWS];
    };
};

struct plain_storage {
    struct storage storage;
};

_Static_assert(MLDSA_ROWS * sizeof(mldsa_hint_bits) <= MLDSA_BYTES(W),
               "the hints overwrite only the first row of w, which is recalled before them");

static uint8_t *place_of_row(struct storage *storage, const struct attempt *attempt, size_t row) {
    return row < ROWS_ON_THE_STACK ? storage->w[row]
                                   : attempt->signature + PARKED_ROWS_START +
                                         MLDSA_BYTES(W) * (row - ROWS_ON_THE_STACK);
}

static NOINLINE void unpack_row(int32_t *w, const uint8_t *bytes) {
    mldsa_unpack(w, bytes, MLDSA_W_BITS, 1 << 23, 1);
}

/* For coefficients below 2^26. They come back below 0.51 q. */
static NOINLINE void store_row(struct storage *storage, struct attempt *attempt, size_t row,
                               const int32_t *restrict w) {
    uint8_t *bytes = place_of_row(storage, attempt, row);
    ROLLED
    for (const int32_t *end = w + MLDSA_N; w != end; w += MLDSA_RUN) {
        struct mldsa_word_writer to = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            mldsa_write(&to, (uint32_t)((1 << 23) - mldsa_reduce(w[i])), MLDSA_W_BITS);
        }
        bytes = to.bytes;
    }
}

static int32_t *recall_row(struct storage *storage, struct attempt *attempt, size_t row) {
    unpack_row(storage->work + AT_OTHER, place_of_row(storage, attempt, row));
    return storage->work + AT_OTHER;
}

static void keep_secrets(struct storage *storage, struct attempt *attempt) {
    (void)storage, (void)attempt;
}

static void keep_matrix(struct plain_storage *plain, const uint8_t *rho) {
    (void)plain, (void)rho;
}

/* Makes ready the column's mask and the row's sum so far, to which an entry of A times the mask is
 * then added. */
static void begin_entry(struct storage *storage, struct attempt *attempt, size_t row,
                        size_t column) {
    int32_t *mask = storage->mask_and_sum, *sum = mask + MLDSA_N;
    if (row == 0) {
        squeeze_mask((uint8_t *)sum, attempt, column);
        unpack_mask(mask, (uint8_t *)sum);
        mldsa_ntt(mask);
    }
    if (column == 0) {
        memset(sum, 0, MLDSA_POLY_BYTES);
    } else {
        unpack_row(sum, place_of_row(storage, attempt, row));
    }
}

/* The last column completes each row in turn, and the sponge has then made its last mask. */
static void end_entry(struct storage *storage, struct attempt *attempt, size_t row, size_t column) {
    int32_t *sum = storage->mask_and_sum + MLDSA_N;
    if (column + 1 == MLDSA_COLUMNS) {
        mldsa_inverse_ntt(sum);
    }
    store_row(storage, attempt, row, sum);
    if (column + 1 == MLDSA_COLUMNS) {
        if (row == 0) {
            mldsa_begin_hash(&attempt->pieces->message, attempt->pieces->kept, MLDSA_DIGEST_BYTES);
        }
        mldsa_absorb_high_bits(&attempt->pieces->message, sum, (uint8_t *)sum);
    }
}

static void commit(struct plain_storage *plain, struct attempt *attempt) {
    struct storage *storage = &plain->storage;
    int32_t *mask = storage->mask_and_sum;
    mldsa_open_matrix(&storage->matrix, attempt->pieces->key.bytes);
    ROLLED
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        ROLLED
        for (size_t row = 0; row < MLDSA_ROWS; row++) {
            begin_entry(storage, attempt, row, column);
            mldsa_open_entry(&storage->matrix, row, column);
            mldsa_add_entry(&storage->matrix, mask + MLDSA_N, mask, MLDSA_N);
            end_entry(storage, attempt, row, column);
        }
    }
}

#ifdef CRYPTO_SIGN_PREPARED
static void commit_prepared(struct storage *storage, struct attempt *attempt) {
    int32_t *mask = storage->mask_and_sum;
    ROLLED
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        ROLLED
        for (size_t row = 0; row < MLDSA_ROWS; row++) {
            begin_entry(storage, attempt, row, column);
            mldsa_add_product(mask + MLDSA_N,
                              mldsa_prepared_row(attempt->pieces, row) + MLDSA_N * column, mask,
                              MLDSA_N);
            end_entry(storage, attempt, row, column);
        }
    }
}
#endif

static const int32_t *recall_pair(struct storage *storage, struct attempt *attempt, size_t row) {
    transform_pair(storage->work + AT_PRODUCT, attempt->pieces->key.bytes, MLDSA_COLUMNS + row);
    return storage->work + AT_PRODUCT;
}

static const uint8_t *recall_mask(struct storage *storage, struct attempt *attempt, size_t column) {
    (void)storage;
    squeeze_mask(attempt->signature + MLDSA_AT_Z(column), attempt, column);
    return attempt->signature + MLDSA_AT_Z(column);
}
