/* The calls of mldsa_calls_verify.c in a hardened build: each is the plain one, twice. */
#include "mldsa_verify.h"
#include "twice_calls.h"

#ifdef SIGM4_HARDENED
int crypto_sign_verify_init_ctx(crypto_sign_state *state, const uint8_t *sig, size_t siglen,
                                const uint8_t *ctx, volatile size_t ctxlen,
                                const uint8_t *volatile pk) {
    KEEP(state, sig, siglen, ctx);
    RETURN_IF_BOTH(
        OR_ABORT(ONCE(verify_init_ctx)(OWN_STATE, OWN(sig), OWN(siglen), OWN(ctx), ctxlen, pk)));
}

int crypto_sign_verify_init_from_ctx(crypto_sign_state *state, crypto_sign_reader *reader,
                                     void *context, size_t siglen, const uint8_t *volatile ctx,
                                     volatile size_t ctxlen, const uint8_t *volatile pk) {
    KEEP(state, reader, context, siglen);
    RETURN_IF_BOTH(OR_ABORT(ONCE(verify_init_from_ctx)(OWN_STATE, OWN(reader), OWN(context),
                                                       OWN(siglen), ctx, ctxlen, pk)));
}

#ifdef CRYPTO_SIGN_PREPARED
int crypto_sign_verify_init_prepared_ctx(crypto_sign_state *state, const uint8_t *sig,
                                         size_t siglen, const uint8_t *ctx, volatile size_t ctxlen,
                                         const crypto_sign_prepared *volatile prepared) {
    KEEP(state, sig, siglen, ctx);
    RETURN_IF_BOTH(OR_ABORT(ONCE(verify_init_prepared_ctx)(OWN_STATE, OWN(sig), OWN(siglen),
                                                           OWN(ctx), ctxlen, prepared)));
}

int crypto_sign_verify_init_from_prepared_ctx(crypto_sign_state *state, crypto_sign_reader *reader,
                                              void *context, size_t siglen,
                                              const uint8_t *volatile ctx, volatile size_t ctxlen,
                                              const crypto_sign_prepared *volatile prepared) {
    KEEP(state, reader, context, siglen);
    RETURN_IF_BOTH(OR_ABORT(ONCE(verify_init_from_prepared_ctx)(
        OWN_STATE, OWN(reader), OWN(context), OWN(siglen), ctx, ctxlen, prepared)));
}
#endif

int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *volatile ctx, volatile size_t ctxlen,
                           const uint8_t *volatile pk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_IF_BOTH(ONCE(verify_ctx)(OWN(sig), OWN(siglen), OWN(m), OWN(mlen), ctx, ctxlen, pk));
}

/* Only the second run writes the message. */
int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                         const uint8_t *volatile ctx, volatile size_t ctxlen,
                         const uint8_t *volatile pk) {
    KEEP(m, mlen, sm, smlen);
    RETURN_IF_BOTH(
        ONCE(open_ctx)(run ? OWN(m) : NULL, OWN(mlen), OWN(sm), OWN(smlen), ctx, ctxlen, pk));
}

int crypto_sign_compute_mu(uint8_t mu[CRYPTO_MU_BYTES], const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, volatile size_t ctxlen, const uint8_t *volatile pk) {
    KEEP(mu, m, mlen, ctx);
    uint8_t first[CRYPTO_MU_BYTES];
    JUDGE_TWICE(verdict,
                ONCE(compute_mu)(run ? OWN(mu) : first, OWN(m), OWN(mlen), OWN(ctx), ctxlen, pk));
    if (verdict == TWICE_ACCEPTED && memcmp(kept[0].mu, first, sizeof first) != 0) {
        wipe(kept[0].mu, sizeof first);
        return -1;
    }
    return result_of_verdict(verdict);
}

int crypto_sign_verify_mu(const uint8_t *sig, size_t siglen, const uint8_t mu[CRYPTO_MU_BYTES],
                          const uint8_t *pk) {
    KEEP(sig, siglen, mu, pk);
    RETURN_IF_BOTH(ONCE(verify_mu)(OWN(sig), OWN(siglen), OWN(mu), OWN(pk)));
}
#endif
