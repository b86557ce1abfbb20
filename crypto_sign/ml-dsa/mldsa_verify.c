/* ML-DSA.Verify_internal (Algorithm 8), a row at a time. Everything here is public. */
#include "mldsa_verify.h"

#if MLDSA_KEEPS
#include "mldsa_verifier_keeping.h"
#else
#include "mldsa_verifier_least.h"
#endif

/* Of a signature. `responses` is NULL if z is yet to be read. */
struct parts {
    const uint8_t *commitment, *responses, *hints;
};

/* HintBitUnpack (Algorithm 21): the places of all rows, and then where each row's end. */
static enum mldsa_verdict check_hints(const uint8_t hints[MLDSA_HINT_BYTES]) {
    size_t at = 0;
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        const size_t end = hints[MLDSA_MOST_HINTS + row];
        if (end < at || end > MLDSA_MOST_HINTS) {
            return MLDSA_HINT_COUNT_OUT_OF_RANGE;
        }
        for (int previous = -1; at < end; previous = hints[at++]) {
            if (hints[at] <= previous) {
                return MLDSA_HINTS_OUT_OF_ORDER;
            }
        }
    }
    for (; at < MLDSA_MOST_HINTS; at++) {
        if (hints[at] != 0) {
            return MLDSA_PADDING_NOT_ZERO;
        }
    }
    return MLDSA_ACCEPTED;
}

/* Unpacks a polynomial of z, unless a coefficient's magnitude is gamma1 - beta or more. */
static NOINLINE bool unpack_response(int32_t *restrict z, const uint8_t *restrict bytes) {
    const int32_t most = MLDSA_GAMMA1 - MLDSA_BETA - 1;
    ROLLED
    for (const int32_t *end = z + MLDSA_N; z != end; z += MLDSA_RUN) {
        struct mldsa_word_reader from = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            z[i] = MLDSA_GAMMA1 - (int32_t)mldsa_read(&from, MLDSA_Z_BITS);
            if ((uint32_t)(most - z[i]) > (uint32_t)(2 * most)) {
                return false;
            }
        }
        bytes += MLDSA_RUN_BYTES(MLDSA_Z_BITS);
    }
    return true;
}

/* All that comes before the rows, and the start of their hash. */
static enum mldsa_verdict begin_rows(struct verifier *work, struct pieces *pieces,
                                     const struct parts *parts) {
    const enum mldsa_verdict verdict = check_hints(parts->hints);
    if (verdict != MLDSA_ACCEPTED) {
        return verdict;
    }
    ROLLED
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        const uint8_t *packed =
            MLDSA_KEEPS ? pieces_of_signature(pieces, MLDSA_AT_Z(column),
                                              (uint8_t *)(work->words + AT_SUM), MLDSA_BYTES(Z))
                        : parts->responses + MLDSA_BYTES(Z) * column;
        if (!unpack_response(work->words + AT_FACTOR(column), packed)) {
            return MLDSA_RESPONSE_TOO_LARGE;
        }
    }
    mldsa_sample_challenge(work->words + AT_FACTOR(MLDSA_COLUMNS), MLDSA_KEEPS ? MLDSA_C_SCALE : 1,
                           parts->commitment, &work->sponge);
    mldsa_begin_hash(&pieces->message, pieces->kept, MLDSA_DIGEST_BYTES);
    keep_factors(work, pieces);
    return MLDSA_ACCEPTED;
}

/* Line 10, from the NTT of a row. */
static void end_row(int32_t *w, struct sponge *sponge, const uint8_t *hints, size_t row) {
    const uint8_t *ends = hints + MLDSA_MOST_HINTS;
    mldsa_inverse_ntt(w);
    for (size_t at = row == 0 ? 0 : ends[row - 1]; at < ends[row]; at++) {
        w[hints[at]] = mldsa_use_hint(w[hints[at]]);
    }
    mldsa_absorb_high_bits(sponge, w, (uint8_t *)w);
}

static enum mldsa_verdict end_rows(struct verifier *work, struct pieces *pieces,
                                   const struct parts *parts) {
    uint8_t *commitment = (uint8_t *)work->words;
    mldsa_end_hash(commitment, MLDSA_COMMITMENT_BYTES, &pieces->message);
    return memcmp(commitment, parts->commitment, MLDSA_COMMITMENT_BYTES) == 0
               ? MLDSA_ACCEPTED
               : MLDSA_WRONG_COMMITMENT;
}

static NOINLINE enum mldsa_verdict verify(struct pieces *pieces, const struct parts *parts) {
    struct verifier work;
    const enum mldsa_verdict verdict = begin_rows(&work, pieces, parts);
    if (verdict != MLDSA_ACCEPTED) {
        return verdict;
    }
    mldsa_open_matrix(&work.matrix, pieces->key.bytes);
    ROLLED
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        compute_row(&work, pieces, parts->responses, row);
        end_row(work.words + AT_SUM, &pieces->message, parts->hints, row);
    }
    return end_rows(&work, pieces, parts);
}

static ALWAYS_INLINE struct parts parts_in_memory(const struct pieces *pieces) {
    const uint8_t *bytes = pieces->signature.bytes;
    return (struct parts){bytes, bytes + MLDSA_AT_Z(0), bytes + MLDSA_AT_HINTS};
}

/* Every row needs z. So if its NTT is not kept, its bytes are. */
struct copy {
    _Alignas(4) uint8_t head[MLDSA_AT_Z(MLDSA_KEEPS ? 0 : MLDSA_COLUMNS)], hints[MLDSA_HINT_BYTES];
};

static ALWAYS_INLINE struct parts parts_from_reader(struct pieces *pieces, struct copy *copy) {
    pieces_read(pieces, &pieces->signature, 0, copy->head, sizeof copy->head);
    pieces_read(pieces, &pieces->signature, MLDSA_AT_HINTS, copy->hints, sizeof copy->hints);
    return (struct parts){copy->head, MLDSA_KEEPS ? NULL : copy->head + MLDSA_AT_Z(0), copy->hints};
}

enum mldsa_verdict mldsa_verify_mu(struct pieces *pieces) {
    const struct parts parts = parts_in_memory(pieces);
    return verify(pieces, &parts);
}

void scheme_begin_verifying(struct pieces *pieces) {
    mldsa_hash_key(pieces->kept, pieces->key.bytes, &pieces->message);
    mldsa_begin_message(pieces, NULL, 0);
}

int scheme_verify(struct pieces *pieces) {
    mldsa_end_message(pieces);
    return mldsa_verify_mu(pieces);
}

int scheme_verify_by_reader(struct pieces *pieces) {
    struct copy copy;
    const struct parts parts = parts_from_reader(pieces, &copy);
    mldsa_end_message(pieces);
    return verify(pieces, &parts);
}

#ifdef CRYPTO_SIGN_PREPARED
static NOINLINE enum mldsa_verdict verify_prepared(struct pieces *pieces,
                                                   const struct parts *parts) {
    struct verifier work;
    mldsa_end_message(pieces);
    const enum mldsa_verdict verdict = begin_rows(&work, pieces, parts);
    if (verdict != MLDSA_ACCEPTED) {
        return verdict;
    }
    ROLLED
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        compute_prepared_row(&work, pieces, parts->responses, row);
        end_row(work.words + AT_SUM, &pieces->message, parts->hints, row);
    }
    return end_rows(&work, pieces, parts);
}

void scheme_begin_verifying_prepared(struct pieces *pieces) {
    ROLLED
    for (size_t i = 0; i < MLDSA_DIGEST_BYTES / 4; i++) {
        store_le32(pieces->kept + 4 * i, pieces->prepared[MLDSA_PREPARED_TR + i]);
    }
    mldsa_begin_message(pieces, NULL, 0);
}

int scheme_verify_prepared(struct pieces *pieces) {
    const struct parts parts = parts_in_memory(pieces);
    return verify_prepared(pieces, &parts);
}

int scheme_verify_prepared_by_reader(struct pieces *pieces) {
    struct copy copy;
    const struct parts parts = parts_from_reader(pieces, &copy);
    return verify_prepared(pieces, &parts);
}
#endif
