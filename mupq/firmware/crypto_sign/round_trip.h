/* One key pair, signature and verification, each between a start_meter() and a stop_meter(). The
 * including main defines those two, and MAIN_MESSAGE_BYTES. The message is signed and opened in
 * place.
 */
#ifndef MAIN_ROUND_TRIP_H
#define MAIN_ROUND_TRIP_H

#include "firmware.h"

static void start_meter(void);
static void stop_meter(const char *operation);

static uint64_t sum_of_figures;

/* The sum lets the host notice a digit garbled on the wire. It comes after the closing marker,
 * where pqm4's scripts do not look. */
static inline int end_measurement(bool passed) {
    int status = end_run(passed);
    send_unsignedll("sum:", sum_of_figures);
    return status;
}

/* 0 stands for an operation that was not run. */
static inline void send_figure(const char *operation, const char *what, uint64_t value) {
    value = is_given(operation) ? 0 : value;
    sum_of_figures += value;
    send_text(operation);
    send_unsignedll(what, value);
}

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
    status = main_sign(sm, &signed_length, sm, MAIN_MESSAGE_BYTES, sk);
    stop_meter("sign");
    if (!succeeded(status, "crypto_sign")) {
        return false;
    }

    start_meter();
    status = MAIN_SCHEME(crypto_sign_open)(sm, &opened_length, sm, signed_length,
                                           MAIN_PUBLIC_KEY_IN(pk));
    stop_meter("verify");
    return succeeded(status, "crypto_sign_open") &&
           is_same_message(sm, opened_length, message, MAIN_MESSAGE_BYTES);
}

static inline int measure_rounds(void) {
    begin_run(MAIN_TIMED_CLOCK);
    for (int round = 0; round < MUPQ_ITERATIONS; round++) {
        if (!measure_round_trip()) {
            return end_measurement(false);
        }
        end_round();
    }
    return end_measurement(true);
}

#endif
