#ifndef MLDSA_SIGN_H
#define MLDSA_SIGN_H

#include "mldsa_message.h"
#include "prepared.h"

#define mldsa_sign_mu MLDSA_NAME(sign_kept_mu)
#define mldsa_sign_mu_prepared MLDSA_NAME(sign_kept_mu_prepared)

/* With mu kept in the state, whose sponge is left with secrets. rnd may lie in the signature. */
bool mldsa_sign_mu(struct pieces *pieces, uint8_t *signature, const uint8_t rnd[CRYPTO_RND_BYTES]);
bool mldsa_sign_mu_prepared(struct pieces *pieces, uint8_t *signature,
                            const uint8_t rnd[CRYPTO_RND_BYTES]);

#ifdef SIGM4_HARDENED
NOINLINE int ONCE(signature_deterministic)(uint8_t *sig, size_t *siglen, const uint8_t *m,
                                           size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                           const uint8_t *sk AND_DRAWS);
NOINLINE int ONCE(signature_mu)(uint8_t *sig, size_t *siglen, const uint8_t mu[CRYPTO_MU_BYTES],
                                const uint8_t rnd[CRYPTO_RND_BYTES], const uint8_t *sk AND_DRAWS);
NOINLINE int ONCE(init_ctx)(run_state *, const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
NOINLINE int ONCE(final_deterministic)(run_state *, uint8_t *sig, size_t *siglen AND_DRAWS);
NOINLINE int ONCE(signature_ctx)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                 const uint8_t *ctx, size_t ctxlen, const uint8_t *sk AND_DRAWS);
NOINLINE int ONCE(ctx)(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                       const uint8_t *ctx, size_t ctxlen, const uint8_t *sk AND_DRAWS);
#ifdef CRYPTO_SIGN_PREPARED
NOINLINE int ONCE(init_prepared_ctx)(run_state *, const uint8_t *ctx, size_t ctxlen,
                                     const uint8_t *sk, const crypto_sign_prepared *);
#endif
#endif

#endif
