/* What the signer holds. A storage policy includes this once it has defined KEEPS_KAPPAS, and as
 * SIGNER_STORAGE the members that it adds. */
#ifndef PERK_SIGNER_H
#define PERK_SIGNER_H

#include "perk_instance.h"
#include "perk_party.h"
#include "perk_tree.h"

struct signer {
    uint8_t *signature;
    size_t round;
    struct perk_party party;
    struct perk_tree tree;
    struct perk_instance instance;
    struct sponge roots, *h1, h2; /* once a digest is done, its sponge streams its challenge */
    union perk_vector vectors[3];
    uint16_t kappas[KEEPS_KAPPAS ? PERK_ROUNDS : 1][PERK_SYNDROMES];
    const uint8_t *master_seed;
    _Alignas(4) uint8_t commitment[PERK_DIGEST_BYTES];
    uint8_t first[PERK_LENGTH], pi[PERK_LENGTH];
    SIGNER_STORAGE
};

/* The first leaves wait for the second pass at the end of the signature's vectors: behind H, and
 * behind the checkpoints of their own rounds. */
enum {
    BEHIND_H = PERK_AT_OPENINGS + PERK_MATRIX_BYTES(PERK_ROWS) + 3,
    MOST_PARKED_ROUNDS = (PERK_AT_PERMUTATIONS - BEHIND_H) / PERK_SEED_BYTES / PERK_PARTIES + 1,
    BEHIND_CHECKPOINTS =
        PERK_AT_VECTORS + BYTES_FOR_BITS(MOST_PARKED_ROUNDS * PERK_LENGTH * PERK_ELEMENT_BITS),
    PARKED_LEAVES =
        (PERK_AT_PERMUTATIONS - (BEHIND_H > BEHIND_CHECKPOINTS ? BEHIND_H : BEHIND_CHECKPOINTS)) /
        PERK_SEED_BYTES,
    AT_PARKED_LEAVES = PERK_AT_PERMUTATIONS - PARKED_LEAVES * PERK_SEED_BYTES
};

/* NULL if this party of the current round has no such place. */
static inline uint8_t *parked_leaf(const struct signer *signer, size_t index) {
    const size_t number = signer->round * PERK_PARTIES + index;
    return number < PARKED_LEAVES ? signer->signature + AT_PARKED_LEAVES + number * PERK_SEED_BYTES
                                  : NULL;
}

#endif
