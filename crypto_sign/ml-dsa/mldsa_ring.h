/* Polynomials modulo q and X^256 + 1. mldsa_kernels.h has the bounds. */
#ifndef MLDSA_RING_H
#define MLDSA_RING_H

#include "bytes.h"
#include "inlining.h"
#include "mldsa_kernels.h"

#define mldsa_ntt MLDSA_NAME(ntt)
#define mldsa_inverse_ntt MLDSA_NAME(inverse_ntt)
#define mldsa_is_below MLDSA_NAME(is_below)

#define MLDSA_POLY_BYTES (MLDSA_N * sizeof(int32_t))

void mldsa_ntt(int32_t poly[MLDSA_N]);

/* It makes up for the factor that one multiplication has lost. */
void mldsa_inverse_ntt(int32_t poly[MLDSA_N]);

/* Whether every coefficient's magnitude is. */
bool mldsa_is_below(const int32_t poly[MLDSA_N], int32_t bound);

#endif
