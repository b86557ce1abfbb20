/* The public matrices A_i and B_i, as they come from SHAKE128. streaming/ reads them a block at a
 * time and names their holes afterwards. avx2/ expands a group of equations at once. */
#ifndef QRUOV_MATRICES_H
#define QRUOV_MATRICES_H

#include "pieces.h"
#include "qruov_field.h"

#define qruov_begin_group QRUOV_NAME(begin_group)
#define qruov_open_matrix QRUOV_NAME(open_matrix)
#define qruov_evaluate QRUOV_NAME(evaluate)

/* A is the upper triangle of V x V elements, and B is V x M, both by rows. */
enum qruov_matrix {
    QRUOV_A,
    QRUOV_B
};

static inline size_t qruov_digits_of(enum qruov_matrix matrix) {
    return matrix == QRUOV_A ? QRUOV_A_DIGITS : QRUOV_B_DIGITS;
}

static inline size_t qruov_budget_of(enum qruov_matrix matrix) {
    return matrix == QRUOV_A ? QRUOV_BUDGET_A : QRUOV_BUDGET_B;
}

/* It has qruov_read, which gives the open matrix's next elements. They are the caller's until the
 * next call. It may lower *count, but not to 0. */
#include "qruov_reader.h"

/* The seed must stay where it is. `first` is a multiple of QRUOV_GROUP. */
void qruov_begin_group(struct qruov_reader *reader, const uint8_t seed[QRUOV_PUBLIC_SEED_BYTES],
                       size_t first);

/* P_{i,1} or P_{i,2}, which all three algorithms derive from the public seed. */
void qruov_open_matrix(struct qruov_reader *reader, size_t equation, enum qruov_matrix matrix);

/* Verify's t': the public map at s, not reduced. It takes the key but for its seed, which
 * is kept already. Returns false if a digit of that is q, or its padding is not zero. */
bool qruov_evaluate(uint32_t values[QRUOV_OILS], const uint8_t s[QRUOV_UNKNOWNS + QRUOV_SLACK],
                    struct pieces *pieces);

#endif
