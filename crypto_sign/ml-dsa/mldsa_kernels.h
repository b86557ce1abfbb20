/* The inner loops. ref/ has them in C and m4/ in assembly, with the same results bit for bit.
 *
 * A polynomial is 256 signed words. A product with a constant b is Barrett's, a b - q round(a b' /
 * 2^32) for b' = round(b 2^32 / q), which is within q (1 + |a| / 2^32) / 2 of zero. Only b' is
 * stored, since b = round(b' q / 2^32). Other products are Montgomery's, and lose a factor 2^32. */
#ifndef MLDSA_KERNELS_H
#define MLDSA_KERNELS_H

#include "mldsa_params.h"

#define mldsa_forward_layers MLDSA_NAME(forward_layers)
#define mldsa_inverse_layers MLDSA_NAME(inverse_layers)
#define mldsa_multiply MLDSA_NAME(multiply)
#define mldsa_add_product MLDSA_NAME(add_product)
#define mldsa_multiply_row MLDSA_NAME(multiply_row)
#define mldsa_multiply_longer_row MLDSA_NAME(multiply_longer_row)
#define mldsa_add_sampled MLDSA_NAME(add_sampled)

#define MLDSA_SCALE 41978 /* 2^64 / 256 modulo q */

/* Parts of a polynomial, numbered as the roots of their first layers are. */
#define MLDSA_WHOLE 1
#define MLDSA_FIRST_HALF 2

/* Three lanes of SHAKE128 hold eight candidates for coefficients of the matrix. */
#define MLDSA_GROUP 8
#define MLDSA_GROUP_LANES 3

#ifndef __ASSEMBLER__
#include "keccak.h"
#include "multiply.h"

_Static_assert((INT32_C(-3) >> 1) + 2 == 0, "a signed shift rounds down");

/* NTT (Algorithm 41), or all but its first layer on either half. Seven layers add less than 3.55 q,
 * and eight less than 4.1 q. So a whole below q, or a half below 1.55 q, gives results below 5.1 q.
 */
void mldsa_forward_layers(int32_t *poly, const int32_t roots[MLDSA_N], size_t part);

/* Its inverse (Algorithm 42), times 2^32, for coefficients below 2^26. Two layers make one in four
 * of them four times as large, and bring the others below 1.04 q. After four layers, those that may
 * have reached 2^30 are reduced to 1.13 q. So the last sums are below 68 q, and the results below
 * 0.57 q. A result is thus exact if its true value is below 0.43 q. */
void mldsa_inverse_layers(int32_t poly[MLDSA_N], const int32_t roots[MLDSA_N]);

/* Of a multiple of four coefficients of two NTTs, either of which may be in the product's place.
 * Results are below 0.56 q. */
void mldsa_multiply(int32_t *product, const int32_t *a, const int32_t *b, size_t count);

/* Likewise, but added to the sums. Entries below q, as the matrix has, add less than 0.51 q. */
void mldsa_add_product(int32_t *sums, const int32_t *entries, const int32_t *b, size_t count);

/* The sum of the products of l entries with l NTTs, or of l + 1 for the longer row. Eight products
 * of q and 5.1 q stay below 2^52, so one reduction does for all. Results are below 0.58 q. */
void mldsa_multiply_row(int32_t product[MLDSA_N], const int32_t *entries, const int32_t *factors);
void mldsa_multiply_longer_row(int32_t product[MLDSA_N], const int32_t *entries,
                               const int32_t *factors);

/* Takes `groups` >= 1 groups from lane `first` on. Each candidate below q, times the next factor,
 * is added to the next sum. Factors below 5.1 q add less than 0.51 q. Returns where the sums end,
 * and may read the sum and the factor there. */
int32_t *mldsa_add_sampled(int32_t *sums, const int32_t *factors, const struct keccak_state *state,
                           size_t first, size_t groups);

/* x / 2^32 modulo q, within |x| / 2^32 + q / 2 of zero. */
static inline int32_t mldsa_montgomery(int64_t x) {
    const int32_t multiple = (int32_t)((uint32_t)x * (uint32_t)MLDSA_MINUS_Q_INVERSE);
    return (int32_t)((x + signed_long_product(multiple, MLDSA_Q)) >> 32);
}

/* sum + a b / 2^32, rounded down. gcc does not know that a Cortex-M4 has this as one instruction,
 * and it would multiply by a constant there with several shifts and sums. */
#if defined(SCHEME_HAS_ASSEMBLY) && defined(__thumb2__) && defined(__GNUC__)
static ALWAYS_INLINE int32_t mldsa_add_high_product(int32_t sum, int32_t a, int32_t b) {
    __asm__("smmla %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(sum));
    return sum;
}
#define MLDSA_Q_AS_FACTOR ((int32_t)opaque(MLDSA_Q))
#else
static ALWAYS_INLINE int32_t mldsa_add_high_product(int32_t sum, int32_t a, int32_t b) {
    return sum + (int32_t)(signed_long_product(a, b) >> 32);
}
#define MLDSA_Q_AS_FACTOR MLDSA_Q
#endif
#endif
#endif
