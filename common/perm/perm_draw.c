/* Integers below a bound. */
#include "bytes.h"
#include "declassify.h"
#include "opaque.h"
#include "perm.h"

#ifndef PERM_SORTING_ONLY

#define EXCESS(b) 0x10000 % (b)
#define EXCESS_4(b) EXCESS(b), EXCESS(b + 1), EXCESS(b + 2), EXCESS(b + 3)
#define EXCESS_16(b) EXCESS_4(b), EXCESS_4(b + 4), EXCESS_4(b + 8), EXCESS_4(b + 12)
#define EXCESS_64(b) EXCESS_16(b), EXCESS_16(b + 16), EXCESS_16(b + 32), EXCESS_16(b + 48)
#define EXCESS_256(b) EXCESS_64(b), EXCESS_64(b + 64), EXCESS_64(b + 128), EXCESS_64(b + 192)
#define EXCESS_1024(b) EXCESS_256(b), EXCESS_256(b + 256), EXCESS_256(b + 512), EXCESS_256(b + 768)

/* 2^16 mod b, from b = 1 on. Lemire divides for it only when a low half is below b, but that
 * branch would tell something about a draw that is kept. */
static const perm_entry excess[] = {
#if PERM_LENGTH <= 256
    EXCESS_256(1)
#elif PERM_LENGTH <= 1024
    EXCESS_1024(1)
#else
    EXCESS_1024(1), EXCESS_1024(1025), EXCESS_1024(2049), EXCESS_1024(3073)
#endif
};

static ALWAYS_INLINE uint32_t bound_of(size_t k, enum perm_bounds bounds) {
    return (uint32_t)(bounds == PERM_RISING ? k + 1 : PERM_LENGTH - k);
}

static ALWAYS_INLINE size_t lemire(perm_entry *restrict draws, size_t done, enum perm_bounds bounds,
                                   const uint8_t *restrict random) {
    const uint8_t *end = random + 2 * (PERM_LENGTH - done);
    UNROLLED
    for (; random != end; random += 2) {
        uint32_t bound = bound_of(done, bounds), product = bound * load_le16(random);
        uint32_t is_rejected = top_bit((product & 0xFFFF) - excess[bound - 1]);
        DECLASSIFY(is_rejected, "a rejected candidate is thrown away");
        if (!is_rejected) {
            draws[done++] = (perm_entry)(product >> 16);
        }
    }
    return done;
}

size_t perm_draw_lemire(perm_entry draws[PERM_LENGTH], size_t done, enum perm_bounds bounds,
                        const uint8_t *random) {
    return bounds == PERM_RISING ? lemire(draws, done, PERM_RISING, random)
                                 : lemire(draws, done, PERM_FALLING, random);
}

/* All ones if a < b, for numbers below 2^15. `top` is 15: if clang knew, it would branch. */
static ALWAYS_INLINE uint16_t mask_if_below(uint16_t a, uint16_t b, unsigned top) {
    return (uint16_t) - ((uint16_t)(a - b) >> top);
}

static ALWAYS_INLINE bool bounded(perm_entry *restrict draws, enum perm_bounds bounds,
                                  const perm_entry *restrict random) {
    const volatile uint8_t hidden = 15;
    const unsigned top = hidden & 15u;
    uint16_t complete = 0xFFFF;
    for (uint16_t k = 0; k < PERM_LENGTH; k++) {
        uint16_t bound = (uint16_t)bound_of(k, bounds), mask = bound - 1;
        mask |= mask >> 1, mask |= mask >> 2, mask |= mask >> 4, mask |= mask >> 8;
        uint16_t candidate = random[k] & mask, draw = draws[k];
        draw ^= (draw ^ candidate) & mask_if_below(candidate, bound, top);
        complete &= mask_if_below(draw, bound, top);
        draws[k] = (perm_entry)draw;
    }
    return complete & 1;
}

bool perm_draw_bounded(perm_entry draws[PERM_LENGTH], size_t round, enum perm_bounds bounds,
                       const perm_entry random[PERM_LENGTH]) {
    for (size_t k = 0; round == 0 && k < PERM_LENGTH; k++) {
        draws[k] = PERM_LENGTH; /* below no bound */
    }
    return bounds == PERM_RISING ? bounded(draws, PERM_RISING, random)
                                 : bounded(draws, PERM_FALLING, random);
}

#endif
