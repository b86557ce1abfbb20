/* Vectors in whole words. Packing is fastest to an address that is aligned to 4. */
#ifndef CROSS_VECTORS_H
#define CROSS_VECTORS_H

#include "cross_kernels.h"
#include "cross_packing.h"
#include "multiply.h"
#include "unaligned.h"

/* At -Os, the unrolled kernels that pack and sample go unused, and the linker drops them. */
#ifdef __OPTIMIZE_SIZE__
#define CROSS_IS_COMPACT 1
#else
#define CROSS_IS_COMPACT 0
#endif

/* A vector has room for the spare candidates that a sampler writes behind it. */
#define CROSS_SPARE_EXPONENTS                                                                      \
    (CROSS_EXPONENT_BITS == 3 ? CROSS_MOST_TRIPLES_BEYOND : CROSS_SPARES(CROSS_EXPONENTS))

struct cross_values {
    _Alignas(4) cross_value entries[CROSS_PADDED(CROSS_USUAL_VALUES)];
};

struct cross_exponents {
    _Alignas(4) uint8_t entries[CROSS_PADDED(CROSS_EXPONENTS + CROSS_SPARE_EXPONENTS)];
};

/* Writes CROSS_D_BYTES at their place in a commitment's input, behind the syndrome. */
void cross_pack_exponents(uint8_t *committed, const struct cross_exponents *exponents);

/* x mod p or z, for x < 2^24.5. The reciprocal is too large by 111/127 or 154/509, so the
 * product is off by less than 1 / modulus, and the quotient is exact. */
static ALWAYS_INLINE uint32_t cross_reduce(uint32_t x, uint32_t modulus) {
    return x - modulus * high_product(x, UINT32_MAX / modulus + 1);
}

#ifdef CROSS_SUBGROUP_RANK
static ALWAYS_INLINE uint32_t cross_lifted(const struct cross_lift *lift, size_t j) {
    return j < CROSS_LIFTED ? cross_reduce(lift->sums[j], CROSS_Z)
                            : lift->exponents[j - CROSS_LIFTED];
}
#endif

/* The 32 bits from bit `position` on. It reads the two aligned words around them. */
static ALWAYS_INLINE uint32_t cross_bits_at(const uint8_t *words, size_t position) {
    const uint8_t *first = words + position / 32 * 4;
    return load_le32(first) >> position % 32 | load_le32(first + 4) << 1 << (31 - position % 32);
}

#endif
