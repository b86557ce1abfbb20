/* Rounds in batches, for signer and verifier. cross_transcript.h has the notation. */
#ifndef CROSS_ROUND_AVX2_H
#define CROSS_ROUND_AVX2_H

#include "cross_code_avx2.h"
#include "cross_sample_avx2.h"
#include "cross_transcript.h"
#include "cross_tree_avx2.h"

#define cross_open_seeds CROSS_NAME(open_seeds)
#define cross_commit CROSS_NAME(commit)
#define cross_end_commitments CROSS_NAME(end_commitments)
#define cross_respond CROSS_NAME(respond)

#define CROSS_STREAM_BYTES CROSS_ROUNDED(CROSS_WINDOW_EXPONENTS + CROSS_WINDOW_VALUES, 8)
#define CROSS_RESPONSES_BYTES (CROSS_ROUNDS * CROSS_Y_BYTES)

struct cross_masks {
    struct cross_exponents a;
    struct cross_values u;
};

struct cross_rounds {
    struct cross_code code;
    struct cross_tree tree;
    struct sponge_batch masking, sealing, committing;
    union {
        uint8_t streams[SPONGE_BATCH][CROSS_STREAM_BYTES + CROSS_OVERREAD];
        struct { /* once every mask is derived */
            struct sponge seals, responses;
        };
    };
    struct cross_exponents d;
    struct cross_values v; /* scratch */
    uint8_t salt[CROSS_DIGEST_BYTES], h1[CROSS_DIGEST_BYTES],
        each_seal[CROSS_ROUNDS][CROSS_DIGEST_BYTES];
    cross_value betas[CROSS_ROUNDS + CROSS_SLACK];
    bool opened[CROSS_ROUNDS];
};

/* Sign, line 5 and cmt_1; Verify, lines 11 to 13. Derives the masks of up to SPONGE_BATCH rounds,
 * and queues their Q. */
void cross_open_seeds(struct cross_masks *masks, struct cross_rounds *rounds, const uint16_t *which,
                      size_t count);

/* Sign, lines 6 to 9; Verify, lines 22 to 26. Queues P, of syn(exp(d) * v) + factor * s and of d as
 * it is packed. */
void cross_commit(struct cross_rounds *rounds, size_t round, const struct cross_values *v,
                  uint32_t factor, const uint8_t packed_d[CROSS_D_BYTES]);

/* Gives the top digest and absorbs every Q, once each P and Q is there, queued or under the cover.
 */
void cross_end_commitments(uint8_t top[CROSS_DIGEST_BYTES], struct cross_rounds *rounds);

/* Sign, lines 16 to 18; Verify, lines 14 to 16. Packs y at its place among all, and overwrites the
 * CROSS_SLACK bytes behind it. */
void cross_respond(uint8_t *responses, struct cross_rounds *rounds, size_t round,
                   const struct cross_masks *masks);

static inline void cross_absorb_responses(struct cross_rounds *rounds, const uint8_t *responses) {
    cross_begin_hash(&rounds->responses);
    sponge_absorb(&rounds->responses, responses, CROSS_RESPONSES_BYTES);
}

#endif
