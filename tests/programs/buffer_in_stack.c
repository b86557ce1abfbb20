/* Gives each signing call of a hardened build a buffer in the stack below it, further down each
 * time, until one is taken. Prints how far down that one ends, and whether its signature is right.
 */
#include <string.h>

#include "api.h"
#include "hal.h"
#include "randombytes.h"
#include "sendfn.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], kept[CRYPTO_BYTES];
static const uint8_t message[1];
static crypto_sign_state state;
static size_t length;

int randombytes(uint8_t *output, size_t count) {
    memset(output, 7, count);
    return 0;
}

/* A macro, so that the stack pointer is that of the call. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        uint8_t *top, *sig;                                                                        \
        __asm__ volatile("mov %0, sp" : "=r"(top) : : "memory");                                   \
        for (sig = top - CRYPTO_BYTES; call; sig -= 8) {                                           \
        }                                                                                          \
        memcpy(kept, sig, CRYPTO_BYTES);                                                           \
        send_unsigned("depth:", (uint32_t)(top - sig - CRYPTO_BYTES));                             \
        hal_send_str(crypto_sign_verify(kept, length, message, 0, pk) ? "wrong" : "right");        \
    } while (0)

int main(void) {
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    if (crypto_sign_keypair(pk, sk) == 0) {
        TRY(crypto_sign_signature(sig, &length, message, 0, sk));
        TRY(crypto_sign_init(&state, sk) || crypto_sign_final(&state, sig, &length));
#ifdef CRYPTO_MU_BYTES
        static crypto_sign_prepared prepared;
        TRY(crypto_sign_signature_deterministic(sig, &length, message, 0, NULL, 0, sk));
        if (crypto_sign_prepare(&prepared, pk) == 0) {
            TRY(crypto_sign_init_prepared(&state, sk, &prepared) ||
                crypto_sign_final_deterministic(&state, sig, &length));
        }
#endif
    }
    hal_send_str("#");
}
