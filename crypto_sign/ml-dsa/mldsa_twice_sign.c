/* The calls of mldsa_calls_sign.c in a hardened build: each is the plain one, twice. */
#include "mldsa_sign.h"
#include "twice_calls.h"

#ifdef SIGM4_HARDENED
int crypto_sign_init_ctx(crypto_sign_state *state, const uint8_t *ctx, size_t ctxlen,
                         const uint8_t *sk) {
    KEEP(state, ctx, ctxlen, sk);
    RETURN_IF_BOTH(OR_ABORT(ONCE(init_ctx)(OWN_STATE, OWN(ctx), OWN(ctxlen), OWN(sk))));
}

#ifdef CRYPTO_SIGN_PREPARED
int crypto_sign_init_prepared_ctx(crypto_sign_state *state, const uint8_t *ctx, size_t ctxlen,
                                  const uint8_t *sk,
                                  const crypto_sign_prepared *volatile prepared) {
    KEEP(state, ctx, ctxlen, sk);
    RETURN_IF_BOTH(
        OR_ABORT(ONCE(init_prepared_ctx)(OWN_STATE, OWN(ctx), OWN(ctxlen), OWN(sk), prepared)));
}
#endif

int crypto_sign_final_deterministic(crypto_sign_state *state, uint8_t *sig, size_t *siglen) {
    KEEP(state, sig, siglen);
    RETURN_SIGNED(ONCE(final_deterministic)(OWN_STATE, OWN(sig), OWN(siglen), &signing.draws),
                  OWN(sig), OWN(siglen));
}

int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                              const uint8_t *volatile ctx, volatile size_t ctxlen,
                              const uint8_t *volatile sk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_SIGNED(ONCE(signature_ctx)(OWN(sig), OWN(siglen), OWN(m), OWN(mlen), ctx, ctxlen, sk,
                                      &signing.draws),
                  OWN(sig), OWN(siglen));
}

int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                    const uint8_t *volatile ctx, volatile size_t ctxlen,
                    const uint8_t *volatile sk) {
    KEEP(sm, smlen, m, mlen);
    RETURN_SIGNED(
        ONCE(ctx)(OWN(sm), OWN(smlen), OWN_MESSAGE, OWN(mlen), ctx, ctxlen, sk, &signing.draws),
        OWN(sm), OWN(smlen));
}

int crypto_sign_signature_deterministic(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const uint8_t *volatile ctx, volatile size_t ctxlen,
                                        const uint8_t *volatile sk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_SIGNED(ONCE(signature_deterministic)(OWN(sig), OWN(siglen), OWN(m), OWN(mlen), ctx,
                                                ctxlen, sk, &signing.draws),
                  OWN(sig), OWN(siglen));
}

int crypto_sign_signature_mu(uint8_t *sig, size_t *siglen, const uint8_t mu[CRYPTO_MU_BYTES],
                             const uint8_t rnd[CRYPTO_RND_BYTES], const uint8_t *volatile sk) {
    KEEP(sig, siglen, mu, rnd);
    RETURN_SIGNED(ONCE(signature_mu)(OWN(sig), OWN(siglen), OWN(mu), OWN(rnd), sk, &signing.draws),
                  OWN(sig), OWN(siglen));
}
#endif
