#include "cross_round_avx2.h"

/* A last block that holds little of the window for u is needed once in 100,000 rounds. */
#ifndef CROSS_LIKELY_BYTES
#define CROSS_LIKELY_BYTES (CROSS_LENGTH == 251 ? 3 * CROSS_RATE : CROSS_STREAM_BYTES)
#endif
#define LIKELY_WINDOW                                                                              \
    (CROSS_LIKELY_BYTES < CROSS_STREAM_BYTES ? CROSS_LIKELY_BYTES - CROSS_WINDOW_EXPONENTS         \
                                             : CROSS_WINDOW_VALUES)

_Static_assert(CROSS_ROUNDED(CROSS_COMMITTED_BYTES + 3, CROSS_RATE) <= SPONGE_BATCH_INPUT_BYTES,
               "room for the input of P");

void cross_begin_rounds(struct cross_rounds *rounds, const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                        const uint8_t salt[CROSS_DIGEST_BYTES]) {
    cross_expand_code(&rounds->code, matrix_seed);
    memcpy(rounds->salt, salt, CROSS_DIGEST_BYTES);
    cross_begin_batch(&rounds->masking, CROSS_SEEDED_BYTES, CROSS_LIKELY_BYTES);
    cross_begin_batch(&rounds->sealing, CROSS_SEEDED_BYTES, CROSS_DIGEST_BYTES);
    cross_begin_batch(&rounds->committing, CROSS_COMMITTED_BYTES, CROSS_DIGEST_BYTES);
    memset(rounds->streams, 0, sizeof rounds->streams);
    memset(&rounds->d, 0, sizeof rounds->d);
    cross_tree_init(&rounds->tree);
}

void cross_hash_pair(uint8_t digest[CROSS_DIGEST_BYTES], const uint8_t left[CROSS_DIGEST_BYTES],
                     const uint8_t right[CROSS_DIGEST_BYTES], struct cross_rounds *rounds) {
    (void)rounds;
    cross_hash(digest, left, CROSS_DIGEST_BYTES, right, CROSS_DIGEST_BYTES);
}

void cross_open_seeds(struct cross_masks *masks, struct cross_rounds *rounds, const uint16_t *which,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *seed = rounds->tree.seeds[rounds->tree.leaves[which[i]]];
        cross_queue_seed(&rounds->masking, rounds->streams[i], seed, rounds->salt,
                         cross_masks_tag(which[i]));
        cross_queue_seed(&rounds->sealing, rounds->each_seal[which[i]], seed, rounds->salt,
                         cross_commitment_tag(which[i]));
    }
    sponge_batch_flush(&rounds->masking);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *second = rounds->streams[i] + CROSS_WINDOW_EXPONENTS;
        (void)cross_sample_exponents(masks[i].a.entries + CROSS_LIFTED, CROSS_EXPONENTS,
                                     rounds->streams[i], CROSS_WINDOW_EXPONENTS);
        if (!cross_sample_values(masks[i].u.entries, CROSS_LENGTH, second, LIKELY_WINDOW)) {
            sponge_run_jobs(&rounds->masking.jobs[i], 1, CROSS_RATE, CROSS_STREAM_BYTES, NULL);
            (void)cross_sample_values(masks[i].u.entries, CROSS_LENGTH, second,
                                      CROSS_WINDOW_VALUES);
        }
    }
    for (size_t i = 0; i < count; i++) {
        cross_lift(&masks[i].a, &rounds->code);
    }
}

void cross_commit(struct cross_rounds *rounds, size_t round, const struct cross_values *v,
                  uint32_t factor, const uint8_t packed_d[CROSS_D_BYTES]) {
    uint8_t *input =
        sponge_batch_add(&rounds->committing, rounds->tree.digests[rounds->tree.leaves[round]]);
    cross_exp_times(&rounds->v, &rounds->d, v, &rounds->code);
    cross_syndrome(&rounds->v, factor, &rounds->code);
    cross_pack_values(input, &rounds->v, CROSS_REDUNDANCY);
    memcpy(input + CROSS_COMMITTED_AT_D, packed_d, CROSS_D_BYTES);
    memcpy(input + CROSS_COMMITTED_AT_SALT, rounds->salt, CROSS_DIGEST_BYTES);
    store_le16(input + CROSS_COMMITTED_BYTES, (uint16_t)cross_commitment_tag(round));
}

void cross_end_commitments(uint8_t top[CROSS_DIGEST_BYTES], struct cross_rounds *rounds) {
    sponge_batch_flush(&rounds->sealing);
    sponge_batch_flush(&rounds->committing);
    cross_tree_fold(&rounds->tree);
    memcpy(top, rounds->tree.digests[0], CROSS_DIGEST_BYTES);
    cross_begin_hash(&rounds->seals);
    sponge_absorb(&rounds->seals, (const uint8_t *)rounds->each_seal, sizeof rounds->each_seal);
}

void cross_derive_betas(struct cross_rounds *rounds, const uint8_t head[CROSS_AT_H2]) {
    struct sponge sponge;
    cross_derive_h1(rounds->h1, &sponge, head);
    cross_sample_betas(rounds->betas, rounds->h1);
}

void cross_respond(uint8_t *responses, struct cross_rounds *rounds, size_t round,
                   const struct cross_masks *masks) {
    cross_exp_times_plus(&rounds->v, &masks->a, rounds->betas[round], &masks->u, &rounds->code);
    cross_pack_values(responses + round * CROSS_Y_BYTES, &rounds->v, CROSS_LENGTH);
}
