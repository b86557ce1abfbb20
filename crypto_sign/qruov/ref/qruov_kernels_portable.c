#include "qruov_kernels.h"

#include "inlining.h"

#define L QRUOV_DEGREE

static ALWAYS_INLINE void add_product(struct qruov_sum *restrict sum,
                                      const struct qruov_multiplier *restrict factor,
                                      const uint8_t *restrict element) {
    for (size_t c = 0; c < L; c++) {
        uint32_t total = sum->projections[c] + (uint32_t)element[0] * factor->pairs[c][0];
        for (size_t a = 1; a < L; a++) {
            total += (uint32_t)element[a] * factor->pairs[c + a - 1][1];
        }
        sum->projections[c] = total;
    }
}

void qruov_scale(struct qruov_sum *sums, const struct qruov_multiplier *factor,
                 const uint8_t *elements, size_t count) {
    for (size_t k = 0; k < count; k++) {
        add_product(&sums[k], factor, elements + k * L);
    }
}

void qruov_dot(struct qruov_sum *sum, const struct qruov_multiplier *factors,
               const uint8_t *elements, size_t count) {
    for (size_t k = 0; k < count; k++) {
        add_product(sum, &factors[k], elements + k * L);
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

void qruov_mirror(const struct qruov_sides *sides, size_t column, const uint8_t *elements,
                  size_t count) {
    qruov_scale(sides->sums + column, sides->row_factor, elements, count);
    qruov_dot(sides->row_sum, sides->factors + column, elements, count);
}

void qruov_add_hole(struct qruov_sum *sum, const uint16_t (*pairs)[2], uint32_t value) {
    for (size_t c = 0; c < L; c++) {
        sum->projections[c] += value * pairs[c / 2 * 2][c % 2];
    }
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
    size_t count = 0;
    for (size_t i = 0; i < QRUOV_BLOCK; i++) {
        if ((block[i] &= QRUOV_Q) == QRUOV_Q) {
            places[count++] = (uint8_t)i;
        }
    }
    return count;
}

uint32_t qruov_dot_digits(const uint8_t a[QRUOV_BLOCK], const uint8_t b[QRUOV_BLOCK]) {
    uint32_t sum = 0;
    for (size_t i = 0; i < QRUOV_BLOCK; i++) {
        sum += (uint32_t)a[i] * b[i];
    }
    return sum;
}
