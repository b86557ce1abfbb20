/* Products by the byte multiply-add. A multiplier's numbers are reduced here, so a pair of products
 * is at most 2 * 126^2, which does not saturate. */
#include <immintrin.h>

#include "qruov_field.h"

#define L QRUOV_DEGREE
#define load(from) _mm256_loadu_si256((const __m256i *)(const void *)(from))
#define load_half(from) _mm_loadu_si128((const __m128i *)(const void *)(from))
#define add_to(sums, x) _mm256_storeu_si256((void *)(sums), _mm256_add_epi32(load(sums), x))
#define add_to_half(sums, x) _mm_storeu_si128((void *)(sums), _mm_add_epi32(load_half(sums), x))
#define low_half _mm256_castsi256_si128
#define high_half(x) _mm256_extracti128_si256(x, 1)

#if L == 3

/* A multiplier has a word for each projection: the three numbers that the digits meet. */
void qruov_make_multipliers(struct qruov_multiplier *multipliers, const uint8_t *elements,
                            size_t count) {
    const __m128i first = _mm_setr_epi8(0, 2, 1, -1, 2, 1, 0, -1, 1, 0, 2, -1, -1, -1, -1, -1);
    const __m128i second =
        _mm_setr_epi8(-1, -1, -1, -1, -1, -1, 2, -1, -1, 2, 1, -1, -1, -1, -1, -1);
    for (size_t k = 0; k < count; k++, elements += L) {
        __m128i digits = _mm_cvtsi32_si128(load_le16(elements) | elements[2] << 16);
        __m128i sums =
            _mm_add_epi8(_mm_shuffle_epi8(digits, first), _mm_shuffle_epi8(digits, second));
        _mm_store_si128((void *)&multipliers[k],
                        _mm_min_epu8(sums, _mm_sub_epi8(sums, _mm_set1_epi8(QRUOV_Q))));
    }
}

/* Two neighbouring elements, each times the factor in its half. */
static ALWAYS_INLINE __m256i two_products(const uint8_t *elements, __m256i factors) {
    const __m256i spread = _mm256_setr_m128i(_mm_set1_epi32(0x020100), _mm_set1_epi32(0x050403));
    __m256i digits =
        _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)load_le64(elements)), spread);
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, factors), _mm256_set1_epi16(1));
}

#define twice(factor) _mm256_broadcastsi128_si256(load_half(factor))

void qruov_scale(struct qruov_sum *sums, const struct qruov_multiplier *factor,
                 const uint8_t *elements, size_t count) {
    const __m256i factors = twice(factor);
    for (; count >= 2; count -= 2, sums += 2, elements += 2 * L) {
        add_to(sums, two_products(elements, factors));
    }
    if (count > 0) {
        add_to_half(sums, low_half(two_products(elements, factors)));
    }
}

void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
               const uint8_t *elements, size_t count) {
    __m256i total = _mm256_setzero_si256();
    for (; count >= 2; count -= 2, factors += 2, elements += 2 * L) {
        total = _mm256_add_epi32(total, two_products(elements, load(factors)));
    }
    if (count > 0) {
        total = _mm256_add_epi32(
            total, two_products(elements, _mm256_zextsi128_si256(load_half(factors))));
    }
    add_to_half(sum, _mm_add_epi32(low_half(total), high_half(total)));
}

static ALWAYS_INLINE void times_columns(struct qruov_sum *sums,
                                        const struct qruov_multiplier *factors, const uint8_t *rows,
                                        size_t count, size_t columns) {
    __m256i totals[6] = {{0}};
    for (size_t k = 0; k < count; k++, rows += QRUOV_OILS) {
        for (size_t i = 0; 2 * i < columns; i++) {
            totals[i] =
                _mm256_add_epi32(totals[i], two_products(rows + 2 * L * i, twice(&factors[k])));
        }
    }
    for (size_t i = 0; i < columns / 2; i++) {
        add_to(sums + 2 * i, totals[i]);
    }
    if (columns % 2) {
        add_to_half(sums + columns - 1, low_half(totals[columns / 2]));
    }
}

void qruov_times_matrix(struct qruov_sum sums[QRUOV_M], const struct qruov_multiplier *factors,
                        const uint8_t *rows, size_t count) {
    for (size_t i = 0; i < QRUOV_M / 12; i++, sums += 12, rows += 12 * L) {
        times_columns(sums, factors, rows, count, 12);
    }
    times_columns(sums, factors, rows, count, QRUOV_M % 12);
}

#else

/* A multiplier has a halfword for each number: it, and the next. */
void qruov_make_multipliers(struct qruov_multiplier *multipliers, const uint8_t *elements,
                            size_t count) {
    for (size_t k = 0; k < count; k++) {
        uint32_t numbers[2 * L - 1];
        uint16_t pairs[sizeof *multipliers / 2] = {0};
        qruov_project(numbers, elements + k * QRUOV_DEGREE);
        FLATTENED
        for (size_t i = L; i < 2 * L - 1; i++) {
            numbers[i] -= QRUOV_Q * (numbers[i] * ((1 << 20) / QRUOV_Q + 1) >> 20); /* below 2^10 */
        }
        FLATTENED
        for (size_t i = 0; i < 2 * L - 2; i++) {
            pairs[i] = (uint16_t)(numbers[i] | numbers[i + 1] << 8);
        }
        memcpy(&multipliers[k], pairs, sizeof pairs);
    }
}

/* The projections in the first ten halfwords, and junk in the rest. For q = 127 only two
 * pairs of products fit a halfword, so it is folded, by 128 = 1, to at most 379 in the end. */
static ALWAYS_INLINE __m256i product(const uint8_t *element,
                                     const struct qruov_multiplier *factor) {
    const __m256i digits = _mm256_broadcastsi128_si256(load_half(element));
    __m256i total = _mm256_setzero_si256();
    for (int a = 0; a < L; a += 2) {
        __m256i pair = _mm256_shuffle_epi8(digits, _mm256_set1_epi16((short)(0x0100 + 0x0101 * a)));
        total = _mm256_add_epi16(total, _mm256_maddubs_epi16(pair, load(factor->bytes + 2 * a)));
        if (QRUOV_Q == 127 && (a % 4 == 2 || a == 8)) {
            total = _mm256_add_epi16(_mm256_and_si256(total, _mm256_set1_epi16(127)),
                                     _mm256_srli_epi16(total, 7));
        }
    }
    return total;
}

/* How many such products a halfword holds. */
#define PRODUCTS_A_HALFWORD (QRUOV_Q == 127 ? 128 : 65535 / (L * (QRUOV_Q - 1) * (QRUOV_Q - 1)))

static ALWAYS_INLINE void add_halfwords(struct qruov_sum *sum, __m256i halfwords) {
    add_to(sum->projections, _mm256_cvtepu16_epi32(low_half(halfwords)));
    add_to_half(sum->projections + 8, _mm_cvtepu16_epi32(high_half(halfwords)));
}

void qruov_scale(struct qruov_sum *sums, const struct qruov_multiplier *factor,
                 const uint8_t *elements, size_t count) {
    const struct qruov_multiplier copy = *factor; /* which no store can change */
    for (size_t k = 0; k < count; k++) {
        add_halfwords(&sums[k], product(elements + k * L, &copy));
    }
}

static ALWAYS_INLINE void dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
                              const uint8_t *elements, size_t count, size_t stride) {
    for (size_t k = 0; k < count;) {
        __m256i total = _mm256_setzero_si256();
        size_t end = k + PRODUCTS_A_HALFWORD < count ? k + PRODUCTS_A_HALFWORD : count;
        for (; k < end; k++) {
            total = _mm256_add_epi16(total, product(elements + k * stride, &factors[k]));
        }
        add_halfwords(sum, total);
    }
}

void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
               const uint8_t *elements, size_t count) {
    dot(sum, factors, elements, count, L);
}

void qruov_times_matrix(struct qruov_sum sums[QRUOV_M], const struct qruov_multiplier *factors,
                        const uint8_t *rows, size_t count) {
    for (size_t i = 0; i < QRUOV_M; i++) {
        dot(&sums[i], factors, rows + i * L, count, QRUOV_OILS);
    }
}

#endif

void qruov_times_a(struct qruov_products *products, const uint8_t *elements, size_t count) {
    for (size_t run; count > 0; count -= run, elements += run * L) {
        const size_t row = products->row, column = products->column, diagonal = column == row;
        run = qruov_take_run(products, count, true);
        qruov_dot(&products->w[row], &products->y[column], elements, run);
        if (run > diagonal) {
            qruov_scale(&products->w[column + diagonal], &products->y[row], elements + diagonal * L,
                        run - diagonal);
        }
    }
}

void qruov_times_b(struct qruov_products *products, const uint8_t *elements, size_t count) {
    for (size_t run; count > 0; count -= run, elements += run * L) {
        const size_t row = products->row, column = products->column;
        run = qruov_take_run(products, count, false);
        qruov_scale(&products->g[column], &products->y[row], elements, run);
    }
}

#ifdef CRYPTO_SIGN_PREPARED
void qruov_weigh_three(uint32_t sums[3], const uint32_t *words,
                       const struct qruov_span_weights *weights, size_t count) {
    for (size_t i = 0; i < 3; i++, words += QRUOV_EQUATION_WORDS) {
        __m128i total = _mm_setzero_si128();
        for (size_t k = 0; k < count; k += 4) {
            const __m128i halves = load_half(words + k), uppers = _mm_srli_epi16(halves, 8);
            total = _mm_add_epi32(total, _mm_madd_epi16(halves, load_half(weights->whole + k)));
            total = _mm_add_epi32(total, _mm_madd_epi16(uppers, load_half(weights->upper + k)));
        }
        total = _mm_hadd_epi32(total, total);
        sums[i] = (uint32_t)_mm_cvtsi128_si32(_mm_hadd_epi32(total, total));
    }
}
#endif
