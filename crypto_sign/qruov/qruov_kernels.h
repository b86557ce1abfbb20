/* The arithmetic that each profile supplies. No digit decides a branch or an address.
 *
 * A product z is given by its l *projections* phi(x^c z), which are its digits in another order.
 * For z = g h, projection c is the sum of g[a] * phi(x^(a + c) h). Those 2l - 1 numbers are the
 * *multiplier* of h. With it, a product is l short dot products, and nothing is reduced by f or by
 * q. */
#ifndef QRUOV_KERNELS_H
#define QRUOV_KERNELS_H

#include "qruov_params.h"

#define qruov_make_multipliers QRUOV_NAME(make_multipliers)
#define qruov_scale QRUOV_NAME(scale)
#define qruov_dot QRUOV_NAME(dot)
#define qruov_times_matrix QRUOV_NAME(times_matrix)
#define qruov_times_fours QRUOV_NAME(times_fours)
#define qruov_scale_twice QRUOV_NAME(scale_twice)
#define qruov_mirror QRUOV_NAME(mirror)
#define qruov_add_multiple QRUOV_NAME(add_multiple)
#define qruov_add_hole QRUOV_NAME(add_hole)
#define qruov_take_block QRUOV_NAME(take_block)
#define qruov_dot_digits QRUOV_NAME(dot_digits)

#ifndef __ASSEMBLER__

#include "sponge.h"

#ifdef QRUOV_AVX2
#define QRUOV_SLACK 32 /* bytes that a kernel may read behind its digits */
struct qruov_sum {
    uint32_t projections[QRUOV_DEGREE == 3 ? 4 : 12];
};
struct qruov_multiplier {
    _Alignas(16) uint8_t bytes[QRUOV_DEGREE == 3 ? 16 : 48];
};
#else
#define QRUOV_SLACK 0
struct qruov_sum {
    uint32_t projections[QRUOV_DEGREE];
};
struct qruov_multiplier {
    _Alignas(4) uint16_t pairs[2 * QRUOV_DEGREE - 2][2]; /* each number, and the next */
};
#endif

void qruov_make_multipliers(struct qruov_multiplier *multipliers, const uint8_t *elements,
                            size_t count);

/* All add to their sums, for k < count, which is at least 1. A multiplier's number is at most 31 *
 * 31 or 7 * 127, so the sum of 2V products is below 2^28.
 *
 *     scale            sums[k] += factor * elements[k]
 *     dot              sum += factors[k] * elements[k] */
void qruov_scale(struct qruov_sum *sums, const struct qruov_multiplier *factor,
                 const uint8_t *elements, size_t count);
void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
               const uint8_t *elements, size_t count);

/* A symmetric matrix is multiplied from its upper triangle, so each element serves both sides. */
struct qruov_sides {
    struct qruov_sum *row_sum;
    const struct qruov_multiplier *row_factor;
    struct qruov_sum *sums; /* and the factors, from column 0 on */
    const struct qruov_multiplier *factors;
};

#ifdef QRUOV_AVX2

/* sums[i] += factors[k] * rows[k][i], for rows of M elements */
void qruov_times_matrix(struct qruov_sum sums[QRUOV_M], const struct qruov_multiplier *factors,
                        const uint8_t *rows, size_t count);

#else
#if QRUOV_DEGREE == 3

/* For so short a product it is faster to pair up rows than digits. Digit a of element k of four is
 * in digits[k % 2][a][k / 2]. */
#define QRUOV_HAS_FOURS
struct qruov_four {
    _Alignas(4) uint16_t digits[2][3][2];
};

/* sums[i] = the sum of factor k * rows[k][i], for 4 * count rows of M elements. Four rows are
 * interleaved, so that each aligned word has one digit of them all. */
void qruov_times_fours(struct qruov_sum sums[QRUOV_M], const struct qruov_four *factors,
                       const uint8_t *rows, size_t count);

#else

/* For so long a product it pays to use an element twice once it is loaded. */
#define QRUOV_HAS_TWICE

/* sums[2k + i] += factors[i] * elements[k], for i < 2 */
void qruov_scale_twice(struct qruov_sum *sums, const struct qruov_multiplier factors[2],
                       const uint8_t *elements, size_t count);

/* sums[column + k] += row_factor * elements[k], and row_sum += factors[column + k] * elements[k].
 * The row's sum must be none of those others. */
void qruov_mirror(const struct qruov_sides *sides, size_t column, const uint8_t *elements,
                  size_t count);

/* sum += value * x^d * a factor, given its pairs from number d on */
void qruov_add_hole(struct qruov_sum *sum, const uint16_t (*pairs)[2], uint32_t value);

/* terms[(2l - 1) k + c] += multiplier * digit c of row[k], for k < M */
void qruov_add_multiple(uint32_t *terms, const uint8_t row[QRUOV_OILS], uint32_t multiplier);

#endif

/* These two are for public streams, and take blocks that are aligned to 4. */

/* Reads the sponge's block, each byte cut down to a symbol. Lists the places of those that are q,
 * and returns how many. */
size_t qruov_take_block(uint8_t block[QRUOV_BLOCK], uint8_t places[QRUOV_BLOCK],
                        const struct sponge *stream);

uint32_t qruov_dot_digits(const uint8_t a[QRUOV_BLOCK], const uint8_t b[QRUOV_BLOCK]);

#endif
#endif
#endif
