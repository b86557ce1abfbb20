#include <string.h>

#include "api.h"
#include "behaviour.h"
#include "fips202.h"
#include "hal.h"
#include "randombytes.h"
#include "sendfn.h"

static volatile int always = 1;

#ifdef BEHAVIOUR_BOTTOMLESS
static int descend(int depth) {
    volatile int frame[64] = {depth};
    return always ? descend(depth + 1) + frame[0] : 0;
}
#endif

static __attribute__((noinline)) void misbehave(void) {
#if defined(BEHAVIOUR_HANGS)
    while (always) {
    }
#elif defined(BEHAVIOUR_CHATTERS)
    while (always) {
        hal_send_str("+");
    }
#elif defined(BEHAVIOUR_FAULTS)
    always = *(volatile int *)0x30000000;
#elif defined(BEHAVIOUR_HALTS)
    __asm__ volatile("cpsid i; b .");
#elif defined(BEHAVIOUR_COMPLAINS)
    hal_send_str("ERROR out of coffee");
#elif defined(BEHAVIOUR_BOTTOMLESS)
    always = descend(0);
#elif defined(BEHAVIOUR_DEEP)
    volatile uint8_t frame[150000];
    frame[0] = 1;
    always = frame[0];
#elif defined(BEHAVIOUR_WIDE)
    static volatile uint8_t table[150000];
    table[always] = 1;
    always = table[1];
#elif defined(BEHAVIOUR_VARIES)
    uint8_t turns;
    for (always = randombytes(&turns, 1) + 100 * turns; always > 1; always--) {
    }
#elif defined(BEHAVIOUR_PRINTS)
    send_unsigned("ntt_& cycles:", 700);
    send_unsigned("ntt_& cycles:", 900);
    hal_send_str("seed: 5");
    hal_send_str("poly::ntt, µs:    -5");
    hal_send_str("share: 1.5");
#elif defined(BEHAVIOUR_BROKEN)
#error this one does not compile
#endif
    (void)always;
}

static void tag(uint8_t *output, const uint8_t *m, size_t mlen, const uint8_t *key) {
    sha3_256incctx state;
    sha3_256_inc_init(&state);
    sha3_256_inc_absorb(&state, key, CRYPTO_PUBLICKEYBYTES);
#ifndef BEHAVIOUR_LAX
    sha3_256_inc_absorb(&state, m, mlen);
#else
    (void)m, (void)mlen;
    sha3_256_inc_init(&state);
#endif
    sha3_256_inc_finalize(output, &state);
#ifdef BEHAVIOUR_WRONG
    output[5] ^= mlen == 66;
#endif
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    int status = randombytes(sk, CRYPTO_SECRETKEYBYTES);
    memcpy(pk, sk, CRYPTO_PUBLICKEYBYTES);
#ifdef BEHAVIOUR_OVERRUNS
    pk[CRYPTO_PUBLICKEYBYTES] = 0;
#endif
    return status;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    misbehave();
#ifdef BEHAVIOUR_LEAKS
    for (int i = 0; i < sk[0]; i++) {
        always = 1;
    }
#endif
#ifdef BEHAVIOUR_APART
    tag(sm, m, mlen, sk);
    memmove(sm + CRYPTO_BYTES, m, mlen);
#else
    memmove(sm + CRYPTO_BYTES, m, mlen);
    tag(sm, sm + CRYPTO_BYTES, mlen, sk);
#endif
    *smlen = CRYPTO_BYTES + mlen;
    return 0;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    uint8_t expected[CRYPTO_BYTES];
    *mlen = smlen - CRYPTO_BYTES;
    tag(expected, sm + CRYPTO_BYTES, *mlen, pk);
    if (memcmp(expected, sm, CRYPTO_BYTES) != 0) {
        return -1;
    }
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
