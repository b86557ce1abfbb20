/* Signing, in the three passes over the rounds that the two challenges force. */
#include "cross_signer.h"
#include "declassify.h"
#include "pieces.h"
#include "randombytes.h"
#include "wipe_stack.h"

/* What lies in the state's spare bytes once the message is hashed. */
enum {
    AT_ROOT = 0,
    AT_SALT = AT_ROOT + CROSS_SEED_BYTES,
    AT_MESSAGE_DIGEST = AT_SALT + CROSS_DIGEST_BYTES
};

_Static_assert(AT_MESSAGE_DIGEST + CROSS_DIGEST_BYTES <= sizeof(struct sponge), "they fit");

/* Sign, line 2. Two calls, in this order: NIST's generator changes its key after each. */
static NOINLINE bool draw(struct pieces *pieces, struct signer *signer) {
    struct cross_rounds *rounds = &signer->rounds;
    uint8_t *spare = pieces->spare;
    cross_end_hash(rounds->h1, &pieces->message);
    memcpy(spare + AT_MESSAGE_DIGEST, rounds->h1, CROSS_DIGEST_BYTES);
    if (pieces_draw(pieces, spare + AT_ROOT, CROSS_SEED_BYTES) != 0 ||
        pieces_draw(pieces, spare + AT_SALT, CROSS_DIGEST_BYTES) != 0) {
        return false;
    }
    pieces_hedge(spare, AT_MESSAGE_DIGEST, pieces->key.bytes, rounds->h1, CROSS_DIGEST_BYTES,
                 &rounds->seals);
    DECLASSIFY_BYTES(spare + AT_SALT, CROSS_DIGEST_BYTES, "the salt is part of the signature");
    memcpy(root_of(signer), spare + AT_ROOT, CROSS_SEED_BYTES);
    return true;
}

/* The rest of Sign (Algorithm 2). */
static NOINLINE void prove(uint8_t *signature, struct pieces *pieces, struct signer *signer) {
    struct cross_rounds *rounds = &signer->rounds;
    uint8_t *h0 = signature + CROSS_AT_H0;
    uint8_t *digest = rounds->h1; /* free before the first challenge and after the last y */

    take_key(signer, digest, pieces->key.bytes);
    cross_begin_rounds(rounds, digest, pieces->spare + AT_SALT);
    memcpy(signature + CROSS_AT_SALT, pieces->spare + AT_SALT, CROSS_DIGEST_BYTES);

    commit_rounds(h0, signature, signer);
    DECLASSIFY_BYTES(h0, CROSS_DIGEST_BYTES, "a verifier computes the top digest too");
    cross_derive_h0(h0, h0, &rounds->seals, digest, rounds);
    DECLASSIFY_BYTES(h0, CROSS_DIGEST_BYTES, "h0 is part of the signature");

    memcpy(rounds->h1, pieces->spare + AT_MESSAGE_DIGEST, CROSS_DIGEST_BYTES);
    cross_derive_betas(rounds, signature);
    respond_rounds(signature, signer);

    cross_derive_h2(digest, &rounds->responses, rounds->h1);
    DECLASSIFY_BYTES(digest, CROSS_DIGEST_BYTES, "h2 is part of the signature");
    memcpy(signature + CROSS_AT_H2, digest, CROSS_DIGEST_BYTES);
    open_rounds(signature, digest, signer);
}

bool scheme_begin_signing(struct pieces *pieces) {
    cross_begin_hash(&pieces->message);
    return true;
}

bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    struct signer signer;
    clear_signer(&signer);
    const bool ready = !pieces_is_in_stack(pieces, signature, &signer) && draw(pieces, &signer);
    if (ready) {
        move_message(move);
        prove(signature, pieces, &signer);
    }
    wipe(&signer, sizeof signer);
    wipe_stack();
    return ready;
}
