#include "pieces.h"
#include "uncached_stack.h"

#ifndef SIGM4_HARDENED /* which has twice_sign.c */
int crypto_sign_init(crypto_sign_state *state, const uint8_t *sk) {
    struct pieces *pieces = pieces_of(state);
    crypto_sign_abort(state);
    pieces->key.bytes = sk;
    if (!scheme_begin_signing(pieces)) {
        crypto_sign_abort(state);
        return -1;
    }
    pieces->phase = SIGNING;
    return 0;
}

static ALWAYS_INLINE bool finish(crypto_sign_state *state, uint8_t *signature,
                                 const struct move *move) {
    const bool is_signed =
        pieces_of(state)->phase == SIGNING && scheme_sign(pieces_of(state), signature, move);
    crypto_sign_abort(state);
    return is_signed;
}

int crypto_sign_final(crypto_sign_state *state, uint8_t *sig, size_t *siglen) {
    const bool is_signed = finish(state, sig, &(const struct move){NULL, NULL, 0});
    *siglen = is_signed ? CRYPTO_BYTES : 0;
    return is_signed ? 0 : -1;
}

static ALWAYS_INLINE bool sign_whole(uint8_t *signature, const struct move *move,
                                     const uint8_t *sk) {
    crypto_sign_state state;
    if (crypto_sign_init(&state, sk) != 0) {
        return false;
    }
    crypto_sign_update(&state, move->from, move->length);
    return finish(&state, signature, move);
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    const bool is_signed = sign_whole(sig, &(const struct move){NULL, m, mlen}, sk);
    *siglen = is_signed ? CRYPTO_BYTES : 0;
    return is_signed ? 0 : -1;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    const bool is_signed =
        mlen <= SIZE_MAX - CRYPTO_BYTES &&
        sign_whole(SCHEME_MESSAGE_FIRST ? sm + mlen : sm,
                   &(const struct move){SCHEME_MESSAGE_FIRST ? sm : sm + CRYPTO_BYTES, m, mlen},
                   sk);
    *smlen = is_signed ? CRYPTO_BYTES + mlen : 0;
    return is_signed ? 0 : -1;
}
#endif
