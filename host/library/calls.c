/* Compiled once with each implementation. */
#include "calls.h"

#include "api.h"

#define QUOTED(text) #text
#define EXPANDED_AND_QUOTED(text) QUOTED(text)

_Static_assert(CRYPTO_SECRETKEYBYTES <= SIGM4_MOST_SECRET_KEY_BYTES, "room for a copy");

const struct sigm4_calls SCHEME_NAME(calls) = {
    {EXPANDED_AND_QUOTED(SIGM4_SET), CRYPTO_PUBLICKEYBYTES, CRYPTO_SECRETKEYBYTES, CRYPTO_BYTES},
    crypto_sign_keypair,
    crypto_sign_signature,
    crypto_sign_verify,
#ifdef PERK_SEED_BYTES
    PERK_SEED_BYTES,
#else
    CRYPTO_SECRETKEYBYTES,
#endif
};
