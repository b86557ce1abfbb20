/* What cross_verify.c asks of the loops. They define struct replay, with what a verifier needs
 * besides its rounds. */
#ifndef CROSS_VERIFIER_H
#define CROSS_VERIFIER_H

#include "cross_transcript.h"
#include "cross_verify.h"

struct replay;

/* Zeroes as much as the loops need to be zero. */
static inline void clear_verifier(struct cross_rounds *rounds, struct replay *replay);

/* Verify, lines 1 to 3. Begins the rounds, and keeps the syndrome that is in their `v`. */
static inline void take_public_key(struct cross_rounds *rounds,
                                   const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                                   const uint8_t salt[CROSS_DIGEST_BYTES]);

/* Verify, lines 7 to 27. Draws the second challenge from h2, and goes through every
 * round, taking the signature from its path on. Gives the top digest over every P, and leaves every
 * Q absorbed in `seals` and every y in `responses`. */
static inline enum cross_verdict replay_rounds(uint8_t top[CROSS_DIGEST_BYTES],
                                               const uint8_t h2[CROSS_DIGEST_BYTES],
                                               struct pieces *pieces, struct replay *replay,
                                               struct cross_rounds *rounds);

/* Room that is free after the replay. */
static inline uint8_t *spare_digest(struct cross_rounds *rounds);

#ifdef CROSS_AVX2
#include "cross_verifier_avx2.h"
#else
#include "cross_verifier_streaming.h"
#endif

#endif
