/* Small things that all parts of the virtual board use. */
#ifndef BITS_H
#define BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BIT(n) (UINT32_C(1) << (n))
#define FIELD(word, low, width) (((word) >> (low)) & (BIT(width) - 1))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(n) __attribute__((format(printf, n, n + 1)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER UINT64_MAX /* as a time */

/* `old` with the bits of `mask` taken from `value`. */
static inline uint32_t merged(uint32_t old, uint32_t value, uint32_t mask) {
    return (old & ~mask) | (value & mask);
}

/* SplitMix64's output function (Steele, Lea and Flood, 2014). */
static inline uint64_t mixed(uint64_t z) {
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* Word number `place` of the stream that a seed gives. */
static inline uint32_t seeded_word(uint64_t seed, uint64_t place) {
    return (uint32_t)mixed(mixed(seed) + place * UINT64_C(0x9E3779B97F4A7C15));
}

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t sooner(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* Tells contents apart, but withstands no attack. */
uint64_t digest_of(uint64_t seed, const uint8_t *bytes, size_t count);

/* Ends the process, for trouble that is the host's and not the firmware's. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

/* Zeroed. The process ends if the host has no memory left. */
void *allocate(size_t bytes);

#endif
