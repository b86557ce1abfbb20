/* Verification. Everything here is public. */
#include "cross_verify.h"

#include "cross_verifier.h"

_Static_assert(CROSS_AT_PATH <= sizeof(struct sponge), "room for the salt, h0 and h2");

void scheme_begin_verifying(struct pieces *pieces) {
    cross_begin_hash(&pieces->message);
}

/* Verify (Algorithm 3), from where the message is hashed. */
NOINLINE int scheme_verify(struct pieces *pieces) {
    struct cross_rounds rounds;
    struct replay replay;
    uint8_t top[CROSS_DIGEST_BYTES], *digest = spare_digest(&rounds);
    const uint8_t *pk = pieces->key.bytes;
    clear_verifier(&rounds, &replay);
    if (!cross_unpack_values(&rounds.v, CROSS_REDUNDANCY, pk + CROSS_AT_SYNDROME)) {
        return CROSS_MALFORMED_KEY;
    }
    cross_end_hash(rounds.h1, &pieces->message);
    const uint8_t *head = pieces_of_signature(pieces, 0, pieces->spare, CROSS_AT_PATH);
    take_public_key(&rounds, pk + CROSS_AT_MATRIX_SEED, head + CROSS_AT_SALT);
    cross_derive_betas(&rounds, head);
    enum cross_verdict verdict = replay_rounds(top, head + CROSS_AT_H2, pieces, &replay, &rounds);
    if (verdict != CROSS_ACCEPTED) {
        return verdict;
    }
    cross_derive_h0(digest, top, &rounds.seals, digest, &rounds);
    if (memcmp(digest, head + CROSS_AT_H0, CROSS_DIGEST_BYTES) != 0) {
        return CROSS_WRONG_H0;
    }
    cross_derive_h2(digest, &rounds.responses, rounds.h1);
    return memcmp(digest, head + CROSS_AT_H2, CROSS_DIGEST_BYTES) == 0 ? CROSS_ACCEPTED
                                                                       : CROSS_WRONG_H2;
}

/* Whatever it reads goes into room that is idle anyway. */
int scheme_verify_by_reader(struct pieces *pieces) {
    return scheme_verify(pieces);
}
