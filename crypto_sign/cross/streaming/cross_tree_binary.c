/* The binary tree of the balanced and small sets, walked depth first with two stacks: nodes to
 * visit, with their seeds, and digests that wait for a sibling. */
#include "cross_tree.h"

#ifdef CROSS_TREE_SLOTS

_Static_assert(CROSS_ROUNDS <= 1024, "the stacks are deep enough");

/* The signer parks the digest of each aligned block of rounds, from the first pass to the third.
 * The proof is computed from those, so they lie on both sides of it. Blocks are as small as that
 * room allows. */
#define DIGESTS_BEFORE_PROOF ((PATH_END - PATH_START) / CROSS_DIGEST_BYTES)
#define DIGEST_ROOM (DIGESTS_BEFORE_PROOF + (CRYPTO_BYTES - PROOF_END) / CROSS_DIGEST_BYTES)
#define BLOCK (CROSS_ROUNDS <= DIGEST_ROOM ? 1 : CROSS_ROUNDS <= 2 * DIGEST_ROOM ? 2 : 4)
#define BLOCKS ((CROSS_ROUNDS + BLOCK - 1) / BLOCK)
#define DIGESTS_BEHIND_PROOF (BLOCKS > DIGESTS_BEFORE_PROOF ? BLOCKS - DIGESTS_BEFORE_PROOF : 0)
ARRAY_REGION(FIRST_DIGESTS, PATH_START, DIGESTS_BEFORE_PROOF, CROSS_DIGEST_BYTES);
ARRAY_REGION(LATER_DIGESTS, PROOF_END, DIGESTS_BEHIND_PROOF, CROSS_DIGEST_BYTES);

/* What room is left holds the seed of each aligned group of rounds, from the first pass to the
 * second, unless scratch holds as many. The buffer must stay public, so the seeds are enciphered
 * with a stream from the root, of which one permutation serves several. */
#define SEED_ROOM (2 * (DIGEST_ROOM - DIGESTS_BEFORE_PROOF - DIGESTS_BEHIND_PROOF))
#define GROUP_IF_ROOM(size, otherwise) (CROSS_ROUNDS <= (size)*SEED_ROOM ? (size) : (otherwise))
#define GROUP GROUP_IF_ROOM(1, GROUP_IF_ROOM(2, GROUP_IF_ROOM(4, GROUP_IF_ROOM(8, 1024))))
#define PARKS_SEEDS (GROUP < CROSS_ROUNDS && CROSS_KEPT_NODES + 1 < 2 * (CROSS_ROUNDS / GROUP))
#define PARKED_SEED_BYTES (PARKS_SEEDS ? (CROSS_ROUNDS + GROUP - 1) / GROUP * CROSS_SEED_BYTES : 0)
REGION(PARKED_SEEDS, CRYPTO_BYTES - PARKED_SEED_BYTES, CRYPTO_BYTES);

LIVE_REGIONS("the first two passes", HEAD, FIRST_DIGESTS, LATER_DIGESTS, PARKED_SEEDS);
LIVE_REGIONS("the third pass's first walk", HEAD, FIRST_DIGESTS, PROOF, LATER_DIGESTS);
LIVE_REGIONS("its second walk", HEAD, PATH, PROOF, SEALS, ANSWERS);

/* Down the right edge hang perfect trees, each with all its leaves at one depth. */
static void number_nodes(struct cross_tree *tree) {
    uint16_t leaves[CROSS_DEPTHS] = {0};
    for (size_t rest = CROSS_ROUNDS, edge = 0; rest > 0; edge++) {
        size_t size = cross_left_count(rest + 1), depth = size == rest ? edge : edge + 1;
        for (size_t halved = size; halved > 1; halved /= 2) {
            depth++;
        }
        leaves[depth] += (uint16_t)size;
        rest -= size;
    }
    for (size_t depth = 0, first = 0, width = 1; depth < CROSS_DEPTHS; depth++) {
        tree->first_number[depth] = (uint16_t)first;
        first += width;
        width = 2 * (width - leaves[depth]);
    }
}

static void begin_walk(struct cross_tree *tree) {
    number_nodes(tree);
    tree->nodes[0] = (struct cross_node){.count = CROSS_ROUNDS};
    tree->to_visit = 1;
    tree->to_join = 0;
    memset(tree->slots_taken, 0, sizeof tree->slots_taken);
    memcpy(tree->seeds[0], tree->root, CROSS_SEED_BYTES);
}

static struct cross_node current(const struct cross_tree *tree) {
    return tree->nodes[tree->to_visit - 1];
}

static uint8_t *current_seed(struct cross_tree *tree) {
    return tree->seeds[tree->to_visit - 1];
}

static size_t number_of(const struct cross_tree *tree, struct cross_node node) {
    return (size_t)tree->first_number[node.depth] + node.place;
}

static struct cross_kept_node *kept_node(const struct cross_tree *tree, struct cross_node node) {
    size_t number = number_of(tree, node), kept = CROSS_KEPT_NODES;
    return number < kept && tree->kept != NULL ? &tree->kept[number] : NULL;
}

/* Replaces the current node by its children. With `rounds`, they get their seeds. At each depth
 * the inner nodes lie left of the leaves, so a child's place follows from its parent's. */
static void descend(struct cross_tree *tree, struct cross_rounds *rounds) {
    size_t top = tree->to_visit++;
    struct cross_node node = tree->nodes[top - 1];
    uint16_t left = (uint16_t)cross_left_count(node.count), depth = node.depth + 1,
             place = 2 * node.place;
    tree->nodes[top] = (struct cross_node){node.start, left, depth, place};
    tree->nodes[top - 1] =
        (struct cross_node){node.start + left, node.count - left, depth, place + 1};
    if (rounds == NULL) {
        return;
    }
    struct cross_kept_node *right =
        kept_node(tree, tree->nodes[top - 1]); /* the left precedes it */
    if (right != NULL && rounds->kept_are_known) {
        memcpy(tree->seeds[top], right[-1].seed, CROSS_SEED_BYTES);
        memcpy(tree->seeds[top - 1], right->seed, CROSS_SEED_BYTES);
        return;
    }
    cross_expand_seed(&rounds->hash.sponge, rounds, tree->seeds[top - 1], number_of(tree, node));
    const size_t lanes = CROSS_SEED_BYTES / KECCAK_LANE_BYTES;
    sponge_next_block(&rounds->hash.sponge, 2 * lanes);
    sponge_read_lanes(&rounds->hash.sponge, 0, tree->seeds[top], lanes);
    sponge_read_lanes(&rounds->hash.sponge, lanes, tree->seeds[top - 1], lanes);
    if (right != NULL) {
        memcpy(right[-1].seed, tree->seeds[top], CROSS_SEED_BYTES);
        memcpy(right->seed, tree->seeds[top - 1], CROSS_SEED_BYTES);
    }
}

/* Goes down the left until a node has at most `most` rounds. */
static struct cross_node descend_to(struct cross_tree *tree, size_t most,
                                    struct cross_rounds *rounds) {
    while (current(tree).count > most) {
        descend(tree, rounds);
    }
    return current(tree);
}

static bool is_all_opened(const uint8_t *opened, struct cross_node node) {
    for (size_t i = 0; i < node.count / 8u; i++) { /* such a node starts at a whole byte */
        if (opened[node.start / 8 + i] != 0xFF) {
            return false;
        }
    }
    for (size_t i = node.count / 8u * 8; i < node.count; i++) {
        if (!cross_is_opened(opened, node.start + i)) {
            return false;
        }
    }
    return true;
}

/* Goes down the left to a node of the cover, and returns true, or else to a closed round. */
static bool descend_to_cover(struct cross_tree *tree, const uint8_t *opened,
                             struct cross_rounds *rounds) {
    while (!is_all_opened(opened, current(tree))) {
        if (current(tree).count == 1) {
            return false;
        }
        descend(tree, rounds);
    }
    return true;
}

/* Finds where the slots of each depth start, and returns the size of the cover. For no challenge
 * of weight w is that more than CROSS_SLOTS. */
static size_t measure_cover(struct cross_tree *tree, const uint8_t *opened) {
    for (begin_walk(tree); tree->to_visit > 0; tree->to_visit--) {
        if (descend_to_cover(tree, opened, NULL)) {
            tree->slots_taken[current(tree).depth]++;
        }
    }
    tree->first_slot[0] = 0;
    for (size_t depth = 0; depth < CROSS_DEPTHS; depth++) {
        tree->first_slot[depth + 1] = tree->first_slot[depth] + tree->slots_taken[depth];
    }
    return tree->first_slot[CROSS_DEPTHS];
}

/* Where in the signature the current node of the cover has its seed and its digest. */
struct slots {
    size_t seed, digest;
};

static struct slots take_slots(struct cross_tree *tree) {
    size_t depth = current(tree).depth,
           slot = (size_t)tree->first_slot[depth] + tree->slots_taken[depth]++;
    return (struct slots){cross_seed_place(slot),
                          cross_digest_place(slot, tree->first_slot[CROSS_DEPTHS])};
}

static bool is_whole_blocks(struct cross_node node) {
    size_t end = (size_t)node.start + node.count;
    return node.start % BLOCK == 0 && (end % BLOCK == 0 || end == CROSS_ROUNDS);
}

static uint8_t *parked_digest(uint8_t *signature, struct cross_node block) {
    size_t index = block.start / BLOCK;
    return index < DIGESTS_BEFORE_PROOF
               ? signature + FIRST_DIGESTS_START + index * CROSS_DIGEST_BYTES
               : signature + LATER_DIGESTS_START +
                     (index - DIGESTS_BEFORE_PROOF) * CROSS_DIGEST_BYTES;
}

static uint8_t *parked_seed(uint8_t *signature, struct cross_node group) {
    return signature + PARKED_SEEDS_END - ((size_t)group.start / GROUP + 1) * CROSS_SEED_BYTES;
}

static void begin_cipher(struct sponge *cipher, const struct cross_tree *tree,
                         const struct cross_rounds *rounds) {
    if (PARKS_SEEDS) {
        cross_expand_seed(cipher, rounds, tree->root, CROSS_TAG_PARKING);
    }
}

/* Enciphers or deciphers the current seed. The result is valid until the next hash. */
static const uint8_t *through_cipher(struct sponge *cipher, struct cross_tree *tree,
                                     struct cross_rounds *rounds) {
    uint8_t *result = rounds->hash.bytes;
    const uint8_t *seed = current_seed(tree);
    sponge_squeeze(cipher, result, CROSS_SEED_BYTES);
    for (size_t i = 0; i < CROSS_SEED_BYTES; i += KECCAK_LANE_BYTES) {
        store_le64(result + i, load_le64(result + i) ^ load_le64(seed + i));
    }
    return result;
}

static uint8_t *next_digest(struct cross_tree *tree) {
    return tree->digests[tree->to_join];
}

/* Takes next_digest() as that of `node`, and hashes it with each sibling that is waiting. With a
 * signature to park in, any block that this completes is parked. */
static void join(struct cross_tree *tree, struct cross_node node, struct cross_rounds *rounds,
                 uint8_t *parking) {
    for (size_t top = tree->to_join;; top--) {
        if (parking != NULL && node.count <= BLOCK && is_whole_blocks(node)) {
            cross_park(parked_digest(parking, node), tree->digests[top], CROSS_DIGEST_BYTES);
        }
        struct cross_kept_node *kept = kept_node(tree, node);
        if (kept != NULL) {
            memcpy(kept->digest, tree->digests[top], CROSS_DIGEST_BYTES);
        }
        if (top == 0 || tree->joined[top - 1].depth != node.depth) {
            tree->joined[top] = node;
            tree->to_join = top + 1;
            return;
        }
        cross_hash_pair(tree->digests[top - 1], tree->digests[top - 1], tree->digests[top], rounds);
        node.start = tree->joined[top - 1].start;
        node.count += tree->joined[top - 1].count;
        node.depth--;
        node.place /= 2;
    }
}

/* Leaves the current node, and gives its digest: as kept, from its parked blocks or from its seed.
 */
static void digest_subtree(uint8_t *digest, struct cross_tree *tree, struct cross_rounds *rounds,
                           uint8_t *blocks) {
    const struct cross_kept_node *kept = kept_node(tree, current(tree));
    if (kept != NULL) {
        copy_unaligned(digest, kept->digest, CROSS_DIGEST_BYTES);
        tree->to_visit--;
        return;
    }
    for (size_t floor = tree->to_visit; tree->to_visit >= floor; tree->to_visit--) {
        if (blocks != NULL) {
            copy_unaligned(next_digest(tree), parked_digest(blocks, descend_to(tree, BLOCK, NULL)),
                           CROSS_DIGEST_BYTES);
        } else {
            size_t round = descend_to(tree, 1, rounds).start;
            cross_commit(next_digest(tree), rounds, round, current_seed(tree));
        }
        join(tree, current(tree), rounds, NULL);
    }
    copy_unaligned(digest, tree->digests[--tree->to_join], CROSS_DIGEST_BYTES);
}

/* SeedLeaves and MerkleTreeRoot, with the commitments in between. */
void cross_tree_commit(uint8_t top[CROSS_DIGEST_BYTES], uint8_t *signature, struct cross_tree *tree,
                       struct cross_rounds *rounds) {
    struct sponge *cipher = &rounds->responses; /* idle until the second pass */
    begin_cipher(cipher, tree, rounds);
    for (begin_walk(tree); tree->to_visit > 0; tree->to_visit--) {
        const struct cross_node node = descend_to(tree, GROUP, rounds);
        if (PARKS_SEEDS && node.start % GROUP == 0) {
            cross_park(parked_seed(signature, node), through_cipher(cipher, tree, rounds),
                       CROSS_SEED_BYTES);
        }
        struct cross_node leaf = descend_to(tree, 1, rounds);
        cross_absorb_seal(rounds, leaf.start, current_seed(tree));
        cross_commit(next_digest(tree), rounds, leaf.start, current_seed(tree));
        join(tree, leaf, rounds, signature);
    }
    memcpy(top, tree->digests[0], CROSS_DIGEST_BYTES);
}

/* SeedLeaves again, below the parked seeds, for the first responses. */
void cross_tree_respond(uint8_t *signature, struct cross_tree *tree, struct cross_rounds *rounds) {
    struct sponge *cipher = &rounds->seals; /* idle since the first pass */
    begin_cipher(cipher, tree, rounds);
    for (begin_walk(tree); tree->to_visit > 0; tree->to_visit--) {
        const struct cross_node node = descend_to(tree, GROUP, PARKS_SEEDS ? NULL : rounds);
        if (PARKS_SEEDS && node.start % GROUP == 0) {
            copy_unaligned(current_seed(tree), parked_seed(signature, node), CROSS_SEED_BYTES);
            memcpy(current_seed(tree), through_cipher(cipher, tree, rounds), CROSS_SEED_BYTES);
        }
        size_t round = descend_to(tree, 1, rounds).start;
        cross_absorb_response(rounds, round, current_seed(tree));
    }
}

/* MerkleTreeProof and SeedPath, with the second responses. */
void cross_tree_open(uint8_t *signature, struct cross_tree *tree, struct cross_rounds *rounds) {
    size_t cover = measure_cover(tree, rounds->opened);

    /* The parked blocks first, because the rest is written over them. */
    for (begin_walk(tree); tree->to_visit > 0;) {
        bool covered = descend_to_cover(tree, rounds->opened, NULL);
        size_t at = covered ? take_slots(tree).digest : 0;
        if (covered && is_whole_blocks(current(tree))) {
            digest_subtree(signature + at, tree, rounds, signature);
        } else {
            tree->to_visit--;
        }
    }
    for (begin_walk(tree); tree->to_visit > 0;) {
        if (!descend_to_cover(tree, rounds->opened, rounds)) {
            size_t round = current(tree).start;
            uint8_t *seal = signature + cross_seal_place(rounds->closed_done);
            copy_unaligned(seal, cross_seal(rounds, round, current_seed(tree)), CROSS_DIGEST_BYTES);
            cross_answer(signature, rounds, round, current_seed(tree), NULL);
            tree->to_visit--;
            continue;
        }
        struct slots slots = take_slots(tree);
        copy_unaligned(signature + slots.seed, current_seed(tree), CROSS_SEED_BYTES);
        if (is_whole_blocks(current(tree))) {
            tree->to_visit--;
        } else {
            digest_subtree(signature + slots.digest, tree, rounds, NULL);
        }
    }
    cross_pad_slots(signature, CROSS_SLOTS - cover);
}

static bool is_padded(struct pieces *pieces, size_t cover, uint8_t room[CROSS_DIGEST_BYTES]) {
    uint8_t any = 0;
    for (size_t slot = cover; slot < CROSS_SLOTS; slot++) {
        any |= cross_any_bit(
            pieces_of_signature(pieces, cross_seed_place(slot), room, CROSS_SEED_BYTES),
            CROSS_SEED_BYTES);
        any |= cross_any_bit(
            pieces_of_signature(pieces, cross_unused_digest_place(slot), room, CROSS_DIGEST_BYTES),
            CROSS_DIGEST_BYTES);
    }
    return any == 0;
}

/* RebuildLeaves and RecomputeRoot, with the rounds in between. */
enum cross_verdict cross_tree_replay(uint8_t top[CROSS_DIGEST_BYTES], struct pieces *pieces,
                                     struct cross_tree *tree, struct cross_rounds *rounds) {
    if (!is_padded(pieces, measure_cover(tree, rounds->opened), rounds->hash.bytes)) {
        return CROSS_SLOT_NOT_ZERO;
    }
    for (begin_walk(tree); tree->to_visit > 0;) {
        bool covered = descend_to_cover(tree, rounds->opened, NULL);
        struct cross_node node = current(tree);
        if (covered) {
            struct slots slots = take_slots(tree);
            cross_take(current_seed(tree), pieces, slots.seed, CROSS_SEED_BYTES);
            cross_take(next_digest(tree), pieces, slots.digest, CROSS_DIGEST_BYTES);
            for (size_t floor = tree->to_visit; tree->to_visit >= floor; tree->to_visit--) {
                size_t round = descend_to(tree, 1, rounds).start;
                cross_absorb_seal(rounds, round, current_seed(tree));
                cross_absorb_response(rounds, round, current_seed(tree));
            }
        } else {
            enum cross_verdict verdict =
                cross_replay_closed(next_digest(tree), rounds, node.start, pieces);
            if (verdict != CROSS_ACCEPTED) {
                return verdict;
            }
            tree->to_visit--;
        }
        join(tree, node, rounds, NULL);
    }
    memcpy(top, tree->digests[0], CROSS_DIGEST_BYTES);
    return CROSS_ACCEPTED;
}

#endif
