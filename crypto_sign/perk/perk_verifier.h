/* What the verifier holds. A storage policy includes this once it has defined as VERIFIER_STORAGE
 * the members that it adds. */
#ifndef PERK_VERIFIER_H
#define PERK_VERIFIER_H

#include "perk_budget.h"
#include "perk_instance.h"
#include "perk_parts.h"
#include "perk_party.h"
#include "perk_tree.h"

struct round {
    size_t number, hidden;
    uint16_t kappa[PERK_SYNDROMES];
};

struct verifier {
    struct pieces *pieces; /* whose sponge goes on as h1 */
    struct perk_rooms *rooms;
    struct perk_party party;
    struct perk_tree tree;
    struct perk_instance instance;
    struct sponge h2, kappas;
    uint8_t hidden[PERK_ROUNDS];
    struct round rounds[PERK_VERIFIER_BATCH];
    union perk_vector s[PERK_VERIFIER_BATCH];
    VERIFIER_STORAGE
    _Alignas(4) uint8_t matrix[PERK_MATRIX_BYTES(PERK_VERIFIER_ROWS)];
};

#endif
