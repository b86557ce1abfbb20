#include "pieces.h"
#include "uncached_stack.h"

int ONCE(init)(run_state *state, const uint8_t *sk AND_DRAWS) {
    struct pieces *pieces = pieces_of(state);
    ONCE(abort)(state);
    pieces->key.bytes = sk;
    DRAW_FROM(pieces, draws);
    if (!scheme_begin_signing(pieces)) {
        ONCE(abort)(state);
        return -1;
    }
    pieces->phase = SIGNING;
    return 0;
}

static ALWAYS_INLINE bool finish(run_state *state, uint8_t *signature, const struct move *move) {
    const bool is_signed =
        pieces_of(state)->phase == SIGNING && scheme_sign(pieces_of(state), signature, move);
    ONCE(abort)(state);
    return is_signed;
}

int ONCE(final)(run_state *state, uint8_t *sig, size_t *siglen AND_DRAWS) {
    DRAW_FROM(pieces_of(state), draws);
    const bool is_signed = finish(state, sig, &(const struct move){NULL, NULL, 0});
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
    return finish(&state, signature, move);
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
