/* A signer whose three passes each derive their seeds again, unless scratch keeps them. */
#ifndef CROSS_SIGNER_STREAMING_H
#define CROSS_SIGNER_STREAMING_H

#include "cross_keygen.h"
#include "cross_tree.h"

struct signer {
    struct cross_tree tree;
    struct cross_rounds rounds;
#if SCRATCH_BUDGET > 0
    struct cross_kept_round kept_rounds[CROSS_KEPT_ROUNDS + 1];
    struct cross_kept_node kept_nodes[CROSS_KEPT_NODES + 1];
#endif
};

static inline void clear_signer(struct signer *signer) {
    memset(signer, 0, sizeof *signer);
}

static inline uint8_t *root_of(struct signer *signer) {
    return signer->tree.root;
}

static inline void take_key(struct signer *signer, uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                            const uint8_t *sk) {
    struct cross_rounds *rounds = &signer->rounds;
#if SCRATCH_BUDGET > 0
    rounds->kept = signer->kept_rounds;
#ifdef CROSS_TREE_SLOTS
    signer->tree.kept = signer->kept_nodes;
#endif
#endif
    rounds->group.exponents_are_secret = true;
    cross_expand_key(&rounds->key.x, matrix_seed, sk, &rounds->masks);
}

static inline void commit_rounds(uint8_t top[CROSS_DIGEST_BYTES], uint8_t *signature,
                                 struct signer *signer) {
    cross_begin_hash(&signer->rounds.seals);
    cross_tree_commit(top, signature, &signer->tree, &signer->rounds);
}

static inline void respond_rounds(uint8_t *signature, struct signer *signer) {
    signer->rounds.kept_are_known = true;
    cross_begin_hash(&signer->rounds.responses);
    cross_tree_respond(signature, &signer->tree, &signer->rounds);
}

static inline void open_rounds(uint8_t *signature, const uint8_t h2[CROSS_DIGEST_BYTES],
                               struct signer *signer) {
    cross_sample_opened(signer->rounds.opened, h2, &signer->rounds.masks);
    cross_tree_open(signature, &signer->tree, &signer->rounds);
}

#endif
