/* pqm4's test vectors: keys and signed messages from a fixed generator, as lines of hex. */
#include "firmware.h"

#include "../shared/surf.h"

#define MAIN_LONGEST_MESSAGE 1024

static bool send_vector(size_t length) {
    static uint8_t pk[MAIN_PUBLIC_KEY_ROOM] MAIN_PUBLIC_KEY_PLACE;
    static uint8_t sk[MAIN_SECRET_KEY_BYTES];
    static uint8_t message[MAIN_LONGEST_MESSAGE], sm[MAIN_SIGNATURE_BYTES + MAIN_LONGEST_MESSAGE];
    size_t signed_length, opened_length;
    randombytes(message, length);
    if (!succeeded(main_keypair(pk, sk), "crypto_sign_keypair") ||
        !succeeded(main_sign(sm, &signed_length, message, length, sk), "crypto_sign")) {
        return false;
    }
    send_hex_line(pk, sizeof pk);
    send_hex_line(sk, sizeof sk);
    send_hex_line(sm, signed_length);
    return succeeded(main_open(sm, &opened_length, sm, signed_length, pk), "crypto_sign_open") &&
           is_same_message(sm, opened_length, message, length);
}

int main(void) {
    bool passed = true;
    begin_run(CLOCK_FAST);
    for (size_t length = 0; passed && length <= MAIN_LONGEST_MESSAGE;
         length = length ? 2 * length : 1) {
        passed = send_vector(length);
    }
    return end_run(passed);
}
