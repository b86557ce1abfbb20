/* Where everything lies in a key, in a signature and in the inputs that are hashed for a round. */
#ifndef CROSS_LAYOUT_H
#define CROSS_LAYOUT_H

#include "bytes.h"
#include "cross_params.h"
#include "inlining.h"

/* A public key */
#define CROSS_AT_MATRIX_SEED 0
#define CROSS_AT_SYNDROME CROSS_DIGEST_BYTES

/* What gives a node's children, or a round's masks or its seal Q: a seed, then the salt. */
#define CROSS_SEEDED_AT_SALT CROSS_SEED_BYTES
#define CROSS_SEEDED_BYTES (CROSS_SEEDED_AT_SALT + CROSS_DIGEST_BYTES)

/* What gives a round's commitment P: a syndrome, then d, then the salt. */
#define CROSS_COMMITTED_AT_D CROSS_S_BYTES
#define CROSS_COMMITTED_AT_SALT (CROSS_COMMITTED_AT_D + CROSS_D_BYTES)
#define CROSS_COMMITTED_BYTES (CROSS_COMMITTED_AT_SALT + CROSS_DIGEST_BYTES)

/* The answer of a closed round: y, then d. */
#define CROSS_ANSWER_AT_D CROSS_Y_BYTES
#define CROSS_ANSWER_BYTES (CROSS_ANSWER_AT_D + CROSS_D_BYTES)

/* Sign, line 26. Where the parts of a signature start. */
enum {
    CROSS_AT_SALT = 0,
    CROSS_AT_H0 = CROSS_AT_SALT + CROSS_DIGEST_BYTES,
    CROSS_AT_H2 = CROSS_AT_H0 + CROSS_DIGEST_BYTES,
    CROSS_AT_PATH = CROSS_AT_H2 + CROSS_DIGEST_BYTES,
    CROSS_AT_PROOF = CROSS_AT_PATH + CROSS_SLOTS * CROSS_SEED_BYTES,
    CROSS_AT_SEALS = CROSS_AT_PROOF + CROSS_SLOTS * CROSS_DIGEST_BYTES,
    CROSS_AT_ANSWERS = CROSS_AT_SEALS + CROSS_CLOSED * CROSS_DIGEST_BYTES
};

_Static_assert(CRYPTO_BYTES == CROSS_AT_ANSWERS + CROSS_CLOSED * CROSS_ANSWER_BYTES,
               "the signature's size");
_Static_assert(CRYPTO_PUBLICKEYBYTES == CROSS_AT_SYNDROME + CROSS_S_BYTES,
               "the public key is a seed and the syndrome");
_Static_assert(CRYPTO_SECRETKEYBYTES == CROSS_DIGEST_BYTES, "the secret key is a seed");

/* The nodes of the cover take slots by rising number. The path has their seeds in that order. The
 * proof has their digests likewise if the tree is flat, and otherwise in reverse. */
static ALWAYS_INLINE size_t cross_seed_place(size_t slot) {
    return CROSS_AT_PATH + slot * CROSS_SEED_BYTES;
}

static ALWAYS_INLINE size_t cross_digest_place(size_t slot, size_t cover_size) {
#ifdef CROSS_TREE_SLOTS
    return CROSS_AT_PROOF + (cover_size - 1 - slot) * CROSS_DIGEST_BYTES;
#else
    (void)cover_size;
    return CROSS_AT_PROOF + slot * CROSS_DIGEST_BYTES;
#endif
}

/* `index` counts the closed rounds before this one. */
static ALWAYS_INLINE size_t cross_seal_place(size_t index) {
    return CROSS_AT_SEALS + index * CROSS_DIGEST_BYTES;
}

static ALWAYS_INLINE size_t cross_answer_place(size_t index) {
    return CROSS_AT_ANSWERS + index * CROSS_ANSWER_BYTES;
}

/* The path and the proof end in zeros for the slots that the cover leaves `unused`. */
static ALWAYS_INLINE void cross_pad_slots(uint8_t *signature, size_t unused) {
    memset(signature + CROSS_AT_PROOF - unused * CROSS_SEED_BYTES, 0, unused * CROSS_SEED_BYTES);
    memset(signature + CROSS_AT_SEALS - unused * CROSS_DIGEST_BYTES, 0,
           unused * CROSS_DIGEST_BYTES);
}

static ALWAYS_INLINE size_t cross_unused_digest_place(size_t slot) {
    return CROSS_AT_PROOF + slot * CROSS_DIGEST_BYTES;
}

static inline uint8_t cross_any_bit(const uint8_t *bytes, size_t length) {
    uint8_t any = 0;
    for (size_t i = 0; i < length; i++) {
        any |= bytes[i];
    }
    return any;
}

#endif
