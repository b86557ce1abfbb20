/* The secret key does not hold its seed, but it has all that t depends on. */
#include "mldsa_keygen.h"
#include "public_key.h"

int crypto_sign_public_key(uint8_t *pk, const uint8_t *sk) {
    uint8_t again[CRYPTO_SECRETKEYBYTES];
    memcpy(again, sk, sizeof again);
    mldsa_complete_keys(pk, again);
    unsigned difference = !mldsa_secrets_are_in_range(sk);
    for (size_t i = 0; i < sizeof again; i++) {
        difference |= again[i] ^ sk[i];
    }
    wipe(again, sizeof again);
    return difference == 0 ? 0 : -1;
}
