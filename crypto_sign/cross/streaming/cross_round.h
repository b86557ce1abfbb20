/* One round at a time, for signer and verifier. cross_transcript.h has the notation. */
#ifndef CROSS_ROUND_H
#define CROSS_ROUND_H

#include "cross_budget.h"
#include "cross_code.h"
#include "cross_masks.h"
#include "cross_transcript.h"
#include "cross_verify.h"

#define cross_commit CROSS_NAME(commit)
#define cross_seal CROSS_NAME(seal)
#define cross_absorb_seal CROSS_NAME(absorb_seal)
#define cross_absorb_response CROSS_NAME(absorb_response)
#define cross_answer CROSS_NAME(answer)
#define cross_replay_closed CROSS_NAME(replay_closed)

/* Must start as zeros. Calls that take a round must come in the order of the rounds. */
struct cross_rounds {
    struct sponge seals, responses; /* the long hashes of all Q, and of all y */
    struct sponge_params params;
    uint64_t salted[CROSS_SEEDED_BYTES / KECCAK_LANE_BYTES]; /* room for a seed, and the salt */
    union {                                                  /* scratch, for one step at a time */
        struct cross_reader masks;
        struct cross_mask_stream usual;
        struct cross_sums sums;
        struct {
            struct sponge sponge;
            uint8_t bytes[2 * CROSS_DIGEST_BYTES + CROSS_TAG_ROOM];
        } hash;
        uint8_t y[CROSS_Y_BYTES];
    };
    size_t closed_done;
    struct cross_kept_round *kept; /* the signer's last CROSS_KEPT_ROUNDS */
    bool kept_are_known;
    struct cross_exponents e; /* a, or d */
    struct cross_values v;    /* u, y or a syndrome */
    union {
        struct cross_exponents x;        /* the signer's */
        cross_value s[CROSS_REDUNDANCY]; /* the verifier's */
    } key;
    _Alignas(4) uint8_t committed[CROSS_COMMITTED_BYTES + CROSS_TAG_ROOM]; /* f, d, the salt */
    _Alignas(4) uint8_t h1[CROSS_DIGEST_BYTES];
    uint8_t opened[CROSS_CHALLENGE_BYTES];
    cross_value betas[CROSS_ROUNDS];
    struct cross_group group;
    struct cross_a a;
};

static inline struct cross_kept_round *cross_kept(const struct cross_rounds *rounds, size_t round) {
    size_t first = CROSS_ROUNDS - CROSS_KEPT_ROUNDS;
    return CROSS_KEPT_ROUNDS > 0 && rounds->kept != NULL && round >= first
               ? &rounds->kept[round - first]
               : NULL;
}

/* Makes `stream` that of a seed, the salt and a tag. */
static inline void cross_expand_seed(struct sponge *stream, const struct cross_rounds *rounds,
                                     const uint8_t seed[CROSS_SEED_BYTES], size_t tag) {
    sponge_absorb_around(stream, rounds->salted, seed, (uint16_t)tag, &rounds->params,
                         CROSS_SEEDED_BYTES / KECCAK_LANE_BYTES,
                         CROSS_SEED_BYTES / KECCAK_LANE_BYTES);
}

/* Given a round's seed: computes P; computes Q; computes and absorbs Q, or y. What they
 * return is valid until the next call. */
void cross_commit(uint8_t commitment[CROSS_DIGEST_BYTES], struct cross_rounds *rounds, size_t round,
                  const uint8_t seed[CROSS_SEED_BYTES]);
const uint8_t *cross_seal(struct cross_rounds *rounds, size_t round,
                          const uint8_t seed[CROSS_SEED_BYTES]);
void cross_absorb_seal(struct cross_rounds *rounds, size_t round,
                       const uint8_t seed[CROSS_SEED_BYTES]);
const uint8_t *cross_absorb_response(struct cross_rounds *rounds, size_t round,
                                     const uint8_t seed[CROSS_SEED_BYTES]);

/* Writes y and d of the next closed round to the signature. `y` is NULL unless it is at hand. */
void cross_answer(uint8_t *signature, struct cross_rounds *rounds, size_t round,
                  const uint8_t seed[CROSS_SEED_BYTES], const uint8_t *y);

/* Given the next closed round's part of the signature: computes P, and absorbs Q and y. */
enum cross_verdict cross_replay_closed(uint8_t commitment[CROSS_DIGEST_BYTES],
                                       struct cross_rounds *rounds, size_t round,
                                       struct pieces *pieces);

/* Copies bytes of the signature, which mostly lie at odd addresses. */
static inline void cross_take(uint8_t *to, struct pieces *pieces, size_t offset, size_t length) {
    const uint8_t *bytes = pieces_of_signature(pieces, offset, to, length);
    if (bytes != to) {
        copy_unaligned(to, bytes, length);
    }
}

#endif
