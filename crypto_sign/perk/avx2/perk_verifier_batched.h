/* The storage policy that derives a round's parties side by side, and keeps them for that round.
 * What a round gives to h1 and h2 waits, and is absorbed beside the next round's parties. */
#ifndef PERK_VERIFIER_BATCHED_H
#define PERK_VERIFIER_BATCHED_H

#include "perk_batch.h"

#define VERIFIER_STORAGE                                                                           \
    struct perk_batch batch;                                                                       \
    struct perk_kept_party parties[PERK_PARTIES];                                                  \
    struct sponge_long_hash long_hashes[SPONGE_LONG_HASHES];                                       \
    uint8_t vectors[SPONGE_LONG_HASH_BACKLOG + PERK_PARTIES * 2 * PERK_LENGTH];                    \
    uint8_t commitments[SPONGE_LONG_HASH_BACKLOG + (PERK_PARTIES + 1) * PERK_DIGEST_BYTES];

#include "perk_verifier.h"

_Static_assert(PERK_VERIFIER_BATCH == 1, "a second round would overwrite the commitments");

static inline void catch_up(struct verifier *verifier, size_t most) {
    for (size_t r = 0; r < SPONGE_LONG_HASHES; r++) {
        sponge_long_hash_catch_up(&verifier->long_hashes[r], most);
    }
}

static inline void add_to_h1(struct verifier *verifier, const uint8_t *commitment) {
    sponge_long_hash_add(&verifier->long_hashes[1], commitment, PERK_DIGEST_BYTES);
}

static inline void add_to_h2(struct verifier *verifier, const union perk_vector *s) {
    sponge_long_hash_add(&verifier->long_hashes[0], (const uint8_t *)s->entries, 2 * PERK_LENGTH);
}

static inline void end_rounds(struct verifier *verifier) {
    catch_up(verifier, 0);
}

static inline void begin_parties(struct verifier *verifier, const struct round *round) {
    struct perk_batch *batch = &verifier->batch;
    uint8_t *first =
        memcpy(verifier->parties[0].permutation, verifier->party.permutation, PERK_LENGTH);
    if (round->number == 0) {
        batch->long_hashes = verifier->long_hashes;
        verifier->long_hashes[0] =
            (struct sponge_long_hash){&verifier->h2, verifier->vectors, 0, 0};
        verifier->long_hashes[1] =
            (struct sponge_long_hash){&verifier->pieces->message, verifier->commitments, 0, 0};
    }
    perk_batch_derive(batch, verifier->parties, round->number, &verifier->tree, &verifier->party);
    catch_up(verifier, SPONGE_LONG_HASH_BACKLOG);
    perk_commit_party(batch->commitments[0], &verifier->party.hasher, round->number, 0,
                      perk_batch_seed(batch, 0), first);
}

static inline void recall_party(struct verifier *verifier, const struct round *round,
                                size_t index) {
    (void)round;
    perk_party_recall(&verifier->party, &verifier->parties[index]);
}

static inline const uint8_t *commitment_of(struct verifier *verifier, const struct round *round,
                                           size_t index, uint8_t room[PERK_DIGEST_BYTES]) {
    (void)round, (void)room;
    return verifier->batch.commitments[index];
}

#endif
