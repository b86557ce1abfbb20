/* What the signer's two ways of storing share, and what each of them supplies.
 *
 * c s is small, so two polynomials of s are packed into one, the second shifted up. One inverse NTT
 * then gives both products exactly. */
#ifndef MLDSA_SIGNER_H
#define MLDSA_SIGNER_H

#include "mldsa_key_packing.h"
#include "mldsa_matrix.h"
#include "mldsa_prepared.h"
#include "mldsa_sample.h"
#include "signature_regions.h"

#define MLDSA_PAIR_SHIFT 10
_Static_assert(MLDSA_BETA < 1 << (MLDSA_PAIR_SHIFT - 1) && MLDSA_ROWS % 2 == 0, "pairs");

typedef uint8_t mldsa_hint_bits[MLDSA_N / 8];

struct attempt {
    struct pieces *pieces;                            /* with the keys, mu and the sponge */
    uint8_t *signature;                               /* its draft */
    _Alignas(4) uint8_t seed[MLDSA_DIGEST_BYTES + 2]; /* rho'', and the number of a mask */
    uint16_t first_mask;                              /* kappa */
};

/* The parts of the signature. Each way of storing says what it parks in their place until then. */
REGION(COMMITMENT, 0, MLDSA_COMMITMENT_BYTES);
ARRAY_REGION(RESPONSE, MLDSA_AT_Z(0), MLDSA_COLUMNS, MLDSA_BYTES(Z));
REGION(HINTS, MLDSA_AT_HINTS, CRYPTO_BYTES);
LIVE_REGIONS("from the response on", COMMITMENT, RESPONSE, HINTS);

/* Once w is known, the first three polynomials of a storage's `work` are these. */
enum {
    AT_CHALLENGE = 0,
    AT_PRODUCT = MLDSA_N,
    AT_OTHER = 2 * MLDSA_N
};

/* ExpandMask (Algorithm 34), still packed. */
static void squeeze_mask(uint8_t packed[MLDSA_BYTES(Z)], struct attempt *attempt, size_t column) {
    store_le16(attempt->seed + MLDSA_DIGEST_BYTES, (uint16_t)(attempt->first_mask + column));
    mldsa_begin_hash(&attempt->pieces->message, attempt->seed, sizeof attempt->seed);
    mldsa_end_hash(packed, MLDSA_BYTES(Z), &attempt->pieces->message);
}

static NOINLINE void unpack_mask(int32_t y[MLDSA_N], const uint8_t packed[MLDSA_BYTES(Z)]) {
    mldsa_unpack(y, packed, MLDSA_Z_BITS, MLDSA_GAMMA1, 1);
}

/* The NTT of the secret with that index and the next, whichever of s1 and s2 that belongs to. */
static NOINLINE void transform_pair(int32_t pair[MLDSA_N], const uint8_t *sk, size_t index) {
    const uint8_t *bytes = sk + MLDSA_AT_S(index);
    ROLLED
    for (size_t at = 0; at < MLDSA_N; at += 8, bytes += MLDSA_S_BITS) {
        struct mldsa_bit_reader first = {bytes, 0, 0}, second = {bytes + MLDSA_BYTES(S), 0, 0};
        FLATTENED
        for (size_t i = 0; i < 8; i++) {
            const uint32_t low = mldsa_take(&first, MLDSA_S_BITS);
            pair[at + i] = MLDSA_ETA + (MLDSA_ETA << MLDSA_PAIR_SHIFT) -
                           (int32_t)(low + (mldsa_take(&second, MLDSA_S_BITS) << MLDSA_PAIR_SHIFT));
        }
    }
    mldsa_ntt(pair);
}

static ALWAYS_INLINE int32_t half_of(int32_t pair, bool is_second) {
    const int32_t second = (pair + (1 << (MLDSA_PAIR_SHIFT - 1))) >> MLDSA_PAIR_SHIFT;
    return is_second ? second : pair - second * (1 << MLDSA_PAIR_SHIFT);
}

/* All that is secret, and what a signer without a prepared key has: that, as its member `storage`,
 * and whatever it keeps of the matrix. */
struct storage;
struct plain_storage;

/* Each once for a signature. The second is not for a prepared key. */
static void keep_secrets(struct storage *storage, struct attempt *attempt);
static void keep_matrix(struct plain_storage *plain, const uint8_t *rho);

/* Lines 11 to 13: computes w, and leaves mu and w1 absorbed in the sponge. */
static void commit(struct plain_storage *plain, struct attempt *attempt);
#ifdef CRYPTO_SIGN_PREPARED
static void commit_prepared(struct storage *storage, struct attempt *attempt);
#endif

/* As transform_pair, for the rows of s2: in its own place or else at AT_PRODUCT. */
static const int32_t *recall_pair(struct storage *storage, struct attempt *attempt, size_t row);

/* A row of w, in its own place or else at AT_OTHER. A change lasts once it is stored. */
static int32_t *recall_row(struct storage *storage, struct attempt *attempt, size_t row);
static void store_row(struct storage *storage, struct attempt *attempt, size_t row,
                      const int32_t *w);

/* A polynomial of y, packed. It may lie where that of z is to go. */
static const uint8_t *recall_mask(struct storage *storage, struct attempt *attempt, size_t column);

#endif
