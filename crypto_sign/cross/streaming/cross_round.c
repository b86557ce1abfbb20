#include "cross_round.h"

void cross_begin_rounds(struct cross_rounds *rounds, const uint8_t matrix_seed[CROSS_DIGEST_BYTES],
                        const uint8_t salt[CROSS_DIGEST_BYTES]) {
    rounds->group.sums = &rounds->sums;
    cross_begin_code(&rounds->group, matrix_seed, &rounds->masks);
    cross_sample_a(&rounds->a, &rounds->masks);
    sponge_prepare(&rounds->params, &rounds->hash.sponge, CROSS_RATE, SPONGE_SHAKE);
    memset(rounds->committed, 0, CROSS_SEEDED_AT_SALT);
    memcpy(rounds->committed + CROSS_SEEDED_AT_SALT, salt, CROSS_DIGEST_BYTES);
    sponge_prepare_prefix(rounds->salted, &rounds->hash.sponge, rounds->committed,
                          CROSS_SEEDED_BYTES / KECCAK_LANE_BYTES);
    memcpy(rounds->committed + CROSS_COMMITTED_AT_SALT, salt, CROSS_DIGEST_BYTES);
}

void cross_hash_pair(uint8_t digest[CROSS_DIGEST_BYTES], const uint8_t left[CROSS_DIGEST_BYTES],
                     const uint8_t right[CROSS_DIGEST_BYTES], struct cross_rounds *rounds) {
    memcpy(rounds->hash.bytes, left, CROSS_DIGEST_BYTES);
    memcpy(rounds->hash.bytes + CROSS_DIGEST_BYTES, right, CROSS_DIGEST_BYTES);
    cross_absorb_tagged(&rounds->hash.sponge, &rounds->params, rounds->hash.bytes,
                        2 * CROSS_DIGEST_BYTES, CROSS_TAG_HASH);
    sponge_digest(&rounds->hash.sponge, digest, CROSS_DIGEST_BYTES);
}

void cross_derive_betas(struct cross_rounds *rounds, const uint8_t head[CROSS_AT_H2]) {
    cross_derive_h1(rounds->h1, &rounds->hash.sponge, head);
    cross_sample_betas(rounds->betas, rounds->h1, &rounds->masks);
}

/* Takes any number of rejections, and any end of a window. */
static NOINLINE void sample_rare_masks(struct cross_rounds *rounds, size_t round,
                                       const uint8_t *seed, bool wants_u) {
    struct cross_reader *reader = &rounds->masks;
    cross_expand_seed(&reader->sponge, rounds, seed, cross_masks_tag(round));
    cross_reader_start(reader, CROSS_WINDOW_EXPONENTS, CROSS_WINDOW_VALUES);
    cross_sample_exponents(rounds->e.entries, CROSS_EXPONENTS, reader);
    if (wants_u) {
        cross_reader_next_window(reader);
        cross_sample_values(rounds->v.entries, CROSS_LENGTH, reader);
    }
}

static ALWAYS_INLINE bool try_usual_masks(struct cross_rounds *rounds, size_t round,
                                          const uint8_t *seed, bool wants_u) {
    cross_expand_seed(&rounds->usual.sponge, rounds, seed, cross_masks_tag(round));
    return cross_sample_usual_masks(&rounds->e, wants_u ? &rounds->v : NULL, &rounds->usual);
}

/* Sign, line 5; Verify, line 12. Sets e to a and, if it is wanted, v to u. */
static void sample_masks(struct cross_rounds *rounds, size_t round, const uint8_t *seed,
                         bool wants_u) {
    struct cross_kept_round *kept = cross_kept(rounds, round);
    if (kept != NULL && rounds->kept_are_known) {
        memcpy(rounds->e.entries, kept->a, sizeof kept->a);
        memcpy(rounds->v.entries, kept->u, sizeof kept->u);
        return;
    }
    if (CROSS_IS_COMPACT || !try_usual_masks(rounds, round, seed, wants_u)) {
        sample_rare_masks(rounds, round, seed, wants_u);
    }
    if (wants_u && kept != NULL) {
        memcpy(kept->a, rounds->e.entries, sizeof kept->a);
        memcpy(kept->u, rounds->v.entries, sizeof kept->u);
    }
}

/* cmt_1 of Sign, line 9, and of Verify, line 11. */
const uint8_t *cross_seal(struct cross_rounds *rounds, size_t round,
                          const uint8_t seed[CROSS_SEED_BYTES]) {
    uint8_t *digest = rounds->hash.bytes;
#ifdef CROSS_TREE_SLOTS
    struct cross_kept_round *kept = cross_kept(rounds, round);
    digest = kept != NULL ? kept->seal : digest;
    if (kept != NULL && rounds->kept_are_known) {
        return digest;
    }
#endif
    cross_expand_seed(&rounds->hash.sponge, rounds, seed, cross_commitment_tag(round));
    sponge_digest(&rounds->hash.sponge, digest, CROSS_DIGEST_BYTES);
    return digest;
}

/* Sign, lines 16 to 18; Verify, lines 13 to 16. */
static const uint8_t *respond(struct cross_rounds *rounds, size_t round, const uint8_t *seed) {
    sample_masks(rounds, round, seed, true);
    cross_exp_times_plus(&rounds->v, &rounds->e, rounds->betas[round], &rounds->v, &rounds->group);
    cross_pack_values(rounds->y, &rounds->v, CROSS_LENGTH);
    return rounds->y;
}

/* Replaces a by d, and packs that. */
static void derive_d(struct cross_rounds *rounds) {
    cross_subtract_exponents(rounds->e.entries, rounds->key.x.entries, rounds->e.entries);
    cross_pack_exponents(rounds->committed, &rounds->e);
}

/* With the syndrome in `v`, and d packed in `committed`. */
static void hash_commitment(uint8_t *commitment, struct cross_rounds *rounds, size_t round) {
    cross_pack_values(rounds->committed, &rounds->v, CROSS_REDUNDANCY);
    cross_absorb_tagged(&rounds->hash.sponge, &rounds->params, rounds->committed,
                        CROSS_COMMITTED_BYTES, cross_commitment_tag(round));
    sponge_digest(&rounds->hash.sponge, commitment, CROSS_DIGEST_BYTES);
}

/* Sign, lines 5 to 9, for cmt_0. */
void cross_commit(uint8_t commitment[CROSS_DIGEST_BYTES], struct cross_rounds *rounds, size_t round,
                  const uint8_t seed[CROSS_SEED_BYTES]) {
    sample_masks(rounds, round, seed, true);
    derive_d(rounds);
    cross_exp_times(&rounds->v, &rounds->e, &rounds->v, &rounds->group);
    cross_syndrome(&rounds->v, &rounds->a, &rounds->sums);
    hash_commitment(commitment, rounds, round);
}

void cross_absorb_seal(struct cross_rounds *rounds, size_t round,
                       const uint8_t seed[CROSS_SEED_BYTES]) {
    if (cross_kept(rounds, round) != NULL) {
        sponge_absorb(&rounds->seals, cross_seal(rounds, round, seed), CROSS_DIGEST_BYTES);
        return;
    }
    cross_expand_seed(&rounds->hash.sponge, rounds, seed, cross_commitment_tag(round));
    sponge_absorb_digest(&rounds->seals, &rounds->hash.sponge, CROSS_DIGEST_BYTES);
}

const uint8_t *cross_absorb_response(struct cross_rounds *rounds, size_t round,
                                     const uint8_t seed[CROSS_SEED_BYTES]) {
    const uint8_t *y = respond(rounds, round, seed);
    sponge_absorb(&rounds->responses, y, CROSS_Y_BYTES);
    return y;
}

/* Sign, line 25. */
void cross_answer(uint8_t *signature, struct cross_rounds *rounds, size_t round,
                  const uint8_t seed[CROSS_SEED_BYTES], const uint8_t *y) {
    uint8_t *answer = signature + cross_answer_place(rounds->closed_done++);
    if (y == NULL) {
        y = respond(rounds, round, seed);
    } else {
        sample_masks(rounds, round, seed, false);
    }
    copy_unaligned(answer, y, CROSS_Y_BYTES);
    derive_d(rounds);
    copy_unaligned(answer + CROSS_ANSWER_AT_D, rounds->committed + CROSS_COMMITTED_AT_D,
                   CROSS_D_BYTES);
}

/* Verify, lines 18 to 26. */
enum cross_verdict cross_replay_closed(uint8_t commitment[CROSS_DIGEST_BYTES],
                                       struct cross_rounds *rounds, size_t round,
                                       struct pieces *pieces) {
    const size_t index = rounds->closed_done++, answer = cross_answer_place(index);
    const uint8_t *y = pieces_of_signature(pieces, answer, rounds->y, CROSS_Y_BYTES);
    uint8_t *d = rounds->committed + CROSS_COMMITTED_AT_D;
    if (!cross_unpack_values(&rounds->v, CROSS_LENGTH, y)) {
        return CROSS_MALFORMED_Y;
    }
    sponge_absorb(&rounds->responses, y, CROSS_Y_BYTES);
    cross_take(d, pieces, answer + CROSS_ANSWER_AT_D, CROSS_D_BYTES);
    if (!cross_unpack_exponents(&rounds->e, d)) {
        return CROSS_MALFORMED_D;
    }
    sponge_absorb(&rounds->seals,
                  pieces_of_signature(pieces, cross_seal_place(index), rounds->hash.bytes,
                                      CROSS_DIGEST_BYTES),
                  CROSS_DIGEST_BYTES);

    /* syn(exp(d) * y) - beta * s. */
    cross_exp_times(&rounds->v, &rounds->e, &rounds->v, &rounds->group);
    cross_syndrome_plus(&rounds->v, &rounds->a, &rounds->sums, CROSS_P - rounds->betas[round],
                        rounds->key.s);
    hash_commitment(commitment, rounds, round);
    return CROSS_ACCEPTED;
}
