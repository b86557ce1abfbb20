/* Vectors, and their packed form: entries of a fixed width, lowest bit first, in whole bytes. */
#ifndef CROSS_VECTORS_H
#define CROSS_VECTORS_H

#include "cross_kernels.h"
#include "unaligned.h"

#define cross_pack_values CROSS_NAME(pack_values)
#define cross_pack_exponents CROSS_NAME(pack_exponents)
#define cross_unpack_values CROSS_NAME(unpack_values)
#define cross_unpack_exponents CROSS_NAME(unpack_exponents)

#ifdef CROSS_SUBGROUP_RANK
typedef uint16_t cross_value;
#else
typedef uint8_t cross_value;
#endif

/* n values, or just the r of a syndrome */
struct cross_values {
    _Alignas(4) cross_value entries[CROSS_PADDED(CROSS_LENGTH)];
};

struct cross_exponents {
    _Alignas(4) uint8_t entries[CROSS_PADDED(CROSS_EXPONENTS)];
};

/* `count` is n or r. It is fastest if `packed` is aligned to 4. */
void cross_pack_values(uint8_t *packed, const struct cross_values *values, size_t count);

/* Writes CROSS_D_BYTES at their place in a commitment's input, behind the syndrome. */
void cross_pack_exponents(uint8_t *committed, const struct cross_exponents *exponents);

/* For public bytes. False if an entry is out of range or a spare bit is set. */
bool cross_unpack_values(struct cross_values *values, size_t count, const uint8_t *packed);
bool cross_unpack_exponents(struct cross_exponents *exponents, const uint8_t packed[CROSS_D_BYTES]);

/* The 32 bits from bit `position` on. It reads the two aligned words around them. */
static ALWAYS_INLINE uint32_t cross_bits_at(const uint8_t *words, size_t position) {
    const uint8_t *first = words + position / 32 * 4;
    return load_le32(first) >> position % 32 | load_le32(first + 4) << 1 << (31 - position % 32);
}

#endif
