/* The matrix A (Algorithm 32), which is public. An entry is sampled straight into a product. */
#ifndef MLDSA_MATRIX_H
#define MLDSA_MATRIX_H

#include "mldsa_ring.h"

#define mldsa_open_matrix MLDSA_NAME(open_matrix)
#define mldsa_open_entry MLDSA_NAME(open_entry)
#define mldsa_add_entry MLDSA_NAME(add_entry)
#define mldsa_expand_matrix MLDSA_NAME(expand_matrix)

/* Candidates come a group at a time, so this many words behind a sum are added to, and as many
 * behind a factor are read. */
#define MLDSA_SPARE MLDSA_GROUP
#define MLDSA_WORDS(polynomials) (MLDSA_N * (polynomials) + MLDSA_SPARE)

struct mldsa_matrix {
    struct keccak_state state;
    uint64_t rho[MLDSA_SEED_BYTES / KECCAK_LANE_BYTES], closing; /* as lanes of that state */
    uint32_t left;                                               /* groups of the block */
    uint32_t taken; /* coefficients of the first of those */
};

void mldsa_open_matrix(struct mldsa_matrix *matrix, const uint8_t rho[MLDSA_SEED_BYTES]);
void mldsa_open_entry(struct mldsa_matrix *matrix, size_t row, size_t column);

/* Adds the entry's next `count` coefficients, times the factors, to the sums. A group that reaches
 * over their end is taken again by the next call. So for an entry that comes in parts, the factors
 * must have MLDSA_SPARE zeros before them and behind them. */
void mldsa_add_entry(struct mldsa_matrix *matrix, int32_t *sums, const int32_t *factors,
                     size_t count);

/* Writes out all entries, below 0.51 q, with the rows `row_words` apart. It overwrites MLDSA_SPARE
 * words behind each row. */
void mldsa_expand_matrix(int32_t *entries, size_t row_words, const uint8_t rho[MLDSA_SEED_BYTES],
                         int32_t room[MLDSA_WORDS(1)]);

#endif
