/* A round trip under the stack meter, which masks interrupts. With INTERRUPTED, the same again with
 * a handler that spoils all that it may. Prints the stacks in the order of the test's BOUNDS, a
 * checksum of each trip's keys and signature, and the number of interrupts. */
#include "api.h"
#include "cortex-m4/cortex_m4.h"
#include "randombytes.h"
#include "sendfn.h"

#define CYCLES_BETWEEN_INTERRUPTS 4999 /* a prime, so that they fall everywhere in a loop */
#define MOST_PREPARED_BYTES 420000     /* for which the RAM has room */
#define VTOR (*(volatile uint32_t *)0xE000ED08)

static uint32_t random_state;
static volatile uint32_t interrupts;

/* Its frame, which the bounds leave out, is smaller than that of its callers' other callees. */
__attribute__((weak)) int randombytes(uint8_t *output, size_t length) {
    while (length > 0) {
        output[--length] = (uint8_t)((random_state = random_state * 33 + 12345) >> 24);
    }
    return 0;
}

/* Likewise. */
static int copy(void *from, size_t offset, uint8_t *out, size_t length) {
    while (length-- > 0) {
        out[length] = ((volatile uint8_t *)from)[offset + length];
    }
    return 0;
}

static void spoil(void) {
    volatile uint32_t frame[16];
    for (size_t i = 0; i < 16; i++) {
        frame[i] = ~interrupts;
    }
    __asm__ volatile(".irp d, d0, d1, d2, d3, d4, d5, d6, d7\n vmov \\d, %0, %0\n .endr\n"
                     ".irp r, r0, r1, r2, r3, r12\n mov \\r, %0\n .endr\n msr APSR_nzcvqg, %0"
                     :
                     : "r"(frame[0] * 2654435761u)
                     : "r0", "r1", "r2", "r3", "r12", "cc");
    interrupts++;
}

#define METERED(call)                                                                              \
    do {                                                                                           \
        if (is_metered) {                                                                          \
            hal_spraystack();                                                                      \
        }                                                                                          \
        sum += (uint32_t)(call);                                                                   \
        if (is_metered) {                                                                          \
            send_unsigned("stack:", hal_checkstack());                                             \
        }                                                                                          \
    } while (0)

static void round_trip(int is_metered) {
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], sm[CRYPTO_BYTES + 59],
        message[59], signature[CRYPTO_BYTES];
    size_t length;
    uint32_t sum = 0;
    random_state = 1;
    METERED(crypto_sign_keypair(pk, sk));
    METERED(crypto_sign(sm, &length, message, sizeof message, sk));
    METERED(crypto_sign_open(message, &length, sm, sizeof sm, pk));
    if (is_metered) {
        static crypto_sign_state state;
        METERED(crypto_sign_init(&state, sk) || crypto_sign_final(&state, signature, &length));
        METERED(crypto_sign_verify_init_from(&state, copy, signature, length, pk) ||
                crypto_sign_verify_final(&state));
#ifdef CRYPTO_SIGN_PREPARED
        static uint32_t room[sizeof(crypto_sign_prepared) < MOST_PREPARED_BYTES
                                 ? sizeof(crypto_sign_prepared) / 4
                                 : 1];
        crypto_sign_prepared *volatile prepared = (crypto_sign_prepared *)room;
        if (sizeof room == sizeof(crypto_sign_prepared)) {
            METERED(crypto_sign_prepare(prepared, pk));
            METERED(crypto_sign_init_prepared(&state, sk, prepared) ||
                    crypto_sign_final(&state, signature, &length));
            METERED(
                crypto_sign_verify_init_from_prepared(&state, copy, signature, length, prepared) ||
                crypto_sign_verify_final(&state));
        }
#endif
    }
    send_unsigned("status:", sum);
    for (size_t i = 0; i < sizeof pk + sizeof sm; i++) {
        sum = sum * 257 + (i < sizeof pk ? pk[i] : sm[i - sizeof pk]);
    }
    send_unsigned("sum:", sum);
}

int main(void) {
    static _Alignas(512) void (*vectors[16])(void) = {[15] = spoil};
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    round_trip(1);
    if (INTERRUPTED) {
        VTOR = (uintptr_t)vectors;
        SYSTICK_RVR = CYCLES_BETWEEN_INTERRUPTS - 1;
        SYSTICK_CVR = 0;
        round_trip(0);
        send_unsigned("interrupts:", interrupts);
    }
    hal_send_str("#");
}
