/* The fast sets' tree: a top node, four quarters, and the rounds. */
#include "cross_tree.h"

#ifndef CROSS_TREE_SLOTS

/* The signer parks every round's P and Q, and the y of as many rounds as fit. */
ARRAY_REGION(PARKED_P, PROOF_START, CROSS_ROUNDS, CROSS_DIGEST_BYTES);
ARRAY_REGION(PARKED_Q, ANSWERS_START, CROSS_ROUNDS, CROSS_DIGEST_BYTES);
#define ROUNDS_WITH_PARKED_Y ((CRYPTO_BYTES - PARKED_Q_END) / CROSS_Y_BYTES)
ARRAY_REGION(PARKED_Y, PARKED_Q_END, ROUNDS_WITH_PARKED_Y, CROSS_Y_BYTES);

LIVE_REGIONS("the first pass", HEAD, PARKED_P, PARKED_Q);
LIVE_REGIONS("the second pass", HEAD, PARKED_P, PARKED_Q, PARKED_Y);
LIVE_REGIONS("once the opened rounds' P have moved down", HEAD, PROOF, PARKED_Q, PARKED_Y);
LIVE_REGIONS("while the closed rounds' Q move down", HEAD, PROOF, SEALS, PARKED_Q, PARKED_Y);
LIVE_REGIONS("until the first answer", HEAD, PATH, PROOF, SEALS, PARKED_Y);
LIVE_REGIONS("the end of the third pass", HEAD, PATH, PROOF, SEALS, ANSWERS);

/* The answers grow into the parked y, and furthest if all rounds so far are closed. */
_Static_assert(ANSWERS_START + ROUNDS_WITH_PARKED_Y * CROSS_ANSWER_BYTES <= PARKED_Y_END,
               "no answer is written over the y of a later round");

#define AT_PARKED_P(round) (PARKED_P_START + (round)*CROSS_DIGEST_BYTES)
#define AT_PARKED_Q(round) (PARKED_Q_START + (round)*CROSS_DIGEST_BYTES)
#define AT_PARKED_Y(round) (PARKED_Y_START + (round)*CROSS_Y_BYTES)

/* To be called for each round in turn. */
static const uint8_t *seed_of(struct cross_tree *tree, struct cross_rounds *rounds, size_t round) {
    struct cross_kept_round *kept = cross_kept(rounds, round);
    if (kept != NULL && rounds->kept_are_known) {
        return kept->seed;
    }
    for (size_t quarter = 0; quarter < CROSS_QUARTERS; quarter++) {
        if (round == cross_quarter_start(quarter)) {
            cross_expand_seed(&tree->quarter, rounds, tree->quarter_seeds[quarter],
                              cross_quarter_number(quarter));
        }
    }
    uint8_t *seed = kept != NULL ? kept->seed : tree->root; /* which is done with */
    sponge_squeeze(&tree->quarter, seed, CROSS_SEED_BYTES);
    return seed;
}

/* Likewise. After the last round, `top` is set. */
static void add_to_top(uint8_t *top, struct cross_tree *tree, struct sponge *sponge, size_t round,
                       const uint8_t *commitment) {
    if (round == 0) {
        cross_begin_hash(sponge);
    }
    sponge_absorb(sponge, commitment, CROSS_DIGEST_BYTES);
    for (size_t quarter = 0; quarter < CROSS_QUARTERS; quarter++) {
        if (round + 1 == cross_quarter_start(quarter + 1)) {
            cross_end_hash(tree->quarter_digests[quarter], sponge);
            cross_begin_hash(sponge);
        }
    }
    if (round + 1 == CROSS_ROUNDS) {
        sponge_absorb(sponge, (const uint8_t *)tree->quarter_digests, sizeof tree->quarter_digests);
        cross_end_hash(top, sponge);
    }
}

/* SeedLeaves and MerkleTreeRoot, with the commitments in between. */
void cross_tree_commit(uint8_t top[CROSS_DIGEST_BYTES], uint8_t *signature, struct cross_tree *tree,
                       struct cross_rounds *rounds) {
    cross_expand_seed(&tree->quarter, rounds, tree->root, 0);
    sponge_squeeze(&tree->quarter, (uint8_t *)tree->quarter_seeds, sizeof tree->quarter_seeds);
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        const uint8_t *seed = seed_of(tree, rounds, round);
        uint8_t *commitment = signature + AT_PARKED_P(round);
        cross_commit(commitment, rounds, round, seed);
        DECLASSIFY_BYTES(commitment, CROSS_DIGEST_BYTES, "a verifier gets every P");
        add_to_top(top, tree, &rounds->responses, round,
                   commitment); /* idle until the second pass */
        const uint8_t *seal = cross_seal(rounds, round, seed);
        sponge_absorb(&rounds->seals, seal, CROSS_DIGEST_BYTES);
        cross_park(signature + AT_PARKED_Q(round), seal, CROSS_DIGEST_BYTES);
    }
}

/* SeedLeaves again, for the first responses. */
void cross_tree_respond(uint8_t *signature, struct cross_tree *tree, struct cross_rounds *rounds) {
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        const uint8_t *y = cross_absorb_response(rounds, round, seed_of(tree, rounds, round));
        if (round < ROUNDS_WITH_PARKED_Y) {
            cross_park(signature + AT_PARKED_Y(round), y, CROSS_Y_BYTES);
        }
    }
}

/* Moves down the digests of the rounds that are opened, or else of those that are not. */
static void unpark(uint8_t *to, const uint8_t *parked, const uint8_t *opened, bool wanted) {
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        if (cross_is_opened(opened, round) == wanted) {
            copy_unaligned(to, parked + round * CROSS_DIGEST_BYTES, CROSS_DIGEST_BYTES);
            to += CROSS_DIGEST_BYTES;
        }
    }
}

/* MerkleTreeProof and SeedPath, with the second responses. */
void cross_tree_open(uint8_t *signature, struct cross_tree *tree, struct cross_rounds *rounds) {
    uint8_t *path = signature + CROSS_AT_PATH;
    unpark(signature + CROSS_AT_PROOF, signature + PARKED_P_START, rounds->opened, true);
    unpark(signature + CROSS_AT_SEALS, signature + PARKED_Q_START, rounds->opened, false);
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        const uint8_t *seed = seed_of(tree, rounds, round);
        if (cross_is_opened(rounds->opened, round)) {
            copy_unaligned(path, seed, CROSS_SEED_BYTES);
            path += CROSS_SEED_BYTES;
        } else {
            cross_answer(signature, rounds, round, seed,
                         round < ROUNDS_WITH_PARKED_Y ? signature + AT_PARKED_Y(round) : NULL);
        }
    }
}

/* RebuildLeaves and RecomputeRoot, with the rounds in between. */
enum cross_verdict cross_tree_replay(uint8_t top[CROSS_DIGEST_BYTES], struct pieces *pieces,
                                     struct cross_tree *tree, struct cross_rounds *rounds) {
    /* Only the signer needs what these two hold. */
    uint8_t *seed = tree->root, *commitment = (uint8_t *)tree->quarter_seeds;
    for (size_t round = 0; round < CROSS_ROUNDS; round++) {
        if (cross_is_opened(rounds->opened, round)) {
            size_t slot = round - rounds->closed_done;
            cross_take(seed, pieces, cross_seed_place(slot), CROSS_SEED_BYTES);
            cross_absorb_seal(rounds, round, seed);
            cross_absorb_response(rounds, round, seed);
            add_to_top(top, tree, &tree->quarter, round,
                       pieces_of_signature(pieces, cross_digest_place(slot, CROSS_OPENED),
                                           commitment, CROSS_DIGEST_BYTES));
        } else {
            enum cross_verdict verdict = cross_replay_closed(commitment, rounds, round, pieces);
            if (verdict != CROSS_ACCEPTED) {
                return verdict;
            }
            add_to_top(top, tree, &tree->quarter, round, commitment);
        }
    }
    return CROSS_ACCEPTED;
}

#endif
