/* All parties of a round at once, so that their hashes run side by side. */
#ifndef PERK_BATCH_H
#define PERK_BATCH_H

#include "perk_party.h"
#include "perk_tree.h"
#include "sponge_batch.h"

#define perk_batch_derive PERK_NAME(batch_derive)
#define perk_batch_compose PERK_NAME(batch_compose)

#define PERK_WHOLE_BLOCKS(bytes)                                                                   \
    (((bytes) + PERK_STREAM_RATE - 1) / PERK_STREAM_RATE * PERK_STREAM_RATE)

struct perk_batch {
    struct sponge_batch queue;
    struct sponge_long_hash *long_hashes; /* the caller's, or NULL */
    size_t tie_count;
    uint8_t with_ties[PERK_PARTIES]; /* the parties whose first keys have two that are equal */
    union {
        /* Nearly always enough for a mask, and mostly for a permutation. */
        uint16_t words[PERK_WHOLE_BLOCKS(2 * PERK_LENGTH) / 2];
        uint8_t two_tries[PERK_WHOLE_BLOCKS(4 * PERK_LENGTH)];
        union perk_vector vector;
    } streams[SPONGE_BATCH];
    uint8_t nodes[2 * PERK_PARTIES - 1][PERK_SEED_BYTES];
    uint8_t commitments[PERK_PARTIES][PERK_DIGEST_BYTES];
};

static inline const uint8_t *perk_batch_seed(const struct perk_batch *batch, size_t party) {
    return batch->nodes[PERK_PARTIES - 1 + party];
}

/* Derives the seed, mask, permutation and commitment of each party that the tree gives, except the
 * last two for party 0. `scratch` has the salt and the method. */
void perk_batch_derive(struct perk_batch *batch, struct perk_kept_party parties[PERK_PARTIES],
                       size_t round, const struct perk_tree *tree, struct perk_party *scratch);

/* The sum of all masks as they leave the chain, and the inverse of p_{N-1} o ... o p_1. */
void perk_batch_compose(union perk_vector *masks, uint8_t inverse[PERK_LENGTH],
                        const struct perk_kept_party parties[PERK_PARTIES],
                        union perm_scratch *scratch);

#endif
