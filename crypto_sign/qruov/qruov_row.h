/* A row of V elements times S, which is most of key generation. How the two are held is the
 * kernels' choice: `arrange` interleaves QRUOV_INTERLEAVED rows of S at a time, digit by digit. */
#ifndef QRUOV_ROW_H
#define QRUOV_ROW_H

#include "qruov_sample.h"

#ifdef QRUOV_HAS_FOURS

#define QRUOV_INTERLEAVED 4
#define QRUOV_FOURS ((QRUOV_V + 3) / 4)

struct qruov_row_vector {
    struct qruov_four fours[QRUOV_FOURS];
};

static inline void arrange(struct qruov_trapdoor *trapdoor) {
    uint8_t rows[4][QRUOV_OILS];
    memset(trapdoor->digits + QRUOV_B_DIGITS, 0, sizeof *trapdoor - QRUOV_B_DIGITS);
    for (uint8_t *four = trapdoor->digits; four < trapdoor->digits + QRUOV_B_DIGITS;
         four += sizeof rows) {
        memcpy(rows, four, sizeof rows);
        for (size_t i = 0; i < sizeof rows; i++) {
            four[i] = rows[i % 4][i / 4];
        }
    }
    wipe(rows, sizeof rows);
}

/* Elements before `first` are zero, and the others must all be given. */
static inline void begin_row(struct qruov_row_vector *row, size_t first) {
    row->fours[first / 4] = row->fours[QRUOV_FOURS - 1] = (struct qruov_four){{{{0}}}};
}

static ALWAYS_INLINE void extend_row(struct qruov_row_vector *row, size_t column,
                                     const uint8_t *elements, size_t stride, size_t count) {
    for (size_t k = column; k < column + count; k++, elements += stride) {
        uint8_t digits[QRUOV_DEGREE] = {elements[0], elements[1], elements[2]};
        for (size_t a = 0; a < QRUOV_DEGREE; a++) {
            row->fours[k / 4].digits[k % 2][a][k / 2 % 2] = digits[a];
        }
    }
}

static inline void multiply_row(struct qruov_sum *sums, struct qruov_row_vector *row, size_t first,
                                const uint8_t *trapdoor) {
    qruov_times_fours(sums, row->fours + first / 4, trapdoor + first / 4 * 4 * QRUOV_OILS,
                      QRUOV_FOURS - first / 4);
}

#else

#define QRUOV_INTERLEAVED 1
#define arrange(trapdoor) (void)0
#define begin_row(row, first) (void)0

struct qruov_row_vector {
    uint8_t elements[QRUOV_V][QRUOV_DEGREE];
    struct qruov_factors factors;
};

static ALWAYS_INLINE void extend_row(struct qruov_row_vector *row, size_t column,
                                     const uint8_t *elements, size_t stride, size_t count) {
    if (stride == QRUOV_DEGREE) {
        copy_unaligned(row->elements[column], elements, count * QRUOV_DEGREE);
    }
    for (size_t k = 0; stride != QRUOV_DEGREE && k < count; k++) {
        copy_unaligned(row->elements[column + k], elements + k * stride, QRUOV_DEGREE);
    }
}

static inline void multiply_row(struct qruov_sum *sums, struct qruov_row_vector *row, size_t first,
                                const uint8_t *trapdoor) {
    memset(sums, 0, QRUOV_M * sizeof *sums);
    qruov_add_products(sums, (const uint8_t *)row->elements + first * QRUOV_DEGREE,
                       trapdoor + first * QRUOV_OILS, QRUOV_V - first, &row->factors);
}

#endif

#endif
