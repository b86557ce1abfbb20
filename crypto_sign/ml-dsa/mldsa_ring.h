/* Polynomials modulo q and X^256 + 1. mldsa_kernels.h has the bounds. */
#ifndef MLDSA_RING_H
#define MLDSA_RING_H

#include "bytes.h"
#include "inlining.h"
#include "mldsa_kernels.h"

#define mldsa_ntt MLDSA_NAME(ntt)
#define mldsa_ntt_of_half MLDSA_NAME(ntt_of_half)
#define mldsa_inverse_ntt MLDSA_NAME(inverse_ntt)
#define mldsa_is_below MLDSA_NAME(is_below)

#define MLDSA_POLY_BYTES (MLDSA_N * sizeof(int32_t))
#define MLDSA_HALF (MLDSA_N / 2)
#define MLDSA_FIRST_ROOT (-3572223) /* 1753^128 modulo q */

void mldsa_ntt(int32_t poly[MLDSA_N]);

/* Half 0 or 1 of an NTT, from the polynomial's low half plus or minus 1753^128 times its high one.
 */
void mldsa_ntt_of_half(int32_t half[MLDSA_HALF], size_t which);

/* It makes up for the factor that one multiplication has lost. */
void mldsa_inverse_ntt(int32_t poly[MLDSA_N]);

/* From below 2^26 to below 0.51 q. */
static inline int32_t mldsa_reduce(int32_t x) {
    return x - ((x + (1 << 22)) >> 23) * MLDSA_Q_AS_FACTOR;
}

/* Whether every coefficient's magnitude is. */
bool mldsa_is_below(const int32_t poly[MLDSA_N], int32_t bound);

#endif
