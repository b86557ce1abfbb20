/* A verifier that takes the opened rounds first, side by side, and then the closed ones. */
#ifndef CROSS_VERIFIER_AVX2_H
#define CROSS_VERIFIER_AVX2_H

#include "cross_round_avx2.h"
#include "cross_verify.h"

struct replay {
    struct cross_masks masks[SPONGE_BATCH];
    uint8_t responses[CROSS_RESPONSES_BYTES + CROSS_SLACK];
    uint8_t room[CRYPTO_BYTES]; /* for what a reader gives */
};

static inline void clear_verifier(struct cross_rounds *rounds, struct replay *replay) {
    (void)replay;
    memset(&rounds->v, 0, sizeof rounds->v);
}

static inline void take_public_key(struct cross_rounds *rounds,
                                   const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                                   const uint8_t salt[CROSS_DIGEST_BYTES]) {
    cross_begin_rounds(rounds, matrix_seed, salt);
    rounds->code.s = rounds->v;
}

static bool read_cover(struct cross_tree *tree, const uint8_t *signature) {
    for (size_t slot = 0; slot < tree->cover_size; slot++) {
        memcpy(tree->seeds[tree->cover[slot]], signature + cross_seed_place(slot),
               CROSS_SEED_BYTES);
        memcpy(tree->digests[tree->cover[slot]],
               signature + cross_digest_place(slot, tree->cover_size), CROSS_DIGEST_BYTES);
    }
    uint8_t any = 0;
    for (size_t slot = tree->cover_size; slot < CROSS_SLOTS; slot++) {
        any |= cross_any_bit(signature + cross_seed_place(slot), CROSS_SEED_BYTES) |
               cross_any_bit(signature + cross_unused_digest_place(slot), CROSS_DIGEST_BYTES);
    }
    return any == 0;
}

/* Verify, lines 10 to 16. */
static void replay_opened(struct replay *replay, struct cross_rounds *rounds) {
    uint16_t which[CROSS_OPENED];
    for (uint16_t round = 0, found = 0; found < CROSS_OPENED; found += rounds->opened[round++]) {
        which[found] = round;
    }
    for (size_t first = 0; first < CROSS_OPENED; first += SPONGE_BATCH) {
        const size_t count =
            CROSS_OPENED - first < SPONGE_BATCH ? CROSS_OPENED - first : SPONGE_BATCH;
        cross_open_seeds(replay->masks, rounds, which + first, count);
        for (size_t i = 0; i < count; i++) {
            cross_respond(replay->responses, rounds, which[first + i], &replay->masks[i]);
        }
    }
}

/* Verify, lines 17 to 26. */
static enum cross_verdict replay_closed(struct replay *replay, struct cross_rounds *rounds,
                                        const uint8_t *signature) {
    for (size_t round = 0, index = 0; round < CROSS_ROUNDS; round++) {
        if (rounds->opened[round]) {
            continue;
        }
        const uint8_t *y = signature + cross_answer_place(index), *d = y + CROSS_ANSWER_AT_D;
        if (!cross_unpack_values(&rounds->v, CROSS_LENGTH, y)) {
            return CROSS_MALFORMED_Y;
        }
        if (!cross_unpack_exponents(&rounds->d, d)) {
            return CROSS_MALFORMED_D;
        }
        memcpy(rounds->each_seal[round], signature + cross_seal_place(index++), CROSS_DIGEST_BYTES);
        memcpy(replay->responses + round * CROSS_Y_BYTES, y, CROSS_Y_BYTES);
        cross_lift(&rounds->d, &rounds->code);
        cross_commit(rounds, round, &rounds->v, CROSS_P - (uint32_t)rounds->betas[round], d);
    }
    return CROSS_ACCEPTED;
}

static inline enum cross_verdict replay_rounds(uint8_t top[CROSS_DIGEST_BYTES],
                                               const uint8_t h2[CROSS_DIGEST_BYTES],
                                               struct pieces *pieces, struct replay *replay,
                                               struct cross_rounds *rounds) {
    const uint8_t *signature = pieces->signature.bytes;
    if (signature == NULL) {
        pieces_read(pieces, &pieces->signature, CROSS_AT_PATH, replay->room + CROSS_AT_PATH,
                    CRYPTO_BYTES - CROSS_AT_PATH);
        signature = replay->room;
    }
    cross_sample_opened(rounds->opened, h2);
    cross_tree_cover(&rounds->tree, rounds->opened);
    if (!read_cover(&rounds->tree, signature)) {
        return CROSS_SLOT_NOT_ZERO;
    }
    cross_tree_grow(&rounds->tree, rounds->salt, false);
    replay_opened(replay, rounds);
    enum cross_verdict verdict = replay_closed(replay, rounds, signature);
    if (verdict == CROSS_ACCEPTED) {
        cross_end_commitments(top, rounds);
        cross_absorb_responses(rounds, replay->responses);
    }
    return verdict;
}

static inline uint8_t *spare_digest(struct cross_rounds *rounds) {
    return rounds->salt;
}

#endif
