/* The weights of an equation's digits at a public vector s. Entry (j, k) weighs the projections of
 * s_j s_k, doubled off the diagonal, so the equation's value is one dot product. */
#ifndef QRUOV_MONOMIALS_H
#define QRUOV_MONOMIALS_H

#include "qruov_field.h"

#define qruov_begin_monomials QRUOV_NAME(begin_monomials)
#define qruov_next_monomials QRUOV_NAME(next_monomials)

enum qruov_part {
    QRUOV_PART_A,
    QRUOV_PART_B,
    QRUOV_PART_C
};

struct qruov_monomials {
    const uint8_t *s;
    enum qruov_part part;
    size_t row, column; /* of the whole symmetric matrix */
#if QRUOV_DEGREE == 3
    uint32_t twice_row[2 * QRUOV_DEGREE - 1];
#else
    struct qruov_multiplier twice_row;
#endif
};

void qruov_begin_monomials(struct qruov_monomials *monomials, const uint8_t *s,
                           enum qruov_part part);

/* The weights of the next `count` elements, in the order of their part. */
void qruov_next_monomials(uint8_t *weights, size_t count, struct qruov_monomials *monomials);

#endif
