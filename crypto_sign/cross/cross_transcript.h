/* What signer and verifier hash, and in which order. A round's seed gives its masks a and u, and
 *
 *     d = x - a        P = H(syn(exp(d) * u), d)        Q = H(seed)        y = u + beta * exp(a)
 *
 *     exp(e) = g^lift(e), entry by entry     lift(e) = e * B followed by e; for R-SDP, just e
 *     syn(v) = v[0:k] * A + v[k:n]
 *
 * An opened round reveals its seed, a closed one d, y and Q. Seed and d together give away x. */
#ifndef CROSS_TRANSCRIPT_H
#define CROSS_TRANSCRIPT_H

#include "cross_hash.h"

#define cross_begin_rounds CROSS_NAME(begin_rounds)
#define cross_hash_pair CROSS_NAME(hash_pair)
#define cross_derive_betas CROSS_NAME(derive_betas)

/* The loops, streaming/ or avx2/, define this and the three calls below. The protocol uses its
 * digest `h1`, its vector `v`, and the sponges `seals` and `responses`. */
struct cross_rounds;

/* Expands the matrices, and copies the salt. */
void cross_begin_rounds(struct cross_rounds *rounds, const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                        const uint8_t salt[CROSS_DIGEST_BYTES]);

/* H(left, right). `digest` may be either input. */
void cross_hash_pair(uint8_t digest[CROSS_DIGEST_BYTES], const uint8_t left[CROSS_DIGEST_BYTES],
                     const uint8_t right[CROSS_DIGEST_BYTES], struct cross_rounds *rounds);

/* Sign, lines 13 and 14; Verify, lines 5 and 6. Turns `h1` from H(message) into what
 * cross_derive_h1 gives, and draws the first challenge from that. `head` is the start of the
 * signature. */
void cross_derive_betas(struct cross_rounds *rounds, const uint8_t head[CROSS_AT_H2]);

/* Sign, lines 10 and 11; Verify, lines 27 and 28: h0 = H(top, H(every Q)), where `seals` has
 * absorbed every Q. `spare` is scratch, and h0 may be either that or `top`. */
static ALWAYS_INLINE void cross_derive_h0(uint8_t h0[CROSS_DIGEST_BYTES],
                                          const uint8_t top[CROSS_DIGEST_BYTES],
                                          struct sponge *seals, uint8_t spare[CROSS_DIGEST_BYTES],
                                          struct cross_rounds *rounds) {
    cross_end_hash(spare, seals);
    cross_hash_pair(h0, top, spare, rounds);
}

/* Sign, line 13; Verify, line 5: h1 = H(H(message), h0, salt), where h1 comes as H(message).
 * `sponge` is scratch. */
static ALWAYS_INLINE void cross_derive_h1(uint8_t h1[CROSS_DIGEST_BYTES], struct sponge *sponge,
                                          const uint8_t head[CROSS_AT_H2]) {
    cross_begin_hash(sponge);
    sponge_absorb(sponge, h1, CROSS_DIGEST_BYTES);
    sponge_absorb(sponge, head + CROSS_AT_H0, CROSS_DIGEST_BYTES);
    sponge_absorb(sponge, head + CROSS_AT_SALT, CROSS_DIGEST_BYTES);
    cross_end_hash(h1, sponge);
}

/* Sign, line 19; Verify, line 29: h2 = H(every y, h1), where `responses` has absorbed every y. h2
 * may be h1. */
static ALWAYS_INLINE void cross_derive_h2(uint8_t h2[CROSS_DIGEST_BYTES], struct sponge *responses,
                                          const uint8_t h1[CROSS_DIGEST_BYTES]) {
    sponge_absorb(responses, h1, CROSS_DIGEST_BYTES);
    cross_end_hash(h2, responses);
}

#endif
