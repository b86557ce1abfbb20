/* What follows from the numbers in api.h, for C and assembly alike.
 * A *digit* is a number modulo q. An *element* of K = F_q[x] / (x^l - a x^e - 1) is l digits, a
 * byte each. In a stream a digit may also be written as q, which is a *hole* and counts as 0.
 *
 * KeyGen, Sign and Verify are the algorithms of QR-UOV, round 3. Their steps are named as in
 * section 3.1 of Hoshino and others, "Efficient Software Implementation of Signature Scheme
 * QR-UOV", which has the same algebra but fixes no bytes. There, A, B, C and S are P_{i,1},
 * P_{i,2}, P_{i,3} and S'. */
#ifndef QRUOV_PARAMS_H
#define QRUOV_PARAMS_H

#include "api.h"

#if QRUOV_Q == 127
#define QRUOV_DIGIT_BITS 7
#define QRUOV_MOST_FREE 2 /* delta, the largest loss of rank */
#elif QRUOV_Q == 31
#define QRUOV_DIGIT_BITS 5
#define QRUOV_MOST_FREE 3
#elif QRUOV_Q == 7
#define QRUOV_DIGIT_BITS 3
#define QRUOV_MOST_FREE 4
#else
#error "QR-UOV has q = 127, 31 or 7"
#endif

#define QRUOV_F_A (QRUOV_DEGREE == 3 ? 1 : QRUOV_Q == 31 ? 5 : 2)
#define QRUOV_F_E (QRUOV_DEGREE == 3 || QRUOV_Q == 7 ? 1 : 3)

/* In elements */
#define QRUOV_V (QRUOV_VINEGARS / QRUOV_DEGREE)
#define QRUOV_M (QRUOV_OILS / QRUOV_DEGREE)

/* In digits */
#define QRUOV_UNKNOWNS (QRUOV_VINEGARS + QRUOV_OILS)
#define QRUOV_A_DIGITS (QRUOV_VINEGARS * (QRUOV_V + 1) / 2)
#define QRUOV_B_DIGITS (QRUOV_VINEGARS * QRUOV_M)
#define QRUOV_C_DIGITS (QRUOV_OILS * (QRUOV_M + 1) / 2)
#define QRUOV_KEY_BITS (QRUOV_OILS * QRUOV_C_DIGITS * QRUOV_DIGIT_BITS)

#define QRUOV_SEED_BYTES 32
#define QRUOV_PUBLIC_SEED_BYTES 16
#define QRUOV_DIGEST_BYTES 64
#define QRUOV_BLOCK 168 /* of SHAKE128 */
#define QRUOV_SPAN 240  /* digits of a prepared key: whole elements, and whole lines of flash */

#ifndef __ASSEMBLER__
_Static_assert(CRYPTO_BYTES == QRUOV_SALT_BYTES + (QRUOV_UNKNOWNS * QRUOV_DIGIT_BITS + 7) / 8,
               "the signature is a salt and a vector");
_Static_assert(CRYPTO_PUBLICKEYBYTES == QRUOV_PUBLIC_SEED_BYTES + (QRUOV_KEY_BITS + 7) / 8,
               "the public key is a seed and every C");
_Static_assert(CRYPTO_SECRETKEYBYTES == QRUOV_SEED_BYTES, "the secret key is a seed");
#endif

/* Equations are independent, and are done in groups, which threads may share out. */
#ifdef QRUOV_AVX2
#define QRUOV_GROUP 4
#else
#define QRUOV_GROUP QRUOV_OILS
#endif

#if defined(QRUOV_AVX2) && defined(_OPENMP)
#define QRUOV_IN_PARALLEL _Pragma("omp parallel for schedule(dynamic)")
#define QRUOV_ONE_AT_A_TIME _Pragma("omp critical")
#else
#define QRUOV_IN_PARALLEL
#define QRUOV_ONE_AT_A_TIME
#endif

#endif
