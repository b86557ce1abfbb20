/* Reads a public key from the file that is named, and prints the words of its prepared key. */
#include <inttypes.h>
#include <stdio.h>

#include "api.h"

#ifdef CRYPTO_SIGN_PREPARED
static void print(const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf("0x%08" PRIx32 "\n", words[i]);
    }
}

int main(int count, char **arguments) {
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES];
    static crypto_sign_prepared prepared;
    if (count != 2 || !freopen(arguments[1], "rb", stdin) || fread(pk, sizeof pk, 1, stdin) != 1) {
        perror("error");
        return 1;
    }
    if (crypto_sign_prepare(&prepared, pk) != 0) {
        puts("a verifier would refuse it as malformed");
        return 1;
    }
    print(prepared.layout, sizeof prepared.layout / sizeof(uint32_t));
    print(prepared.words, SCHEME_PREPARED_WORDS);
    return fflush(stdout) != 0;
}
#endif
