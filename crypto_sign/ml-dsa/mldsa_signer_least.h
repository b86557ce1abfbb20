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
    int32_t work[3 * MLDSA_N];
    union {
        uint8_t w[ROWS_ON_THE_STACK][MLDSA_BYTES(W)];
        mldsa_hint_bits hints[MLDSA_ROWS];
    };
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

/* For coefficients below q. */
static NOINLINE void store_row(struct storage *storage, struct attempt *attempt, size_t row,
                               const int32_t *w) {
    mldsa_pack(place_of_row(storage, attempt, row), w, MLDSA_W_BITS, 1 << 23);
}

static int32_t *recall_row(struct storage *storage, struct attempt *attempt, size_t row) {
    unpack_row(storage->work + AT_OTHER, place_of_row(storage, attempt, row));
    return storage->work + AT_OTHER;
}

static void prepare(struct storage *storage, struct attempt *attempt) {
    (void)storage, (void)attempt;
}

/* To below 0.51 q. */
static NOINLINE void reduce(int32_t *sum) {
    UNROLLED
    for (size_t i = 0; i < MLDSA_N; i++) {
        sum[i] -= ((sum[i] + (1 << 22)) >> 23) * MLDSA_Q;
    }
}

static void commit(struct storage *storage, struct attempt *attempt, const uint8_t *mu) {
    int32_t *mask = storage->work, *sum = storage->work + MLDSA_N;
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        squeeze_mask((uint8_t *)sum, attempt, column);
        mldsa_unpack_response(mask, (uint8_t *)sum);
        mldsa_ntt(mask);
        for (size_t row = 0; row < MLDSA_ROWS; row++) {
            if (column == 0) {
                memset(sum, 0, MLDSA_POLY_BYTES);
            } else {
                unpack_row(sum, place_of_row(storage, attempt, row));
            }
            mldsa_add_matrix_entry(sum, mask, attempt->sk, row, column, attempt->sponge);
            if (column + 1 == MLDSA_COLUMNS) {
                mldsa_inverse_ntt(sum);
            } else if (column > 0) {
                reduce(sum);
            }
            store_row(storage, attempt, row, sum);
        }
    }
    mldsa_begin_hash(attempt->sponge, mu, MLDSA_DIGEST_BYTES);
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        mldsa_absorb_high_bits(attempt->sponge, recall_row(storage, attempt, row), (uint8_t *)sum);
    }
}

static const int32_t *recall_pair(struct storage *storage, struct attempt *attempt, size_t row) {
    transform_pair(storage->work + AT_PRODUCT, attempt->sk, MLDSA_COLUMNS + row);
    return storage->work + AT_PRODUCT;
}

static const uint8_t *recall_mask(struct storage *storage, struct attempt *attempt, size_t column) {
    (void)storage;
    squeeze_mask(attempt->signature + MLDSA_AT_Z(column), attempt, column);
    return attempt->signature + MLDSA_AT_Z(column);
}
