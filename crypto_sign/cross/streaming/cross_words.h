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

#endif
