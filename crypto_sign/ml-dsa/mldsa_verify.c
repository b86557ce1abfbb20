/* ML-DSA.Verify_internal (Algorithm 8), a row at a time. Everything here is public. */
#include "mldsa_verify.h"

#include "mldsa_packing.h"

/* A verifier that keeps has the NTTs of z and c. The other makes each again for every row. */
struct verifier {
    int32_t factors[MLDSA_WORDS(MLDSA_KEEPS ? MLDSA_COLUMNS + 1 : 1)], sum[MLDSA_WORDS(1)];
    struct sponge stream;
};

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

static bool transform_response(int32_t *z, const uint8_t *packed, bool is_checked) {
    mldsa_unpack_response(z, packed);
    if (!is_checked && !mldsa_is_below(z, MLDSA_GAMMA1 - MLDSA_BETA)) {
        return false;
    }
    mldsa_ntt(z);
    return true;
}

/* Line 9: A z - c t1 2^d. */
static bool compute_row(struct verifier *work, size_t row, const uint8_t *pk,
                        const struct parts *parts) {
    /* cppcheck-suppress ctuuninitvar ; only an address is taken */
    int32_t *challenge = work->factors + MLDSA_KEEPS * MLDSA_N * MLDSA_COLUMNS;
    if (row == 0 || !MLDSA_KEEPS) {
        mldsa_sample_challenge(challenge, parts->commitment, &work->stream);
    }
    mldsa_unpack(work->sum, pk + MLDSA_AT_T1(row), MLDSA_T1_BITS, 0, 1 << MLDSA_DROPPED_BITS);
    mldsa_ntt(work->sum);
    mldsa_multiply(work->sum, work->sum, challenge);
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        int32_t *z = work->factors + MLDSA_KEEPS * MLDSA_N * column;
        if (!MLDSA_KEEPS &&
            !transform_response(z, parts->responses + MLDSA_BYTES(Z) * column, row > 0)) {
            return false;
        }
        mldsa_add_matrix_entry(work->sum, z, pk, row, column, &work->stream);
    }
    mldsa_inverse_ntt(work->sum);
    return true;
}

static NOINLINE enum mldsa_verdict verify(struct pieces *pieces, const struct parts *parts) {
    struct verifier work;
    uint8_t *room = (uint8_t *)work.sum;
    const enum mldsa_verdict verdict = check_hints(parts->hints);
    if (verdict != MLDSA_ACCEPTED) {
        return verdict;
    }
#if MLDSA_KEEPS
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        const uint8_t *z = pieces_of_signature(pieces, MLDSA_AT_Z(column), room, MLDSA_BYTES(Z));
        if (!transform_response(work.factors + MLDSA_N * column, z, false)) {
            return MLDSA_RESPONSE_TOO_LARGE;
        }
    }
#endif
    mldsa_begin_hash(&pieces->message, pieces->kept, MLDSA_DIGEST_BYTES);
    for (size_t row = 0, hint = 0; row < MLDSA_ROWS; row++) {
        if (!compute_row(&work, row, pieces->key.bytes, parts)) {
            return MLDSA_RESPONSE_TOO_LARGE;
        }
        for (; hint < parts->hints[MLDSA_MOST_HINTS + row]; hint++) {
            work.sum[parts->hints[hint]] = mldsa_use_hint(work.sum[parts->hints[hint]]);
        }
        mldsa_absorb_high_bits(&pieces->message, work.sum, room);
    }
    mldsa_end_hash(room, MLDSA_COMMITMENT_BYTES, &pieces->message);
    return memcmp(room, parts->commitment, MLDSA_COMMITMENT_BYTES) == 0 ? MLDSA_ACCEPTED
                                                                        : MLDSA_WRONG_COMMITMENT;
}

enum mldsa_verdict mldsa_verify_mu(struct pieces *pieces) {
    const uint8_t *bytes = pieces->signature.bytes;
    return verify(pieces, &(struct parts){bytes, bytes + MLDSA_AT_Z(0), bytes + MLDSA_AT_HINTS});
}

void scheme_begin_verifying(struct pieces *pieces) {
    mldsa_hash_key(pieces->kept, pieces->key.bytes, &pieces->message);
    mldsa_begin_message(pieces, NULL, 0);
}

int scheme_verify(struct pieces *pieces) {
    mldsa_end_message(pieces);
    return mldsa_verify_mu(pieces);
}

/* Every row needs z. So if its NTT is not kept, its bytes are. */
int scheme_verify_by_reader(struct pieces *pieces) {
    uint8_t head[MLDSA_AT_Z(MLDSA_KEEPS ? 0 : MLDSA_COLUMNS)], hints[MLDSA_HINT_BYTES];
    pieces_read(pieces, &pieces->signature, 0, head, sizeof head);
    pieces_read(pieces, &pieces->signature, MLDSA_AT_HINTS, hints, sizeof hints);
    mldsa_end_message(pieces);
    return verify(pieces, &(struct parts){head, MLDSA_KEEPS ? NULL : head + MLDSA_AT_Z(0), hints});
}
