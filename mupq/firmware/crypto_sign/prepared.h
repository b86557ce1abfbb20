/* For --prepared: pqm4's three calls, made of those with a prepared key. That lies in flash, with
 * the keys of operations.h. With ample RAM it is made with each key pair instead. */
#ifndef MAIN_PREPARED_H
#define MAIN_PREPARED_H

#include "inlining.h"

#ifdef MAIN_PRECOMPUTED_KEYS
extern const crypto_sign_prepared precomputed_prepared;
#define MAIN_PREPARED_KEY (&precomputed_prepared)
#else
static crypto_sign_prepared main_prepared;
#define MAIN_PREPARED_KEY (&main_prepared)

static inline int prepared_keypair(uint8_t *pk, uint8_t *sk) {
    return crypto_sign_keypair(pk, sk) != 0 ? -1 : crypto_sign_prepare(&main_prepared, pk);
}
#endif

#define MAIN_MESSAGE_IN(sm) ((sm) + (SCHEME_MESSAGE_FIRST ? 0 : CRYPTO_BYTES))
#define MAIN_SIGNATURE_IN(sm, mlen) ((sm) + (SCHEME_MESSAGE_FIRST ? (mlen) : 0))

/* Neither is inlined, so that its state counts as stack. */
__attribute__((unused)) static NOINLINE int
prepared_crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    crypto_sign_state state;
    const int begun = crypto_sign_init_prepared(&state, sk, MAIN_PREPARED_KEY);
    crypto_sign_update(&state, m, mlen);
    memmove(MAIN_MESSAGE_IN(sm), m, mlen);
    const int ended = crypto_sign_final(&state, MAIN_SIGNATURE_IN(sm, mlen), smlen);
    *smlen += mlen;
    return begun | ended;
}

__attribute__((unused)) static NOINLINE int prepared_crypto_sign_open(uint8_t *m, size_t *mlen,
                                                                      const uint8_t *sm,
                                                                      size_t smlen,
                                                                      const uint8_t *pk) {
    crypto_sign_state state;
    (void)pk;
    *mlen = smlen - CRYPTO_BYTES;
    const int begun = crypto_sign_verify_init_prepared(&state, MAIN_SIGNATURE_IN(sm, *mlen),
                                                       CRYPTO_BYTES, MAIN_PREPARED_KEY);
    crypto_sign_update(&state, MAIN_MESSAGE_IN(sm), *mlen);
    const int ended = crypto_sign_verify_final(&state);
    memmove(m, MAIN_MESSAGE_IN(sm), *mlen);
    return begun | ended;
}

#endif
