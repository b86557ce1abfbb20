/* A verifier that makes one pass, and recomputes nothing. */
#ifndef CROSS_VERIFIER_STREAMING_H
#define CROSS_VERIFIER_STREAMING_H

#include "cross_tree.h"

struct replay {
    struct cross_tree tree;
};

static inline void clear_verifier(struct cross_rounds *rounds, struct replay *replay) {
    memset(rounds, 0, sizeof *rounds);
    memset(replay, 0, sizeof *replay);
}

static inline void take_public_key(struct cross_rounds *rounds,
                                   const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                                   const uint8_t salt[CROSS_DIGEST_BYTES]) {
    memcpy(rounds->key.s, rounds->v.entries, sizeof rounds->key.s);
    cross_begin_rounds(rounds, matrix_seed, salt);
}

static inline enum cross_verdict replay_rounds(uint8_t top[CROSS_DIGEST_BYTES],
                                               const uint8_t h2[CROSS_DIGEST_BYTES],
                                               struct pieces *pieces, struct replay *replay,
                                               struct cross_rounds *rounds) {
    cross_sample_opened(rounds->opened, h2, &rounds->masks);
    cross_begin_hash(&rounds->seals);
    cross_begin_hash(&rounds->responses);
    return cross_tree_replay(top, pieces, &replay->tree, rounds);
}

static inline uint8_t *spare_digest(struct cross_rounds *rounds) {
    return rounds->committed;
}

#endif
