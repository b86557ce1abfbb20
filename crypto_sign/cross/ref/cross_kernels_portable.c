#include "cross_words.h"
#include "declassify.h"

/* x mod modulus, for x < 2 * modulus <= 254 */
static uint8_t reduce_once(uint32_t x, uint32_t modulus) {
    x -= modulus;
    return (uint8_t)(x + (x >> 24 & modulus));
}

static ALWAYS_INLINE uint8_t *sieve(uint8_t *out, const uint8_t *end, const uint8_t *words,
                                    struct cross_span *span, unsigned width, uint32_t modulus) {
    size_t at = span->at;
    for (size_t left = span->candidates; left > 0 && out < end; left--, at += width) {
        uint32_t candidate = cross_bits_at(words, at) & ((UINT32_C(1) << width) - 1);
        if (width > 8) {
            *(uint16_t *)(void *)out = (uint16_t)candidate;
        } else {
            *out = (uint8_t)candidate;
        }
        out += is_accepted(candidate, modulus) * (width > 8 ? 2 : 1);
    }
    span->at = at;
    return out;
}

uint8_t *cross_sieve_values(uint8_t *out, const uint8_t *end, const uint8_t *words,
                            struct cross_span *span) {
    return sieve(out, end, words, span, CROSS_VALUE_BITS, CROSS_P);
}

uint8_t *cross_sieve_exponents(uint8_t *out, const uint8_t *end, const uint8_t *words,
                               struct cross_span *span) {
    return sieve(out, end, words, span, CROSS_EXPONENT_BITS, CROSS_Z);
}

static ALWAYS_INLINE uint32_t join_halves(uint32_t low, uint32_t high) {
    return (low & 0xFFFF) | (high & 0xFFFF0000);
}

/* Sets word `index` from packed bits. Returns nonzero if an entry is out of range: the moduli are
 * so close below 2^width that adding the difference carries just those into bit `width`. */
static ALWAYS_INLINE uint32_t spread(void *entries, size_t index, uint32_t bits, unsigned width,
                                     uint32_t modulus) {
    const uint32_t mask = MASK(width), halves = 0x00010001;
    const uint32_t each = width > 8 ? halves : 0x01010101;
    uint32_t word;
    if (width > 8) {
        word = join_halves(bits, bits << (16 - width)) & halves * mask;
    } else {
        word = join_halves(bits, bits << (16 - 2 * width));
        word = (word & halves * mask) + ((word & halves * mask << width) << (8 - width));
    }
    if (width > 8 && !is_little_endian()) {
        ((uint16_t *)entries)[2 * index] = (uint16_t)word;
        ((uint16_t *)entries)[2 * index + 1] = (uint16_t)(word >> 16);
    } else {
        store_le32((uint8_t *)entries + 4 * index, word);
    }
    return (word + each * (mask + 1 - modulus)) & each << width;
}

static ALWAYS_INLINE uint32_t spread_all(uint8_t *entries, uint32_t *maps, const uint8_t *words,
                                         size_t at, size_t count, unsigned width,
                                         uint32_t modulus) {
    uint32_t any = 0;
    memset(maps, 0, (count + 31) / 32 * sizeof *maps);
    for (size_t i = 0; i * PER_WORD(width) < count; i++, at += STEP(width)) {
        const size_t left = count - i * PER_WORD(width);
        const uint32_t bits =
            cross_bits_at(words, at) & MASK(left < PER_WORD(width) ? left * width : STEP(width));
        any |= maps[i / PERIOD(width)] |=
            spread(entries, i, bits, width, modulus) >> width << i % PERIOD(width);
    }
    return any;
}

uint32_t cross_spread_values(uint8_t *entries, uint32_t *maps, const uint8_t *words) {
    return spread_all(entries, maps, words, CROSS_VALUES_FIRST_BIT, CROSS_USUAL_VALUES,
                      CROSS_VALUE_BITS, CROSS_P);
}

uint32_t cross_spread_exponents(uint8_t *entries, uint32_t *maps, const uint8_t *words) {
    return spread_all(entries, maps, words, 0, CROSS_SPREAD_EXPONENTS, CROSS_EXPONENT_BITS,
                      CROSS_Z);
}

void cross_multiply_bytes(uint32_t sums[CROSS_BYTE_COLUMNS], const uint8_t vector[CROSS_BYTE_ROWS],
                          const uint8_t *matrix) {
    ROLLED
    for (size_t first = 0; first < CROSS_BYTE_COLUMNS; first += 4) {
        uint32_t strip[4] = {0};
        ROLLED
        for (size_t row = 0; row < CROSS_BYTE_ROWS; row += 4, matrix += 16) {
            for (size_t i = 0; i < 4; i++) {
                for (size_t j = 0; j < 4; j++) {
                    strip[j] += (uint32_t)vector[row + i] * matrix[cross_byte_place(i, j)];
                }
            }
        }
        memcpy(sums + first, strip, sizeof strip);
    }
}

void cross_end_syndrome_plus(void *v, const uint32_t *sums, const void *s, uint32_t factor) {
    cross_value *values = v;
    for (size_t j = 0; j < CROSS_REDUNDANCY; j++) {
        const uint32_t rest = values[CROSS_DIMENSION + j] + factor * ((const cross_value *)s)[j];
        values[j] = (cross_value)cross_reduce(sums[j] + rest, CROSS_P);
    }
}

void cross_end_syndrome(void *v, const uint32_t *sums) {
    cross_end_syndrome_plus(v, sums, v, 0);
}

void cross_subtract_exponents(uint8_t *difference, const uint8_t *a, const uint8_t *b) {
    for (size_t j = 0; j < CROSS_PADDED(CROSS_EXPONENTS); j++) {
        difference[j] = reduce_once((uint32_t)a[j] + CROSS_Z - b[j], CROSS_Z);
    }
}

#ifdef CROSS_SUBGROUP_RANK

void cross_power_times(uint16_t *out, const struct cross_lift *lift, const uint16_t *values) {
    for (size_t j = 0; j < CROSS_LENGTH; j++) {
        const uint32_t power = lift->powers[cross_lifted(lift, j)];
        out[j] = (uint16_t)cross_reduce(power * values[j], CROSS_P);
    }
}

void cross_power_times_plus(uint16_t *out, const struct cross_lift *lift, const uint16_t *values,
                            uint32_t beta) {
    for (size_t j = 0; j < CROSS_LENGTH; j++) {
        const uint32_t power = lift->powers[cross_lifted(lift, j)];
        out[j] = (uint16_t)cross_reduce(power * beta + values[j], CROSS_P);
    }
}

void cross_multiply_halves(uint32_t sums[CROSS_HALF_COLUMNS],
                           const uint16_t vector[CROSS_HALF_ROWS], const uint16_t *matrix) {
    ROLLED
    for (size_t first = 0; first < CROSS_HALF_COLUMNS; first += 4) {
        uint32_t strip[4] = {0};
        ROLLED
        for (size_t row = 0; row < CROSS_HALF_ROWS; row += 2, matrix += 8) {
            for (size_t i = 0; i < 2; i++) {
                for (size_t j = 0; j < 4; j++) {
                    strip[j] += (uint32_t)vector[row + i] * matrix[cross_half_place(i, j)];
                }
            }
        }
        memcpy(sums + first, strip, sizeof strip);
    }
}

#else

uint8_t *cross_sieve_triples(uint8_t *out, const uint8_t *end, const uint8_t *words,
                             size_t groups) {
    for (size_t word = 0, at = 0; word < 3 * groups && out < end; word++) {
        for (; at + 3 <= 32 * (word + 1); at += 3) {
            *out = cross_bits_at(words, at) & 7;
            out += is_accepted(*out, CROSS_Z);
        }
    }
    return out;
}

/* Doubling modulo 127 rotates seven bits. */
static uint8_t rotate(uint32_t value, uint32_t exponent) {
    return (value | value << 7) << exponent >> 7 & 127;
}

void cross_scale(uint8_t *out, const uint8_t *exponents, const uint8_t *values) {
    for (size_t j = 0; j < CROSS_PADDED(CROSS_LENGTH); j++) {
        out[j] = rotate(values[j], exponents[j]);
    }
}

void cross_scale_add(uint8_t *out, const uint8_t *exponents, const uint8_t *values, uint32_t beta) {
    for (size_t j = 0; j < CROSS_PADDED(CROSS_LENGTH); j++) {
        out[j] = reduce_once((uint32_t)rotate(beta, exponents[j]) + values[j], CROSS_P);
    }
}

#endif
