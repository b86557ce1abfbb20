/* One key pair, signature and verification. The main defines MAIN_MESSAGE_BYTES. */
#ifndef MAIN_ROUND_TRIP_H
#define MAIN_ROUND_TRIP_H

#include "firmware.h"

#include "../shared/metering.h"

#define MAIN_SUCCESS "Signature valid!"

static bool measure_round_trip(void) {
    static uint8_t pk[MAIN_PUBLIC_KEY_ROOM] MAIN_PUBLIC_KEY_PLACE;
    static uint8_t sk[MAIN_SECRET_KEY_BYTES];
    static uint8_t message[MAIN_MESSAGE_BYTES], sm[MAIN_SIGNATURE_BYTES + MAIN_MESSAGE_BYTES];
    size_t signed_length, opened_length;

    start_meter();
    int status = main_keypair(pk, sk);
    stop_meter("keypair");
    if (!succeeded(status, "crypto_sign_keypair") ||
        !succeeded(main_message(message, MAIN_MESSAGE_BYTES), "randombytes")) {
        return false;
    }
    memcpy(sm, message, MAIN_MESSAGE_BYTES);

    start_meter();
    status = main_sign(sm, &signed_length, MAIN_TO_SIGN(sm, message), MAIN_MESSAGE_BYTES, sk);
    stop_meter("sign");
    if (!succeeded(status, "crypto_sign")) {
        return false;
    }

    start_meter();
    status = main_open(sm, &opened_length, sm, signed_length, MAIN_PUBLIC_KEY_IN(pk));
    stop_meter("verify");
    return succeeded(status, "crypto_sign_open") &&
           is_same_message(sm, opened_length, message, MAIN_MESSAGE_BYTES);
}

#endif
