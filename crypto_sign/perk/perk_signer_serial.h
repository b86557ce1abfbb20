/* commit_parties, one party at a time, for the storage policies that have no room for a round. */
#ifndef PERK_SIGNER_SERIAL_H
#define PERK_SIGNER_SERIAL_H

#include "perk_signer.h"

/* From the product T of all other permutations, and W: sets p_0 = T^-1 o pi, which makes the whole
 * product pi, and replaces W by the sum of all masks as they leave the chain, T[W]. */
static void solve_first_party(struct signer *signer, union perk_vector *masks,
                              union perk_vector *product) {
    struct perk_party *party = &signer->party;
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        signer->first[k] = (uint8_t)product->entries[k];
    }
    *product = *masks;
    perm_apply(masks->entries, signer->first, product->entries, party->method,
               &party->sorter.scratch);
    perm_invert(party->permutation, signer->first, party->method, &party->sorter.scratch);
    perm_compose(signer->first, party->permutation, signer->pi, party->method,
                 &party->sorter.scratch);
    memcpy(party->permutation, signer->first, PERK_LENGTH);
}

/* Before party i, T is p_{N-1} o ... o p_{i+1}, and T[W] is the sum of the masks so far. So p_i
 * moves the entries of both, W and T, alike. */
static struct perk_vectors commit_parties(struct signer *signer) {
    struct perk_party *party = &signer->party;
    struct perk_vectors both = {&signer->vectors[0], &signer->vectors[1], &signer->vectors[2]};
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        both.first->entries[k] = 0;
        both.second->entries[k] = (uint16_t)k;
    }
    for (size_t i = PERK_PARTIES; i-- > 0;) {
        const uint8_t *seed = perk_tree_leaf(&signer->tree, i, &party->hasher);
        struct perk_kept_party *kept = kept_party(signer, i);
        uint8_t *parked = parked_leaf(signer, i);
        if (parked != NULL) {
            copy_unaligned(parked, seed, PERK_SEED_BYTES);
        }
        perk_party_derive_mask(party, seed);
        perk_add(both.first, both.first, &party->sorter.mask);
        if (kept != NULL) {
            kept->mask = party->sorter.mask;
        }
        if (i > 0) {
            perk_party_gather(party, seed, &both, kept != NULL);
        } else {
            solve_first_party(signer, both.first, both.second);
        }
        perk_commit_party(signer->commitment, &party->hasher, signer->round, i, seed,
                          signer->first);
        sponge_absorb(signer->h1, signer->commitment, PERK_DIGEST_BYTES);
        if (kept != NULL) {
            memcpy(kept->permutation, party->permutation, PERK_LENGTH);
            memcpy(kept->commitment, signer->commitment, PERK_DIGEST_BYTES);
        }
    }
    return both;
}

#endif
