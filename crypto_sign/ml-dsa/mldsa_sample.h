/* The hashes and samplers that signer and verifier share. All that they sample is public. */
#ifndef MLDSA_SAMPLE_H
#define MLDSA_SAMPLE_H

#include "mldsa_ring.h"
#include "sponge.h"

#define mldsa_begin_hash MLDSA_NAME(begin_hash)
#define mldsa_end_hash MLDSA_NAME(end_hash)
#define mldsa_add_matrix_entry MLDSA_NAME(add_matrix_entry)
#define mldsa_sample_challenge MLDSA_NAME(sample_challenge)

/* H, which is SHAKE256. The end may be followed by more squeezing. */
void mldsa_begin_hash(struct sponge *sponge, const uint8_t *input, size_t length);
void mldsa_end_hash(uint8_t *output, size_t length, struct sponge *sponge);

/* Candidates come a group at a time, so this many words behind a sum are overwritten, and as many
 * behind a factor are read. */
#define MLDSA_SPARE MLDSA_GROUP
#define MLDSA_WORDS(polynomials) (MLDSA_N * (polynomials) + MLDSA_SPARE)

/* ExpandA (Algorithm 32) for one entry, which is multiplied by an NTT and added to the sum. */
void mldsa_add_matrix_entry(int32_t sum[MLDSA_WORDS(1)], const int32_t factor[MLDSA_WORDS(1)],
                            const uint8_t rho[MLDSA_SEED_BYTES], size_t row, size_t column,
                            struct sponge *stream);

/* The NTT of SampleInBall (Algorithm 29). */
void mldsa_sample_challenge(int32_t challenge[MLDSA_N],
                            const uint8_t commitment[MLDSA_COMMITMENT_BYTES],
                            struct sponge *stream);

#endif
