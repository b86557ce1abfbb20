/* One key pair, encapsulation and decapsulation. */
#ifndef MAIN_ROUND_TRIP_H
#define MAIN_ROUND_TRIP_H

#include "firmware.h"

#include "../shared/metering.h"

#define MAIN_SUCCESS "OK KEYS"

static bool measure_round_trip(void) {
    static struct main_exchange x;

    start_meter();
    int status = main_keypair(x.pk, x.sk);
    stop_meter("keypair");
    if (!succeeded(status, "crypto_kem_keypair")) {
        return false;
    }

    start_meter();
    status = main_encapsulate(x.ct, x.sent, x.pk);
    stop_meter("encaps");
    if (!succeeded(status, "crypto_kem_enc")) {
        return false;
    }

    start_meter();
    status = main_decapsulate(x.received, x.ct, x.sk);
    stop_meter("decaps");
    return succeeded(status, "crypto_kem_dec") && is_same_secret(x.sent, x.received);
}

#endif
