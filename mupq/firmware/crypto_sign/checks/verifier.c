/* The root from which the linker finds what a verifier needs, so that its size can be taken. */
#include "api.h"

int main_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                const uint8_t *pk) {
    return crypto_sign_verify(sig, siglen, m, mlen, pk);
}
