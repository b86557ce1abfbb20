/* The storage policy that keeps nothing: it walks each tree and decodes each p_0 twice. */
#ifndef PERK_VERIFIER_LEAN_H
#define PERK_VERIFIER_LEAN_H

#define VERIFIER_STORAGE

#include "perk_verifier_serial.h"

static inline void begin_parties(struct verifier *verifier, const struct round *round) {
    (void)verifier, (void)round;
}

static inline void recall_party(struct verifier *verifier, const struct round *round,
                                size_t index) {
    struct perk_party *party = &verifier->party;
    const uint8_t *seed = perk_tree_leaf(&verifier->tree, index, &party->hasher);
    (void)round;
    if (index != 0) {
        perk_party_derive_permutation(party, seed);
    }
    perk_party_derive_mask(party, seed);
}

static inline const uint8_t *commitment_of(struct verifier *verifier, const struct round *round,
                                           size_t index, uint8_t room[PERK_DIGEST_BYTES]) {
    struct perk_party *party = &verifier->party;
    if (index == 0) {
        (void)decode_first(verifier, round);
    }
    perk_commit_party(room, &party->hasher, round->number, index,
                      perk_tree_leaf(&verifier->tree, index, &party->hasher), party->permutation);
    return room;
}

#endif
