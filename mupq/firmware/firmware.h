/* What the mains share: the scheme's calls, and the frame of the serial protocol. Their macros
 * start with MAIN_, because an api.h may define any likely name. */
#ifndef MAIN_FIRMWARE_H
#define MAIN_FIRMWARE_H

#include <stdbool.h>
#include <string.h>

#include "api.h"
#include "hal.h"
#include "randombytes.h"
#include "sendfn.h"

/* PQClean's folders put MUPQ_NAMESPACE before every name. For others it is empty. */
#define MAIN_PASTE(prefix, name) prefix##name
#define MAIN_EXPAND_AND_PASTE(prefix, name) MAIN_PASTE(prefix, name)
#define MAIN_SCHEME(name) MAIN_EXPAND_AND_PASTE(MUPQ_NAMESPACE, name)

#define MAIN_PUBLIC_KEY_BYTES MAIN_SCHEME(CRYPTO_PUBLICKEYBYTES)
#define MAIN_SECRET_KEY_BYTES MAIN_SCHEME(CRYPTO_SECRETKEYBYTES)
#define MAIN_SIGNATURE_BYTES MAIN_SCHEME(CRYPTO_BYTES)

#include "operations.h"

static inline void begin_run(enum clock_mode mode) {
    hal_setup(mode);
    hal_send_str("==========================");
}

static inline void end_round(void) {
    hal_send_str("+");
}

/* Returns what main is to return. */
static inline int end_run(bool passed) {
    hal_send_str("#");
    return passed ? 0 : 1;
}

/* Sends an ERROR line unless the condition holds, and returns the condition. */
static inline bool expect(bool condition, const char *failure) {
    if (!condition) {
        send_text("ERROR ");
        hal_send_str(failure);
    }
    return condition;
}

static inline bool succeeded(int status, const char *call) {
    if (status != 0) {
        send_text("ERROR ");
        send_text(call);
        hal_send_str(" failed");
    }
    return status == 0;
}

static inline bool is_same_message(const uint8_t *opened, size_t opened_length,
                                   const uint8_t *message, size_t length) {
    return expect(opened_length == length && memcmp(opened, message, length) == 0,
                  "the opened message is not the one that was signed");
}

static inline void send_hex_line(const uint8_t *bytes, size_t length) {
    send_hex(bytes, length);
    hal_send_str("");
}

#endif
