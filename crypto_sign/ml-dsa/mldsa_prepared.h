/* The words of a prepared key. Each row has its l entries of A, and then the NTT of t1, which
 * makes the verifier's A z - c t1 2^d one product with the vector (z, -2^d c). Those coefficients
 * are from 0 to q - 1. Behind the last row come rho and tr, four bytes to a word, low byte first.
 */
#ifndef MLDSA_PREPARED_H
#define MLDSA_PREPARED_H

#include "mldsa_params.h"
#include "prepared.h"

#define MLDSA_PREPARED_ROW_WORDS (MLDSA_N * (MLDSA_COLUMNS + 1))
#define MLDSA_PREPARED_RHO (MLDSA_ROWS * MLDSA_PREPARED_ROW_WORDS)
#define MLDSA_PREPARED_TR (MLDSA_PREPARED_RHO + MLDSA_SEED_BYTES / 4)

_Static_assert(MLDSA_PREPARED_TR + MLDSA_DIGEST_BYTES / 4 == SCHEME_PREPARED_WORDS, "its size");

static inline const int32_t *mldsa_prepared_row(const struct pieces *pieces, size_t row) {
    return (const int32_t *)pieces->prepared + MLDSA_PREPARED_ROW_WORDS * row;
}

#endif
