/* The hashes that signer and verifier share, and the challenge, which is public. */
#ifndef MLDSA_SAMPLE_H
#define MLDSA_SAMPLE_H

#include "mldsa_ring.h"
#include "sponge.h"

#define mldsa_begin_hash MLDSA_NAME(begin_hash)
#define mldsa_end_hash MLDSA_NAME(end_hash)
#define mldsa_sample_challenge MLDSA_NAME(sample_challenge)

/* H, which is SHAKE256. The end may be followed by more squeezing. */
void mldsa_begin_hash(struct sponge *sponge, const uint8_t *input, size_t length);
void mldsa_end_hash(uint8_t *output, size_t length, struct sponge *sponge);

/* SampleInBall (Algorithm 29), times `scale`. */
void mldsa_sample_challenge(int32_t challenge[MLDSA_N], int32_t scale,
                            const uint8_t commitment[MLDSA_COMMITMENT_BYTES],
                            struct sponge *stream);

#endif
