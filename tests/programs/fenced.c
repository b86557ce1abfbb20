/* Every call, with each buffer at an odd address between secret bytes. Nothing else is secret, so
 * whatever is computed from a secret was read outside a buffer. Returns 0 if all succeed. */
#include <string.h>

#include "api.h"
#include "declassify.h"
#include "randombytes.h"

#define LENGTH 200 /* whole lanes, which are absorbed by words */
#define FENCED(name, length)                                                                       \
    static _Alignas(4) uint8_t name##_room[4 + 3 + (length) + 4];                                  \
    uint8_t *const name = fence(name##_room, sizeof name##_room, length, offset)

int randombytes(uint8_t *output, size_t length) {
    for (size_t i = 0; i < length; i++) {
        output[i] = (uint8_t)(37 * i + length);
    }
    return 0;
}

static uint8_t *fence(uint8_t *room, size_t size, size_t length, size_t offset) {
    SIGM4_MARK_BYTES("secret-bytes", room, size);
    return memset(room + 4 + offset, 0, length);
}

int round_trip(size_t offset, size_t overrun) {
    FENCED(pk, CRYPTO_PUBLICKEYBYTES);
    FENCED(sk, CRYPTO_SECRETKEYBYTES);
    FENCED(message, LENGTH);
    FENCED(signature, CRYPTO_BYTES);
    const size_t length = LENGTH + overrun;
    size_t written;
    return crypto_sign_keypair(pk, sk) ||
           crypto_sign_signature(signature, &written, message, length, sk) ||
           crypto_sign_verify(signature, written, message, length, pk);
}

int main(void) {
    return round_trip(1, 0);
}
