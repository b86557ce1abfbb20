/* The verifier's calls of a hardened build: each is the plain one, twice. */
#include "twice_calls.h"

#ifdef SIGM4_HARDENED
uint32_t crypto_sign_verdict(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                             const uint8_t *volatile pk) {
    KEEP(sig, siglen, m, mlen);
    JUDGE_TWICE(verdict, ONCE(verify)(OWN(sig), OWN(siglen), OWN(m), OWN(mlen), pk));
    return verdict;
}

/* Not by way of the call above, which would pass `pk` on only once. */
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *volatile pk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_IF_BOTH(ONCE(verify)(OWN(sig), OWN(siglen), OWN(m), OWN(mlen), pk));
}

/* Only the second run writes the message. */
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                     const uint8_t *volatile pk) {
    KEEP(m, mlen, sm, smlen);
    RETURN_IF_BOTH(ONCE(open)(run ? OWN(m) : NULL, OWN(mlen), OWN(sm), OWN(smlen), pk));
}

int crypto_sign_verify_init(crypto_sign_state *state, const uint8_t *sig, size_t siglen,
                            const uint8_t *pk) {
    KEEP(state, sig, siglen, pk);
    RETURN_IF_BOTH(OR_ABORT(ONCE(verify_init)(OWN_STATE, OWN(sig), OWN(siglen), OWN(pk))));
}

int crypto_sign_verify_init_from(crypto_sign_state *state, crypto_sign_reader *reader,
                                 void *context, size_t siglen, const uint8_t *volatile pk) {
    KEEP(state, reader, context, siglen);
    RETURN_IF_BOTH(
        OR_ABORT(ONCE(verify_init_from)(OWN_STATE, OWN(reader), OWN(context), OWN(siglen), pk)));
}

#ifdef CRYPTO_SIGN_READS_KEYS
int crypto_sign_verify_init_key_from(crypto_sign_state *state, const uint8_t *sig, size_t siglen,
                                     crypto_sign_reader *reader, void *volatile context) {
    KEEP(state, sig, siglen, reader);
    RETURN_IF_BOTH(OR_ABORT(
        ONCE(verify_init_key_from)(OWN_STATE, OWN(sig), OWN(siglen), OWN(reader), context)));
}
#endif

#ifdef CRYPTO_SIGN_PREPARED
int crypto_sign_verify_init_prepared(crypto_sign_state *state, const uint8_t *sig, size_t siglen,
                                     const crypto_sign_prepared *prepared) {
    KEEP(state, sig, siglen, prepared);
    RETURN_IF_BOTH(
        OR_ABORT(ONCE(verify_init_prepared)(OWN_STATE, OWN(sig), OWN(siglen), OWN(prepared))));
}

int crypto_sign_verify_init_from_prepared(crypto_sign_state *state, crypto_sign_reader *reader,
                                          void *context, size_t siglen,
                                          const crypto_sign_prepared *volatile prepared) {
    KEEP(state, reader, context, siglen);
    RETURN_IF_BOTH(OR_ABORT(ONCE(verify_init_from_prepared)(OWN_STATE, OWN(reader), OWN(context),
                                                            OWN(siglen), prepared)));
}
#endif

void crypto_sign_update(crypto_sign_state *state, const uint8_t *m, size_t mlen) {
    KEEP(state, m, mlen);
    IN_EACH_RUN(ONCE(update)(OWN_STATE, OWN(m), OWN(mlen)));
}

uint32_t crypto_sign_verdict_final(crypto_sign_state *state) {
    KEEP(state);
    JUDGE_TWICE(verdict, OR_ABORT(ONCE(verify_final)(OWN_STATE)));
    return verdict;
}

int crypto_sign_verify_final(crypto_sign_state *state) {
    KEEP(state);
    RETURN_IF_BOTH(OR_ABORT(ONCE(verify_final)(OWN_STATE)));
}

NOINLINE void crypto_sign_abort(crypto_sign_state *state) {
    wipe(state, sizeof *state);
}
#endif
