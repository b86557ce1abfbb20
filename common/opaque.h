/* A compiler that sees through a mask may branch on it, above all for a core that cannot select
 * between registers, such as the Cortex-M0+. */
#ifndef SIGM4_OPAQUE_H
#define SIGM4_OPAQUE_H

#include <stdint.h>

#include "inlining.h"

/* The same word, but the compiler no longer knows anything of it. */
static ALWAYS_INLINE uint32_t opaque(uint32_t word) {
#ifdef __GNUC__
    __asm__("" : "+r"(word));
#endif
    return word;
}

/* Likewise, on such a core alone. Elsewhere this would only stand in the way of good code. */
static ALWAYS_INLINE uint32_t unbranched(uint32_t word) {
#if defined(__thumb__) && !defined(__thumb2__)
    word = opaque(word);
#endif
    return word;
}

static ALWAYS_INLINE uint32_t top_bit(uint32_t word) {
    return unbranched(unbranched(word) >> 31);
}

#endif
