/* What cross_sign.c asks of the loops, in the order that it asks. They define struct signer, with
 * its `rounds`. */
#ifndef CROSS_SIGNER_H
#define CROSS_SIGNER_H

#include "cross_keygen.h"
#include "cross_transcript.h"

struct signer;

/* Zeroes as much as the loops need to be zero. */
static inline void clear_signer(struct signer *signer);

/* Where the seed at the top of the tree goes. */
static inline uint8_t *root_of(struct signer *signer);

/* Sign, line 1. Keeps x, and gives the seed of the matrices. */
static inline void take_key(struct signer *signer, uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                            const uint8_t *sk);

/* Sign, lines 3 to 10: the first pass. Gives the top digest over every P, and leaves every Q
 * absorbed in `seals`. It may park what is public in the signature, from its path on. */
static inline void commit_rounds(uint8_t top[CROSS_DIGEST_BYTES], uint8_t *signature,
                                 struct signer *signer);

/* Sign, lines 15 to 18: the second pass. Leaves every y absorbed in `responses`, and may park too.
 */
static inline void respond_rounds(uint8_t *signature, struct signer *signer);

/* Sign, lines 20 to 25: the third pass. Draws the second challenge, and writes the signature from
 * its path on. */
static inline void open_rounds(uint8_t *signature, const uint8_t h2[CROSS_DIGEST_BYTES],
                               struct signer *signer);

#ifdef CROSS_AVX2
#include "cross_signer_avx2.h"
#else
#include "cross_signer_streaming.h"
#endif

#endif
