/* Products of 64 bits, in a time that does not depend on the operands. A plain one would: the long
 * multiplications of a Cortex-M3 end early, and on a Cortex-M0+ or M23 the compiler's routine
 * branches. So only the cores that are known to be safe get those. The others multiply halves. */
#ifndef SIGM4_MULTIPLY_H
#define SIGM4_MULTIPLY_H

#include <stdint.h>

#include "opaque.h"

#if !defined(SIGM4_MULTIPLY_BY_HALVES) &&                                                          \
    (UINTPTR_MAX > UINT32_MAX || (defined(__ARM_FEATURE_DSP) && defined(__thumb2__)))

static ALWAYS_INLINE uint64_t long_product(uint32_t a, uint32_t b) {
    return (uint64_t)a * b;
}

static ALWAYS_INLINE int64_t signed_long_product(int32_t a, int32_t b) {
    return (int64_t)a * b;
}

/* Modulo 2^64. */
static ALWAYS_INLINE uint64_t wrapped_product(uint32_t a, uint64_t b) {
    return a * b;
}

#else

/* No sum overflows, since (2^16 - 1)^2 + 2 (2^16 - 1) < 2^32. One half is opaque, lest the
 * compiler put a long multiplication together again. */
static inline uint64_t long_product(uint32_t a, uint32_t b) {
    const uint32_t a0 = a & 0xFFFF, a1 = opaque(a >> 16), b0 = b & 0xFFFF, b1 = b >> 16;
    const uint32_t middle = a1 * b0 + (a0 * b0 >> 16), other = a0 * b1 + (middle & 0xFFFF);
    return (uint64_t)(a1 * b1 + (middle >> 16) + (other >> 16)) << 32 | (uint32_t)(a * b);
}

/* As an unsigned word, a negative factor is too large by 2^32. */
static inline int64_t signed_long_product(int32_t a, int32_t b) {
    const uint32_t x = (uint32_t)a, y = (uint32_t)b;
    const uint32_t excess = (opaque(0 - (x >> 31)) & y) + (opaque(0 - (y >> 31)) & x);
    return (int64_t)(long_product(x, y) - ((uint64_t)excess << 32));
}

static inline uint64_t wrapped_product(uint32_t a, uint64_t b) {
    return long_product(a, (uint32_t)b) + ((uint64_t)opaque(a * (uint32_t)(b >> 32)) << 32);
}

#endif

static ALWAYS_INLINE uint32_t high_product(uint32_t a, uint32_t b) {
    return (uint32_t)(long_product(a, b) >> 32);
}

#endif
