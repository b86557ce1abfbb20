/* What comes from SHAKE256, which is all but A and B. Whether a symbol is a hole may leak: that
 * says nothing about the digits that come out. */
#ifndef QRUOV_SAMPLE_H
#define QRUOV_SAMPLE_H

#include "qruov_field.h"
#include "sponge.h"

#define qruov_open_stream QRUOV_NAME(open_stream)
#define qruov_sample QRUOV_NAME(sample)
#define qruov_derive_trapdoor QRUOV_NAME(derive_trapdoor)
#define qruov_derive_public_seed QRUOV_NAME(derive_public_seed)
#define qruov_sample_target QRUOV_NAME(sample_target)

/* S, by rows, with room for a multiple of four of them. */
struct qruov_trapdoor {
    _Alignas(4) uint8_t digits[(QRUOV_V + 3) / 4 * 4 * QRUOV_OILS + QRUOV_SLACK];
};

/* SHAKE256 of two strings, of which the second may be empty. */
void qruov_open_stream(struct sponge *stream, const uint8_t *first, size_t first_length,
                       const uint8_t *second, size_t second_length);

/* The first `count` symbols stay in their places. Holes among them take the later symbols that are
 * digits, in order, or else 0 once `budget` bytes are read. */
void qruov_sample(uint8_t *digits, size_t count, size_t budget, struct sponge *stream);

/* In the rest, `stream` is scratch. */

/* S' of KeyGen and Sign, and the public seed. */
void qruov_derive_trapdoor(struct qruov_trapdoor *trapdoor, const uint8_t sk[QRUOV_SEED_BYTES],
                           struct sponge *stream);
void qruov_derive_public_seed(uint8_t public_seed[QRUOV_PUBLIC_SEED_BYTES],
                              const uint8_t sk[QRUOV_SEED_BYTES], struct sponge *stream);

/* The digest is of the public seed and the message, which is absorbed between these two. */
static inline void qruov_begin_digest(struct sponge *message,
                                      const uint8_t public_seed[QRUOV_PUBLIC_SEED_BYTES]) {
    sponge_init(message, SHAKE256_RATE);
    sponge_absorb(message, public_seed, QRUOV_PUBLIC_SEED_BYTES);
}

static inline void qruov_end_digest(uint8_t digest[QRUOV_DIGEST_BYTES], struct sponge *message) {
    sponge_finish(message, SPONGE_SHAKE);
    sponge_squeeze(message, digest, QRUOV_DIGEST_BYTES);
}

/* The target t of Sign and Verify. */
void qruov_sample_target(uint8_t target[QRUOV_OILS], const uint8_t digest[QRUOV_DIGEST_BYTES],
                         const uint8_t salt[QRUOV_SALT_BYTES], struct sponge *stream);

#endif
