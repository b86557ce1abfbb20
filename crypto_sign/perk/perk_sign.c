/* Signing, in three passes over the rounds: commit, chain, open. Each derives the trees and the
 * parties again instead of storing them, after Bettaieb, Bidoux, Budroni, Palumbi and Perin,
 * "Enabling PERK on Resource-Constrained Devices". What must last waits in the draft, as
 * perk_signer.h lays out. */
#include "draft.h"
#include "perk_encode.h"
#include "perk_signer_storage.h"
#include "pieces.h"
#include "randombytes.h"
#include "wipe_stack.h"

/* The chain is saved after this many parties. Steps can be undone, so from the nearest of the
 * start and these two, the hidden party is N/10 steps away on average. */
#define FIRST_CHECKPOINT (2 * PERK_PARTIES / 5 + 1)
#define SECOND_CHECKPOINT (4 * PERK_PARTIES / 5 + 1)

static uint8_t *opening(const struct signer *signer) {
    return signer->signature + OPENINGS_START + signer->round * PERK_OPENING_BYTES;
}

static uint8_t *permutations(const struct signer *signer) {
    return signer->signature + PERMUTATIONS_START;
}

static void put_first(struct signer *signer) {
    PERK_CODE(put)
    (permutations(signer), signer->round, signer->first, &signer->party.sorter.scratch);
}

static void get_first(struct signer *signer) {
    union perm_scratch *scratch = &signer->party.sorter.scratch;
#ifdef PERM_PAIR_BITS
    perm_unpack_pairs(signer->first, permutations(signer), signer->round, scratch);
#else
    (void)PERK_CODE(get)(signer->first, permutations(signer), signer->round, PERK_ROUNDS, scratch);
#endif
}

/* Sign, line 4: the root of this round. */
static void begin_tree(struct signer *signer, bool first_time) {
    struct perk_tree *tree = &signer->tree;
    tree->copath = NULL;
    tree->whole = kept_tree(signer);
    tree->whole_is_known = tree->whole != NULL && !first_time;
    if (signer->round == 0) {
        perk_open_salted_stream(&signer->roots, &signer->party.hasher, signer->master_seed,
                                PERK_DOMAIN_STREAM);
    }
    if (!tree->whole_is_known) {
        sponge_squeeze(&signer->roots, tree->root, PERK_SEED_BYTES);
    }
    perk_tree_restart(tree);
}

/* Sign, step 1 (commitment), line 5. */
static void commit_round(struct signer *signer) {
    begin_tree(signer, true);
    struct perk_vectors masks = commit_parties(signer);
    uint16_t(*u)[PERK_ROWS] = (uint16_t(*)[PERK_ROWS])masks.spare->entries;
    perk_instance_multiply(u, masks.first, 1, &signer->instance);
    perk_commit_round(signer->commitment, &signer->party.hasher, signer->round, *u);
    sponge_absorb(signer->h1, signer->commitment, PERK_DIGEST_BYTES);
    put_first(signer);
}

/* Sign, line 7 and the start of line 8. Takes up the round again, and sets the first vector to the
 * input of its chain. */
static void resume_round(struct signer *signer, bool first_time) {
    uint16_t *kappa = signer->kappas[KEEPS_KAPPAS ? signer->round : 0];
    if (first_time || !KEEPS_KAPPAS) {
        perk_sample_kappa(kappa, signer->h1);
    }
    perk_instance_combine(signer->vectors, kappa, &signer->instance);
    begin_tree(signer, false);
    get_first(signer);
}

/* `parked` is where the party's leaf waits, or NULL. */
static void recall_party(struct signer *signer, size_t index, const uint8_t *parked) {
    struct perk_party *party = &signer->party;
    const struct perk_kept_party *kept = kept_party(signer, index);
    if (kept != NULL) {
        perk_party_recall(party, kept);
        return;
    }
    const uint8_t *seed = signer->commitment; /* idle after the first pass */
    if (parked != NULL) {
        copy_unaligned(signer->commitment, parked, PERK_SEED_BYTES);
    } else {
        seed = perk_tree_leaf(&signer->tree, index, &party->hasher);
    }
    if (index == 0) {
        memcpy(party->permutation, signer->first, PERK_LENGTH);
    } else {
        perk_party_derive_permutation(party, seed);
    }
    perk_party_derive_mask(party, seed);
}

/* Sign, step 3 (first response), line 8. */
static void chain_round(struct signer *signer) {
    const uint16_t *s = signer->vectors->entries;
    resume_round(signer, true);
    for (size_t i = 0; i < PERK_PARTIES; i++) {
        recall_party(signer, i, parked_leaf(signer, i));
        perk_party_step(&signer->party, signer->vectors);
        perk_absorb_elements(&signer->h2, s, PERK_LENGTH);
        if (i + 1 == FIRST_CHECKPOINT) {
            perk_put_elements(opening(signer), 0, s, PERK_LENGTH);
        } else if (i + 1 == SECOND_CHECKPOINT) {
            perk_put_elements(signer->signature + VECTORS_START, signer->round * PERK_LENGTH, s,
                              PERK_LENGTH);
        }
    }
}

static void open_commitment(struct signer *signer, size_t hidden, const uint8_t *seed) {
    const uint8_t *kept = kept_commitment(signer, hidden);
    if (kept != NULL) {
        copy_unaligned(opening(signer), kept, PERK_DIGEST_BYTES);
        return;
    }
    perk_commit_party(opening(signer), &signer->party.hasher, signer->round, hidden, seed,
                      signer->first);
}

/* Sign, step 5 (second response), line 11. `hidden` is public by now. */
static void open_round(struct signer *signer, size_t hidden) {
    struct perk_party *party = &signer->party;
    uint8_t *vectors = signer->signature + VECTORS_START;
    uint16_t *s = signer->vectors->entries;
    size_t round = signer->round, steps = 0, wanted = hidden + 1;
    resume_round(signer, false);
    if (2 * wanted > FIRST_CHECKPOINT + SECOND_CHECKPOINT) {
        steps = SECOND_CHECKPOINT;
        (void)perk_get_elements(s, PERK_LENGTH, vectors, round * PERK_LENGTH);
    } else if (2 * wanted > FIRST_CHECKPOINT) {
        steps = FIRST_CHECKPOINT;
        (void)perk_get_elements(s, PERK_LENGTH, opening(signer), 0);
    }
    while (steps < wanted) {
        recall_party(signer, steps++, NULL);
        perk_party_step(party, signer->vectors);
    }
    while (steps > wanted) {
        recall_party(signer, --steps, NULL);
        perk_party_undo(party, signer->vectors);
    }
    perk_put_elements(vectors, round * PERK_LENGTH, s, PERK_LENGTH);

    const uint8_t *seed = perk_tree_leaf(&signer->tree, hidden, &party->hasher);
    open_commitment(signer, hidden, seed);
    perk_tree_copath(opening(signer) + PERK_DIGEST_BYTES, &signer->tree);
    if (hidden == 0) {
        perm_identity(signer->first);
        put_first(signer);
    }
}

/* The salt cannot be hedged, since it is hashed before the message. So the digest covers it. */
static void hedge_master_seed(struct signer *signer, struct pieces *pieces) {
    struct sponge *idle = &signer->roots;
    *idle = *signer->h1;
    perk_end_digest(signer->commitment, idle, PERK_DOMAIN_HEDGE);
    pieces_hedge(pieces->kept, PERK_SEED_BYTES, pieces->key.bytes, signer->commitment,
                 PERK_DIGEST_BYTES, idle);
}

/* Sign (Figure 2), with the randomness of line 3 drawn. The ends of h1 and h2 are its steps 2 and
 * 4, the challenges. */
static NOINLINE void prove(struct signer *signer, struct pieces *pieces) {
    struct perk_party *party = &signer->party;
    uint8_t *signature = signer->signature, *matrix = signature + MATRIX_START;
    const uint8_t *sk = pieces->key.bytes, *pk = sk + PERK_SEED_BYTES,
                  *salt = pieces->kept + PERK_SEED_BYTES;

    signer->master_seed = pieces->kept;
    signer->h1 = &pieces->message;
    party->method = PERK_SECRET_METHOD;
    perk_set_salt(&party->hasher, salt);
    memcpy(signature + PERK_AT_SALT, salt, PERK_DIGEST_BYTES);
    memset(permutations(signer), 0, PERMUTATIONS_END - PERMUTATIONS_START);
    signer->instance.matrix = matrix + -(uintptr_t)matrix % 4; /* aligned only for speed */
    signer->instance.stored_rows = PERK_ROWS;
    signer->instance.stream = &party->hasher.sponge;
    signer->instance.row = &party->sorter.mask;
    perk_instance_expand(&signer->instance, pk);
    perk_open_stream(&party->hasher.sponge, sk);
    perk_sample_permutation(signer->pi, &party->hasher.sponge, PERM_BY_SORTING, &party->sorter);
    perk_fork_digests(signer->h1, &signer->h2, pk);
    hedge_master_seed(signer, pieces);

    for (signer->round = 0; signer->round < PERK_ROUNDS; signer->round++) {
        commit_round(signer);
    }
    perk_end_digest(signature + PERK_AT_H1, signer->h1, PERK_DOMAIN_H1);
    DECLASSIFY_BYTES(signature + PERK_AT_H1, PERK_DIGEST_BYTES, "h1 is part of the signature");

    memset(signature + MATRIX_START, 0, PARKED_LEAVES_START - MATRIX_START);
    sponge_absorb(&signer->h2, signature + PERK_AT_H1, PERK_DIGEST_BYTES);
    perk_open_stream(signer->h1, signature + PERK_AT_H1);
    for (signer->round = 0; signer->round < PERK_ROUNDS; signer->round++) {
        chain_round(signer);
        if (signer->round + 1 == EARLY_ROUNDS) {
            memset(signature + PARKED_LEAVES_START, 0, PARKED_LEAVES_END - PARKED_LEAVES_START);
        }
    }
    perk_end_digest(signature + PERK_AT_H2, &signer->h2, PERK_DOMAIN_H2);
    DECLASSIFY_BYTES(signature + PERK_AT_H2, PERK_DIGEST_BYTES, "h2 is part of the signature");

    perk_open_stream(signer->h1, signature + PERK_AT_H1);
    perk_open_stream(&signer->h2, signature + PERK_AT_H2);
    for (signer->round = 0; signer->round < PERK_ROUNDS; signer->round++) {
        open_round(signer, perk_sample_hidden(&signer->h2));
    }
}

/* Sign, line 3. It keeps the master seed, and then the salt. */
bool scheme_begin_signing(struct pieces *pieces) {
    uint8_t *salt = pieces->kept + PERK_SEED_BYTES;
    const bool ready = perk_public_key_is_well_formed(pieces->key.bytes + PERK_SEED_BYTES) &&
                       pieces_draw(pieces, pieces->kept, SCHEME_KEPT_BYTES) == 0;
    if (ready) {
        DECLASSIFY_BYTES(salt, PERK_DIGEST_BYTES, "the salt is part of the signature");
        perk_begin_digests(&pieces->message, salt);
    }
    wipe_stack();
    return ready;
}

bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    struct signer signer;
    DRAFT(draft, signature);
    if (pieces_is_in_stack(pieces, signature, &signer)) {
        return false;
    }
    move_message(move);
    signer.signature = draft;
    prove(&signer, pieces);
    publish(signature, draft);
    wipe(&signer, sizeof signer);
    wipe_stack();
    return true;
}
