/* Key generation and signing for `sigm4 ct`, with all randomness marked as secret. Each is run
 * until no call of randombytes is left to fail. Returns 0 if both then succeeded. */
#include "../firmware.h"

#include "../../shared/secrets.h"

int main(void) {
    static uint8_t pk[MAIN_PUBLIC_KEY_BYTES], sk[MAIN_SECRET_KEY_BYTES], message[59],
        sm[MAIN_SIGNATURE_BYTES + sizeof message];
    size_t length;
    int status = -1;
    for (unsigned call = 0; status != 0 && call <= MAIN_MOST_FAILURES; call++) {
        fail_at(call);
        status = MAIN_SCHEME(crypto_sign_keypair)(pk, sk);
        MAIN_EXPECT_WIPED(sk, status == 0 ? 0 : sizeof sk);
    }
    if (status != 0) {
        return 1;
    }
    status = -1;
    for (unsigned call = 0; status != 0 && call <= MAIN_MOST_FAILURES; call++) {
        fail_at(call);
        status = MAIN_SCHEME(crypto_sign)(sm, &length, message, sizeof message, sk);
        MAIN_EXPECT_WIPED(sm, status == 0 ? 0 : sizeof sm);
    }
    return status != 0;
}
