/* Verification. Everything here is public. */
#include "qruov_verify.h"

#include "qruov_matrices.h"
#include "qruov_prepared.h"
#include "qruov_sample.h"

_Static_assert(SCHEME_KEPT_BYTES == QRUOV_PUBLIC_SEED_BYTES, "the public seed is kept");

/* Verify: t, and whether it is t'. Apart from the evaluation, so that the two share their stack. */
static NOINLINE bool meet_target(const uint32_t values[QRUOV_OILS], const uint8_t *salt,
                                 struct sponge *message) {
    uint8_t digest[QRUOV_DIGEST_BYTES], target[QRUOV_OILS];
    qruov_end_digest(digest, message);
    qruov_sample_target(target, digest, salt, message);
    for (size_t i = 0; i < QRUOV_OILS; i++) {
        if (qruov_reduce(values[i]) != target[i]) {
            return false;
        }
    }
    return true;
}

static ALWAYS_INLINE enum qruov_verdict decode(uint8_t s[QRUOV_UNKNOWNS],
                                               const uint8_t signature[CRYPTO_BYTES]) {
    if (!qruov_unpack(s, QRUOV_UNKNOWNS, signature + QRUOV_SALT_BYTES, 0) ||
        !bits_padding_is_zero(signature + QRUOV_SALT_BYTES, QRUOV_UNKNOWNS * QRUOV_DIGIT_BITS)) {
        return QRUOV_MALFORMED_SIGNATURE;
    }
    return qruov_mask_if_negative(s) ? QRUOV_NEGATED : QRUOV_ACCEPTED;
}

/* Verify, from where the message is hashed. */
static NOINLINE enum qruov_verdict verify(struct pieces *pieces,
                                          const uint8_t signature[CRYPTO_BYTES]) {
    _Alignas(4) uint8_t s[QRUOV_UNKNOWNS + QRUOV_SLACK] = {0};
    uint32_t values[QRUOV_OILS];
    const enum qruov_verdict verdict = decode(s, signature);
    if (verdict != QRUOV_ACCEPTED) {
        return verdict;
    }
    if (!qruov_evaluate(values, s, pieces)) {
        return QRUOV_MALFORMED_KEY;
    }
    return meet_target(values, signature, &pieces->message) ? QRUOV_ACCEPTED : QRUOV_WRONG_VALUE;
}

void scheme_begin_verifying(struct pieces *pieces) {
    pieces_copy(pieces, &pieces->key, 0, pieces->kept, QRUOV_PUBLIC_SEED_BYTES);
    qruov_begin_digest(&pieces->message, pieces->kept);
}

int scheme_verify(struct pieces *pieces) {
    return verify(pieces, pieces->signature.bytes);
}

int scheme_verify_by_reader(struct pieces *pieces) {
    uint8_t room[CRYPTO_BYTES];
    return verify(pieces, pieces_of_signature(pieces, 0, room, CRYPTO_BYTES));
}

#ifdef CRYPTO_SIGN_PREPARED
/* Rule Q4 was applied when the key was prepared. */
static NOINLINE enum qruov_verdict verify_prepared(struct pieces *pieces,
                                                   const uint8_t signature[CRYPTO_BYTES]) {
    _Alignas(4) uint8_t s[QRUOV_UNKNOWNS + QRUOV_SLACK] = {0};
    uint32_t values[QRUOV_OILS];
    const enum qruov_verdict verdict = decode(s, signature);
    if (verdict != QRUOV_ACCEPTED) {
        return verdict;
    }
    qruov_evaluate_prepared(values, s, pieces->prepared);
    return meet_target(values, signature, &pieces->message) ? QRUOV_ACCEPTED : QRUOV_WRONG_VALUE;
}

void scheme_begin_verifying_prepared(struct pieces *pieces) {
    for (size_t i = 0; i < QRUOV_PUBLIC_SEED_BYTES / 4; i++) {
        store_le32(pieces->kept + 4 * i, pieces->prepared[i]);
    }
    qruov_begin_digest(&pieces->message, pieces->kept);
}

int scheme_verify_prepared(struct pieces *pieces) {
    return verify_prepared(pieces, pieces->signature.bytes);
}

int scheme_verify_prepared_by_reader(struct pieces *pieces) {
    uint8_t room[CRYPTO_BYTES];
    return verify_prepared(pieces, pieces_of_signature(pieces, 0, room, CRYPTO_BYTES));
}
#endif
