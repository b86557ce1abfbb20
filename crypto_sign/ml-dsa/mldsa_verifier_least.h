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

/* The challenge is packed as it is, and scaled when it is unpacked. */
static void keep_factors(struct verifier *work, struct pieces *pieces) {
    mldsa_pack(pieces->kept, work->words + AT_FACTOR(MLDSA_COLUMNS), MLDSA_C_BITS, 1);
    memset(work->words + MLDSA_N, 0, sizeof work->words - MLDSA_POLY_BYTES);
}

/* The NTT's first root, or for half 1 its negative. */
struct first_root {
    int32_t b, scaled; /* b and b' of mldsa_kernels.h */
};

static ALWAYS_INLINE struct first_root first_root(size_t which) {
    const int32_t scaled = (int32_t)(MLDSA_FIRST_ROOT * (INT64_C(1) << 32) / MLDSA_Q);
    return which == 0 ? (struct first_root){MLDSA_FIRST_ROOT, scaled}
                      : (struct first_root){-MLDSA_FIRST_ROOT, -scaled};
}

/* Barrett's product with the quotient rounded down. For x up to 2^20, it is from 0 to q, give or
 * take q / 4096. */
static ALWAYS_INLINE int32_t add_times(int32_t sum, int32_t x, struct first_root root) {
    const uint32_t quotient = (uint32_t)mldsa_add_high_product(0, x, root.scaled);
    return (int32_t)((uint32_t)sum + (uint32_t)x * (uint32_t)root.b -
                     quotient * (uint32_t)MLDSA_Q_AS_FACTOR);
}

/* These two give half 0 or 1 of an NTT, whose first layer they do while unpacking. Its results are
 * below 1.1 q. The packed numbers are gamma1 - z and 1 - c. */
static NOINLINE void transform_response(int32_t *half, size_t which, const uint8_t *bytes) {
    const struct first_root negated = first_root(1 - which);
    const int32_t start = MLDSA_GAMMA1 - add_times(0, MLDSA_GAMMA1, negated);
    ROLLED
    for (mldsa_unmerged *run = half; run != half + MLDSA_HALF; run += MLDSA_RUN) {
        struct mldsa_word_reader low = {bytes, 0, 0}, high = {bytes + MLDSA_BYTES(Z) / 2, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            const int32_t first = start - (int32_t)mldsa_read(&low, MLDSA_Z_BITS);
            run[i] = add_times(first, (int32_t)mldsa_read(&high, MLDSA_Z_BITS), negated);
        }
        bytes = low.bytes;
    }
    mldsa_ntt_of_half(half, which);
}

static NOINLINE void transform_challenge(int32_t *half, size_t which, const uint8_t *bytes) {
    const int32_t root = add_times(0, MLDSA_C_SCALE, first_root(which));
    ROLLED
    for (mldsa_unmerged *run = half; run != half + MLDSA_HALF; run += MLDSA_RUN, bytes += 4) {
        const uint32_t low = load_le32(bytes), high = load_le32(bytes + MLDSA_BYTES(C) / 2);
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            run[i] = MLDSA_C_SCALE + root - (int32_t)(low >> 2 * i & 3) * MLDSA_C_SCALE -
                     (int32_t)(high >> 2 * i & 3) * root;
        }
    }
    mldsa_ntt_of_half(half, which);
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
