#include "qruov_field.h"

#define BITS QRUOV_DIGIT_BITS

#ifndef QRUOV_AVX2
/* A pair is a word, and later pairs follow from earlier ones as the numbers do. */
void qruov_make_multipliers(struct qruov_multiplier *multipliers, const uint8_t *elements,
                            size_t count) {
    enum {
        L = QRUOV_DEGREE
    };
    ROLLED
    for (; count > 0; count--, multipliers++, elements += L) {
        uint32_t numbers[2 * L - 1], pairs[2 * L - 2];
        qruov_project(numbers, elements);
        FLATTENED
        for (size_t i = 0; i < L; i++) {
            pairs[i] = numbers[i + !is_little_endian()] | numbers[i + is_little_endian()] << 16;
            COPY_WORD(multipliers->pairs[i], &pairs[i]);
        }
        FLATTENED
        for (size_t i = L; i < 2 * L - 2; i++) {
            pairs[i] = QRUOV_F_A * pairs[QRUOV_F_E + i - L] + pairs[i - L];
            COPY_WORD(multipliers->pairs[i], &pairs[i]);
        }
    }
}
#endif

#ifdef QRUOV_HAS_SCALE
void qruov_add_products(struct qruov_sum sums[QRUOV_M], const uint8_t *elements,
                        const uint8_t *rows, size_t count, struct qruov_factors *factors) {
#ifdef QRUOV_AVX2
    qruov_make_multipliers(factors->multipliers, elements, count);
    qruov_times_matrix(sums, factors->multipliers, rows, count);
#else
    for (size_t k = 0; k < count; k++) {
        qruov_make_multipliers(factors->multipliers, elements + k * QRUOV_DEGREE, 1);
        qruov_scale(sums, factors->multipliers, rows + k * QRUOV_OILS, QRUOV_M);
    }
#endif
}
#endif

void qruov_pack(uint8_t *packed, size_t first, const uint8_t *digits, size_t count) {
    struct bit_writer writer = bits_begin(packed, first * BITS);
    for (size_t i = 0; i < count; i++) {
        bits_put(&writer, digits[i], BITS);
    }
    bits_end(&writer);
}

/* Four at a time, as far as they go. Adding 1 carries a q into bit b. */
bool qruov_unpack(uint8_t *digits, size_t count, const uint8_t *packed, size_t first_bit) {
    struct bit_reader reader = bits_open(packed, first_bit, count * BITS);
    uint32_t carries = 0;
    for (size_t i = 0; i < count / 4; i++, digits += 4) {
        uint32_t word = bits_take(&reader, 4 * BITS);
        word = (word & 0xFFFF) | (word << (16 - 2 * BITS) & 0xFFFF0000);
        word = (word & QRUOV_Q * 0x00010001u) | (word << (8 - BITS) & QRUOV_Q * 0x01000100u);
        store_le32(digits, word);
        carries |= word + 0x01010101;
    }
    for (size_t i = 0; i < count % 4; i++) {
        digits[i] = (uint8_t)bits_take(&reader, BITS);
        carries |= digits[i] + 1u;
    }
    return (carries & UINT32_C(0x01010101) << BITS) == 0;
}
