/* The arithmetic that each profile supplies. Vectors are aligned to 4 and padded to a multiple of
 * four entries. The kernels work on the padding too, and no entry is ever an address. */
#ifndef CROSS_KERNELS_H
#define CROSS_KERNELS_H

#include "cross_params.h"

#define cross_multiply_bytes CROSS_NAME(multiply_bytes)
#define cross_multiply_halves CROSS_NAME(multiply_halves)
#define cross_subtract_exponents CROSS_NAME(subtract_exponents)
#define cross_sieve_values CROSS_NAME(sieve_values)
#define cross_sieve_exponents CROSS_NAME(sieve_exponents)
#define cross_scale CROSS_NAME(scale)
#define cross_scale_add CROSS_NAME(scale_add)

#define CROSS_PADDED(count) (((count) + 3) / 4 * 4)

/* Each family has one matrix modulo 127, which is kept in bytes: B, or else A. */
#ifdef CROSS_SUBGROUP_RANK
#define CROSS_BYTE_ROWS CROSS_PADDED(CROSS_EXPONENTS)
#define CROSS_BYTE_COLUMNS CROSS_PADDED(CROSS_LIFTED)
#define CROSS_HALF_ROWS ((CROSS_DIMENSION + 1) / 2 * 2)
#define CROSS_HALF_COLUMNS CROSS_PADDED(CROSS_REDUNDANCY)
#else
#define CROSS_BYTE_ROWS CROSS_PADDED(CROSS_DIMENSION)
#define CROSS_BYTE_COLUMNS CROSS_PADDED(CROSS_REDUNDANCY)
#endif

#ifndef __ASSEMBLER__

struct cross_span {
    size_t at,
        candidates; /* a bit of `words`, and how many whole candidates there are from it on */
};

/* Appends the candidates that are in range, until `out` gets to `end` or they run out, and returns
 * `out`. Moves `at` past those it took. It may read two words past that of the last one. */
uint8_t *cross_sieve_values(uint8_t *out, const uint8_t *end, const uint8_t *words,
                            struct cross_span *span);
uint8_t *cross_sieve_exponents(uint8_t *out, const uint8_t *end, const uint8_t *words,
                               struct cross_span *span);

/* A matrix is strips of four columns, each from the top down, in the order that the Cortex-M4
 * loads them. Its padding is zero. In bytes, a word holds two columns of rows i and i + 2. */
static inline size_t cross_byte_place(size_t row, size_t column) {
    size_t tile = column / 4 * (CROSS_BYTE_ROWS / 4) + row / 4;
    return 16 * tile + 8 * (row % 2) + 4 * (column / 2 % 2) + 2 * (row / 2 % 2) + column % 2;
}

/* sums = vector * matrix, not reduced. All entries are below 128. */
void cross_multiply_bytes(uint32_t sums[CROSS_BYTE_COLUMNS], const uint8_t vector[CROSS_BYTE_ROWS],
                          const uint8_t *matrix);

/* difference = a - b mod z */
void cross_subtract_exponents(uint8_t *difference, const uint8_t *a, const uint8_t *b);

#ifdef CROSS_SUBGROUP_RANK

/* In halfwords, a word holds one column of rows i and i + 1. */
static inline size_t cross_half_place(size_t row, size_t column) {
    return column / 4 * 4 * CROSS_HALF_ROWS + row / 2 * 8 + column % 4 * 2 + row % 2;
}

/* sums = vector * matrix, not reduced. All entries are below 512. */
void cross_multiply_halves(uint32_t sums[CROSS_HALF_COLUMNS],
                           const uint16_t vector[CROSS_HALF_ROWS], const uint16_t *matrix);

#else

/* out[j] = 2^exponents[j] * values[j] mod 127 */
void cross_scale(uint8_t *out, const uint8_t *exponents, const uint8_t *values);

/* out[j] = 2^exponents[j] * beta + values[j] mod 127 */
void cross_scale_add(uint8_t *out, const uint8_t *exponents, const uint8_t *values, uint32_t beta);

#endif
#endif
#endif
