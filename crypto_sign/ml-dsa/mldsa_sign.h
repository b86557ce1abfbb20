#ifndef MLDSA_SIGN_H
#define MLDSA_SIGN_H

#include "mldsa_message.h"

#define mldsa_sign_mu MLDSA_NAME(sign_kept_mu)

/* With mu kept in the state, whose sponge is left with secrets. rnd may lie in the signature. */
bool mldsa_sign_mu(struct pieces *pieces, uint8_t *signature, const uint8_t rnd[CRYPTO_RND_BYTES]);

#endif
