/* Round trips between guard bytes, then signatures under the wrong key. Each prints OK once. */
#include "firmware.h"

#include "../shared/guards.h"

#define MAIN_MESSAGE_BYTES MAIN_MESSAGE_LENGTH(32)

static MAIN_GUARDED(MAIN_PUBLIC_KEY_ROOM) pk MAIN_PUBLIC_KEY_PLACE;
static MAIN_GUARDED(MAIN_SECRET_KEY_BYTES) sk;
static MAIN_GUARDED(MAIN_MESSAGE_BYTES) message;
static MAIN_GUARDED(MAIN_SIGNATURE_BYTES + MAIN_MESSAGE_BYTES) sm;
static size_t signed_length, opened_length;

static bool make_keys(void) {
    return succeeded(main_keypair(pk.bytes, sk.bytes), "crypto_sign_keypair");
}

static bool sign_with_new_keys(void) {
    return make_keys() &&
           succeeded(main_message(message.bytes, MAIN_MESSAGE_BYTES), "randombytes") &&
           succeeded(
               main_sign(sm.bytes, &signed_length, message.bytes, MAIN_MESSAGE_BYTES, sk.bytes),
               "crypto_sign") &&
           expect(signed_length <= sizeof sm.bytes, "the signed message is too long");
}

static int open_in_place(void) {
    return main_open(sm.bytes, &opened_length, sm.bytes, signed_length,
                     MAIN_PUBLIC_KEY_IN(pk.bytes));
}

static bool round_trip(void) {
    return sign_with_new_keys() && succeeded(open_in_place(), "crypto_sign_open") &&
           is_same_message(sm.bytes, opened_length, message.bytes, MAIN_MESSAGE_BYTES);
}

#ifdef MAIN_PRECOMPUTED_KEYS
#define MAIN_WRONG "message"

/* There is only one key. */
static bool make_wrong(void) {
    sm.bytes[signed_length - 1] ^= 1;
    return true;
}
#else
#define MAIN_WRONG "key"

/* The second key pair replaces the first, so only one public key is ever held. */
#define make_wrong make_keys
#endif

static bool refusal(void) {
    return sign_with_new_keys() && make_wrong() &&
           expect(open_in_place() != 0, "a signature was accepted under the wrong " MAIN_WRONG);
}

int main(void) {
    static uint8_t *const guards[] = {pk.before,     pk.after,  sk.before, sk.after, message.before,
                                      message.after, sm.before, sm.after,  NULL};
    return run_checks(guards, round_trip, "OK signature accepted", refusal,
                      "OK wrong " MAIN_WRONG " refused");
}
