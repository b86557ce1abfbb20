#include "bit_string.h"
#include "cross_registers.h"

#define ENTRY_BYTES(width) ((width) > 8 ? 2u : 1u)
#define PACKED_REGISTER(width) (4 * (size_t)(width) / ENTRY_BYTES(width))

/* Register `at` / 32 of a vector of so many bytes, with zeros in place of the junk. */
static ALWAYS_INLINE __m256i without_junk(__m256i x, size_t at, size_t bytes) {
    return at + 32 > bytes ? _mm256_and_si256(x, cross_first_bytes(bytes - at)) : x;
}

/* Joins neighbours, then pairs and so on, until each half of the register starts with its bits. */
static ALWAYS_INLINE __m256i gather(__m256i x, int width) {
    if (width < 8) {
        x = _mm256_maddubs_epi16(_mm256_set1_epi16((short)(1 | 256 << width)), x);
    }
    const int joined = width < 8 ? 2 * width : width;
    const __m256i zero = _mm256_setzero_si256();
    x = _mm256_madd_epi16(x, _mm256_set1_epi32(1 | 65536 << joined));
    x = _mm256_blend_epi32(x, zero, 0xAA) | _mm256_slli_epi64(_mm256_srli_epi64(x, 32), 2 * joined);
    if (width > 8) { /* the second 36 bits start in the middle of byte 4 */
        __m256i upper = _mm256_slli_epi64(_mm256_unpackhi_epi64(x, zero), 4);
        return _mm256_unpacklo_epi64(x, zero) | _mm256_slli_si256(upper, 4);
    }
#define SOURCE(j) (char)((j) < width ? (j) : (j) + 8 - width)
    return _mm256_shuffle_epi8(x, _mm256_setr_epi8(CROSS_EIGHT(SOURCE, 0), CROSS_EIGHT(SOURCE, 8),
                                                   CROSS_EIGHT(SOURCE, 0), CROSS_EIGHT(SOURCE, 8)));
}

static ALWAYS_INLINE void pack(uint8_t *packed, const void *entries, size_t count, int width) {
    const size_t bytes = count * ENTRY_BYTES(width);
    FLATTENED
    for (size_t at = 0; at < bytes; at += 32, packed += PACKED_REGISTER(width)) {
        __m256i x =
            gather(without_junk(cross_load((const uint8_t *)entries + at), at, bytes), width);
        _mm_storeu_si128((void *)packed, _mm256_castsi256_si128(x));
        _mm_storeu_si128((void *)(packed + PACKED_REGISTER(width) / 2),
                         _mm256_extracti128_si256(x, 1));
    }
}

/* From a copy, because the bytes behind a signature are not ours to read. */
static ALWAYS_INLINE bool unpack(void *entries, size_t count, const uint8_t *packed, int width,
                                 int modulus) {
    const size_t bytes = count * ENTRY_BYTES(width), bits = count * (size_t)width;
    uint8_t copy[CROSS_Y_BYTES + CROSS_OVERREAD];
    memset(copy + bits / 8, 0, CROSS_OVERREAD);
    memcpy(copy, packed, BYTES_FOR_BITS(bits));
    __m256i wrong = _mm256_setzero_si256();
    FLATTENED
    for (size_t at = 0; at < bytes; at += 32) {
        __m256i x = cross_spread(copy + at / 32 * PACKED_REGISTER(width), width);
        cross_store((uint8_t *)entries + at, x);
        wrong |= width > 8 ? _mm256_cmpgt_epi16(x, _mm256_set1_epi16((short)(modulus - 1)))
                           : _mm256_cmpgt_epi8(x, _mm256_set1_epi8((char)(modulus - 1)));
    }
    return _mm256_testz_si256(wrong, wrong) && bits_padding_is_zero(packed, bits);
}

void cross_pack_values(uint8_t *packed, const struct cross_values *values, size_t count) {
    if (count == CROSS_LENGTH) {
        pack(packed, values->entries, CROSS_LENGTH, CROSS_VALUE_BITS);
    } else {
        pack(packed, values->entries, CROSS_REDUNDANCY, CROSS_VALUE_BITS);
    }
}

void cross_pack_exponents(uint8_t *packed, const struct cross_exponents *exponents) {
    pack(packed, exponents->entries + CROSS_LIFTED, CROSS_EXPONENTS, CROSS_EXPONENT_BITS);
}

bool cross_unpack_values(struct cross_values *values, size_t count, const uint8_t *packed) {
    return count == CROSS_LENGTH
               ? unpack(values->entries, CROSS_LENGTH, packed, CROSS_VALUE_BITS, CROSS_P)
               : unpack(values->entries, CROSS_REDUNDANCY, packed, CROSS_VALUE_BITS, CROSS_P);
}

bool cross_unpack_exponents(struct cross_exponents *exponents,
                            const uint8_t packed[CROSS_D_BYTES]) {
    return unpack(exponents->entries + CROSS_LIFTED, CROSS_EXPONENTS, packed, CROSS_EXPONENT_BITS,
                  CROSS_Z);
}
