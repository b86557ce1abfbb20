/* The whole tree, hashed a level at a time. */
#ifndef CROSS_TREE_AVX2_H
#define CROSS_TREE_AVX2_H

#include "cross_hash.h"
#include "cross_shape.h"
#include "sponge_batch.h"

#define cross_tree_init CROSS_NAME(tree_init)
#define cross_tree_cover CROSS_NAME(tree_cover)
#define cross_tree_grow CROSS_NAME(tree_grow)
#define cross_tree_fold CROSS_NAME(tree_fold)

#ifndef CROSS_TREE_SLOTS
#define CROSS_NODES (1 + CROSS_ROUNDS) /* the quarters get none */
#endif

struct cross_tree {
    struct sponge_batch batch;
    uint8_t seeds[CROSS_NODES][CROSS_SEED_BYTES], digests[CROSS_NODES][CROSS_DIGEST_BYTES];
    uint16_t leaves[CROSS_ROUNDS], cover[CROSS_SLOTS];
    size_t cover_size;
#ifdef CROSS_TREE_SLOTS
    uint16_t left[CROSS_NODES]; /* the child, or 0 */
    uint8_t depth[CROSS_NODES];
    bool opened[CROSS_NODES];
#else
    uint8_t quarters[CROSS_QUARTERS][(CROSS_ROUNDS + 3) / 4 * CROSS_DIGEST_BYTES + 2 + CROSS_RATE];
#endif
};

/* Sets its shape, with nothing opened. */
void cross_tree_init(struct cross_tree *tree);

/* For SeedPath and MerkleTreeProof. Lists the cover in the order of the path. */
void cross_tree_cover(struct cross_tree *tree, const bool opened[CROSS_ROUNDS]);

/* SeedLeaves or RebuildLeaves. Derives the seeds below the top, or else those below the cover. */
void cross_tree_grow(struct cross_tree *tree, const uint8_t salt[CROSS_DIGEST_BYTES],
                     bool from_top);

/* MerkleTreeRoot or RecomputeRoot. Derives the digests above the cover and the closed rounds. */
void cross_tree_fold(struct cross_tree *tree);

/* Queues the stream of a seed, the salt and a tag. */
static inline void cross_queue_seed(struct sponge_batch *batch, uint8_t *output,
                                    const uint8_t *seed, const uint8_t *salt, size_t tag) {
    uint8_t *input = sponge_batch_add(batch, output);
    memcpy(input, seed, CROSS_SEED_BYTES);
    memcpy(input + CROSS_SEEDED_AT_SALT, salt, CROSS_DIGEST_BYTES);
    store_le16(input + CROSS_SEEDED_BYTES, (uint16_t)tag);
}

/* For inputs of that length, before their tag. */
static inline void cross_begin_batch(struct sponge_batch *batch, size_t length,
                                     size_t output_bytes) {
    sponge_batch_begin(batch, CROSS_RATE, SPONGE_SHAKE, length + 2, output_bytes);
}

#endif
