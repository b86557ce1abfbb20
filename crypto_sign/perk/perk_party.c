#include "perk_party.h"

static struct sponge *open_stream(struct perk_party *party, const uint8_t *seed,
                                  enum perk_domain domain) {
    perk_open_salted_stream(&party->hasher.sponge, &party->hasher, seed, domain);
    return &party->hasher.sponge;
}

void perk_party_derive_permutation(struct perk_party *party, const uint8_t seed[PERK_SEED_BYTES]) {
    perk_sample_permutation(party->permutation, open_stream(party, seed, PERK_DOMAIN_STREAM),
                            party->method, &party->sorter);
}

void perk_party_derive_mask(struct perk_party *party, const uint8_t seed[PERK_SEED_BYTES]) {
    perk_sample_vector(&party->sorter.mask, open_stream(party, seed, PERK_DOMAIN_MASK));
}

/* Sorting works in place. The direct method cannot, but leaves the scratch free. */
static union perk_vector *beside(struct perk_party *party, union perk_vector *vector) {
    return party->method == PERM_DIRECT ? &party->sorter.spare : vector;
}

void perk_party_step(struct perk_party *party, union perk_vector *s) {
    union perk_vector *moved = beside(party, s);
    perm_apply(moved->entries, party->permutation, s->entries, party->method,
               &party->sorter.scratch);
    perk_add(s, moved, &party->sorter.mask);
}

void perk_party_undo(struct perk_party *party, union perk_vector *s) {
    union perk_vector *moved = beside(party, s);
    for (size_t k = 0; k < PERK_LENGTH; k++) {
        moved->entries[k] =
            perk_reduce_once(s->entries[k] + PERK_Q - party->sorter.mask.entries[k]);
    }
    perm_apply_inverse(s->entries, party->permutation, moved->entries, party->method,
                       &party->sorter.scratch);
}

void perk_party_gather(struct perk_party *party, const uint8_t seed[PERK_SEED_BYTES],
                       struct perk_vectors *vectors, bool wants_permutation) {
    struct perk_sorter *sorter = &party->sorter;
    const uint16_t *first = vectors->first->entries, *second = vectors->second->entries;
    *vectors = (struct perk_vectors){vectors->spare, vectors->first, vectors->second};
    uint16_t *new_first = vectors->first->entries, *new_second = vectors->second->entries;
#ifndef PERK_FISHER_YATES
    if (party->method != PERM_DIRECT && !wants_permutation) { /* two sorts instead of four */
        struct sponge *stream = open_stream(party, seed, PERK_DOMAIN_STREAM);
        do {
            sponge_squeeze_padded(stream, sorter->keys, 2 * PERK_LENGTH);
        } while (!perm_gather_by_keys(new_first, sorter->keys, first, &sorter->scratch));
        (void)perm_gather_by_keys(new_second, sorter->keys, second, &sorter->scratch);
        return;
    }
#endif
    (void)wants_permutation;
    perk_party_derive_permutation(party, seed);
    if (party->method == PERM_DIRECT) {
        perm_apply_inverse(new_first, party->permutation, first, PERM_DIRECT, &sorter->scratch);
        perm_apply_inverse(new_second, party->permutation, second, PERM_DIRECT, &sorter->scratch);
    } else {
        uint8_t *inverse = sorter->keys;
        perm_invert(inverse, party->permutation, party->method, &sorter->scratch);
        perm_apply(new_first, inverse, first, party->method, &sorter->scratch);
        perm_apply(new_second, inverse, second, party->method, &sorter->scratch);
    }
}
