/* The storage policy that derives a round's parties side by side, and keeps them all. It keeps no
 * tree and no commitment, as the last pass needs only one path and one commitment of each round. */
#ifndef PERK_SIGNER_BATCHED_H
#define PERK_SIGNER_BATCHED_H

#include "perk_batch.h"

#define KEEPS_KAPPAS 0
#define SIGNER_STORAGE                                                                             \
    struct perk_batch batch;                                                                       \
    struct perk_kept_party parties[PERK_ROUNDS][PERK_PARTIES];

#include "perk_signer.h"

static inline struct perk_children *kept_tree(struct signer *signer) {
    (void)signer;
    return NULL;
}

__attribute__((returns_nonnull)) static inline struct perk_kept_party *
kept_party(struct signer *signer, size_t index) {
    return &signer->parties[signer->round][index];
}

static inline const uint8_t *kept_commitment(struct signer *signer, size_t index) {
    (void)signer, (void)index;
    return NULL;
}

static struct perk_vectors commit_parties(struct signer *signer) {
    struct perk_party *party = &signer->party;
    struct perk_batch *batch = &signer->batch;
    struct perk_kept_party *parties = signer->parties[signer->round];
    batch->long_hashes = NULL;
    perk_batch_derive(batch, parties, signer->round, &signer->tree, party);
    perk_batch_compose(signer->vectors, party->permutation, parties, &party->sorter.scratch);
    perm_compose(signer->first, party->permutation, signer->pi, party->method,
                 &party->sorter.scratch);
    memcpy(parties[0].permutation, signer->first, PERK_LENGTH);
    perk_commit_party(batch->commitments[0], &party->hasher, signer->round, 0,
                      perk_batch_seed(batch, 0), signer->first);
    for (size_t i = PERK_PARTIES; i-- > 0;) {
        sponge_absorb(signer->h1, batch->commitments[i], PERK_DIGEST_BYTES);
    }
    return (struct perk_vectors){&signer->vectors[0], NULL, &signer->vectors[1]};
}

#endif
