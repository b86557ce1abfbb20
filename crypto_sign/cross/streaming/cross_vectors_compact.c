/* Packing and unpacking an entry at a time. Every place and count is public. */
#include "cross_vectors.h"

#if CROSS_IS_COMPACT

/* Entries of more than eight bits are halfwords. */
static NOINLINE void pack(uint8_t *packed, const void *entries, size_t count, unsigned width) {
    uint32_t waiting = 0;
    unsigned filled = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t entry =
            width > 8 ? ((const uint16_t *)entries)[i] : ((const uint8_t *)entries)[i];
        waiting |= entry << filled;
        for (filled += width; filled >= 8; filled -= 8, waiting >>= 8) {
            *packed++ = (uint8_t)waiting;
        }
    }
    if (filled > 0) {
        *packed = (uint8_t)waiting;
    }
}

static NOINLINE bool unpack(void *entries, size_t count, const uint8_t *packed, unsigned width,
                            uint32_t modulus) {
    uint32_t waiting = 0;
    unsigned filled = 0;
    bool is_valid = true;
    for (size_t i = 0; i < count; i++, filled -= width, waiting >>= width) {
        for (; filled < width; filled += 8) {
            waiting |= (uint32_t)*packed++ << filled;
        }
        const uint32_t entry = waiting & ((UINT32_C(1) << width) - 1);
        is_valid &= entry < modulus;
        if (width > 8) {
            ((uint16_t *)entries)[i] = (uint16_t)entry;
        } else {
            ((uint8_t *)entries)[i] = (uint8_t)entry;
        }
    }
    return is_valid && waiting == 0;
}

void cross_pack_values(uint8_t *packed, const struct cross_values *values, size_t count) {
    pack(packed, values->entries, count, CROSS_VALUE_BITS);
}

void cross_pack_exponents(uint8_t *committed, const struct cross_exponents *exponents) {
    pack(committed + CROSS_S_BYTES, exponents->entries, CROSS_EXPONENTS, CROSS_EXPONENT_BITS);
}

bool cross_unpack_values(struct cross_values *values, size_t count, const uint8_t *packed) {
    return unpack(values->entries, count, packed, CROSS_VALUE_BITS, CROSS_P);
}

bool cross_unpack_exponents(struct cross_exponents *exponents,
                            const uint8_t packed[CROSS_D_BYTES]) {
    return unpack(exponents->entries, CROSS_EXPONENTS, packed, CROSS_EXPONENT_BITS, CROSS_Z);
}

#endif
