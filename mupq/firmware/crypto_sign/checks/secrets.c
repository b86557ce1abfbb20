/* Key generation and signing for `sigm4 ct`, with all randomness marked as secret. Each is run
 * until no call of randombytes is left to fail. Returns 0 if all then succeeded. */
#include "../firmware.h"

#include "../../shared/secrets.h"

#ifdef CRYPTO_SIGN_BORROWS_OUTPUT
#define MAIN_WATCH_SIGNATURE(bytes, length) MAIN_WATCH(bytes, 0)
#else
#define MAIN_WATCH_SIGNATURE MAIN_WATCH
#endif

#ifdef MAIN_PREPARED
#undef crypto_sign_init
#define crypto_sign_init(state, sk) crypto_sign_init_prepared(state, sk, &main_prepared)
#endif

#ifdef CRYPTO_SIGN_IN_PIECES
/* Every way in which a state can end: a failed init, a failed final call, success, and abort. */
static int sign_in_pieces(uint8_t *signature, const uint8_t *message, const uint8_t *sk) {
    static crypto_sign_state state;
    size_t length;
    int status = -1;
    for (unsigned call = 0; status != 0 && call <= MAIN_MOST_FAILURES; call++) {
        fail_at(call);
        MAIN_WATCH_SIGNATURE(signature, MAIN_SIGNATURE_BYTES);
        status = crypto_sign_init(&state, sk);
        MAIN_EXPECT_WIPED(&state, status == 0 ? 0 : sizeof state);
        crypto_sign_update(&state, message, 9);
        crypto_sign_update(&state, message + 9, 50);
        status |= crypto_sign_final(&state, signature, &length);
        MAIN_EXPECT_WIPED(&state, sizeof state);
        MAIN_EXPECT_WIPED(signature, status == 0 ? 0 : MAIN_SIGNATURE_BYTES);
    }
    fail_at(MAIN_MOST_FAILURES);
    MAIN_WATCH(signature, 0);
    status |= crypto_sign_init(&state, sk);
    crypto_sign_update(&state, message, 59);
    crypto_sign_abort(&state);
    MAIN_EXPECT_WIPED(&state, sizeof state);
    return status;
}
#endif

int main(void) {
    static uint8_t pk[MAIN_PUBLIC_KEY_BYTES], sk[MAIN_SECRET_KEY_BYTES], message[59],
        sm[MAIN_SIGNATURE_BYTES + sizeof message];
    int status = -1;
    for (unsigned call = 0; status != 0 && call <= MAIN_MOST_FAILURES; call++) {
        fail_at(call);
        MAIN_WATCH(pk, sizeof pk);
        status = MAIN_SCHEME(crypto_sign_keypair)(pk, sk);
        MAIN_EXPECT_WIPED(sk, status == 0 ? 0 : sizeof sk);
    }
    if (status != 0) {
        return 1;
    }
#ifdef MAIN_PREPARED
    status = crypto_sign_prepare(&main_prepared, pk);
#else
    size_t length;
    status = -1;
    for (unsigned call = 0; status != 0 && call <= MAIN_MOST_FAILURES; call++) {
        fail_at(call);
        MAIN_WATCH_SIGNATURE(sm, sizeof sm);
        status = MAIN_SCHEME(crypto_sign)(sm, &length, message, sizeof message, sk);
        MAIN_EXPECT_WIPED(sm, status == 0 ? 0 : sizeof sm);
    }
#endif
#ifdef CRYPTO_SIGN_IN_PIECES
    MAIN_WATCH(sm, 0);
    memset(sm, 0, sizeof sm);
    status |= sign_in_pieces(sm, message, sk);
#endif
    return status != 0;
}
