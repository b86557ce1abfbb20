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
#define qruov_times_a QRUOV_NAME(times_a)
#define qruov_times_b QRUOV_NAME(times_b)
#define qruov_add_multiple QRUOV_NAME(add_multiple)
#define qruov_add_hole QRUOV_NAME(add_hole)
#define qruov_mirror_hole QRUOV_NAME(mirror_hole)
#define qruov_take_block QRUOV_NAME(take_block)
#define qruov_weigh_block QRUOV_NAME(weigh_block)
#define qruov_weigh_three QRUOV_NAME(weigh_three)
#define qruov_dot_digits QRUOV_NAME(dot_digits)

#ifndef __ASSEMBLER__

#include <stdbool.h>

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

/* All add to their sums, for k < count, which is at least 1. A multiplier's number is at most
 * 31 * 31 or 7 * 127, so the sum of 2V products is below 2^28. */

/* sum += factors[k] * elements[k] */
void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
               const uint8_t *elements, size_t count);

#if defined(QRUOV_AVX2) || QRUOV_DEGREE == 10
#define QRUOV_HAS_SCALE

/* sums[k] += factor * elements[k] */
void qruov_scale(struct qruov_sum *sums, const struct qruov_multiplier *factor,
                 const uint8_t *elements, size_t count);
#endif

/* The products of an equation's matrices with the vinegar y. */
struct qruov_products {
    size_t row, column; /* of the matrix's next element */
    struct qruov_sum g[QRUOV_M];
#ifdef QRUOV_AVX2
    struct qruov_sum w[QRUOV_V];
    struct qruov_multiplier y[QRUOV_V];
#define QRUOV_W(products, j) (&(products)->w[j])
#define QRUOV_Y(products, j) (&(products)->y[j])
#else
    struct qruov_line { /* side by side, so that one register points at both */
        struct qruov_sum w;
        struct qruov_multiplier y;
    } lines[QRUOV_V];
#define QRUOV_W(products, j) (&(products)->lines[j].w)
#define QRUOV_Y(products, j) (&(products)->lines[j].y)
#endif
};

/* w += A y and g += B^t y, for the matrix's next `count` elements, in however many rows they are.
 * A is given by its upper triangle, so each element off the diagonal serves both sides. */
void qruov_times_a(struct qruov_products *products, const uint8_t *elements, size_t count);
void qruov_times_b(struct qruov_products *products, const uint8_t *elements, size_t count);

/* For those two: steps over as many of `count` elements as are in the row, and returns how many. */
static inline size_t qruov_take_run(struct qruov_products *products, size_t count, bool is_a) {
    const size_t rest = (is_a ? QRUOV_V : QRUOV_M) - products->column;
    if (count < rest) {
        products->column += count;
        return count;
    }
    products->row++;
    products->column = is_a ? products->row : 0;
    return rest;
}

/* A word of four digits is *weighed* by two words of weights. Its halves count as they are, as
 * a + 256 b, and meet the halves of `whole`. Then each b alone meets a half of `upper`, which has
 * its own weight and takes back what it gave too much. So only two digits need unpacking. A half
 * adds at most 32639 * 126 + 127 * 126^2 < 2^23, and a block or a span less than 2^30.
 *
 * The weights of the two a, and those of the two b, are given in the halves of a word. */
static inline void qruov_set_weights(uint32_t *whole, uint32_t *upper, uint32_t a, uint32_t b) {
    *whole = a;
    *upper = b + (QRUOV_Q - 256 % QRUOV_Q) * a;
}

#ifdef CRYPTO_SIGN_PREPARED
struct qruov_span_weights {
    uint32_t whole[QRUOV_SPAN / 4], upper[QRUOV_SPAN / 4];
};

/* sums[i] = `count` weighed words of the prepared key's equation i from this one, for i < 3. The
 * count is a multiple of 4, and at least that. */
void qruov_weigh_three(uint32_t sums[3], const uint32_t *words,
                       const struct qruov_span_weights *weights, size_t count);
#endif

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

/* sum += value * x^d * a factor, given its pairs from number d on */
void qruov_add_hole(struct qruov_sum *sum, const uint16_t (*pairs)[2], uint32_t value);

/* The same for a hole of A off the diagonal: each line's w gets its share of the other's y. */
void qruov_mirror_hole(struct qruov_line *a, struct qruov_line *b, size_t d, uint32_t value);

/* terms[(2l - 1) k + c] += multiplier * digit c of row[k], for k < M */
void qruov_add_multiple(uint32_t *terms, const uint8_t row[QRUOV_OILS], uint32_t multiplier);

#endif

/* These are for public streams, and take blocks that are aligned to 4. */

/* Reads the sponge's block, each byte cut down to a symbol. Lists the places of those that are q,
 * and returns how many. */
size_t qruov_take_block(uint8_t block[QRUOV_BLOCK], uint8_t places[QRUOV_BLOCK],
                        const struct sponge *stream);

/* Of each lane, bytes 0, 2, 4 and 6 make one word, and then bytes 1, 3, 5 and 7. */
struct qruov_block_weights {
    uint32_t whole[QRUOV_BLOCK / 4], upper[QRUOV_BLOCK / 4];
};

/* Likewise, but the symbols are weighed and added to *sum, and not stored. */
size_t qruov_weigh_block(uint32_t *sum, uint8_t places[QRUOV_BLOCK], const struct sponge *stream,
                         const struct qruov_block_weights *weights);

uint32_t qruov_dot_digits(const uint8_t a[QRUOV_BLOCK], const uint8_t b[QRUOV_BLOCK]);

#endif
#endif
#endif
