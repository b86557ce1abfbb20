/* Packed entries are taken a word of entries at a time: four bytes, or two halfwords. After PERIOD
 * words the packed bits are at the same place in a word, so within a period every shift is a
 * constant. */
#ifndef CROSS_WORDS_H
#define CROSS_WORDS_H

#include "cross_vectors.h"

#define MASK(width) ((UINT32_C(1) << (width)) - 1)
#define PER_WORD(width) ((width) > 8 ? 2u : 4u)
#define STEP(width) (PER_WORD(width) * (width))
#define PERIOD(width) ((width) > 8 ? 16u : 8u)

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

#endif
