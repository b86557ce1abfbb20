/* For a signer that keeps secrets in the place of the signature until it has finished. It works on
 * a draft, which is the caller's buffer only in a build that declares so. */
#ifndef SIGM4_DRAFT_H
#define SIGM4_DRAFT_H

#include "api.h"
#include "declassify.h"
#include "unaligned.h"

#ifdef CRYPTO_SIGN_BORROWS_OUTPUT
#define DRAFT(name, signature) uint8_t *const name = signature
#else
#define DRAFT(name, signature) _Alignas(4) uint8_t name[CRYPTO_BYTES]
#endif

/* The draft must have no secret left, so it needs no wiping. */
static ALWAYS_INLINE void publish(uint8_t *signature, uint8_t *draft) {
    DECLASSIFY_BYTES(draft, CRYPTO_BYTES, "it is the signature");
    if (draft != signature) {
        copy_unaligned(signature, draft, CRYPTO_BYTES);
    }
}

#endif
