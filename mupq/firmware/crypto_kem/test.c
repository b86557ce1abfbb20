/* Exchanges between guard bytes, then ones with a wrong ciphertext and a wrong key. Each prints OK.
 */
#include "firmware.h"

#include "../shared/guards.h"

static MAIN_GUARDED(MAIN_PUBLIC_KEY_BYTES) pk;
static MAIN_GUARDED(MAIN_SECRET_KEY_BYTES) sk;
static MAIN_GUARDED(MAIN_CIPHERTEXT_BYTES) ct;
static MAIN_GUARDED(MAIN_SHARED_BYTES) sent, received;

static bool make_keys(void) {
    return succeeded(main_keypair(pk.bytes, sk.bytes), "crypto_kem_keypair");
}

static bool encapsulate_with_new_keys(void) {
    return make_keys() &&
           succeeded(main_encapsulate(ct.bytes, sent.bytes, pk.bytes), "crypto_kem_enc");
}

static bool round_trip(void) {
    return encapsulate_with_new_keys() &&
           succeeded(main_decapsulate(received.bytes, ct.bytes, sk.bytes), "crypto_kem_dec") &&
           is_same_secret(sent.bytes, received.bytes);
}

/* A KEM may refuse openly, or by giving another secret. */
static bool is_refused(const char *failure) {
    memset(received.bytes, 0, sizeof received.bytes);
    return expect(main_decapsulate(received.bytes, ct.bytes, sk.bytes) != 0 ||
                      memcmp(sent.bytes, received.bytes, MAIN_SHARED_BYTES) != 0,
                  failure);
}

static bool refusal(void) {
    if (!encapsulate_with_new_keys()) {
        return false;
    }
    ct.bytes[0] ^= 1;
    const bool refuses_the_change = is_refused("a changed ciphertext gave the same secret");
    ct.bytes[0] ^= 1;
    return refuses_the_change && make_keys() && is_refused("the wrong key gave the same secret");
}

int main(void) {
    static uint8_t *const guards[] = {pk.before,       pk.after,       sk.before,   sk.after,
                                      ct.before,       ct.after,       sent.before, sent.after,
                                      received.before, received.after, NULL};
    return run_checks(guards, round_trip, "OK KEYS", refusal,
                      "OK wrong ciphertext and wrong key refused");
}
