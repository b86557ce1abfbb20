/* ML-DSA, as in FIPS 204, which standardises CRYSTALS-Dilithium by Bai, Ducas, Kiltz, Lepoint,
 * Lyubashevsky, Schwabe, Seiler and Stehle. This is the pure form; HashML-DSA is not offered.
 *
 * signature_api.h describes the usual calls. They use an empty context, and their signatures are
 * hedged, which means that each draws 32 random bytes. A signed message is the signature, then the
 * message. Signing refuses a secret key whose s1 or s2 has a coefficient out of range.
 *
 * To save RAM, m4stack and ref borrow the signature buffer for secrets until they return.
 *
 * Signing takes four or five attempts on average, and its time shows how many. It gives up after
 * MLDSA_MOST_ATTEMPTS, which for a key from these calls has a probability below 2^-300. That one
 * failure leaves zeros in the place of the signature, and crypto_sign has moved its message. */
#ifndef MLDSA_API_H
#define MLDSA_API_H

#include "mldsa_profile.h"

#define SCHEME_NAME(name) MLDSA_NAME(name)
#define SCHEME_MESSAGE_FIRST 0
#define SCHEME_KEPT_BYTES 64 /* tr, the hash of the public key, and at last mu */
#define SCHEME_KEPT_SIGNATURE_BYTES 0
#define SCHEME_PREPARED_WORDS (256 * MLDSA_ROWS * (MLDSA_COLUMNS + 1) + 24) /* mldsa_prepared.h */
#define SCHEME_PREPARED_LAYOUT 1

#define CRYPTO_SEEDBYTES 32
#define CRYPTO_MOST_CONTEXT_BYTES 255
#define CRYPTO_MU_BYTES 64
#define CRYPTO_RND_BYTES 32
#define CRYPTO_SIGN_DETERMINISTICALLY 1
#ifndef MLDSA_MOST_ATTEMPTS
#define MLDSA_MOST_ATTEMPTS 1000
#endif

#include "signature_api.h"

#ifndef __ASSEMBLER__
#define crypto_sign_keypair_from_seed SCHEME_NAME(crypto_sign_keypair_from_seed)
#define crypto_sign_ctx SCHEME_NAME(crypto_sign_ctx)
#define crypto_sign_signature_ctx SCHEME_NAME(crypto_sign_signature_ctx)
#define crypto_sign_signature_deterministic SCHEME_NAME(crypto_sign_signature_deterministic)
#define crypto_sign_signature_mu SCHEME_NAME(crypto_sign_signature_mu)
#define crypto_sign_init_ctx SCHEME_NAME(crypto_sign_init_ctx)
#define crypto_sign_final_deterministic SCHEME_NAME(crypto_sign_final_deterministic)
#define crypto_sign_open_ctx SCHEME_NAME(crypto_sign_open_ctx)
#define crypto_sign_verify_ctx SCHEME_NAME(crypto_sign_verify_ctx)
#define crypto_sign_verify_mu SCHEME_NAME(crypto_sign_verify_mu)
#define crypto_sign_verify_init_ctx SCHEME_NAME(crypto_sign_verify_init_ctx)
#define crypto_sign_verify_init_from_ctx SCHEME_NAME(crypto_sign_verify_init_from_ctx)
#define crypto_sign_compute_mu SCHEME_NAME(crypto_sign_compute_mu)

#ifdef __cplusplus
extern "C" {
#endif

/* A context binds a signature to a purpose. A call fails if it is longer than
 * CRYPTO_MOST_CONTEXT_BYTES. ctx may be NULL if ctxlen is 0, and is not needed after an init. */
#ifndef SIGM4_VERIFY_ONLY
CRYPTO_RESULT crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                              const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
CRYPTO_RESULT crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                        const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
CRYPTO_RESULT crypto_sign_init_ctx(crypto_sign_state *state, const uint8_t *ctx, size_t ctxlen,
                                   const uint8_t *sk);
#endif
CRYPTO_RESULT crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                   const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
CRYPTO_RESULT crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                     size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                     const uint8_t *pk);
CRYPTO_RESULT crypto_sign_verify_init_ctx(crypto_sign_state *state, const uint8_t *sig,
                                          size_t siglen, const uint8_t *ctx, size_t ctxlen,
                                          const uint8_t *pk);
CRYPTO_RESULT crypto_sign_verify_init_from_ctx(crypto_sign_state *state, crypto_sign_reader *reader,
                                               void *context, size_t siglen, const uint8_t *ctx,
                                               size_t ctxlen, const uint8_t *pk);

#ifdef CRYPTO_SIGN_PREPARED
#define crypto_sign_init_prepared_ctx SCHEME_NAME(crypto_sign_init_prepared_ctx)
#define crypto_sign_verify_init_prepared_ctx SCHEME_NAME(crypto_sign_verify_init_prepared_ctx)
#define crypto_sign_verify_init_from_prepared_ctx                                                  \
    SCHEME_NAME(crypto_sign_verify_init_from_prepared_ctx)

/* The same inits with a prepared key. Either final call may follow the signer's. */
#ifndef SIGM4_VERIFY_ONLY
CRYPTO_RESULT crypto_sign_init_prepared_ctx(crypto_sign_state *state, const uint8_t *ctx,
                                            size_t ctxlen, const uint8_t *sk,
                                            const crypto_sign_prepared *prepared);
#endif
CRYPTO_RESULT crypto_sign_verify_init_prepared_ctx(crypto_sign_state *state, const uint8_t *sig,
                                                   size_t siglen, const uint8_t *ctx, size_t ctxlen,
                                                   const crypto_sign_prepared *prepared);
CRYPTO_RESULT crypto_sign_verify_init_from_prepared_ctx(crypto_sign_state *state,
                                                        crypto_sign_reader *reader, void *context,
                                                        size_t siglen, const uint8_t *ctx,
                                                        size_t ctxlen,
                                                        const crypto_sign_prepared *prepared);
#endif

/* mu is the hash of the public key, the context and the message, and is all that a signature
 * depends on. So it can be computed on one device and signed on another. */
CRYPTO_RESULT crypto_sign_compute_mu(uint8_t mu[CRYPTO_MU_BYTES], const uint8_t *m, size_t mlen,
                                     const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
CRYPTO_RESULT crypto_sign_verify_mu(const uint8_t *sig, size_t siglen,
                                    const uint8_t mu[CRYPTO_MU_BYTES], const uint8_t *pk);

/* None of these calls randombytes(). */
#ifndef SIGM4_VERIFY_ONLY
/* The seed is as secret as the key, and can be stored in its place. It overlaps neither key. */
CRYPTO_RESULT crypto_sign_keypair_from_seed(uint8_t *pk, uint8_t *sk,
                                            const uint8_t seed[CRYPTO_SEEDBYTES]);

/* rnd is fresh random bytes for a hedged signature, or zeros for a deterministic one. */
CRYPTO_RESULT crypto_sign_signature_mu(uint8_t *sig, size_t *siglen,
                                       const uint8_t mu[CRYPTO_MU_BYTES],
                                       const uint8_t rnd[CRYPTO_RND_BYTES], const uint8_t *sk);

/* The same input gives the same signature, which makes attacks by faults or side channels easier.
 */
CRYPTO_RESULT crypto_sign_signature_deterministic(uint8_t *sig, size_t *siglen, const uint8_t *m,
                                                  size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                                  const uint8_t *sk);
CRYPTO_RESULT crypto_sign_final_deterministic(crypto_sign_state *state, uint8_t *sig,
                                              size_t *siglen);
#endif

#ifdef __cplusplus
}
#endif
#endif
#endif
