#include "qruov_kernels.h"

#include "bytes.h"
#include "inlining.h"

#define L QRUOV_DEGREE

/* A long product is not inlined, or the compiler would load a loop's factor into its own stack. */
#if L == 3
#define TOGETHER 3
#define PRODUCT ALWAYS_INLINE
#else
#define TOGETHER 5
#define PRODUCT NOINLINE
#endif

static PRODUCT void add_product(struct qruov_sum *restrict sum,
                                const struct qruov_multiplier *restrict factor,
                                const uint8_t *restrict element) {
    ROLLED
    for (size_t first = 0; first < L; first += TOGETHER) {
        const uint16_t(*pairs)[2] = factor->pairs + first;
        uint32_t *projections = sum->projections + first, totals[TOGETHER];
        for (size_t c = 0; c < TOGETHER; c++) {
            totals[c] = projections[c] + (uint32_t)element[0] * (c ? pairs[c - 1][1] : pairs[0][0]);
        }
        FLATTENED
        for (size_t a = 1; a < L; a++) {
            for (size_t c = 0; c < TOGETHER; c++) {
                totals[c] += (uint32_t)element[a] * pairs[c + a - 1][1];
            }
        }
        for (size_t c = 0; c < TOGETHER; c++) {
            projections[c] = totals[c];
        }
    }
}

#ifdef QRUOV_HAS_SCALE
void qruov_scale(struct qruov_sum *sums, const struct qruov_multiplier *factor,
                 const uint8_t *elements, size_t count) {
    for (size_t k = 0; k < count; k++) {
        add_product(&sums[k], factor, elements + k * L);
    }
}
#endif

void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
               const uint8_t *elements, size_t count) {
    for (size_t k = 0; k < count; k++) {
        add_product(sum, &factors[k], elements + k * L);
    }
}

void qruov_times_a(struct qruov_products *products, const uint8_t *elements, size_t count) {
    for (size_t run; count > 0; count -= run, elements += run * L) {
        const size_t row = products->row, column = products->column;
        run = qruov_take_run(products, count, true);
        struct qruov_sum sum = *QRUOV_W(products, row);
        for (size_t k = 0; k < run; k++) {
            add_product(&sum, QRUOV_Y(products, column + k), elements + k * L);
        }
        *QRUOV_W(products, row) = sum;
        const struct qruov_multiplier factor = *QRUOV_Y(products, row); /* which no store changes */
        for (size_t k = column == row; k < run; k++) {
            add_product(QRUOV_W(products, column + k), &factor, elements + k * L);
        }
    }
}

void qruov_times_b(struct qruov_products *products, const uint8_t *elements, size_t count) {
    for (size_t run; count > 0; count -= run, elements += run * L) {
        const struct qruov_multiplier factor = *QRUOV_Y(products, products->row);
        struct qruov_sum *sums = &products->g[products->column];
        run = qruov_take_run(products, count, false);
        for (size_t k = 0; k < run; k++) {
            add_product(&sums[k], &factor, elements + k * L);
        }
    }
}

#ifdef QRUOV_HAS_FOURS
void qruov_times_fours(struct qruov_sum sums[QRUOV_M], const struct qruov_four *factors,
                       const uint8_t *rows, size_t count) {
    for (size_t i = 0; i < QRUOV_M; i++) {
        uint32_t terms[5] = {0};
        for (size_t four = 0; four < count; four++) {
            const uint8_t *column = rows + 4 * (four * QRUOV_OILS + i * L);
            for (size_t k = 0; k < 4; k++) {
                for (size_t a = 0; a < L; a++) {
                    for (size_t b = 0; b < L; b++) {
                        terms[a + b] +=
                            (uint32_t)factors[four].digits[k % 2][a][k / 2] * column[4 * b + k];
                    }
                }
            }
        }
        sums[i] = (struct qruov_sum){
            {terms[0] + terms[3], terms[2] + terms[4], terms[1] + terms[3] + terms[4]}};
    }
}
#endif

#ifdef QRUOV_HAS_TWICE
void qruov_scale_twice(struct qruov_sum *sums, const struct qruov_multiplier factors[2],
                       const uint8_t *elements, size_t count) {
    for (size_t i = 0; i < 2 * count; i++) {
        qruov_scale(&sums[i], &factors[i % 2], elements + i / 2 * L, 1);
    }
}

void qruov_add_hole(struct qruov_sum *sum, const uint16_t (*pairs)[2], uint32_t value) {
    for (size_t c = 0; c < L; c++) {
        sum->projections[c] += value * pairs[c / 2 * 2][c % 2];
    }
}

void qruov_mirror_hole(struct qruov_line *a, struct qruov_line *b, size_t d, uint32_t value) {
    const struct qruov_multiplier *of_a = &a->y, *of_b = &b->y;
    qruov_add_hole(&a->w, of_b->pairs + d, value);
    qruov_add_hole(&b->w, of_a->pairs + d, value);
}

void qruov_add_multiple(uint32_t *terms, const uint8_t row[QRUOV_OILS], uint32_t multiplier) {
    for (size_t k = 0; k < QRUOV_M; k++) {
        for (size_t c = 0; c < L; c++) {
            terms[(2 * L - 1) * k + c] += multiplier * row[k * L + c];
        }
    }
}
#endif

size_t qruov_take_block(uint8_t block[QRUOV_BLOCK], uint8_t places[QRUOV_BLOCK],
                        const struct sponge *stream) {
    sponge_read_lanes(stream, 0, block, QRUOV_BLOCK / KECCAK_LANE_BYTES);
    const uint32_t ones = 0x01010101;
    size_t count = 0;
    for (size_t at = 0; at < QRUOV_BLOCK; at += 4) {
        const uint32_t symbols = load_le32(block + at) & ones * QRUOV_Q;
        store_le32(block + at, symbols);
        /* Adding 1 carries only a q into the next bit. */
        uint32_t holes = (symbols + ones) & ones * (QRUOV_Q + 1);
        for (size_t i = at; holes != 0; i++, holes >>= 8) {
            places[count] = (uint8_t)i;
            count += holes / (QRUOV_Q + 1) % 2;
        }
    }
    return count;
}

static ALWAYS_INLINE uint32_t weigh_word(uint32_t word, uint32_t whole, uint32_t upper) {
    return (word & 0xFFFF) * (whole & 0xFFFF) + (word >> 16) * (whole >> 16) +
           (word >> 8 & 0xFF) * (upper & 0xFFFF) + (word >> 24) * (upper >> 16);
}

size_t qruov_weigh_block(uint32_t *sum, uint8_t places[QRUOV_BLOCK], const struct sponge *stream,
                         const struct qruov_block_weights *weights) {
    _Alignas(4) uint8_t block[QRUOV_BLOCK];
    const size_t count = qruov_take_block(block, places, stream);
    uint32_t total = *sum;
    for (size_t i = 0; i < QRUOV_BLOCK / 4; i++) {
        const uint8_t *symbols = block + i / 2 * KECCAK_LANE_BYTES + i % 2;
        const uint32_t word = symbols[0] | (uint32_t)symbols[2] << 8 | (uint32_t)symbols[4] << 16 |
                              (uint32_t)symbols[6] << 24;
        total += weigh_word(word, weights->whole[i], weights->upper[i]);
    }
    *sum = total;
    return count;
}

#ifdef CRYPTO_SIGN_PREPARED
void qruov_weigh_three(uint32_t sums[3], const uint32_t *words,
                       const struct qruov_span_weights *weights, size_t count) {
    uint32_t totals[3] = {0};
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < 3; i++) {
            totals[i] += weigh_word(words[i * QRUOV_EQUATION_WORDS + k], weights->whole[k],
                                    weights->upper[k]);
        }
    }
    memcpy(sums, totals, sizeof totals);
}
#endif

uint32_t qruov_dot_digits(const uint8_t a[QRUOV_BLOCK], const uint8_t b[QRUOV_BLOCK]) {
    uint32_t sum = 0;
    for (size_t i = 0; i < QRUOV_BLOCK; i++) {
        sum += (uint32_t)a[i] * b[i];
    }
    return sum;
}
