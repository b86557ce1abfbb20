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
    uint8_t commitment[PERK_DIGEST_BYTES];
    uint8_t first[PERK_LENGTH], pi[PERK_LENGTH];
    SIGNER_STORAGE
};

#endif
