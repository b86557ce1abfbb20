/* mu, the hash of a key, a context and a message (Algorithms 2, 3, 7 and 8), in a state. */
#ifndef MLDSA_MESSAGE_H
#define MLDSA_MESSAGE_H

#include "mldsa_sample.h"
#include "pieces.h"

_Static_assert(SCHEME_KEPT_BYTES == MLDSA_DIGEST_BYTES, "the state keeps tr, and then mu");

static inline void mldsa_hash_key(uint8_t tr[MLDSA_DIGEST_BYTES], const uint8_t *pk,
                                  struct sponge *sponge) {
    mldsa_begin_hash(sponge, pk, CRYPTO_PUBLICKEYBYTES);
    mldsa_end_hash(tr, MLDSA_DIGEST_BYTES, sponge);
}

/* With tr kept. It drops whatever context came before. */
static inline void mldsa_begin_message(struct pieces *pieces, const uint8_t *context,
                                       size_t length) {
    const uint8_t header[2] = {0 /* the message is not hashed beforehand */, (uint8_t)length};
    mldsa_begin_hash(&pieces->message, pieces->kept, MLDSA_DIGEST_BYTES);
    sponge_absorb(&pieces->message, header, sizeof header);
    sponge_absorb(&pieces->message, context, length);
}

static inline void mldsa_end_message(struct pieces *pieces) {
    mldsa_end_hash(pieces->kept, MLDSA_DIGEST_BYTES, &pieces->message);
}

#endif
