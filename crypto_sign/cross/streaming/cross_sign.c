/* Signing, in the three passes that the two challenges force. Each derives its seeds again. */
#include "cross_keygen.h"
#include "cross_tree.h"
#include "declassify.h"
#include "randombytes.h"
#include "wipe_stack.h"

struct signer {
    struct cross_tree tree;
    struct cross_rounds rounds;
    uint8_t salt[CROSS_DIGEST_BYTES];
#if SCRATCH_BUDGET > 0
    struct cross_kept_round kept_rounds[CROSS_KEPT_ROUNDS + 1];
    struct cross_kept_node kept_nodes[CROSS_KEPT_NODES + 1];
#endif
};

static NOINLINE void prove(uint8_t *signature, const uint8_t *message, size_t length,
                           const uint8_t *sk, struct signer *signer) {
    struct cross_rounds *rounds = &signer->rounds;
    uint8_t *h0 = signature + CROSS_AT_H0;
    uint8_t *digest = rounds->h1; /* free before the first challenge and after the last y */

#if SCRATCH_BUDGET > 0
    rounds->kept = signer->kept_rounds;
#ifdef CROSS_TREE_SLOTS
    signer->tree.kept = signer->kept_nodes;
#endif
#endif
    rounds->group.exponents_are_secret = true;
    cross_expand_key(&rounds->key.x, digest, sk, &rounds->masks);
    cross_begin_rounds(rounds, digest, signer->salt);
    memcpy(signature + CROSS_AT_SALT, signer->salt, CROSS_DIGEST_BYTES);

    cross_begin_hash(&rounds->seals);
    cross_tree_commit(h0, signature, &signer->tree, rounds);
    cross_end_hash(digest, &rounds->seals);
    cross_hash_pair(h0, h0, digest, rounds);
    DECLASSIFY_BYTES(signature, CROSS_AT_H2, "the salt and h0 are part of the signature");
    cross_derive_betas(rounds, signature, message, length);

    rounds->kept_are_known = true;
    cross_begin_hash(&rounds->responses);
    cross_tree_respond(signature, &signer->tree, rounds);
    sponge_absorb(&rounds->responses, rounds->h1, CROSS_DIGEST_BYTES);
    cross_end_hash(digest, &rounds->responses);
    DECLASSIFY_BYTES(digest, CROSS_DIGEST_BYTES, "h2 is part of the signature");
    memcpy(signature + CROSS_AT_H2, digest, CROSS_DIGEST_BYTES);

    cross_sample_opened(rounds->opened, digest, &rounds->masks);
    cross_tree_open(signature, &signer->tree, rounds);
}

static int sign(uint8_t *signature, uint8_t *moved, const uint8_t *message, size_t length,
                const uint8_t *sk) {
    struct signer signer;
    memset(&signer, 0, sizeof signer);
    /* Two calls, in this order: NIST's generator changes its key after each. */
    bool ready = randombytes(signer.tree.root, sizeof signer.tree.root) == 0 &&
                 randombytes(signer.salt, sizeof signer.salt) == 0;
    if (ready) {
        prove(signature, move_message(moved, message, length), length, sk, &signer);
    }
    wipe(&signer, sizeof signer);
    wipe_stack();
    return ready ? 0 : -1;
}

#include "signing_calls.h"
