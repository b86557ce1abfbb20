/* A signer that keeps everything from the first pass. */
#ifndef CROSS_SIGNER_AVX2_H
#define CROSS_SIGNER_AVX2_H

#include "cross_keygen.h"
#include "cross_round_avx2.h"

struct signer {
    struct cross_rounds rounds;
    struct cross_exponents x;
    union { /* each in turn; a packed y is shorter than the masks that it comes from */
        struct cross_reader reader;
        struct cross_masks masks[CROSS_ROUNDS];
        uint8_t responses[CROSS_RESPONSES_BYTES + CROSS_SLACK];
    };
    uint8_t packed_d[CROSS_ROUNDS * CROSS_D_BYTES + CROSS_SLACK];
};

static inline void clear_signer(struct signer *signer) {
    memset(&signer->rounds.v, 0, sizeof signer->rounds.v);
}

static inline uint8_t *root_of(struct signer *signer) {
    return signer->rounds.tree.seeds[0];
}

static inline void take_key(struct signer *signer, uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                            const uint8_t *sk) {
    cross_expand_key(&signer->x, matrix_seed, sk, &signer->reader);
}

static inline void commit_rounds(uint8_t top[CROSS_DIGEST_BYTES], uint8_t *signature,
                                 struct signer *signer) {
    struct cross_rounds *rounds = &signer->rounds;
    (void)signature;
    cross_lift(&signer->x, &rounds->code);
    cross_tree_grow(&rounds->tree, rounds->salt, true);
    for (size_t first = 0; first < CROSS_ROUNDS; first += SPONGE_BATCH) {
        const size_t count =
            CROSS_ROUNDS - first < SPONGE_BATCH ? CROSS_ROUNDS - first : SPONGE_BATCH;
        uint16_t which[SPONGE_BATCH];
        for (size_t i = 0; i < SPONGE_BATCH; i++) {
            which[i] = (uint16_t)(first + i);
        }
        cross_open_seeds(signer->masks + first, rounds, which, count);
        for (size_t round = first; round < first + count; round++) {
            uint8_t *packed_d = signer->packed_d + round * CROSS_D_BYTES;
            cross_subtract_exponents(&rounds->d, &signer->x, &signer->masks[round].a);
            cross_pack_exponents(packed_d, &rounds->d);
            cross_commit(rounds, round, &signer->masks[round].u, 0, packed_d);
        }
    }
    cross_end_commitments(top, rounds);
}

static inline void respond_rounds(uint8_t *signature, struct signer *signer) {
    (void)signature;
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        cross_respond(signer->responses, &signer->rounds, round, &signer->masks[round]);
    }
    cross_absorb_responses(&signer->rounds, signer->responses);
}

static inline void open_rounds(uint8_t *signature, const uint8_t h2[CROSS_DIGEST_BYTES],
                               struct signer *signer) {
    struct cross_rounds *rounds = &signer->rounds;
    struct cross_tree *tree = &rounds->tree;
    cross_sample_opened(rounds->opened, h2);
    cross_tree_cover(tree, rounds->opened);
    cross_pad_slots(signature, CROSS_SLOTS - tree->cover_size);
    for (size_t slot = 0; slot < tree->cover_size; slot++) {
        memcpy(signature + cross_seed_place(slot), tree->seeds[tree->cover[slot]],
               CROSS_SEED_BYTES);
        memcpy(signature + cross_digest_place(slot, tree->cover_size),
               tree->digests[tree->cover[slot]], CROSS_DIGEST_BYTES);
    }
    for (size_t round = 0, index = 0; round < CROSS_ROUNDS; round++) {
        if (!rounds->opened[round]) {
            uint8_t *answer = signature + cross_answer_place(index);
            memcpy(signature + cross_seal_place(index++), rounds->each_seal[round],
                   CROSS_DIGEST_BYTES);
            memcpy(answer, signer->responses + round * CROSS_Y_BYTES, CROSS_Y_BYTES);
            memcpy(answer + CROSS_ANSWER_AT_D, signer->packed_d + round * CROSS_D_BYTES,
                   CROSS_D_BYTES);
        }
    }
}

#endif
