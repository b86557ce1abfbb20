#include "cross_matrix.h"

#include "opaque.h"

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

/* So many entries fill whole words. Where nothing is unrolled, one group has a whole column. */
#define GROUP (CROSS_IS_COMPACT ? 256 : 32)

/* Adds the products of `count` <= GROUP entries, from bit `at` and from `row` on. Each word is
 * brought into line once, and then all shifts are constants. */
static ALWAYS_INLINE uint32_t add_products(uint32_t sum, const uint8_t *packed, size_t at,
                                           const void *vector, size_t row, size_t count,
                                           unsigned width) {
    uint32_t word = 0;
    unsigned left = 0;
    FLATTENED
    for (size_t i = 0; i < count; i++, left -= width) {
        uint32_t entry = word;
        word >>= width;
        if (left < width) {
            const uint32_t next = cross_bits_at(packed, at);
            entry |= next << left;
            word = next >> (width - left);
            packed += 4, left += 32;
        }
        sum += (entry & ((UINT32_C(1) << width) - 1)) * entry_of(vector, row + i, width);
    }
    return sum;
}

static ALWAYS_INLINE void multiply(uint32_t *sums, const void *vector, const uint8_t *packed,
                                   size_t rows, size_t columns, unsigned width) {
    ROLLED
    for (size_t column = 0; column < columns; column++) {
        const size_t start = column * rows * width, at = start % 32;
        const uint8_t *group = packed + start / 32 * 4;
        uint32_t sum = 0;
        size_t row = opaque(0); /* or the compiler mingles the groups, and runs out of registers */
        ROLLED
        for (; row < rows - rows % GROUP; row += GROUP, group += GROUP * width / 8) {
            sum = add_products(sum, group, at, vector, row, GROUP, width);
        }
        sums[column] = add_products(sum, group, at, vector, row, rows % GROUP, width);
    }
}

static ALWAYS_INLINE void put_row(uint8_t *packed, size_t row, const void *entries, size_t rows,
                                  size_t columns, unsigned width) {
    for (size_t column = 0; column < columns; column++) {
        put(packed, column * rows + row, width, entry_of(entries, column, width));
    }
}

#define PUT_IN_A(a, row, entries)                                                                  \
    put_row(a, row, entries, CROSS_DIMENSION, CROSS_REDUNDANCY, CROSS_VALUE_BITS)
#define PUT_IN_B(b, row, entries)                                                                  \
    put_row(b, row, entries, CROSS_EXPONENTS, CROSS_LIFTED, CROSS_EXPONENT_BITS)
#define TIMES_A(sums, v, a)                                                                        \
    multiply(sums, v, a, CROSS_DIMENSION, CROSS_REDUNDANCY, CROSS_VALUE_BITS)
#define TIMES_B(sums, e, b) multiply(sums, e, b, CROSS_EXPONENTS, CROSS_LIFTED, CROSS_EXPONENT_BITS)

#else

/* Two neighbouring columns of a row are neighbours in the matrix too. */
static void put_bytes(uint8_t *matrix, size_t row, const uint8_t entries[CROSS_BYTE_COLUMNS]) {
    uint8_t *place = matrix + cross_byte_place(row, 0);
    ROLLED
    for (size_t column = 0; column < CROSS_BYTE_COLUMNS; column += 4) {
        const uint32_t four = load_le32(entries + column);
        store_le16(place, (uint16_t)four);
        store_le16(place + cross_byte_place(0, 2), (uint16_t)(four >> 16));
        place += cross_byte_place(0, 4);
    }
}

#ifdef CROSS_SUBGROUP_RANK

static void put_halves(uint16_t *matrix, size_t row, const uint16_t entries[CROSS_HALF_COLUMNS]) {
    uint16_t *place = matrix + cross_half_place(row, 0);
    ROLLED
    for (const uint16_t *end = entries + CROSS_HALF_COLUMNS; entries != end; entries += 4) {
        const uint16_t four[4] = {entries[0], entries[1], entries[2], entries[3]};
        for (size_t i = 0; i < 4; i++) {
            place[cross_half_place(0, i)] = four[i];
        }
        place += cross_half_place(0, 4);
    }
}

#define PUT_IN_A put_halves
#define PUT_IN_B put_bytes
#define TIMES_A cross_multiply_halves
#define TIMES_B cross_multiply_bytes

#else

#define PUT_IN_A put_bytes
#define TIMES_A cross_multiply_bytes

#endif
#endif

void cross_sample_a(struct cross_a *a, struct cross_reader *reader) {
    _Alignas(4) cross_value entries[CROSS_PADDED(CROSS_REDUNDANCY)] = {0};
    for (size_t row = 0; row < CROSS_DIMENSION; row++) {
        cross_sample_values(entries, CROSS_REDUNDANCY, reader);
        PUT_IN_A(a->entries, row, entries);
    }
}

void cross_times_a(struct cross_sums *sums, const struct cross_values *v, const struct cross_a *a) {
    TIMES_A(sums->entries, v->entries, a->entries);
}

#ifdef CROSS_SUBGROUP_RANK

_Static_assert(CROSS_HALF_COLUMNS <= CROSS_BYTE_COLUMNS, "the sums serve both matrices");

void cross_sample_b(struct cross_b *b, struct cross_reader *reader) {
    _Alignas(4) uint8_t entries[CROSS_PADDED(CROSS_LIFTED)] = {0};
    for (size_t row = 0; row < CROSS_EXPONENTS; row++) {
        cross_sample_exponents(entries, CROSS_LIFTED, reader);
        PUT_IN_B(b->entries, row, entries);
    }
}

void cross_times_b(struct cross_sums *sums, const struct cross_exponents *e,
                   const struct cross_b *b) {
    TIMES_B(sums->entries, e->entries, b->entries);
}

#endif
