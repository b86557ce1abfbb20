/* Bytes at addresses that are often odd, as those in a signature are. The Cortex-M4 pays for each
 * unaligned access, and firmware may trap them, so there loops go a byte at a time. */
#ifndef SIGM4_UNALIGNED_H
#define SIGM4_UNALIGNED_H

#include "bytes.h"
#include "inlining.h"

#if defined(__ARM_ARCH_7EM__) && defined(__GNUC__)

/* The compiler will not merge an access to one with those to its neighbours. */
typedef volatile uint8_t unmerged_byte;

static inline uint32_t load_unaligned_le32(const unmerged_byte *bytes) {
    uint32_t a = bytes[0], b = bytes[1], c = bytes[2], d = bytes[3];
    return a | b << 8 | c << 16 | d << 24;
}

static inline void store_unaligned_le32(unmerged_byte *bytes, uint32_t value) {
    for (size_t i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> 8 * i);
    }
}

typedef volatile uint32_t __attribute__((may_alias)) unmerged_word;

/* Copies whole words to an aligned address, from the aligned words that hold them, and returns how
 * many bytes those were. It reads none outside the source. Times `power_of_two`, a word falls into
 * the part that completes the waiting one, and the part that waits next. */
static ALWAYS_INLINE size_t copy_by_words(unmerged_byte *to, const unmerged_byte *from,
                                          size_t length) {
    const size_t ahead = -(uintptr_t)from % 4, pairs = (length - ahead) / 8;
    uint32_t waiting = 0, power_of_two = 1;
    for (size_t i = 0; i < ahead; i++, power_of_two <<= 8) {
        waiting += *from++ * power_of_two;
    }
    const unmerged_word *source = (const unmerged_word *)(const volatile void *)from;
    unmerged_word *target = (unmerged_word *)(volatile void *)to;
    ROLLED
    for (const unmerged_word *end = source + 2 * pairs; source != end; source += 2, target += 2) {
        const uint32_t a = source[0], b = source[1];
        const uint64_t first = (uint64_t)a * power_of_two, second = (uint64_t)b * power_of_two;
        target[0] = waiting | (uint32_t)first;
        target[1] = (uint32_t)(first >> 32) | (uint32_t)second;
        waiting = (uint32_t)(second >> 32);
    }
    return 8 * pairs;
}

/* The two may overlap if `to` is the lower. */
static NOINLINE MAY_BE_UNUSED void copy_unaligned(unmerged_byte *to, const unmerged_byte *from,
                                                  size_t length) {
#ifndef __OPTIMIZE_SIZE__
    if (length >= 32 && (uintptr_t)from - (uintptr_t)to >= 4) {
        for (; (uintptr_t)to % 4 != 0; length--) {
            *to++ = *from++;
        }
        const size_t done = copy_by_words(to, from, length);
        to += done, from += done, length -= done;
    }
#endif
    ROLLED
    for (const unmerged_byte *end = from + length / 4 * 4; from != end; from += 4, to += 4) {
        uint8_t a = from[0], b = from[1], c = from[2], d = from[3];
        to[0] = a, to[1] = b, to[2] = c, to[3] = d;
    }
    for (size_t i = 0; i < length % 4; i++) {
        to[i] = from[i];
    }
}

#else

typedef uint8_t unmerged_byte;
#define load_unaligned_le32 load_le32
#define store_unaligned_le32 store_le32
#define copy_unaligned memmove

#endif
#endif
