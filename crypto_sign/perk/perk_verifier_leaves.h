/* The storage policy that keeps the leaves of one round, and the commitment of party 0, which is
 * made while p_0 is at hand. */
#ifndef PERK_VERIFIER_LEAVES_H
#define PERK_VERIFIER_LEAVES_H

#define VERIFIER_STORAGE                                                                           \
    _Alignas(4) uint8_t leaves[PERK_PARTIES][PERK_SEED_BYTES];                                     \
    uint8_t first_commitment[PERK_DIGEST_BYTES];

#include "perk_verifier_serial.h"

_Static_assert(PERK_VERIFIER_BATCH == 1, "a second round would overwrite the leaves");

static inline void begin_parties(struct verifier *verifier, const struct round *round) {
    (void)verifier, (void)round;
}

static inline void recall_party(struct verifier *verifier, const struct round *round,
                                size_t index) {
    struct perk_party *party = &verifier->party;
    memcpy(verifier->leaves[index], perk_tree_leaf(&verifier->tree, index, &party->hasher),
           PERK_SEED_BYTES);
    const uint8_t *seed = verifier->leaves[index];
    if (index != 0) {
        perk_party_derive_permutation(party, seed);
    } else {
        perk_commit_party(verifier->first_commitment, &party->hasher, round->number, 0, seed,
                          party->permutation);
    }
    perk_party_derive_mask(party, seed);
}

static inline const uint8_t *commitment_of(struct verifier *verifier, const struct round *round,
                                           size_t index, uint8_t room[PERK_DIGEST_BYTES]) {
    if (index == 0) {
        return verifier->first_commitment;
    }
    perk_commit_party(room, &verifier->party.hasher, round->number, index, verifier->leaves[index],
                      verifier->party.permutation);
    return room;
}

#endif
