/* Prints the words of a prepared key, and a signature that was made and verified with it. */
#include <stdio.h>

#include "api.h"

int main(void) {
    static crypto_sign_prepared prepared;
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], signature[CRYPTO_BYTES];
    crypto_sign_state state;
    size_t length;
    if (crypto_sign_keypair(pk, sk) != 0 || crypto_sign_prepare(&prepared, pk) != 0 ||
        crypto_sign_init_prepared(&state, sk, &prepared) != 0 ||
        crypto_sign_final(&state, signature, &length) != 0 ||
        crypto_sign_verify_init_prepared(&state, signature, length, &prepared) != 0 ||
        crypto_sign_verify_final(&state) != 0) {
        return 1;
    }
    for (size_t i = 0; i < SCHEME_PREPARED_WORDS; i++) {
        printf("%08lx\n", (unsigned long)prepared.words[i]);
    }
    for (size_t i = 0; i < length; i++) {
        printf("%02x", signature[i]);
    }
    return 0;
}
