/* The walks over all rounds. cross_tree_flat.c has the walks of the fast sets, and
 * cross_tree_binary.c those of the others. */
#ifndef CROSS_TREE_H
#define CROSS_TREE_H

#include "cross_round.h"
#include "cross_shape.h"
#include "declassify.h"
#include "signature_regions.h"

#define cross_tree_commit CROSS_NAME(tree_commit)
#define cross_tree_respond CROSS_NAME(tree_respond)
#define cross_tree_open CROSS_NAME(tree_open)
#define cross_tree_replay CROSS_NAME(tree_replay)

#ifdef CROSS_TREE_SLOTS

#define CROSS_DEPTHS (CROSS_ROUNDS > 512 ? 11 : CROSS_ROUNDS > 256 ? 10 : 9)

/* The rounds from `start` on. `place` counts the nodes to its left at its depth. */
struct cross_node {
    uint16_t start, count, depth, place;
};

struct cross_tree {
    _Alignas(4) uint8_t root[CROSS_SEED_BYTES]; /* the signer's, as is `kept` */
    struct cross_kept_node *kept;               /* the first CROSS_KEPT_NODES */
    size_t to_visit, to_join;                   /* the heights of the two stacks */
    _Alignas(4) struct cross_node nodes[CROSS_DEPTHS], joined[CROSS_DEPTHS];
    _Alignas(4) uint8_t seeds[CROSS_DEPTHS][CROSS_SEED_BYTES];
    _Alignas(4) uint8_t digests[CROSS_DEPTHS][CROSS_DIGEST_BYTES];
    uint16_t first_number[CROSS_DEPTHS], first_slot[CROSS_DEPTHS + 1], slots_taken[CROSS_DEPTHS];
};

#else

struct cross_tree {
    struct sponge quarter; /* its seeds for the signer, its commitments for the verifier */
    _Alignas(4) uint8_t quarter_seeds[CROSS_QUARTERS][CROSS_SEED_BYTES], root[CROSS_SEED_BYTES];
    _Alignas(4) uint8_t quarter_digests[CROSS_QUARTERS][CROSS_DIGEST_BYTES];
};

#endif

/* The parts of the finished signature. Each tree says what it parks in their place until then. */
REGION(HEAD, CROSS_AT_SALT, CROSS_AT_PATH);
REGION(PATH, CROSS_AT_PATH, CROSS_AT_PROOF);
REGION(PROOF, CROSS_AT_PROOF, CROSS_AT_SEALS);
REGION(SEALS, CROSS_AT_SEALS, CROSS_AT_ANSWERS);
REGION(ANSWERS, CROSS_AT_ANSWERS, CRYPTO_BYTES);

/* Leaves what gives nothing away in the signature, for a later pass. */
static inline void cross_park(uint8_t *place, const uint8_t *bytes, size_t length) {
    copy_unaligned(place, bytes, length);
    DECLASSIFY_BYTES(place, length, "a digest, a y, which a verifier computes, or a ciphertext");
}

/* The signer's three passes. The first starts from `root`, which the flat tree then reuses for each
 * round's seed. It gives the top digest and absorbs every Q, the second absorbs every y, and both
 * may park their results in the signature. The third fills that in from its path on. */
void cross_tree_commit(uint8_t top[CROSS_DIGEST_BYTES], uint8_t *signature, struct cross_tree *tree,
                       struct cross_rounds *rounds);
void cross_tree_respond(uint8_t *signature, struct cross_tree *tree, struct cross_rounds *rounds);
void cross_tree_open(uint8_t *signature, struct cross_tree *tree, struct cross_rounds *rounds);

/* The verifier's one pass: gives the top digest, and absorbs every Q and y. */
enum cross_verdict cross_tree_replay(uint8_t top[CROSS_DIGEST_BYTES], struct pieces *pieces,
                                     struct cross_tree *tree, struct cross_rounds *rounds);

#endif
