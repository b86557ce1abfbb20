/* The root from which the linker finds what a verifier needs, so that its size can be taken. A
 * prepared key counts as a part of it. */
#include "api.h"

int main_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                const uint8_t *pk) {
#ifdef MAIN_PREPARED
    static const crypto_sign_prepared prepared = {.layout = {1}};
    crypto_sign_state state;
    (void)pk;
    const int begun = crypto_sign_verify_init_prepared(&state, sig, siglen, &prepared);
    crypto_sign_update(&state, m, mlen);
    return begun | crypto_sign_verify_final(&state);
#else
    return crypto_sign_verify(sig, siglen, m, mlen, pk);
#endif
}
