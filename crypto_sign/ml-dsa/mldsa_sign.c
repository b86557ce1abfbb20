/* ML-DSA.Sign_internal (Algorithm 7). An attempt ends at the first polynomial that fails a check,
 * and the check that fails most often comes first. */
#include "mldsa_sign.h"

#include "declassify.h"
#include "draft.h"
#include "mldsa_keygen.h"
#include "randombytes.h"
#include "wipe_stack.h"

#if MLDSA_KEEPS
#include "mldsa_signer_keeping.h"
#else
#include "mldsa_signer_least.h"
#endif

_Static_assert(MLDSA_MOST_ATTEMPTS *MLDSA_COLUMNS <= UINT16_MAX, "a mask's number has 16 bits");

static bool passes(uint32_t verdict) {
    DECLASSIFY(verdict,
               "a rejected attempt is thrown away, and where it failed says nothing of the next");
    return verdict;
}

static void multiply_by_challenge(int32_t *work, const int32_t *ntt) {
    mldsa_multiply(work + AT_PRODUCT, ntt, work + AT_CHALLENGE, MLDSA_N);
    mldsa_inverse_ntt(work + AT_PRODUCT);
}

static ALWAYS_INLINE uint32_t subtract_half(int32_t *restrict w, const int32_t *restrict pair,
                                            bool is_second) {
    const int32_t most = MLDSA_GAMMA2 - MLDSA_BETA - 1;
    int32_t margins = 0;
    ROLLED
    for (size_t i = 0; i < MLDSA_N; i++) {
        const int32_t low = mldsa_low_bits(w[i] -= half_of(pair[i], is_second));
        margins |= (most - low) | (most + low);
    }
    return top_bit(~(uint32_t)margins);
}

/* Lines 19, 21 and 23: w becomes w - c s2, whose low bits must be small. */
static NOINLINE bool subtract_s2(struct storage *storage, struct attempt *attempt) {
    const int32_t *pair = storage->work + AT_PRODUCT;
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        if (row % 2 == 0) {
            multiply_by_challenge(storage->work, recall_pair(storage, attempt, row));
        }
        int32_t *w = recall_row(storage, attempt, row);
        if (!passes(row % 2 ? subtract_half(w, pair, true) : subtract_half(w, pair, false))) {
            return false;
        }
        store_row(storage, attempt, row, w);
    }
    return true;
}

/* Lines 18, 20 and 23: z = y + c s1, which must be small. */
static NOINLINE bool respond(struct storage *storage, struct attempt *attempt) {
    int32_t *pair = storage->work + AT_PRODUCT, *z = storage->work + AT_OTHER;
    for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
        if (column % 2 == 0) {
            transform_pair(pair, attempt->pieces->key.bytes, column);
            multiply_by_challenge(storage->work, pair);
        }
        unpack_mask(z, recall_mask(storage, attempt, column));
        ROLLED
        for (size_t i = 0; i < MLDSA_N; i++) {
            z[i] += half_of(pair[i], column % 2);
        }
        if (!passes(mldsa_is_below(z, MLDSA_GAMMA1 - MLDSA_BETA))) {
            return false;
        }
        mldsa_pack(attempt->signature + MLDSA_AT_Z(column), z, MLDSA_Z_BITS, MLDSA_GAMMA1);
    }
    return true;
}

/* Returns how many there are. */
static NOINLINE uint32_t hints_of_row(mldsa_hint_bits hints, const int32_t *w,
                                      const int32_t *c_t0) {
    uint32_t count = 0;
    ROLLED
    for (size_t group = 0; group < MLDSA_N / 8; group++) {
        uint32_t bits = 0;
        ROLLED
        for (size_t i = 8 * group + 8; i-- > 8 * group;) {
            const uint32_t hint = mldsa_make_hint(w[i], c_t0[i]);
            bits = 2 * bits + hint;
            count += hint;
        }
        hints[group] = (uint8_t)bits;
    }
    return count;
}

/* Lines 25 to 28. Only in the smallest set can c t0 reach gamma2. */
static NOINLINE bool make_hints(struct storage *storage, struct attempt *attempt) {
    const int32_t most_t0 = 1 << (MLDSA_T0_BITS - 1);
    int32_t *c_t0 = storage->work + AT_PRODUCT;
    uint32_t count = 0, is_small = 1;
    for (size_t row = 0; row < MLDSA_ROWS; row++) {
        mldsa_unpack_secret(c_t0, attempt->pieces->key.bytes + MLDSA_AT_T0(row), MLDSA_T0_BITS,
                            most_t0);
        mldsa_ntt(c_t0);
        multiply_by_challenge(storage->work, c_t0);
        if (MLDSA_WEIGHT * most_t0 >= MLDSA_GAMMA2) {
            is_small &= mldsa_is_below(c_t0, MLDSA_GAMMA2);
        }
        count += hints_of_row(storage->hints[row], recall_row(storage, attempt, row), c_t0);
    }
    return passes(is_small & (count - (MLDSA_MOST_HINTS + 1)) >> 31);
}

/* HintBitPack (Algorithm 20). */
static void pack_hints(uint8_t packed[MLDSA_HINT_BYTES], mldsa_hint_bits hints[MLDSA_ROWS]) {
    DECLASSIFY_BYTES(hints, MLDSA_ROWS * sizeof *hints, "they go into the signature");
    memset(packed, 0, MLDSA_HINT_BYTES);
    for (size_t row = 0, count = 0; row < MLDSA_ROWS; row++) {
        for (size_t group = 0; group < MLDSA_N / 8; group++) {
            for (size_t bits = hints[row][group], place = 8 * group; bits != 0;
                 bits /= 2, place++) {
                if (bits % 2) {
                    packed[count++] = (uint8_t)place;
                }
            }
        }
        packed[MLDSA_MOST_HINTS + row] = (uint8_t)count;
    }
}

/* rnd may lie where the sponge does. */
static NOINLINE void begin_attempts(struct storage *storage, struct attempt *attempt,
                                    const uint8_t *rnd) {
    struct pieces *pieces = attempt->pieces;
    memcpy(attempt->seed, rnd, CRYPTO_RND_BYTES);
    mldsa_begin_hash(&pieces->message, pieces->key.bytes + MLDSA_AT_K, MLDSA_SEED_BYTES);
    sponge_absorb(&pieces->message, attempt->seed, CRYPTO_RND_BYTES);
    sponge_absorb(&pieces->message, pieces->kept, MLDSA_DIGEST_BYTES);
    mldsa_end_hash(attempt->seed, MLDSA_DIGEST_BYTES, &pieces->message);
    keep_secrets(storage, attempt);
}

static bool has_given_up(const struct attempt *attempt) {
    return attempt->first_mask >= MLDSA_MOST_ATTEMPTS * MLDSA_COLUMNS;
}

/* All of an attempt that follows its commitment. Returns whether another is to come. */
static NOINLINE bool end_attempt(struct storage *storage, struct attempt *attempt) {
    struct sponge *sponge = &attempt->pieces->message;
    mldsa_end_hash(attempt->signature, MLDSA_COMMITMENT_BYTES, sponge);
    DECLASSIFY_BYTES(attempt->signature, MLDSA_COMMITMENT_BYTES,
                     "the challenge is a hash, and without z it says nothing of the key");
    mldsa_sample_challenge(storage->work + AT_CHALLENGE, 1, attempt->signature, sponge);
    mldsa_ntt(storage->work + AT_CHALLENGE);
    if (subtract_s2(storage, attempt) &&
        (MLDSA_HINTS_COME_FIRST ? make_hints(storage, attempt) && respond(storage, attempt)
                                : respond(storage, attempt) && make_hints(storage, attempt))) {
        pack_hints(attempt->signature + MLDSA_AT_HINTS, storage->hints);
        return false;
    }
    attempt->first_mask += MLDSA_COLUMNS;
    if (has_given_up(attempt)) {
        wipe(attempt->signature, CRYPTO_BYTES);
        return false;
    }
    return true;
}

static NOINLINE bool sign(struct plain_storage *plain, struct pieces *pieces, uint8_t *draft,
                          const uint8_t *rnd) {
    struct attempt attempt = {pieces, draft, {0}, 0};
    begin_attempts(&plain->storage, &attempt, rnd);
    do {
        commit(plain, &attempt);
    } while (end_attempt(&plain->storage, &attempt));
    wipe(attempt.seed, sizeof attempt.seed);
    return !has_given_up(&attempt);
}

NOINLINE bool mldsa_sign_mu(struct pieces *pieces, uint8_t *signature,
                            const uint8_t rnd[CRYPTO_RND_BYTES]) {
    struct plain_storage plain;
    DRAFT(draft, signature);
    if (pieces_is_in_stack(pieces, signature, &plain)) {
        wipe_stack();
        return false;
    }
    keep_matrix(&plain, pieces->key.bytes);
    const bool is_signed = sign(&plain, pieces, draft, rnd);
    publish(signature, draft);
    wipe(&plain.storage, sizeof plain.storage);
    wipe_stack();
    return is_signed;
}

static NOINLINE bool is_well_formed(const uint8_t *sk) {
    uint32_t verdict = mldsa_secrets_are_in_range(sk);
    DECLASSIFY(verdict, "a key that is out of range is refused");
    return verdict;
}

bool scheme_begin_signing(struct pieces *pieces) {
    const bool is_a_key = is_well_formed(pieces->key.bytes);
    wipe_stack();
    memcpy(pieces->kept, pieces->key.bytes + MLDSA_AT_TR, MLDSA_DIGEST_BYTES);
    mldsa_begin_message(pieces, NULL, 0);
    return is_a_key;
}

/* Leaves mu kept in the state, and rnd in the place of its sponge. */
static ALWAYS_INLINE bool end_message_and_draw(struct pieces *pieces, const struct move *move) {
    mldsa_end_message(pieces);
    if (pieces_draw(pieces, pieces->spare, CRYPTO_RND_BYTES) != 0) {
        wipe_stack();
        return false;
    }
    move_message(move);
    return true;
}

bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    return end_message_and_draw(pieces, move) && mldsa_sign_mu(pieces, signature, pieces->spare);
}

#ifdef CRYPTO_SIGN_PREPARED
static NOINLINE bool sign_prepared(struct storage *storage, struct pieces *pieces, uint8_t *draft,
                                   const uint8_t *rnd) {
    struct attempt attempt = {pieces, draft, {0}, 0};
    begin_attempts(storage, &attempt, rnd);
    do {
        commit_prepared(storage, &attempt);
    } while (end_attempt(storage, &attempt));
    wipe(attempt.seed, sizeof attempt.seed);
    return !has_given_up(&attempt);
}

NOINLINE bool mldsa_sign_mu_prepared(struct pieces *pieces, uint8_t *signature,
                                     const uint8_t rnd[CRYPTO_RND_BYTES]) {
    struct storage storage;
    DRAFT(draft, signature);
    if (pieces_is_in_stack(pieces, signature, &storage)) {
        wipe_stack();
        return false;
    }
    const bool is_signed = sign_prepared(&storage, pieces, draft, rnd);
    publish(signature, draft);
    wipe(&storage, sizeof storage);
    wipe_stack();
    return is_signed;
}

static bool are_equal(const uint32_t *words, const uint8_t *bytes, size_t length) {
    uint32_t difference = 0;
    ROLLED
    for (size_t i = 0; i < length / 4; i++) {
        difference |= words[i] ^ load_le32(bytes + 4 * i);
    }
    return difference == 0;
}

/* tr stands for the whole public key. A plain signer takes the matrix from the secret key's own
 * rho, so that is compared too. Both are public. */
bool scheme_begin_signing_prepared(struct pieces *pieces) {
    const uint8_t *sk = pieces->key.bytes;
    return are_equal(pieces->prepared + MLDSA_PREPARED_RHO, sk, MLDSA_SEED_BYTES) &&
           are_equal(pieces->prepared + MLDSA_PREPARED_TR, sk + MLDSA_AT_TR, MLDSA_DIGEST_BYTES) &&
           scheme_begin_signing(pieces);
}

bool scheme_sign_prepared(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    return end_message_and_draw(pieces, move) &&
           mldsa_sign_mu_prepared(pieces, signature, pieces->spare);
}
#endif
