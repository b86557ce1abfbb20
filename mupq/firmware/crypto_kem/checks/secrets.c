/* The three operations for `sigm4 ct`, with all randomness marked as secret, and a decapsulation
 * that refuses. The public key and the ciphertext count as public once they are made. */
#include "../firmware.h"

#include "../../shared/secrets.h"

int main(void) {
    static struct main_exchange x;
    fail_at(MAIN_MOST_FAILURES);
    int status = main_keypair(x.pk, x.sk);
    DECLASSIFY_BYTES(x.pk, sizeof x.pk, "it is published");
    MAIN_EXPECT_WIPED(x.sk, 0);
    status |= main_encapsulate(x.ct, x.sent, x.pk);
    DECLASSIFY_BYTES(x.ct, sizeof x.ct, "it is sent");
    MAIN_EXPECT_WIPED(x.sent, 0);
    status |= main_decapsulate(x.received, x.ct, x.sk);
    MAIN_EXPECT_WIPED(x.received, 0);
    x.ct[0] ^= 1;
    (void)main_decapsulate(x.received, x.ct, x.sk);
    DECLASSIFY(status, "the caller acts on it");
    return status != 0;
}
