/* Verification, a batch of rounds at a time. Everything here is public. */
#include "perk_verify.h"

#include "perk_encode.h"
#include "perk_verifier_storage.h"

static void begin_tree(struct verifier *verifier, const struct round *round) {
    struct perk_tree *tree = &verifier->tree;
    tree->copath = perk_copath(verifier->pieces, verifier->rooms, round->number);
    tree->hidden = round->hidden;
    tree->whole = NULL;
    tree->whole_is_known = false;
    perk_tree_restart(tree);
}

/* For a round's part of a list. The bits are those of the last round's, which the padding follows.
 */
static bool is_padded(const uint8_t *part, const struct round *round, size_t first_bit,
                      size_t end_bit) {
    return round->number + 1 < PERK_ROUNDS ||
           bits_padding_is_zero(part, end_bit - first_bit / 8 * 8);
}

/* Verify, line 2, for the hidden party's s_i. Its mask is not needed, and lends its room. */
static enum perk_verdict decode_vector(struct verifier *verifier, const struct round *round,
                                       union perk_vector *s) {
    const uint8_t *packed = perk_take_vector(verifier->pieces, verifier->rooms, round->number,
                                             verifier->party.sorter.keys);
    if (!is_padded(packed, round, PERK_VECTORS_BITS - PERK_VECTOR_BITS, PERK_VECTORS_BITS)) {
        return PERK_PADDING_NOT_ZERO;
    }
    return perk_get_elements_at(s->entries, PERK_LENGTH, packed,
                                round->number * PERK_VECTOR_BITS % 8)
               ? PERK_ACCEPTED
               : PERK_ENTRY_OUT_OF_RANGE;
}

/* Verify, line 2, for p_0: into the party's permutation. */
static enum perk_verdict decode_first(struct verifier *verifier, const struct round *round) {
    uint8_t *first = verifier->party.permutation;
    const uint8_t *code = perk_code(verifier->pieces, verifier->rooms, round->number);
    if (!is_padded(code, round, PERK_CODE_BITS(FIRST_BIT)(PERK_ROUNDS - 1),
                   PERK_PERMUTATIONS_BITS)) {
        return PERK_PADDING_NOT_ZERO;
    }
    if (!PERK_CODE(decode)(first, code, round->number, PERK_ROUNDS,
                           &verifier->party.sorter.scratch)) {
        return PERK_NOT_A_PERMUTATION;
    }
    for (size_t k = 0; round->hidden == 0 && k < PERK_LENGTH; k++) {
        if (first[k] != k) {
            return PERK_NOT_THE_IDENTITY;
        }
    }
    return PERK_ACCEPTED;
}

/* Verify, line 5 for the vectors s_i, and their part of line 7. Leaves the end of the chain in
 * s. */
static enum perk_verdict absorb_chain(struct verifier *verifier, const struct round *round,
                                      union perk_vector *s) {
    struct perk_party *party = &verifier->party;
    perk_fetch_round(verifier->pieces, verifier->rooms, round->number);
    enum perk_verdict verdict = decode_first(verifier, round);
    if (verdict != PERK_ACCEPTED) {
        return verdict;
    }
    begin_tree(verifier, round);
    begin_parties(verifier, round);
    perk_instance_combine(s, round->kappa, &verifier->instance);
    for (size_t i = 0; i < PERK_PARTIES; i++) {
        if (i != round->hidden) {
            recall_party(verifier, round, i);
            perk_party_step(party, s);
        } else if ((verdict = decode_vector(verifier, round, s)) != PERK_ACCEPTED) {
            return verdict;
        }
        add_to_h2(verifier, s);
    }
    return PERK_ACCEPTED;
}

/* Verify, line 5 for the parties' commitments, and their part of line 6. */
static void absorb_parties(struct verifier *verifier, const struct round *round,
                           uint8_t room[PERK_DIGEST_BYTES]) {
    begin_tree(verifier, round);
    for (size_t i = PERK_PARTIES; i-- > 0;) {
        add_to_h1(verifier,
                  i == round->hidden
                      ? pieces_of_signature(verifier->pieces, perk_opening_place(round->number),
                                            room, PERK_DIGEST_BYTES)
                      : commitment_of(verifier, round, i, room));
    }
}

/* Likewise for the round's own. `u` comes as H * s, and still lacks the sum of kappa_j * y_j. */
static void absorb_round(struct verifier *verifier, const struct round *round,
                         uint16_t u[PERK_ROWS], uint8_t commitment[PERK_DIGEST_BYTES]) {
    struct perk_party *party = &verifier->party;
    for (size_t j = 0; j < PERK_SYNDROMES; j++) {
        uint16_t *y = party->sorter.mask.entries;
        (void)perk_get_elements(y, PERK_ROWS, verifier->pieces->key.bytes + PERK_SEED_BYTES,
                                j * PERK_ROWS);
        for (size_t row = 0; row < PERK_ROWS; row++) {
            u[row] = perk_reduce(u[row] + (uint32_t)(PERK_Q - round->kappa[j]) * y[row]);
        }
    }
    perk_commit_round(commitment, &party->hasher, round->number, u);
    add_to_h1(verifier, commitment);
}

/* Verify, line 3 and step 2 (verification), for a batch of rounds. */
static enum perk_verdict replay_batch(struct verifier *verifier, size_t first) {
    _Alignas(4) uint8_t room[PERK_DIGEST_BYTES];
    size_t count =
        PERK_ROUNDS - first < PERK_VERIFIER_BATCH ? PERK_ROUNDS - first : PERK_VERIFIER_BATCH;
    for (size_t i = 0; i < count; i++) {
        struct round *round = &verifier->rounds[i];
        round->number = first + i;
        round->hidden = verifier->hidden[first + i];
        perk_sample_kappa(round->kappa, &verifier->kappas);
        enum perk_verdict verdict = absorb_chain(verifier, round, &verifier->s[i]);
        if (verdict != PERK_ACCEPTED) {
            return verdict;
        }
        if (i == 0) { /* the others' must wait for this round's own commitment */
            absorb_parties(verifier, round, room);
        }
    }
    uint16_t(*products)[PERK_ROWS] = verifier->party.sorter.products;
    perk_instance_multiply(products, verifier->s, count, &verifier->instance);
    for (size_t i = 0; i < count; i++) { /* out of the scratch, which decoding needs */
        memcpy(verifier->s[i].entries, products[i], sizeof products[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            absorb_parties(verifier, &verifier->rounds[i], room);
        }
        absorb_round(verifier, &verifier->rounds[i], verifier->s[i].entries, room);
    }
    return PERK_ACCEPTED;
}

static bool digest_is(struct sponge *sponge, enum perk_domain domain, const uint8_t *expected) {
    uint8_t digest[PERK_DIGEST_BYTES];
    perk_end_digest(digest, sponge, domain);
    return memcmp(digest, expected, sizeof digest) == 0;
}

/* Verify (Figure 3), from where the message is hashed. */
static NOINLINE enum perk_verdict verify(struct pieces *pieces, struct perk_rooms *rooms) {
    const uint8_t *pk = pieces->key.bytes;
    if (!perk_public_key_is_well_formed(pk)) {
        return PERK_MALFORMED_KEY;
    }
    const uint8_t *h1 =
        pieces_of_signature(pieces, PERK_AT_H1, rooms ? rooms->h1 : NULL, PERK_DIGEST_BYTES);
    const uint8_t *h2 =
        pieces_of_signature(pieces, PERK_AT_H2, rooms ? rooms->h2 : NULL, PERK_DIGEST_BYTES);

    struct verifier verifier;
    verifier.pieces = pieces;
    verifier.rooms = rooms;
    verifier.party.method = PERM_DIRECT;
    perk_set_salt(&verifier.party.hasher, pieces->kept);
    verifier.instance.matrix = verifier.matrix;
    verifier.instance.stored_rows = PERK_VERIFIER_ROWS;
    verifier.instance.stream = &verifier.party.hasher.sponge;
    verifier.instance.row = &verifier.party.sorter.mask;
    perk_instance_expand(&verifier.instance, pk);
    perk_open_stream(&verifier.kappas, h2);
    for (size_t round = 0; round < PERK_ROUNDS; round++) {
        verifier.hidden[round] = (uint8_t)perk_sample_hidden(&verifier.kappas);
    }
    perk_open_stream(&verifier.kappas, h1);
    perk_fork_digests(&pieces->message, &verifier.h2, pk);
    sponge_absorb(&verifier.h2, h1, PERK_DIGEST_BYTES);

    for (size_t first = 0; first < PERK_ROUNDS; first += PERK_VERIFIER_BATCH) {
        enum perk_verdict verdict = replay_batch(&verifier, first);
        if (verdict != PERK_ACCEPTED) {
            return verdict;
        }
    }
    end_rounds(&verifier);
    if (!digest_is(&pieces->message, PERK_DOMAIN_H1, h1)) {
        return PERK_WRONG_H1;
    }
    return digest_is(&verifier.h2, PERK_DOMAIN_H2, h2) ? PERK_ACCEPTED : PERK_WRONG_H2;
}

void scheme_begin_verifying(struct pieces *pieces) {
    pieces_copy(pieces, &pieces->signature, PERK_AT_SALT, pieces->kept, PERK_DIGEST_BYTES);
    perk_begin_digests(&pieces->message, pieces->kept);
}

int scheme_verify(struct pieces *pieces) {
    return verify(pieces, NULL);
}

int scheme_verify_by_reader(struct pieces *pieces) {
    struct perk_rooms rooms;
    rooms.vectors = rooms.codes = (struct perk_list_cursor){0};
    return verify(pieces, &rooms);
}
