/* The matrices A and B: laid out for the kernels or, to save memory, packed without a gap. */
#ifndef CROSS_MATRIX_H
#define CROSS_MATRIX_H

#include "cross_sample.h"

#define cross_sample_a CROSS_NAME(sample_a)
#define cross_sample_b CROSS_NAME(sample_b)
#define cross_times_a CROSS_NAME(times_a)
#define cross_times_b CROSS_NAME(times_b)

#ifdef CROSS_PACKED_MATRICES /* column by column, and then the slack that cross_bits_at reads */
#define CROSS_A_ENTRY uint8_t
#define CROSS_A_ENTRIES (CROSS_DIMENSION * CROSS_REDUNDANCY * CROSS_VALUE_BITS / 32 * 4 + 8)
#define CROSS_B_ENTRIES (CROSS_EXPONENTS * CROSS_LIFTED * CROSS_EXPONENT_BITS / 32 * 4 + 8)
#elif defined(CROSS_SUBGROUP_RANK)
#define CROSS_A_ENTRY uint16_t
#define CROSS_A_ENTRIES (CROSS_HALF_ROWS * CROSS_HALF_COLUMNS)
#define CROSS_B_ENTRIES (CROSS_BYTE_ROWS * CROSS_BYTE_COLUMNS)
#else
#define CROSS_A_ENTRY uint8_t
#define CROSS_A_ENTRIES (CROSS_BYTE_ROWS * CROSS_BYTE_COLUMNS)
#endif

/* A product, not reduced. It has room for the columns of either matrix. */
struct cross_sums {
    uint32_t entries[CROSS_BYTE_COLUMNS];
};

/* A matrix must be zeros before it is sampled. */
struct cross_a {
    _Alignas(4) CROSS_A_ENTRY entries[CROSS_A_ENTRIES];
};

void cross_sample_a(struct cross_a *a, struct cross_reader *reader);
void cross_times_a(struct cross_sums *sums, const struct cross_values *v, const struct cross_a *a);

#ifdef CROSS_SUBGROUP_RANK
struct cross_b {
    _Alignas(4) uint8_t entries[CROSS_B_ENTRIES];
};

void cross_sample_b(struct cross_b *b, struct cross_reader *reader);
void cross_times_b(struct cross_sums *sums, const struct cross_exponents *e,
                   const struct cross_b *b);
#endif

#endif
