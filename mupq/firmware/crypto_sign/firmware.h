/* What the mains of a signature scheme share: its sizes and its calls. */
#ifndef MAIN_FIRMWARE_H
#define MAIN_FIRMWARE_H

#include <string.h>

#include "../main_frame.h"
#include "api.h"
#include "randombytes.h"

#define MAIN_PUBLIC_KEY_BYTES MAIN_SCHEME(CRYPTO_PUBLICKEYBYTES)
#define MAIN_SECRET_KEY_BYTES MAIN_SCHEME(CRYPTO_SECRETKEYBYTES)
#define MAIN_SIGNATURE_BYTES MAIN_SCHEME(CRYPTO_BYTES)

#include "operations.h"

/* As in pqm4 a message is signed in place, unless the scheme has shown that it cannot do that. */
#ifdef MAIN_SIGN_APART
#define MAIN_TO_SIGN(in_place, apart) apart
#else
#define MAIN_TO_SIGN(in_place, apart) in_place
#endif

static inline bool is_same_message(const uint8_t *opened, size_t opened_length,
                                   const uint8_t *message, size_t length) {
    return expect(opened_length == length && memcmp(opened, message, length) == 0,
                  "the opened message is not the one that was signed");
}

#endif
