/* For `sigm4 glitch`: makes two calls, as an order at the end of the flash says. The first leaves
 * on the stack what an earlier use would, unless that is cleared. The second is attacked, and the
 * virtual board judges it as it returns, so nothing here has to withstand a fault.
 * mupq/running/glitch_targets.py has the other side of both records. */
#include "../firmware.h"

#define MAIN_MOST_MESSAGE_BYTES 1024

struct main_order {
    uint32_t (*call)(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
    uint32_t first_result, clears_stack, arguments[2][5];
};

extern const uint8_t flash_origin[], flash_kib[]; /* whose addresses are those numbers */
extern uint32_t stack_bottom[];

static uint8_t output[MAIN_SIGNATURE_BYTES + MAIN_MOST_MESSAGE_BYTES];
static size_t output_length;

#ifdef MAIN_PREPARED
/* These three are not attacked, but the calls that they make are. If an init fails, so does the
 * final call. */
__attribute__((optimize(0))) static int main_signer(uint8_t *sig, size_t *siglen, const uint8_t *m,
                                                    size_t mlen, const uint8_t *sk) {
    crypto_sign_state state;
    (void)!crypto_sign_init_prepared(&state, sk, MAIN_PREPARED_KEY);
    crypto_sign_update(&state, m, mlen);
    return crypto_sign_final(&state, sig, siglen);
}

#define MAIN_VERIFIER(name, final)                                                                 \
    __attribute__((optimize(0))) static uint32_t name(const uint8_t *sig, size_t siglen,           \
                                                      const uint8_t *m, size_t mlen) {             \
        crypto_sign_state state;                                                                   \
        (void)!crypto_sign_verify_init_prepared(&state, sig, siglen, MAIN_PREPARED_KEY);           \
        crypto_sign_update(&state, m, mlen);                                                       \
        return (uint32_t) final(&state);                                                           \
    }

MAIN_VERIFIER(main_opener, crypto_sign_verify_final)
#ifdef CRYPTO_SIGN_ACCEPTED
MAIN_VERIFIER(main_judge, crypto_sign_verdict_final)
#endif
#elif defined(CRYPTO_SIGN_IN_PIECES)
#define main_signer crypto_sign_signature
#define main_opener crypto_sign_verify
#define main_judge crypto_sign_verdict
#else
/* A plain folder's calls may be macros. These two are not attacked, so nothing may be inlined. */
__attribute__((optimize(0))) static int main_signer(uint8_t *sm, size_t *smlen, const uint8_t *m,
                                                    size_t mlen, const uint8_t *sk) {
    return MAIN_SCHEME(crypto_sign)(sm, smlen, m, mlen, sk);
}

__attribute__((optimize(0))) static int main_opener(uint8_t *m, size_t *mlen, const uint8_t *sm,
                                                    size_t smlen, const uint8_t *pk) {
    return MAIN_SCHEME(crypto_sign_open)(m, mlen, sm, smlen, pk);
}
#endif

__attribute__((used)) const struct {
    const void *output, *output_length, *sign, *verify, *verdict;
    uint32_t accepted, is_detached;
} main_facts = {
    .output = output,
    .output_length = &output_length,
    .sign = main_signer,
    .verify = main_opener,
#ifdef CRYPTO_SIGN_IN_PIECES
    .is_detached = true,
#endif
#ifdef CRYPTO_SIGN_ACCEPTED
    .verdict = main_judge,
    .accepted = CRYPTO_SIGN_ACCEPTED,
#endif
};

/* A generator that is stuck, so that a draw which is skipped changes nothing. It is not attacked,
 * so it calls nothing, and its callers must not know what it does. */
__attribute__((noinline)) int randombytes(uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((volatile uint8_t *)bytes)[i] = 0;
    }
    int status = 0;
    __asm__ volatile("" : "+r"(status) : "r"(bytes) : "r1", "r2", "r3", "r12", "cc", "memory");
    return status;
}

int main(void) {
    uintptr_t end = (uintptr_t)flash_origin + 1024 * (uintptr_t)flash_kib;
    __asm__ volatile("" : "+r"(end) : "r"(&main_facts)); /* which the linker must keep */
    const struct main_order *order = (const struct main_order *)end - 1;
    for (int i = 0; i < 2; i++) {
        const uint32_t *given = order->arguments[i];
        if (order->call(given[0], given[1], given[2], given[3], given[4]) != order->first_result) {
            break;
        }
        volatile uint32_t *word;
        __asm__ volatile("mov %0, sp" : "=r"(word));
        while (order->clears_stack && (uintptr_t)word > (uintptr_t)stack_bottom) {
            *--word = 0;
        }
    }
    return 0;
}
