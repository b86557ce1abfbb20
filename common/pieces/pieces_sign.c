#include "prepared.h"
#include "uncached_stack.h"

int ONCE(init)(run_state *state, const uint8_t *sk AND_DRAWS) {
    struct pieces *pieces = pieces_of(state);
    ONCE(abort)(state);
    pieces->key.bytes = sk;
    DRAW_FROM(pieces, draws);
    return pieces_enter(state, SIGNING, scheme_begin_signing(pieces));
}

int ONCE(final)(run_state *state, uint8_t *sig, size_t *siglen AND_DRAWS) {
    struct pieces *pieces = pieces_of(state);
    static const struct move none = {NULL, NULL, 0};
    DRAW_FROM(pieces, draws);
    const bool is_signed =
        pieces->phase == SIGNING && IF_PREPARED(pieces, scheme_sign_prepared(pieces, sig, &none),
                                                scheme_sign(pieces, sig, &none));
    ONCE(abort)(state);
    *siglen = is_signed ? CRYPTO_BYTES : 0;
    return is_signed ? 0 : -1;
}

static ALWAYS_INLINE bool sign_whole(uint8_t *signature, const struct move *move,
                                     const uint8_t *sk AND_DRAWS) {
    run_state state;
    if (ONCE(init)(&state, sk AND(draws)) != 0) {
        return false;
    }
    ONCE(update)(&state, move->from, move->length);
    const bool is_signed = scheme_sign(pieces_of(&state), signature, move);
    ONCE(abort)(&state);
    return is_signed;
}

int ONCE(signature)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                    const uint8_t *sk AND_DRAWS) {
    const bool is_signed = sign_whole(sig, &(const struct move){NULL, m, mlen}, sk AND(draws));
    *siglen = is_signed ? CRYPTO_BYTES : 0;
    return is_signed ? 0 : -1;
}

int SIGN_ONCE(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
              const uint8_t *sk AND_DRAWS) {
    const bool is_signed =
        mlen <= SIZE_MAX - CRYPTO_BYTES &&
        sign_whole(SCHEME_MESSAGE_FIRST ? sm + mlen : sm,
                   &(const struct move){SCHEME_MESSAGE_FIRST ? sm : sm + CRYPTO_BYTES, m, mlen},
                   sk AND(draws));
    *smlen = is_signed ? CRYPTO_BYTES + mlen : 0;
    return is_signed ? 0 : -1;
}
