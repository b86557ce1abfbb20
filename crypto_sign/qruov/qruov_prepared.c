#include "qruov_prepared.h"

#include "qruov_matrices.h"
#include "qruov_monomials.h"

#ifdef CRYPTO_SIGN_PREPARED
#define L QRUOV_DEGREE

_Static_assert(QRUOV_EQUATION_DIGITS == QRUOV_A_DIGITS + QRUOV_B_DIGITS + QRUOV_C_DIGITS,
               "an equation is its three matrices");

/* A hole that gets no spare becomes 0, so that every profile writes the same words. */
static void expand(uint8_t *digits, struct qruov_reader *reader, size_t equation,
                   enum qruov_matrix matrix) {
    qruov_open_matrix(reader, equation, matrix);
    uint8_t *next = digits;
    for (size_t left = qruov_digits_of(matrix) / L, count; (count = left) > 0; left -= count) {
        const uint8_t *symbols = qruov_read(reader, &count);
        for (size_t i = 0; i < count * L; i++) {
            *next++ = symbols[i] == QRUOV_Q ? 0 : symbols[i];
        }
    }
#ifdef QRUOV_HAS_HOLES
    struct qruov_holes holes = qruov_holes_of(reader, matrix);
    for (struct qruov_hole hole; qruov_next_hole(&holes, matrix, &hole);) {
        const size_t row_start =
            matrix == QRUOV_A ? hole.row * (2 * QRUOV_V - 1 - hole.row) / 2 : hole.row * QRUOV_M;
        digits[(row_start + hole.column) * L + hole.digit] = (uint8_t)hole.value;
    }
#endif
}

static bool unpack_key(uint32_t *words, const uint8_t *packed) {
    for (size_t i = 0; i < QRUOV_OILS; i++) {
        uint8_t *c = (uint8_t *)QRUOV_EQUATION_OF(words, i) + QRUOV_A_DIGITS + QRUOV_B_DIGITS;
        if (!qruov_unpack(c, QRUOV_C_DIGITS, packed, i * QRUOV_C_DIGITS * QRUOV_DIGIT_BITS)) {
            return false;
        }
        memset(c + QRUOV_C_DIGITS, 0, 4 * QRUOV_EQUATION_WORDS - QRUOV_EQUATION_DIGITS);
    }
    return bits_padding_is_zero(packed, QRUOV_KEY_BITS);
}

bool scheme_prepare(uint32_t words[SCHEME_PREPARED_WORDS], const uint8_t *pk) {
    if (!unpack_key(words, pk + QRUOV_PUBLIC_SEED_BYTES)) {
        return false;
    }
    memcpy(words, pk, QRUOV_PUBLIC_SEED_BYTES);
    struct qruov_reader reader;
    for (size_t i = 0; i < QRUOV_OILS; i++) {
        if (i % QRUOV_GROUP == 0) {
            qruov_begin_group(&reader, pk, i);
        }
        uint8_t *digits = (uint8_t *)QRUOV_EQUATION_OF(words, i);
        expand(digits, &reader, i, QRUOV_A);
        expand(digits + QRUOV_A_DIGITS, &reader, i, QRUOV_B);
    }
    for (size_t i = 0; !is_little_endian() && i < SCHEME_PREPARED_WORDS; i++) {
        words[i] = load_le32((const uint8_t *)&words[i]);
    }
    return true;
}

/* The weights of the span from digit `start` on, and zeros past the equation's end. */
static void next_weights(struct qruov_span_weights *weights, size_t start, const uint8_t *s,
                         struct qruov_monomials *monomials) {
    _Alignas(4) uint8_t bytes[QRUOV_SPAN];
    const size_t end = start + QRUOV_SPAN;
    size_t part_start = 0;
    ROLLED
    for (enum qruov_part part = QRUOV_PART_A; part <= QRUOV_PART_C; part++) {
        const size_t part_end = part_start + (part == QRUOV_PART_A   ? QRUOV_A_DIGITS
                                              : part == QRUOV_PART_B ? QRUOV_B_DIGITS
                                                                     : QRUOV_C_DIGITS);
        const size_t from = start > part_start ? start : part_start;
        const size_t to = end < part_end ? end : part_end;
        if (from < to) {
            if (from == part_start) {
                qruov_begin_monomials(monomials, s, part);
            }
            qruov_next_monomials(bytes + (from - start), (to - from) / L, monomials);
        }
        part_start = part_end;
    }
    if (end > QRUOV_EQUATION_DIGITS) {
        memset(bytes + (QRUOV_EQUATION_DIGITS - start), 0, end - QRUOV_EQUATION_DIGITS);
    }
    ROLLED
    for (size_t i = 0; i < QRUOV_SPAN / 4; i++) {
        const uint32_t four = load_le32(bytes + 4 * i);
        qruov_set_weights(&weights->whole[i], &weights->upper[i], four & 0x00FF00FF,
                          four >> 8 & 0x00FF00FF);
    }
}

/* Each span's weights are computed once for all equations. A span adds less than 2^30 to a value,
 * which is then reduced. */
void qruov_evaluate_prepared(uint32_t values[QRUOV_OILS], const uint8_t s[QRUOV_UNKNOWNS],
                             const uint32_t *words) {
    enum {
        SPAN_WORDS = QRUOV_SPAN / 4,
        LEFT_OVER = QRUOV_OILS % 3
    };
    struct qruov_monomials monomials;
    struct qruov_span_weights weights;
    uint32_t sums[3];
    memset(values, 0, QRUOV_OILS * sizeof *values);
    for (size_t at = 0; at < QRUOV_EQUATION_WORDS; at += SPAN_WORDS) {
        const size_t left = QRUOV_EQUATION_WORDS - at,
                     count = left < SPAN_WORDS ? left : SPAN_WORDS;
        next_weights(&weights, 4 * at, s, &monomials);
        ROLLED
        for (size_t i = 0, wanted = LEFT_OVER ? LEFT_OVER : 3; i < QRUOV_OILS; wanted = 3) {
            qruov_weigh_three(sums, QRUOV_EQUATION_OF(words, i) + at, &weights, count);
            for (size_t k = 0; k < wanted; k++, i++) {
                values[i] = qruov_reduce(values[i] + sums[k]);
            }
        }
    }
}
#endif
