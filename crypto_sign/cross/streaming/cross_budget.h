/* What scratch buys the signer: nodes of a binary tree from the top down, which save the most for
 * their size, and then the last rounds. */
#ifndef CROSS_BUDGET_H
#define CROSS_BUDGET_H

#include "cross_shape.h"
#include "cross_vectors.h"
#include "scratch.h"

struct cross_kept_node {
    _Alignas(4) uint8_t seed[CROSS_SEED_BYTES], digest[CROSS_DIGEST_BYTES];
};

struct cross_kept_round {
    _Alignas(4) uint8_t a[CROSS_PADDED(CROSS_EXPONENTS)];
    cross_value u[CROSS_PADDED(CROSS_LENGTH)];
#ifdef CROSS_TREE_SLOTS
    uint8_t seal[CROSS_DIGEST_BYTES];
#else /* the seals are parked in the signature */
    uint8_t seed[CROSS_SEED_BYTES];
#endif
};

#ifdef CROSS_TREE_SLOTS
#define CROSS_KEPT_NODES AFFORDED(SCRATCH_BUDGET, sizeof(struct cross_kept_node), CROSS_NODES)
#else
#define CROSS_KEPT_NODES 0
#endif
#define CROSS_KEPT_ROUNDS                                                                          \
    AFFORDED(SCRATCH_BUDGET - CROSS_KEPT_NODES * sizeof(struct cross_kept_node),                   \
             sizeof(struct cross_kept_round), CROSS_ROUNDS)

#endif
