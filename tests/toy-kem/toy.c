#include <string.h>

#include "api.h"
#include "behaviour.h"
#include "crypto_declassify.h"
#include "randombytes.h"
#include "sha2.h"

static volatile int turns;

static void derive(uint8_t *ss, const uint8_t *ct, const uint8_t *key) {
    uint8_t both[CRYPTO_CIPHERTEXTBYTES + CRYPTO_PUBLICKEYBYTES];
    memcpy(both, ct, CRYPTO_CIPHERTEXTBYTES);
    memcpy(both + CRYPTO_CIPHERTEXTBYTES, key, CRYPTO_PUBLICKEYBYTES);
#ifdef BEHAVIOUR_LAX
    both[0] = 0;
#endif
    sha256(ss, both, sizeof both);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    int status = randombytes(sk, CRYPTO_SECRETKEYBYTES);
    memcpy(pk, sk, CRYPTO_PUBLICKEYBYTES);
    return status;
}

int toy_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk, int unused) {
    int status = randombytes(ct, CRYPTO_CIPHERTEXTBYTES);
#ifdef BEHAVIOUR_WRONG
    ct[3] ^= 1;
#endif
    derive(ss, ct, pk);
    return status + unused;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t count = sk[16];
#ifndef BEHAVIOUR_LEAKS
    crypto_declassify(&count, 1);
#endif
    for (int i = 0; i < count; i++) {
        turns = i;
    }
    derive(ss, ct, sk);
    return 0;
}
