/* The arithmetic that each profile supplies. Vectors are aligned to 4 and padded to a multiple of
 * four entries. The kernels work on the padding too. No entry is an address, but in cross_lift. */
#ifndef CROSS_KERNELS_H
#define CROSS_KERNELS_H

#include "cross_params.h"

#define cross_multiply_bytes CROSS_NAME(multiply_bytes)
#define cross_multiply_halves CROSS_NAME(multiply_halves)
#define cross_subtract_exponents CROSS_NAME(subtract_exponents)
#define cross_sieve_values CROSS_NAME(sieve_values)
#define cross_sieve_exponents CROSS_NAME(sieve_exponents)
#define cross_sieve_triples CROSS_NAME(sieve_triples)
#define cross_pack_y CROSS_NAME(pack_y)
#define cross_pack_s CROSS_NAME(pack_s)
#define cross_pack_d CROSS_NAME(pack_d)
#define cross_end_syndrome CROSS_NAME(end_syndrome)
#define cross_end_syndrome_plus CROSS_NAME(end_syndrome_plus)
#define cross_spread_values CROSS_NAME(spread_values)
#define cross_spread_exponents CROSS_NAME(spread_exponents)
#define cross_power_times CROSS_NAME(power_times)
#define cross_power_times_plus CROSS_NAME(power_times_plus)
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

/* Candidates beyond a vector's length, to take the place of rejected ones. A vector has more
 * rejections than this about once in 30,000 times. */
#define CROSS_SPARES(count) ((count) / 40 + 4)
#define CROSS_USUAL_VALUES (CROSS_LENGTH + CROSS_SPARES(CROSS_LENGTH))
#define CROSS_SPREAD_EXPONENTS                                                                     \
    (CROSS_EXPONENTS + (CROSS_EXPONENT_BITS / 7) * CROSS_SPARES(CROSS_EXPONENTS))
#define CROSS_MOST_MAPS (CROSS_USUAL_VALUES / 32 + 1)
#define CROSS_MOST_TRIPLES_BEYOND 10

/* Where a round's values begin, from the last whole word of its stream before them. */
#define CROSS_VALUES_FIRST_BIT (CROSS_WINDOW_EXPONENTS % 4 * 8)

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

/* Takes CROSS_USUAL_VALUES candidates as they are, from bit CROSS_VALUES_FIRST_BIT on. It may read
 * the word behind the last, and it fills the last word of entries with zeros. Each 32 candidates
 * get a map of those that are out of range: entry k of word i is bit i of the map's part k, where
 * the parts are as wide as the entries. Returns the OR of the maps. */
uint32_t cross_spread_values(uint8_t *entries, uint32_t *maps, const uint8_t *words);

/* As cross_spread_values, for CROSS_SPREAD_EXPONENTS from bit 0 on. Those of three bits have no
 * spares, since they are sampled by cross_sieve_triples. */
uint32_t cross_spread_exponents(uint8_t *entries, uint32_t *maps, const uint8_t *words);

/* Pack the n values of y, the r of a syndrome, and the exponents of d. Those follow a syndrome,
 * whose last CROSS_S_BYTES % 4 bytes are at `packed` and stay as they are. */
void cross_pack_y(uint8_t *packed, const uint8_t *entries);
void cross_pack_s(uint8_t *packed, const uint8_t *entries);
void cross_pack_d(uint8_t *packed, const uint8_t *entries);

/* v[j] = sums[j] + v[k + j] mod p for j < r, and the same plus factor * s[j]. Both vectors are of
 * values. A total is at most 70 * 508^2 + 508 < 2^24.2. */
void cross_end_syndrome(void *v, const uint32_t *sums);
void cross_end_syndrome_plus(void *v, const uint32_t *sums, const void *s, uint32_t factor);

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

/* What gives the exponents of a whole vector: sums for the first, and then the given ones. */
struct cross_lift {
    const uint32_t *sums; /* not reduced */
    const uint8_t *exponents;
    const uint16_t *powers; /* of g. Here, and only here, an exponent is an address. */
};

/* out[j] = g^lift[j] * values[j], and g^lift[j] * beta + values[j], mod p. They may be in place. */
void cross_power_times(uint16_t *out, const struct cross_lift *lift, const uint16_t *values);
void cross_power_times_plus(uint16_t *out, const struct cross_lift *lift, const uint16_t *values,
                            uint32_t beta);

/* In halfwords, a word holds one column of rows i and i + 1. */
static inline size_t cross_half_place(size_t row, size_t column) {
    return column / 4 * 4 * CROSS_HALF_ROWS + row / 2 * 8 + column % 4 * 2 + row % 2;
}

/* sums = vector * matrix, not reduced. All entries are below 512. */
void cross_multiply_halves(uint32_t sums[CROSS_HALF_COLUMNS],
                           const uint16_t vector[CROSS_HALF_ROWS], const uint16_t *matrix);

#else

/* Appends the exponents that are in range, from `groups` >= 1 times three words, and returns `out`.
 * It stops with the word in which `out` gets to `end`, so it may write CROSS_MOST_TRIPLES_BEYOND
 * bytes from `end` on. A candidate belongs to the word in which it ends. */
uint8_t *cross_sieve_triples(uint8_t *out, const uint8_t *end, const uint8_t *words, size_t groups);

/* out[j] = 2^exponents[j] * values[j] mod 127 */
void cross_scale(uint8_t *out, const uint8_t *exponents, const uint8_t *values);

/* out[j] = 2^exponents[j] * beta + values[j] mod 127 */
void cross_scale_add(uint8_t *out, const uint8_t *exponents, const uint8_t *values, uint32_t beta);

#endif
#endif
#endif
