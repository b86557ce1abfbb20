/* A prepared key: the public seed, and then each equation's A, B and C, in the order in which they
 * are sampled or packed, with every hole filled. A word has four digits, the first in its low byte.
 * Zeros fill an equation up to whole lines of flash. */
#ifndef QRUOV_PREPARED_H
#define QRUOV_PREPARED_H

#include "prepared.h"
#include "qruov_params.h"

#ifdef CRYPTO_SIGN_PREPARED
#define qruov_evaluate_prepared QRUOV_NAME(evaluate_prepared)

#define QRUOV_EQUATION_OF(words, i)                                                                \
    ((words) + QRUOV_PUBLIC_SEED_BYTES / 4 + (i)*QRUOV_EQUATION_WORDS)

static inline uint8_t qruov_byte_of(const uint32_t *words, size_t i) {
    return (uint8_t)(words[i / 4] >> i % 4 * 8);
}

/* Verify's t': the public map at s. */
void qruov_evaluate_prepared(uint32_t values[QRUOV_OILS], const uint8_t s[QRUOV_UNKNOWNS],
                             const uint32_t *words);
#endif

#endif
