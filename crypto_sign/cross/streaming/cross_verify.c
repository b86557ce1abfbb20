/* Verification, in one pass that recomputes nothing. Everything here is public. */
#include "cross_verify.h"

#include "cross_tree.h"

enum cross_verdict cross_verify(const uint8_t *signature, size_t signature_length,
                                const uint8_t *message, size_t length, const uint8_t *pk) {
    struct cross_rounds rounds;
    struct cross_tree tree;
    uint8_t top[CROSS_DIGEST_BYTES], *digest = rounds.committed; /* free after the rounds */
    if (signature_length != CRYPTO_BYTES) {
        return CROSS_WRONG_LENGTH;
    }
    memset(&rounds, 0, sizeof rounds);
    memset(&tree, 0, sizeof tree);
    if (!cross_unpack_values(&rounds.v, CROSS_REDUNDANCY, pk + CROSS_DIGEST_BYTES)) {
        return CROSS_MALFORMED_KEY;
    }
    memcpy(rounds.key.s, rounds.v.entries, sizeof rounds.key.s);
    cross_begin_rounds(&rounds, pk, signature + CROSS_AT_SALT);
    cross_derive_betas(&rounds, signature, message, length);
    cross_sample_opened(rounds.opened, signature + CROSS_AT_H2, &rounds.masks);

    cross_begin_hash(&rounds.seals);
    cross_begin_hash(&rounds.responses);
    enum cross_verdict verdict = cross_tree_replay(top, signature, &tree, &rounds);
    if (verdict != CROSS_ACCEPTED) {
        return verdict;
    }
    cross_end_hash(digest, &rounds.seals);
    cross_hash_pair(digest, top, digest, &rounds);
    if (memcmp(digest, signature + CROSS_AT_H0, CROSS_DIGEST_BYTES) != 0) {
        return CROSS_WRONG_H0;
    }
    sponge_absorb(&rounds.responses, rounds.h1, CROSS_DIGEST_BYTES);
    cross_end_hash(digest, &rounds.responses);
    return memcmp(digest, signature + CROSS_AT_H2, CROSS_DIGEST_BYTES) == 0 ? CROSS_ACCEPTED
                                                                            : CROSS_WRONG_H2;
}

#define SCHEME_VERDICT cross_verify
#include "verifying_calls.h"
