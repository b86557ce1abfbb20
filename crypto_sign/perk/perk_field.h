/* Arithmetic modulo 1021. */
#ifndef PERK_FIELD_H
#define PERK_FIELD_H

#include "perk_params.h"

/* x mod q for x < 2q */
static inline uint16_t perk_reduce_once(uint32_t x) {
    uint16_t less = (uint16_t)(x - PERK_Q);
    return (uint16_t)(less + (less >> 15) * PERK_Q);
}

/* x mod q for x < 2^28. As 1024 = 3 mod q, three folds leave at most 787452, 3327 and 1032. */
static inline uint16_t perk_reduce(uint32_t x) {
    x = (x & 1023) + 3 * (x >> 10);
    x = (x & 1023) + 3 * (x >> 10);
    return perk_reduce_once((x & 1023) + 3 * (x >> 10));
}

#endif
