#ifndef MLDSA_KEYGEN_H
#define MLDSA_KEYGEN_H

#include "mldsa_key_packing.h"

#define mldsa_complete_keys MLDSA_NAME(complete_keys)

/* From rho, s1 and s2 in sk, this writes pk, and tr and t0 of sk. */
void mldsa_complete_keys(uint8_t *pk, uint8_t *sk);

/* 1 if no coefficient of s1 or s2 is stored as more than 2 eta, and else 0. Such a one has its top
 * bit set and another. */
static inline uint32_t mldsa_secrets_are_in_range(const uint8_t *sk) {
    /* The top bit of each of eight coefficients, which are digits in octal or in hex. */
    const uint32_t tops = MLDSA_S_BITS == 3 ? 044444444 : 0x88888888;
    uint32_t beyond = 0;
    ROLLED
    for (size_t at = MLDSA_AT_S(0); at < MLDSA_AT_S(MLDSA_SECRETS); at += MLDSA_S_BITS) {
        const uint32_t eight = load_unaligned_le32(sk + at); /* t0 follows the last */
        beyond |= eight & (eight << 1 | eight << 2 | eight << (MLDSA_S_BITS - 1));
    }
    return (uint32_t)(((uint64_t)(beyond & tops) - 1) >> 63);
}

#endif
