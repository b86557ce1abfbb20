/* A row of V elements times S, which is most of key generation, and a part of signing. How the two
 * are held is the kernels' choice: `arrange` interleaves QRUOV_INTERLEAVED rows of S at a time,
 * digit by digit. */
#ifndef QRUOV_ROW_H
#define QRUOV_ROW_H

#include "qruov_sample.h"

#ifdef QRUOV_HAS_FOURS

#define QRUOV_INTERLEAVED 4
#define QRUOV_FOURS ((QRUOV_V + 3) / 4)

struct qruov_row_vector {
    struct qruov_four fours[QRUOV_FOURS];
};

/* The rows beyond V are zeros. */
static inline void arrange(struct qruov_trapdoor *trapdoor) {
    uint8_t rows[4][QRUOV_OILS];
    memset(trapdoor->digits + QRUOV_B_DIGITS, 0, sizeof *trapdoor - QRUOV_B_DIGITS);
    for (uint8_t *four = trapdoor->digits; four < trapdoor->digits + QRUOV_B_DIGITS;
         four += sizeof rows) {
        memcpy(rows, four, sizeof rows);
        ROLLED
        for (size_t i = 0; i < QRUOV_OILS; i++) {
            store_le32(four + 4 * i, rows[0][i] | (uint32_t)rows[1][i] << 8 |
                                         (uint32_t)rows[2][i] << 16 | (uint32_t)rows[3][i] << 24);
        }
    }
    wipe(rows, sizeof rows);
}

/* A row of S in its own order again. */
static inline const uint8_t *row_of(const struct qruov_trapdoor *trapdoor, size_t j,
                                    uint8_t room[QRUOV_OILS]) {
    ROLLED
    for (size_t i = 0; i < QRUOV_OILS; i++) {
        room[i] = trapdoor->digits[4 * (j / 4 * QRUOV_OILS + i) + j % 4];
    }
    return room;
}

/* Elements before `first` are zero, and the others must all be given. */
static inline void begin_row(struct qruov_row_vector *row, size_t first) {
    row->fours[first / 4] = row->fours[QRUOV_FOURS - 1] = (struct qruov_four){{{{0}}}};
}

static ALWAYS_INLINE void put_element(struct qruov_four *four, size_t k, const uint8_t *element) {
    const uint8_t a = element[0], b = element[1], c = element[2];
    uint16_t(*digits)[2] = four->digits[k % 2];
    digits[0][k / 2] = a, digits[1][k / 2] = b, digits[2][k / 2] = c;
}

static ALWAYS_INLINE void set_element(struct qruov_row_vector *row, size_t column,
                                      const uint8_t *element) {
    put_element(&row->fours[column / 4], column % 4, element);
}

/* Elements k and k + 2 of a four. */
static ALWAYS_INLINE void put_pair(uint16_t digits[3][2], const uint8_t *low, const uint8_t *high) {
    const uint32_t a = low[0], b = low[1], c = low[2], d = high[0], e = high[1], f = high[2];
    const uint32_t words[3] = {a | d << 16, b | e << 16, c | f << 16};
    for (size_t i = 0; i < 3; i++) {
        COPY_WORD(digits[i], &words[i]);
    }
}

static ALWAYS_INLINE void extend_row(struct qruov_row_vector *row, size_t column,
                                     const uint8_t *elements, size_t stride, size_t count) {
    const size_t end = column + count;
    const size_t aligned = (column + 3) / 4 * 4;
    const size_t singly = aligned < end && is_little_endian() ? aligned : end;
    ROLLED
    for (; column < singly; column++, elements += stride) {
        set_element(row, column, elements);
    }
    struct qruov_four *four = &row->fours[column / 4];
    ROLLED
    for (; column + 4 <= end; column += 4, elements += 4 * stride, four++) {
        put_pair(four->digits[0], elements, elements + 2 * stride);
        put_pair(four->digits[1], elements + stride, elements + 3 * stride);
    }
    ROLLED
    for (; column < end; column++, elements += stride) {
        put_element(four, column % 4, elements);
    }
}

/* sums = row * S */
static inline void multiply_row(struct qruov_sum *sums, struct qruov_row_vector *row, size_t first,
                                const uint8_t *trapdoor) {
    qruov_times_fours(sums, row->fours + first / 4, trapdoor + first / 4 * 4 * QRUOV_OILS,
                      QRUOV_FOURS - first / 4);
}

#else

#define QRUOV_INTERLEAVED 1
#define arrange(trapdoor) (void)0
#define begin_row(row, first) (void)0
#define row_of(trapdoor, j, room) ((trapdoor)->digits + (j)*QRUOV_OILS)
#define set_element(row, column, element) memcpy((row)->elements[column], element, QRUOV_DEGREE)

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
