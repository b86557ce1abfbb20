/* What the mains of a key encapsulation mechanism share: its sizes and its calls. */
#ifndef MAIN_FIRMWARE_H
#define MAIN_FIRMWARE_H

#include <string.h>

#include "../main_frame.h"
#include "api.h"
#include "randombytes.h"

#define MAIN_PUBLIC_KEY_BYTES MAIN_SCHEME(CRYPTO_PUBLICKEYBYTES)
#define MAIN_SECRET_KEY_BYTES MAIN_SCHEME(CRYPTO_SECRETKEYBYTES)
#define MAIN_CIPHERTEXT_BYTES MAIN_SCHEME(CRYPTO_CIPHERTEXTBYTES)
#define MAIN_SHARED_BYTES MAIN_SCHEME(CRYPTO_BYTES)

#define main_keypair MAIN_SCHEME(crypto_kem_keypair)
#define main_encapsulate MAIN_SCHEME(crypto_kem_enc)
#define main_decapsulate MAIN_SCHEME(crypto_kem_dec)

struct main_exchange {
    _Alignas(8) uint8_t pk[MAIN_PUBLIC_KEY_BYTES];
    _Alignas(8) uint8_t sk[MAIN_SECRET_KEY_BYTES];
    _Alignas(8) uint8_t ct[MAIN_CIPHERTEXT_BYTES];
    _Alignas(8) uint8_t sent[MAIN_SHARED_BYTES];
    _Alignas(8) uint8_t received[MAIN_SHARED_BYTES];
};

static inline bool is_same_secret(const uint8_t *sent, const uint8_t *received) {
    return expect(memcmp(sent, received, MAIN_SHARED_BYTES) == 0,
                  "the decapsulated secret is not the one that was encapsulated");
}

static inline bool run_exchange(struct main_exchange *x) {
    return succeeded(main_keypair(x->pk, x->sk), "crypto_kem_keypair") &&
           succeeded(main_encapsulate(x->ct, x->sent, x->pk), "crypto_kem_enc") &&
           succeeded(main_decapsulate(x->received, x->ct, x->sk), "crypto_kem_dec");
}

/* No key comes from the host. */
static inline bool is_precomputed(const char *operation) {
    (void)operation;
    return false;
}

#endif
