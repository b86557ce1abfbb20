/* The verifier's calls with a context or an external mu. */
#include "mldsa_verify.h"

bool scheme_set_context(struct pieces *pieces, const uint8_t *context, size_t length) {
    if (length > CRYPTO_MOST_CONTEXT_BYTES) {
        ONCE(abort)((run_state *)pieces);
        return false;
    }
    mldsa_begin_message(pieces, context, length);
    return true;
}

int ONCE(verify_init_ctx)(run_state *state, const uint8_t *sig, size_t siglen, const uint8_t *ctx,
                          size_t ctxlen, const uint8_t *pk) {
    const bool has_begun = ONCE(verify_init)(state, sig, siglen, pk) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}

int ONCE(verify_init_from_ctx)(run_state *state, crypto_sign_reader *reader, void *context,
                               size_t siglen, const uint8_t *ctx, size_t ctxlen,
                               const uint8_t *pk) {
    const bool has_begun = ONCE(verify_init_from)(state, reader, context, siglen, pk) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}

#ifdef CRYPTO_SIGN_PREPARED
int ONCE(verify_init_prepared_ctx)(run_state *state, const uint8_t *sig, size_t siglen,
                                   const uint8_t *ctx, size_t ctxlen,
                                   const crypto_sign_prepared *prepared) {
    const bool has_begun = ONCE(verify_init_prepared)(state, sig, siglen, prepared) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}

int ONCE(verify_init_from_prepared_ctx)(run_state *state, crypto_sign_reader *reader, void *context,
                                        size_t siglen, const uint8_t *ctx, size_t ctxlen,
                                        const crypto_sign_prepared *prepared) {
    const bool has_begun =
        ONCE(verify_init_from_prepared)(state, reader, context, siglen, prepared) == 0;
    return has_begun && scheme_set_context(pieces_of(state), ctx, ctxlen) ? 0 : -1;
}
#endif

int ONCE(verify_ctx)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                     const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    run_state state;
    if (sig == NULL || ONCE(verify_init_ctx)(&state, sig, siglen, ctx, ctxlen, pk) != 0) {
        return -1;
    }
    ONCE(update)(&state, m, mlen);
    return scheme_verify(pieces_of(&state)) == MLDSA_ACCEPTED ? 0 : -1;
}

int ONCE(open_ctx)(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *ctx,
                   size_t ctxlen, const uint8_t *pk) {
    const size_t length = smlen - CRYPTO_BYTES;
    *mlen = 0;
    if (smlen < CRYPTO_BYTES ||
        ONCE(verify_ctx)(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES, length, ctx, ctxlen, pk) != 0) {
        return -1;
    }
    move_message(&(const struct move){m, sm + CRYPTO_BYTES, length});
    *mlen = length;
    return 0;
}

int ONCE(compute_mu)(uint8_t mu[CRYPTO_MU_BYTES], const uint8_t *m, size_t mlen, const uint8_t *ctx,
                     size_t ctxlen, const uint8_t *pk) {
    run_state state;
    struct pieces *pieces = pieces_of(&state);
    mldsa_hash_key(pieces->kept, pk, &pieces->message);
    if (!scheme_set_context(pieces, ctx, ctxlen)) {
        return -1;
    }
    sponge_absorb(&pieces->message, m, mlen);
    mldsa_end_hash(mu, CRYPTO_MU_BYTES, &pieces->message);
    return 0;
}

int ONCE(verify_mu)(const uint8_t *sig, size_t siglen, const uint8_t mu[CRYPTO_MU_BYTES],
                    const uint8_t *pk) {
    struct pieces pieces = {.key.bytes = pk, .signature.bytes = sig};
    memcpy(pieces.kept, mu, CRYPTO_MU_BYTES);
    return sig != NULL && siglen == CRYPTO_BYTES && mldsa_verify_mu(&pieces) == MLDSA_ACCEPTED ? 0
                                                                                               : -1;
}
