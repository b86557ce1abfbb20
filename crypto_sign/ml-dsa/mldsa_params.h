/* What follows from a set's numbers, and where the parts of keys and signatures lie (FIPS 204,
 * Algorithms 22, 24 and 26). */
#ifndef MLDSA_PARAMS_H
#define MLDSA_PARAMS_H

#include "api.h"

#define MLDSA_N 256
#define MLDSA_Q 8380417                  /* 2^23 - 2^13 + 1 */
#define MLDSA_MINUS_Q_INVERSE 4236238847 /* -1 / q modulo 2^32 */
#define MLDSA_MONTGOMERY_ONE (-4186625)  /* 2^32 modulo q */
#define MLDSA_DROPPED_BITS 13            /* d */
#define MLDSA_BETA (MLDSA_WEIGHT * MLDSA_ETA)
#define MLDSA_GAMMA1 (1 << MLDSA_LOG_GAMMA1)
#define MLDSA_GAMMA2 ((MLDSA_Q - 1) / (2 * MLDSA_STEPS))

/* Of one coefficient. */
#define MLDSA_S_BITS (MLDSA_ETA == 2 ? 3 : 4)
#define MLDSA_T0_BITS MLDSA_DROPPED_BITS
#define MLDSA_T1_BITS (23 - MLDSA_DROPPED_BITS)
#define MLDSA_Z_BITS (MLDSA_LOG_GAMMA1 + 1)
#define MLDSA_W1_BITS (MLDSA_STEPS == 16 ? 4 : 6)
#define MLDSA_BYTES(part) (MLDSA_N / 8 * MLDSA_##part##_BITS) /* of one polynomial */

#define MLDSA_SEED_BYTES 32
#define MLDSA_DIGEST_BYTES 64

/* Both keys start with rho, the seed of the matrix. s1 and s2 count as one list of polynomials. */
#define MLDSA_AT_T1(row) (MLDSA_SEED_BYTES + MLDSA_BYTES(T1) * (row))
#define MLDSA_AT_K MLDSA_SEED_BYTES
#define MLDSA_AT_TR (2 * MLDSA_SEED_BYTES)
#define MLDSA_AT_S(index) (MLDSA_AT_TR + MLDSA_DIGEST_BYTES + MLDSA_BYTES(S) * (index))
#define MLDSA_SECRETS (MLDSA_COLUMNS + MLDSA_ROWS)
#define MLDSA_AT_T0(row) (MLDSA_AT_S(MLDSA_SECRETS) + MLDSA_BYTES(T0) * (row))

/* A signature starts with c~, the hash of the commitment. */
#define MLDSA_AT_Z(column) (MLDSA_COMMITMENT_BYTES + MLDSA_BYTES(Z) * (column))
#define MLDSA_AT_HINTS MLDSA_AT_Z(MLDSA_COLUMNS)
#define MLDSA_HINT_BYTES (MLDSA_MOST_HINTS + MLDSA_ROWS)

#if MLDSA_AT_T1(MLDSA_ROWS) != CRYPTO_PUBLICKEYBYTES ||                                            \
    MLDSA_AT_T0(MLDSA_ROWS) != CRYPTO_SECRETKEYBYTES ||                                            \
    MLDSA_AT_HINTS + MLDSA_HINT_BYTES != CRYPTO_BYTES
#error "the sizes in api.h do not follow from its numbers"
#endif

#endif
