/* Digits and elements. No digit decides a branch or an address, or is divided. */
#ifndef QRUOV_FIELD_H
#define QRUOV_FIELD_H

#include "bit_string.h"
#include "multiply.h"
#include "qruov_kernels.h"

#define qruov_add_products QRUOV_NAME(add_products)
#define qruov_pack QRUOV_NAME(pack)
#define qruov_unpack QRUOV_NAME(unpack)

#define QRUOV_HALF ((QRUOV_Q + 1) / 2)

/* x mod q for x < 2^31. The reciprocal is too large by less than 1, so the product is off by less
 * than 2^-b < 1 / q, and the quotient is exact. */
static ALWAYS_INLINE uint32_t qruov_reduce(uint32_t x) {
    const unsigned shift = 31 + QRUOV_DIGIT_BITS;
    const uint32_t reciprocal = (uint32_t)((UINT64_C(1) << shift) / QRUOV_Q + 1);
    return x - QRUOV_Q * (uint32_t)(long_product(x, reciprocal) >> shift);
}

/* The same for x < 2^25, in one step less: that product is off by less than 2^-7. */
static ALWAYS_INLINE uint32_t qruov_reduce_small(uint32_t x) {
    return x - QRUOV_Q * high_product(x, UINT32_MAX / QRUOV_Q + 1);
}

/* All ones or all zeros, for x < 2^31. The compiler is not told which, lest it branch. */
static ALWAYS_INLINE uint32_t qruov_mask_if_zero(uint32_t x) {
    return opaque(0 - ((x - 1) >> 31));
}

/* pi: projection c is digit pi(c), and digit c is projection pi(c). */
static ALWAYS_INLINE size_t qruov_dual(size_t c) {
    return c < QRUOV_F_E ? QRUOV_F_E - 1 - c : QRUOV_DEGREE + QRUOV_F_E - 1 - c;
}

/* phi(x^i * element) for i < 2l - 1, not reduced. */
static ALWAYS_INLINE void qruov_project(uint32_t numbers[2 * QRUOV_DEGREE - 1],
                                        const uint8_t *element) {
    for (size_t i = 0; i < QRUOV_DEGREE; i++) {
        numbers[i] = element[qruov_dual(i)];
    }
    for (size_t i = 0; i < QRUOV_DEGREE - 1; i++) {
        numbers[QRUOV_DEGREE + i] = QRUOV_F_A * numbers[QRUOV_F_E + i] + numbers[i];
    }
}

/* difference = element - sum. They may be the same element, and NULL stands for zero. */
static ALWAYS_INLINE void qruov_subtract_sum(uint8_t *difference, const uint8_t *element,
                                             const struct qruov_sum *sum) {
    uint32_t digits[QRUOV_DEGREE];
    for (size_t c = 0; c < QRUOV_DEGREE; c++) {
        uint32_t raised =
            ((uint32_t)QRUOV_Q << (30 - QRUOV_DIGIT_BITS)) + (element ? element[c] : 0);
        digits[c] = raised - sum->projections[qruov_dual(c)];
    }
    for (size_t c = 0; c < QRUOV_DEGREE; c++) {
        ((unmerged_byte *)difference)[c] = (uint8_t)qruov_reduce(digits[c]);
    }
}

/* The zero is opaque, or the compiler would call memset for these few words. */
static ALWAYS_INLINE void qruov_clear_sum(struct qruov_sum *sum) {
    const uint32_t zero = opaque(0);
    FLATTENED
    for (size_t c = 0; c < sizeof sum->projections / sizeof zero; c++) {
        sum->projections[c] = zero;
    }
}

/* Room for elements' multipliers: on a host, all at once. */
struct qruov_factors {
    struct qruov_multiplier multipliers[QRUOV_SLACK ? QRUOV_V : 1];
};

/* sums[i] += elements[k] * rows[k][i], for k < count <= V. */
void qruov_add_products(struct qruov_sum sums[QRUOV_M], const uint8_t *elements,
                        const uint8_t *rows, size_t count, struct qruov_factors *factors);

/* Digits number `first` to `first + count - 1` of a packed string. Unpacking starts at a bit, is
 * for public bytes, and returns false if one is q. */
void qruov_pack(uint8_t *packed, size_t first, const uint8_t *digits, size_t count);
bool qruov_unpack(uint8_t *digits, size_t count, const uint8_t *packed, size_t first_bit);

/* All ones if the first digit that is not zero is above (q - 1) / 2. */
static inline uint32_t qruov_mask_if_negative(const uint8_t s[QRUOV_UNKNOWNS]) {
    uint32_t first = 0;
    for (size_t i = 0; i < QRUOV_UNKNOWNS; i++) {
        first |= s[i] & qruov_mask_if_zero(first);
    }
    return ~qruov_mask_if_zero(first >> (QRUOV_DIGIT_BITS - 1));
}

#endif
