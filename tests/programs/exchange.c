/* Verifies what a host has signed, and then signs the same message under a new key. */
#include "api.h"
#include "hal.h"
#include "sendfn.h"

extern const uint8_t public_key[], signature[];

int main(void) {
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], own[CRYPTO_BYTES];
    const uint8_t message[12] = "firmware 1.2";
    size_t length;
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    int status = crypto_sign_verify(signature, CRYPTO_BYTES, message, sizeof message, public_key);
    hal_send_str(status == 0 ? "accepted" : "refused");
    if (crypto_sign_keypair(pk, sk) == 0 &&
        crypto_sign_signature(own, &length, message, sizeof message, sk) == 0) {
        send_hex(pk, sizeof pk);
        hal_send_str("");
        send_hex(own, length);
        hal_send_str("");
    }
    hal_send_str("#");
}
