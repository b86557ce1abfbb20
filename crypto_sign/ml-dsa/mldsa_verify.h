#ifndef MLDSA_VERIFY_H
#define MLDSA_VERIFY_H

#include "mldsa_message.h"
#include "prepared.h"

#define mldsa_verify_mu MLDSA_NAME(verify_kept_mu)

/* docs/ml-dsa.md has these as the rules M1 and so on. */
enum mldsa_verdict {
    MLDSA_ACCEPTED,
    MLDSA_WRONG_LENGTH = PIECES_WRONG_LENGTH,
    MLDSA_HINT_COUNT_OUT_OF_RANGE,
    MLDSA_HINTS_OUT_OF_ORDER,
    MLDSA_PADDING_NOT_ZERO,
    MLDSA_RESPONSE_TOO_LARGE,
    MLDSA_WRONG_COMMITMENT
};

/* For a signature in memory, with mu kept in the state, where it may be overwritten. */
enum mldsa_verdict mldsa_verify_mu(struct pieces *pieces);

#ifdef SIGM4_HARDENED
NOINLINE __typeof__(crypto_sign_verify_ctx) ONCE(verify_ctx);
NOINLINE __typeof__(crypto_sign_open_ctx) ONCE(open_ctx);
NOINLINE __typeof__(crypto_sign_compute_mu) ONCE(compute_mu);
NOINLINE __typeof__(crypto_sign_verify_mu) ONCE(verify_mu);
NOINLINE int ONCE(verify_init_ctx)(run_state *, const uint8_t *sig, size_t siglen,
                                   const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
NOINLINE int ONCE(verify_init_from_ctx)(run_state *, crypto_sign_reader *, void *context,
                                        size_t siglen, const uint8_t *ctx, size_t ctxlen,
                                        const uint8_t *pk);
#ifdef CRYPTO_SIGN_PREPARED
NOINLINE int ONCE(verify_init_prepared_ctx)(run_state *, const uint8_t *sig, size_t siglen,
                                            const uint8_t *ctx, size_t ctxlen,
                                            const crypto_sign_prepared *);
NOINLINE int ONCE(verify_init_from_prepared_ctx)(run_state *, crypto_sign_reader *, void *context,
                                                 size_t siglen, const uint8_t *ctx, size_t ctxlen,
                                                 const crypto_sign_prepared *);
#endif
#endif

#endif
