#include "cross_matrix.h"

#ifdef CROSS_PACKED_MATRICES

static ALWAYS_INLINE void put(uint8_t *packed, size_t index, unsigned width, uint32_t entry) {
    uint8_t *bytes = packed + index * width / 8;
    entry <<= index * width % 8;
    bytes[0] |= (uint8_t)entry;
    bytes[1] |= (uint8_t)(entry >> 8);
}

static ALWAYS_INLINE uint32_t entry_of(const void *vector, size_t row, unsigned width) {
    return width > 8 ? ((const uint16_t *)vector)[row] : ((const uint8_t *)vector)[row];
}

static ALWAYS_INLINE void multiply(uint32_t *sums, const void *vector, const uint8_t *packed,
                                   size_t rows, size_t columns, unsigned width) {
    const size_t per_word = 32 / width, mask = ((size_t)1 << width) - 1;
    for (size_t column = 0; column < columns; column++) {
        uint32_t sum = 0;
        size_t row = 0, at = column * rows * width;
        for (; row + per_word <= rows; row += per_word, at += per_word * width) {
            uint32_t bits = cross_bits_at(packed, at);
            for (size_t i = 0; i < per_word; i++) {
                sum += (uint32_t)(bits >> i * width & mask) * entry_of(vector, row + i, width);
            }
        }
        for (; row < rows; row++, at += width) {
            sum += (uint32_t)(cross_bits_at(packed, at) & mask) * entry_of(vector, row, width);
        }
        sums[column] = sum;
    }
}

#define PUT_IN_A(a, row, column, entry)                                                            \
    put(a, (column)*CROSS_DIMENSION + (row), CROSS_VALUE_BITS, entry)
#define PUT_IN_B(b, row, column, entry)                                                            \
    put(b, (column)*CROSS_EXPONENTS + (row), CROSS_EXPONENT_BITS, entry)
#define TIMES_A(sums, v, a)                                                                        \
    multiply(sums, v, a, CROSS_DIMENSION, CROSS_REDUNDANCY, CROSS_VALUE_BITS)
#define TIMES_B(sums, e, b) multiply(sums, e, b, CROSS_EXPONENTS, CROSS_LIFTED, CROSS_EXPONENT_BITS)

#elif defined(CROSS_SUBGROUP_RANK)

#define PUT_IN_A(a, row, column, entry) (a)[cross_half_place(row, column)] = (entry)
#define PUT_IN_B(b, row, column, entry) (b)[cross_byte_place(row, column)] = (entry)
#define TIMES_A cross_multiply_halves
#define TIMES_B cross_multiply_bytes

#else

#define PUT_IN_A(a, row, column, entry) (a)[cross_byte_place(row, column)] = (entry)
#define TIMES_A cross_multiply_bytes

#endif

void cross_sample_a(struct cross_a *a, struct cross_reader *reader) {
    for (size_t row = 0; row < CROSS_DIMENSION; row++) {
        cross_value entries[CROSS_REDUNDANCY];
        cross_sample_values(entries, CROSS_REDUNDANCY, reader);
        for (size_t strip = 0; strip < CROSS_REDUNDANCY / 4; strip++) { /* lets the places fold */
            for (size_t i = 0; i < 4; i++) {
                PUT_IN_A(a->entries, row, 4 * strip + i, entries[4 * strip + i]);
            }
        }
        for (size_t column = CROSS_REDUNDANCY / 4 * 4; column < CROSS_REDUNDANCY; column++) {
            PUT_IN_A(a->entries, row, column, entries[column]);
        }
    }
}

void cross_times_a(struct cross_sums *sums, const struct cross_values *v, const struct cross_a *a) {
    TIMES_A(sums->entries, v->entries, a->entries);
}

#ifdef CROSS_SUBGROUP_RANK

_Static_assert(CROSS_HALF_COLUMNS <= CROSS_BYTE_COLUMNS, "the sums serve both matrices");

void cross_sample_b(struct cross_b *b, struct cross_reader *reader) {
    for (size_t row = 0; row < CROSS_EXPONENTS; row++) {
        uint8_t entries[CROSS_LIFTED];
        cross_sample_exponents(entries, CROSS_LIFTED, reader);
        for (size_t column = 0; column < CROSS_LIFTED; column++) {
            PUT_IN_B(b->entries, row, column, entries[column]);
        }
    }
}

void cross_times_b(struct cross_sums *sums, const struct cross_exponents *e,
                   const struct cross_b *b) {
    TIMES_B(sums->entries, e->entries, b->entries);
}

#endif
