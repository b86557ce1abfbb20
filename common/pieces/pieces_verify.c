#include "prepared.h"

static int begin(run_state *state, struct source signature, size_t siglen, struct source key) {
    struct pieces *pieces = pieces_of(state);
    ONCE(abort)(state);
    if (siglen != CRYPTO_BYTES) {
        return -1;
    }
    pieces->signature = signature;
    pieces->key = key;
    scheme_begin_verifying(pieces);
    return pieces_enter(state, VERIFYING, !pieces->lacks_bytes);
}

/* Not inlined, so that its arguments' room is free again while a whole message is verified. */
NOINLINE int ONCE(verify_init)(run_state *state, const uint8_t *sig, size_t siglen,
                               const uint8_t *pk) {
    return begin(state, (struct source){sig, NULL, NULL}, siglen, (struct source){pk, NULL, NULL});
}

int ONCE(verify_init_from)(run_state *state, crypto_sign_reader *reader, void *context,
                           size_t siglen, const uint8_t *pk) {
    return begin(state, (struct source){NULL, reader, context}, siglen,
                 (struct source){pk, NULL, NULL});
}

#ifdef CRYPTO_SIGN_READS_KEYS
int ONCE(verify_init_key_from)(run_state *state, const uint8_t *sig, size_t siglen,
                               crypto_sign_reader *reader, void *context) {
    return begin(state, (struct source){sig, NULL, NULL}, siglen,
                 (struct source){NULL, reader, context});
}
#endif

int ONCE(verify_final)(run_state *state) {
    struct pieces *pieces = pieces_of(state);
    const bool holds =
        pieces->phase == VERIFYING &&
        (pieces->signature.bytes
             ? IF_PREPARED(pieces, scheme_verify_prepared(pieces), scheme_verify(pieces))
             : IF_PREPARED(pieces, scheme_verify_prepared_by_reader(pieces),
                           scheme_verify_by_reader(pieces))) == 0 &&
        !pieces->lacks_bytes;
    ONCE(abort)(state);
    return holds ? 0 : -1;
}

/* It leaves out the branch to a reader's room, so that this is no part of its bound on the stack.
 */
static ALWAYS_INLINE int verdict_on(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                    size_t mlen, const uint8_t *pk) {
    run_state state;
    if (sig == NULL || pk == NULL || ONCE(verify_init)(&state, sig, siglen, pk) != 0) {
        return PIECES_WRONG_LENGTH;
    }
    ONCE(update)(&state, m, mlen);
    return scheme_verify(pieces_of(&state));
}

int pieces_verdict(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                   const uint8_t *pk) {
    return verdict_on(sig, siglen, m, mlen, pk);
}

int ONCE(verify)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                 const uint8_t *pk) {
    return verdict_on(sig, siglen, m, mlen, pk) == 0 ? 0 : -1;
}

int ONCE(open)(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES) {
        return -1;
    }
    const size_t length = smlen - CRYPTO_BYTES;
    const uint8_t *message = SCHEME_MESSAGE_FIRST ? sm : sm + CRYPTO_BYTES;
    if (verdict_on(SCHEME_MESSAGE_FIRST ? sm + length : sm, CRYPTO_BYTES, message, length, pk) !=
        0) {
        return -1;
    }
    move_message(&(const struct move){m, message, length});
    *mlen = length;
    return 0;
}
