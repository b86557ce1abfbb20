/* The calls of mldsa_calls_sign.c in a hardened build, which twice_sign.c explains. */
#include "mldsa_sign.h"
#include "twice_calls.h"

#ifdef SIGM4_HARDENED
static const uint8_t no_randomness[CRYPTO_RND_BYTES];

/* ML-DSA draws nothing before the final call. */
static NOINLINE int begin(run_state *state, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    const bool has_begun = pieces_begin_run(state, &(struct draws){.drawn = 0}, sk) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}

/* Without a mu, it is that of the state's message. */
static NOINLINE void end_with(struct signing *signing, run_state *state, uint8_t *sig,
                              size_t *siglen, const uint8_t *mu, const uint8_t *rnd) {
    struct pieces *pieces = pieces_of(state);
    bool is_signed = false;
    if (pieces->phase == SIGNING) {
        if (mu == NULL) {
            mldsa_end_message(pieces);
        } else {
            memcpy(pieces->kept, mu, CRYPTO_MU_BYTES);
        }
        is_signed = mldsa_sign_mu(pieces, sig, rnd);
    }
    ONCE(abort)(state);
    pieces_witness(signing, is_signed, sig, siglen, CRYPTO_BYTES);
}

int crypto_sign_init_ctx(crypto_sign_state *state, const uint8_t *ctx, size_t ctxlen,
                         const uint8_t *sk) {
    KEEP(state, ctx, ctxlen, sk);
    RETURN_IF_BOTH(OR_ABORT(begin(OWN_STATE, OWN(ctx), OWN(ctxlen), OWN(sk))));
}

static NOINLINE void final_run(struct signing *signing, run_state *state, uint8_t *sig,
                               size_t *siglen) {
    end_with(signing, state, sig, siglen, NULL, no_randomness);
}

int crypto_sign_final_deterministic(crypto_sign_state *state, uint8_t *sig, size_t *siglen) {
    KEEP(state, sig, siglen);
    RETURN_SIGNED(final_run(&signing, OWN_STATE, OWN(sig), OWN(siglen)));
}

static NOINLINE void signature_run(struct signing *signing, uint8_t *sig, size_t *siglen,
                                   const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                   const uint8_t *sk) {
    run_state state;
    begin(&state, ctx, ctxlen, sk);
    pieces_end_run(signing, &state, sig, siglen, &(struct move){NULL, m, mlen});
}

int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                              const uint8_t *volatile ctx, volatile size_t ctxlen,
                              const uint8_t *volatile sk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_SIGNED(
        signature_run(&signing, OWN(sig), OWN(siglen), OWN(m), OWN(mlen), ctx, ctxlen, sk));
}

static NOINLINE void sign_run(struct signing *signing, uint8_t *sm, size_t *smlen, const uint8_t *m,
                              size_t mlen, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    run_state state;
    begin(&state, ctx, ctxlen, sk);
    pieces_end_run(signing, &state, sm, smlen, &(struct move){sm + CRYPTO_BYTES, m, mlen});
}

int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                    const uint8_t *volatile ctx, volatile size_t ctxlen,
                    const uint8_t *volatile sk) {
    KEEP(sm, smlen, m, mlen);
    if (mlen > SIZE_MAX - CRYPTO_BYTES) {
        *smlen = 0;
        return -1;
    }
    RETURN_SIGNED(sign_run(&signing, OWN(sm), OWN(smlen), OWN(m), OWN(mlen), ctx, ctxlen, sk));
}

static NOINLINE void deterministic_run(struct signing *signing, uint8_t *sig, size_t *siglen,
                                       const uint8_t *m, size_t mlen, const uint8_t *ctx,
                                       size_t ctxlen, const uint8_t *sk) {
    run_state state;
    begin(&state, ctx, ctxlen, sk);
    ONCE(update)(&state, m, mlen);
    final_run(signing, &state, sig, siglen);
}

int crypto_sign_signature_deterministic(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const uint8_t *volatile ctx, volatile size_t ctxlen,
                                        const uint8_t *volatile sk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_SIGNED(
        deterministic_run(&signing, OWN(sig), OWN(siglen), OWN(m), OWN(mlen), ctx, ctxlen, sk));
}

static NOINLINE void mu_run(struct signing *signing, uint8_t *sig, size_t *siglen,
                            const uint8_t *mu, const uint8_t *rnd, const uint8_t *sk) {
    run_state state;
    begin(&state, NULL, 0, sk);
    end_with(signing, &state, sig, siglen, mu, rnd);
}

int crypto_sign_signature_mu(uint8_t *sig, size_t *siglen, const uint8_t mu[CRYPTO_MU_BYTES],
                             const uint8_t rnd[CRYPTO_RND_BYTES], const uint8_t *volatile sk) {
    KEEP(sig, siglen, mu, rnd);
    RETURN_SIGNED(mu_run(&signing, OWN(sig), OWN(siglen), OWN(mu), OWN(rnd), sk));
}
#endif
