/* The signer's calls with a context, without randomness, or with an external mu. */
#include "mldsa_sign.h"

static const uint8_t no_randomness[CRYPTO_RND_BYTES];

static int result_of(bool is_signed, size_t *length, size_t message_length) {
    *length = is_signed ? CRYPTO_BYTES + message_length : 0;
    return is_signed ? 0 : -1;
}

/* Nothing is drawn before the final call. */
int ONCE(init_ctx)(run_state *state, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    const bool has_begun = ONCE(init)(state, sk AND(NULL)) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}

#ifdef CRYPTO_SIGN_PREPARED
int ONCE(init_prepared_ctx)(run_state *state, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk,
                            const crypto_sign_prepared *prepared) {
    const bool has_begun = ONCE(init_prepared)(state, sk, prepared AND(NULL)) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}
#endif

/* The calls for a whole message go on without a final call, which would link the prepared signer.
 */
static bool take_whole(run_state *state, const uint8_t *m, size_t mlen, const uint8_t *ctx,
                       size_t ctxlen, const uint8_t *sk) {
    const bool has_begun = ONCE(init_ctx)(state, ctx, ctxlen, sk) == 0;
    ONCE(update)(state, m, mlen);
    return has_begun;
}

int ONCE(signature_ctx)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                        const uint8_t *ctx, size_t ctxlen, const uint8_t *sk AND_DRAWS) {
    run_state state;
    const bool has_begun = take_whole(&state, m, mlen, ctx, ctxlen, sk);
    DRAW_FROM(pieces_of(&state), draws);
    const bool is_signed =
        has_begun && scheme_sign(pieces_of(&state), sig, &(const struct move){NULL, NULL, 0});
    ONCE(abort)(&state);
    return result_of(is_signed, siglen, 0);
}

int ONCE(ctx)(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *ctx,
              size_t ctxlen, const uint8_t *sk AND_DRAWS) {
    run_state state;
    const bool has_begun =
        mlen <= SIZE_MAX - CRYPTO_BYTES && take_whole(&state, m, mlen, ctx, ctxlen, sk);
    DRAW_FROM(pieces_of(&state), draws);
    const bool is_signed =
        has_begun &&
        scheme_sign(pieces_of(&state), sm, &(const struct move){sm + CRYPTO_BYTES, m, mlen});
    ONCE(abort)(&state);
    return result_of(is_signed, smlen, mlen);
}

int ONCE(final_deterministic)(run_state *state, uint8_t *sig, size_t *siglen AND_DRAWS) {
    struct pieces *pieces = pieces_of(state);
    DRAW_FROM(pieces, draws);
    bool is_signed = false;
    if (pieces->phase == SIGNING) {
        mldsa_end_message(pieces);
        is_signed = IF_PREPARED(pieces, mldsa_sign_mu_prepared(pieces, sig, no_randomness),
                                mldsa_sign_mu(pieces, sig, no_randomness));
    }
    ONCE(abort)(state);
    return result_of(is_signed, siglen, 0);
}

int ONCE(signature_deterministic)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                  const uint8_t *ctx, size_t ctxlen, const uint8_t *sk AND_DRAWS) {
    run_state state;
    bool is_signed = false;
    if (take_whole(&state, m, mlen, ctx, ctxlen, sk)) {
        DRAW_FROM(pieces_of(&state), draws);
        mldsa_end_message(pieces_of(&state));
        is_signed = mldsa_sign_mu(pieces_of(&state), sig, no_randomness);
    }
    ONCE(abort)(&state);
    return result_of(is_signed, siglen, 0);
}

int ONCE(signature_mu)(uint8_t *sig, size_t *siglen, const uint8_t mu[CRYPTO_MU_BYTES],
                       const uint8_t rnd[CRYPTO_RND_BYTES], const uint8_t *sk AND_DRAWS) {
    run_state state;
    bool is_signed = false;
    if (ONCE(init)(&state, sk AND(draws)) == 0) {
        memcpy(pieces_of(&state)->kept, mu, CRYPTO_MU_BYTES);
        is_signed = mldsa_sign_mu(pieces_of(&state), sig, rnd);
    }
    ONCE(abort)(&state);
    return result_of(is_signed, siglen, 0);
}
