#include "cross_tree_avx2.h"

#ifdef CROSS_TREE_SLOTS

void cross_tree_init(struct cross_tree *tree) {
    uint16_t start[CROSS_NODES], count[CROSS_NODES];
    start[0] = tree->depth[0] = 0;
    count[0] = CROSS_ROUNDS;
    for (uint16_t node = 0, next = 1; node < CROSS_NODES; node++) {
        if (count[node] == 1) {
            tree->left[node] = 0;
            tree->leaves[start[node]] = node;
            continue;
        }
        tree->left[node] = next;
        tree->depth[next] = tree->depth[next + 1] = tree->depth[node] + 1;
        start[next] = start[node];
        count[next] = (uint16_t)cross_left_count(count[node]);
        start[next + 1] = start[node] + count[next];
        count[next + 1] = count[node] - count[next];
        next += 2;
    }
    memset(tree->opened, 0, sizeof tree->opened);
}

/* For no challenge of weight w has it more than CROSS_SLOTS nodes. */
void cross_tree_cover(struct cross_tree *tree, const bool opened[CROSS_ROUNDS]) {
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        tree->opened[tree->leaves[round]] = opened[round];
    }
    for (size_t node = CROSS_NODES; node-- > 0;) {
        if (tree->left[node] != 0) {
            tree->opened[node] =
                tree->opened[tree->left[node]] & tree->opened[tree->left[node] + 1];
        }
    }
    tree->cover_size = 0;
    for (uint16_t left = 1; left < CROSS_NODES; left += 2) {
        if (tree->opened[left] != tree->opened[left + 1]) {
            tree->cover[tree->cover_size++] = left + tree->opened[left + 1];
        }
    }
}

void cross_tree_grow(struct cross_tree *tree, const uint8_t salt[CROSS_DIGEST_BYTES],
                     bool from_top) {
    cross_begin_batch(&tree->batch, CROSS_SEEDED_BYTES, 2 * CROSS_SEED_BYTES);
    for (size_t node = 0; node + 1 < CROSS_NODES; node++) { /* the last level has only leaves */
        if (tree->left[node] != 0 && (from_top || tree->opened[node])) {
            cross_queue_seed(&tree->batch,
                             (uint8_t *)tree->seeds + tree->left[node] * CROSS_SEED_BYTES,
                             tree->seeds[node], salt, node);
        }
        if (tree->depth[node + 1] != tree->depth[node]) {
            sponge_batch_flush(&tree->batch);
        }
    }
}

void cross_tree_fold(struct cross_tree *tree) {
    cross_begin_batch(&tree->batch, 2 * CROSS_DIGEST_BYTES, CROSS_DIGEST_BYTES);
    for (size_t node = CROSS_NODES; node-- > 0;) {
        if (tree->left[node] != 0 && !tree->opened[node]) {
            uint8_t *input = sponge_batch_add(&tree->batch, tree->digests[node]);
            memcpy(input, (uint8_t *)tree->digests + tree->left[node] * CROSS_DIGEST_BYTES,
                   2 * CROSS_DIGEST_BYTES);
            store_le16(input + 2 * CROSS_DIGEST_BYTES, CROSS_TAG_HASH);
        }
        if (node == 0 || tree->depth[node - 1] != tree->depth[node]) {
            sponge_batch_flush(&tree->batch);
        }
    }
}

#else

static size_t length_of(size_t quarter) {
    return cross_quarter_start(quarter + 1) - cross_quarter_start(quarter);
}

void cross_tree_init(struct cross_tree *tree) {
    for (uint16_t round = 0; round < CROSS_ROUNDS; round++) {
        tree->leaves[round] = 1 + round;
    }
}

void cross_tree_cover(struct cross_tree *tree, const bool opened[CROSS_ROUNDS]) {
    tree->cover_size = 0;
    for (size_t round = 0; tree->cover_size < CROSS_OPENED; round++) {
        tree->cover[tree->cover_size] = tree->leaves[round];
        tree->cover_size += opened[round];
    }
}

void cross_tree_grow(struct cross_tree *tree, const uint8_t salt[CROSS_DIGEST_BYTES],
                     bool from_top) {
    if (!from_top) {
        return;
    }
    uint8_t *seeds = (uint8_t *)tree->seeds + CROSS_SEED_BYTES;
    cross_begin_batch(&tree->batch, CROSS_SEEDED_BYTES, CROSS_QUARTERS * CROSS_SEED_BYTES);
    cross_queue_seed(&tree->batch, seeds, tree->seeds[0], salt, 0);
    sponge_batch_flush(&tree->batch);
    cross_begin_batch(&tree->batch, CROSS_SEEDED_BYTES, length_of(0) * CROSS_SEED_BYTES);
    for (size_t quarter = 0; quarter < CROSS_QUARTERS; quarter++) {
        cross_queue_seed(&tree->batch, tree->quarters[quarter], seeds + quarter * CROSS_SEED_BYTES,
                         salt, cross_quarter_number(quarter));
    }
    sponge_batch_flush(&tree->batch);
    for (size_t quarter = 0; quarter < CROSS_QUARTERS; quarter++) {
        memcpy(seeds, tree->quarters[quarter], length_of(quarter) * CROSS_SEED_BYTES);
        seeds += length_of(quarter) * CROSS_SEED_BYTES;
    }
}

void cross_tree_fold(struct cross_tree *tree) {
    const uint8_t *commitments = (uint8_t *)tree->digests + CROSS_DIGEST_BYTES;
    uint8_t digests[CROSS_QUARTERS * CROSS_DIGEST_BYTES];
    struct sponge_job jobs[CROSS_QUARTERS];
    for (size_t quarter = 0; quarter < CROSS_QUARTERS; quarter++) {
        const size_t length = length_of(quarter) * CROSS_DIGEST_BYTES;
        uint8_t *input = memcpy(tree->quarters[quarter], commitments, length);
        commitments += length;
        store_le16(input + length, CROSS_TAG_HASH);
        jobs[quarter] =
            (struct sponge_job){input, sponge_pad(input, length + 2, CROSS_RATE, SPONGE_SHAKE),
                                &digests[quarter * CROSS_DIGEST_BYTES]};
    }
    sponge_run_jobs(jobs, CROSS_QUARTERS, CROSS_RATE, CROSS_DIGEST_BYTES, NULL);
    cross_hash(tree->digests[0], digests, sizeof digests, NULL, 0);
}

#endif
