/* The stack and cycles of a verification in memory, and then of one from a reader that copies. Each
 * stack includes the state. A scheme that can read its key does that. */
#include "firmware.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], signature[CRYPTO_BYTES],
    message[59];

static int copy(void *from, size_t offset, uint8_t *out, size_t length) {
    memcpy(out, (const uint8_t *)from + offset, length);
    return 0;
}

static int in_memory(void) {
    return crypto_sign_verify(signature, CRYPTO_BYTES, message, sizeof message, pk);
}

static int from_a_reader(void) {
    crypto_sign_state state;
#ifdef CRYPTO_SIGN_READS_KEYS
    int status = crypto_sign_verify_init_key_from(&state, signature, CRYPTO_BYTES, copy, pk);
#else
    int status = crypto_sign_verify_init_from(&state, copy, signature, CRYPTO_BYTES, pk);
#endif
    crypto_sign_update(&state, message, sizeof message);
    return status | crypto_sign_verify_final(&state);
}

static bool measure(int (*volatile verify)(void)) {
    hal_spraystack();
    int status = verify();
    send_unsigned("stack:", hal_checkstack());
    const uint64_t start = hal_get_time();
    status |= verify();
    send_unsignedll("cycles:", hal_get_time() - start);
    return expect(status == 0, "the signature was refused");
}

int main(void) {
    size_t length;
    begin_run(CLOCK_BENCHMARK);
    return end_run(
        expect(crypto_sign_keypair(pk, sk) == 0 &&
                   crypto_sign_signature(signature, &length, message, sizeof message, sk) == 0,
               "there is no signature") &&
        measure(in_memory) && measure(from_a_reader));
}
