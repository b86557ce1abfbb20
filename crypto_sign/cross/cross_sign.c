/* Signing, in the three passes over the rounds that the two challenges force. */
#include "cross_signer.h"
#include "declassify.h"
#include "pieces.h"
#include "randombytes.h"
#include "wipe_stack.h"

/* Sign (Algorithm 2), with the randomness of line 2 drawn. */
static NOINLINE void prove(uint8_t *signature, struct pieces *pieces, struct signer *signer) {
    struct cross_rounds *rounds = &signer->rounds;
    uint8_t *h0 = signature + CROSS_AT_H0;
    uint8_t *digest = rounds->h1; /* free before the first challenge and after the last y */

    take_key(signer, digest, pieces->key.bytes);
    cross_begin_rounds(rounds, digest, signer->salt);
    memcpy(signature + CROSS_AT_SALT, signer->salt, CROSS_DIGEST_BYTES);

    commit_rounds(h0, signature, signer);
    cross_derive_h0(h0, h0, &rounds->seals, digest, rounds);
    DECLASSIFY_BYTES(signature, CROSS_AT_H2, "the salt and h0 are part of the signature");

    cross_end_hash(rounds->h1, &pieces->message);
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
    /* Two calls, in this order: NIST's generator changes its key after each. */
    bool ready = randombytes(root_of(&signer), CROSS_SEED_BYTES) == 0 &&
                 randombytes(signer.salt, sizeof signer.salt) == 0;
    if (ready) {
        move_message(move);
        prove(signature, pieces, &signer);
    }
    wipe(&signer, sizeof signer);
    wipe_stack();
    return ready;
}
