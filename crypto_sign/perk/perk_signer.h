/* What the signer holds. A storage policy includes this once it has defined KEEPS_KAPPAS, and as
 * SIGNER_STORAGE the members that it adds. */
#ifndef PERK_SIGNER_H
#define PERK_SIGNER_H

#include "perk_instance.h"
#include "perk_party.h"
#include "perk_tree.h"
#include "signature_regions.h"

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

/* The parts of the signature. Each of the last three has a place for every round. The first pass
 * leaves the round's p_0 (SECRET) in its permutation. The second leaves the two checkpoints of its
 * chain in its opening and its vector. The third reads all three, and replaces them. */
REGION(HEAD, PERK_AT_SALT, PERK_AT_OPENINGS);
REGION(OPENINGS, PERK_AT_OPENINGS, PERK_AT_VECTORS);
REGION(VECTORS, PERK_AT_VECTORS, PERK_AT_PERMUTATIONS);
REGION(PERMUTATIONS, PERK_AT_PERMUTATIONS, CRYPTO_BYTES);
_Static_assert(PERK_LENGTH *PERK_ELEMENT_BITS <= 8 * PERK_OPENING_BYTES, "room for a checkpoint");

/* Only the first pass needs H. Three more bytes let it be aligned. */
REGION(MATRIX, OPENINGS_START, OPENINGS_START + PERK_MATRIX_BYTES(PERK_ROWS) + 3);

/* The first pass parks as many leaves (SECRET) as there is room for, and the second has used them
 * all after the early rounds. */
#define LEAVES_BEHIND(region) ((VECTORS_END - (int)region##_END) / PERK_SEED_BYTES)
#define EARLY_ROUNDS (LEAVES_BEHIND(MATRIX) / PERK_PARTIES + 1)
#define EARLY_VECTOR_BITS (EARLY_ROUNDS * PERK_LENGTH * PERK_ELEMENT_BITS)
REGION(EARLY_VECTORS, VECTORS_START, VECTORS_START + BYTES_FOR_BITS(EARLY_VECTOR_BITS));
#define PARKED_LEAF_COUNT                                                                          \
    (LEAVES_BEHIND(MATRIX) < LEAVES_BEHIND(EARLY_VECTORS) ? LEAVES_BEHIND(MATRIX)                  \
                                                          : LEAVES_BEHIND(EARLY_VECTORS))
REGION(PARKED_LEAVES, VECTORS_END - PARKED_LEAF_COUNT * PERK_SEED_BYTES, VECTORS_END);
_Static_assert(PARKED_LEAF_COUNT <= EARLY_ROUNDS * PERK_PARTIES && EARLY_ROUNDS <= PERK_ROUNDS,
               "the parked leaves are used, and then cleared, within the second pass");

LIVE_REGIONS("the first pass", HEAD, MATRIX, PARKED_LEAVES, PERMUTATIONS);
LIVE_REGIONS("the second pass's early rounds", HEAD, OPENINGS, EARLY_VECTORS, PARKED_LEAVES,
             PERMUTATIONS);
LIVE_REGIONS("its other rounds, and the third pass", HEAD, OPENINGS, VECTORS, PERMUTATIONS);

/* NULL if this party of the current round has no such place. */
static inline uint8_t *parked_leaf(const struct signer *signer, size_t index) {
    const size_t number = signer->round * PERK_PARTIES + index;
    return number < PARKED_LEAF_COUNT
               ? signer->signature + PARKED_LEAVES_START + number * PERK_SEED_BYTES
               : NULL;
}

#endif
