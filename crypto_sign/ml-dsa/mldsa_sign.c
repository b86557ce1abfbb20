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

_Static_assert(MLDSA_MOST_ATTEMPTS *MLDSA_COLUMNS <= 65536, "a mask's number has 16 bits");

static bool passes(uint32_t verdict) {
    DECLASSIFY(verdict,
               "a rejected attempt is thrown away, and where it failed says nothing of the next");
    return verdict;
}

static void multiply_by_challenge(int32_t *work, const int32_t *ntt) {
    mldsa_multiply(work + AT_PRODUCT, ntt, work + AT_CHALLENGE);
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
            transform_pair(pair, attempt->sk, column);
            multiply_by_challenge(storage->work, pair);
        }
        mldsa_unpack_response(z, recall_mask(storage, attempt, column));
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
        mldsa_unpack(c_t0, attempt->sk + MLDSA_AT_T0(row), MLDSA_T0_BITS, most_t0, 1);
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

static NOINLINE bool try_masks(struct storage *storage, struct attempt *attempt,
                               const uint8_t *mu) {
    commit(storage, attempt, mu);
    mldsa_end_hash(attempt->signature, MLDSA_COMMITMENT_BYTES, attempt->sponge);
    DECLASSIFY_BYTES(attempt->signature, MLDSA_COMMITMENT_BYTES,
                     "the challenge is a hash, and without z it says nothing of the key");
    mldsa_sample_challenge(storage->work + AT_CHALLENGE, attempt->signature, attempt->sponge);
    return subtract_s2(storage, attempt) &&
           (MLDSA_HINTS_COME_FIRST ? make_hints(storage, attempt) && respond(storage, attempt)
                                   : respond(storage, attempt) && make_hints(storage, attempt));
}

/* rnd may lie where the sponge does. */
static NOINLINE bool sign(struct storage *storage, struct attempt *attempt, const uint8_t *mu,
                          const uint8_t *rnd) {
    memcpy(attempt->seed, rnd, CRYPTO_RND_BYTES);
    mldsa_begin_hash(attempt->sponge, attempt->sk + MLDSA_AT_K, MLDSA_SEED_BYTES);
    sponge_absorb(attempt->sponge, attempt->seed, CRYPTO_RND_BYTES);
    sponge_absorb(attempt->sponge, mu, MLDSA_DIGEST_BYTES);
    mldsa_end_hash(attempt->seed, MLDSA_DIGEST_BYTES, attempt->sponge);
    prepare(storage, attempt);
    for (; attempt->first_mask < MLDSA_MOST_ATTEMPTS * MLDSA_COLUMNS;
         attempt->first_mask += MLDSA_COLUMNS) {
        if (try_masks(storage, attempt, mu)) {
            pack_hints(attempt->signature + MLDSA_AT_HINTS, storage->hints);
            return true;
        }
    }
    wipe(attempt->signature, CRYPTO_BYTES);
    return false;
}

NOINLINE bool mldsa_sign_mu(struct pieces *pieces, uint8_t *signature,
                            const uint8_t rnd[CRYPTO_RND_BYTES]) {
    struct storage storage;
    DRAFT(draft, signature);
    struct attempt attempt = {pieces->key.bytes, draft, &pieces->message, 0, {0}};
    const bool is_signed = sign(&storage, &attempt, pieces->kept, rnd);
    publish(signature, draft);
    wipe(&storage, sizeof storage);
    wipe(&attempt, sizeof attempt);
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

bool scheme_sign(struct pieces *pieces, uint8_t *signature, const struct move *move) {
    mldsa_end_message(pieces);
    if (pieces_draw(pieces, pieces->spare, CRYPTO_RND_BYTES) != 0) {
        wipe_stack();
        return false;
    }
    move_message(move);
    return mldsa_sign_mu(pieces, signature, pieces->spare);
}
