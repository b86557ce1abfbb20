/* One party at a time. Party i maps a vector s to p_i[s] + v_i, where p[s] has s_k at p(k). */
#ifndef PERK_PARTY_H
#define PERK_PARTY_H

#include "perk_hash.h"
#include "perk_sample.h"

#define perk_party_derive_permutation PERK_NAME(party_derive_permutation)
#define perk_party_derive_mask PERK_NAME(party_derive_mask)
#define perk_party_step PERK_NAME(party_step)
#define perk_party_undo PERK_NAME(party_undo)
#define perk_party_gather PERK_NAME(party_gather)

struct perk_party {
    struct perk_hasher hasher;
    struct perk_sorter sorter; /* and the mask */
    enum perm_method method;
    _Alignas(4) uint8_t permutation[PERK_LENGTH];
};

struct perk_kept_party {
    union perk_vector mask;
#ifndef PERK_BATCHED
    uint8_t commitment[PERK_DIGEST_BYTES];
#endif
    uint8_t permutation[PERK_LENGTH];
};

static inline void perk_party_recall(struct perk_party *party, const struct perk_kept_party *kept) {
    memcpy(party->permutation, kept->permutation, PERK_LENGTH);
    party->sorter.mask = kept->mask;
}

/* pi_i and v_i of Sign, line 5. Deriving the permutation overwrites the mask. Party 0's is not
 * sampled: the signer solves for it. */
void perk_party_derive_permutation(struct perk_party *party, const uint8_t seed[PERK_SEED_BYTES]);
void perk_party_derive_mask(struct perk_party *party, const uint8_t seed[PERK_SEED_BYTES]);

/* s_i of Sign, line 8. Takes s through the party, forwards or backwards. */
void perk_party_step(struct perk_party *party, union perk_vector *s);
void perk_party_undo(struct perk_party *party, union perk_vector *s);

/* Two vectors, and room for a third. They change places as they are permuted. */
struct perk_vectors {
    union perk_vector *first, *second, *spare;
};

/* Replaces entry k of both by entry p(k), for the permutation of that seed. Unless
 * `wants_permutation`, that may be left unknown. */
void perk_party_gather(struct perk_party *party, const uint8_t seed[PERK_SEED_BYTES],
                       struct perk_vectors *vectors, bool wants_permutation);

#endif
