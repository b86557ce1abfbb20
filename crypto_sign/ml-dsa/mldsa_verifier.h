/* What the verifier's two ways of storing share, and what each of them supplies. */
#ifndef MLDSA_VERIFIER_H
#define MLDSA_VERIFIER_H

#include "mldsa_matrix.h"
#include "mldsa_packing.h"
#include "mldsa_prepared.h"

/* The verifier's c is -2^d times the challenge, so that A z + c t1 is what it needs. */
#define MLDSA_C_SCALE (-(1 << MLDSA_DROPPED_BITS))

/* Each way defines VERIFIER_WORDS first. Among those, AT_SUM is where a row of w goes. AT_FACTOR is
 * where a polynomial of z is unpacked, or for column l, where c is sampled. */
struct verifier {
    int32_t words[VERIFIER_WORDS];
    union {
        struct sponge sponge; /* for c */
        struct mldsa_matrix matrix;
    };
};

/* Once z and c are in those places, and mu is no longer needed in the state. */
static void keep_factors(struct verifier *work, struct pieces *pieces);

/* Line 9: the NTT of a row of A z + c t1. It has l + 1 terms below 0.56 q, so it is below 2^26.
 */
static void compute_row(struct verifier *work, const struct pieces *pieces,
                        const uint8_t *responses, size_t row);
#ifdef CRYPTO_SIGN_PREPARED
static void compute_prepared_row(struct verifier *work, const struct pieces *pieces,
                                 const uint8_t *responses, size_t row);
#endif

#endif
