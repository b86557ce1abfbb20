/* CROSS's uses of SHAKE. A 16-bit tag ends every input. */
#ifndef CROSS_HASH_H
#define CROSS_HASH_H

#include "cross_layout.h"
#include "sponge.h"
#include "unaligned.h"

#define cross_open_stream CROSS_NAME(open_stream)
#define cross_end_hash CROSS_NAME(end_hash)

#define CROSS_RATE (CROSS_SEED_BYTES == 16 ? SHAKE128_RATE : SHAKE256_RATE)
#define CROSS_TAG_ROOM (2 + SPONGE_PADDING_BYTES)

/* Tags below the first are the numbers of tree nodes. */
enum {
    CROSS_TAG_ROUND = 2 * CROSS_ROUNDS - 1, /* plus the round */
    CROSS_TAG_BETA = 3 * CROSS_ROUNDS - 1,
    CROSS_TAG_OPENED,
    CROSS_TAG_KEY,
    CROSS_TAG_MATRICES,
    CROSS_TAG_SECRET,
    CROSS_TAG_PARKING, /* not the specification's: nothing that it gives stays in a signature */
    CROSS_TAG_HASH = 0x8000 /* added, for a digest rather than a stream */
};

static inline size_t cross_masks_tag(size_t round) {
    return CROSS_TAG_ROUND + round;
}

/* Of both P and Q. */
static inline size_t cross_commitment_tag(size_t round) {
    return CROSS_TAG_HASH + CROSS_TAG_ROUND + round;
}

/* Absorbs input that has CROSS_TAG_ROOM bytes to spare behind it. */
static inline void cross_absorb_tagged(struct sponge *sponge, const struct sponge_params *params,
                                       uint8_t *input, size_t length, size_t tag) {
    unmerged_byte *end = input + length;
    end[0] = (uint8_t)tag, end[1] = (uint8_t)(tag >> 8);
    sponge_absorb_whole(sponge, params, NULL, 0, input, length + 2);
}

void cross_open_stream(struct sponge *stream, const uint8_t seed[CROSS_DIGEST_BYTES], size_t tag);

static inline void cross_begin_hash(struct sponge *sponge) {
    sponge_init(sponge, CROSS_RATE);
}

void cross_end_hash(uint8_t digest[CROSS_DIGEST_BYTES], struct sponge *sponge);

/* Of public bytes in two parts. The digest may take the place of either. */
static inline void cross_hash(uint8_t digest[CROSS_DIGEST_BYTES], const uint8_t *first,
                              size_t first_length, const uint8_t *second, size_t second_length) {
    struct sponge sponge;
    cross_begin_hash(&sponge);
    sponge_absorb(&sponge, first, first_length);
    sponge_absorb(&sponge, second, second_length);
    cross_end_hash(digest, &sponge);
}

#endif
