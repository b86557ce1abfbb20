/* The signer's calls of a hardened build. It signs twice with the same randomness, and lets the
 * signature stand only if it has the same digest both times. */
#include "twice_calls.h"

#ifdef SIGM4_HARDENED
#include "declassify.h"
#include "randombytes.h"
#include "wipe_stack.h"

/* The second run takes the bytes away, since no wiping may follow the last hash. */
int pieces_draw(struct pieces *pieces, uint8_t *out, size_t length) {
    struct draws *draws = pieces->draws;
    uint8_t *bytes = draws->bytes + draws->taken;
    draws->taken += length;
    const bool is_new = draws->taken > draws->drawn;
    if (is_new && !draws->has_failed) {
        draws->has_failed = draws->taken > sizeof draws->bytes || randombytes(bytes, length) != 0;
        draws->drawn = draws->taken;
    }
    if (draws->has_failed) {
        return -1;
    }
    memcpy(out, bytes, length);
    if (!is_new) {
        wipe(bytes, length);
    }
    return 0;
}

#ifdef __thumb__
/* The array reaches below the wipe and its memset, so the stack's bounds take in all that this
 * refuses. The draws are in the topmost frame. `storage` only makes the caller set up its own. */
NOINLINE bool pieces_is_in_stack(const struct pieces *pieces, const uint8_t *signature,
                                 void *storage) {
    uint8_t deepest[WIPED_STACK_BYTES + 64];
    const uintptr_t bottom = opaque((uintptr_t)deepest), start = opaque((uintptr_t)signature);
    (void)storage;
    return start < (uintptr_t)pieces->draws + sizeof(struct signing) &&
           start + CRYPTO_BYTES > bottom;
}
#endif

/* It has no branch but its loop's, so that no store lies behind a return that is skipped. */
static NOINLINE void hash_output(struct signing *signing) {
    struct sponge sponge;
    uint32_t digest[8];
    DECLASSIFY_BYTES(signing->signature, CRYPTO_BYTES, "a plain build would now release it");
    sponge_init(&sponge, SHAKE128_RATE);
    sponge_absorb(&sponge, signing->signature, CRYPTO_BYTES);
    sponge_absorb(&sponge, (const uint8_t *)signing->length, sizeof(size_t));
    sponge_finish(&sponge, SPONGE_SHAKE);
    sponge_squeeze(&sponge, (uint8_t *)digest, sizeof digest);
    ROLLED
    for (size_t i = 0; i < 8; i++) {
        signing->difference[i] ^= digest[i];
    }
}

/* This comes once a run has returned, so that it also covers whatever stray store that has made. */
NOINLINE void pieces_witness(struct signing *signing, int result, uint8_t *signature,
                             size_t *length) {
    signing->draws.taken = 0;
    if (result != 0) {
        signing->failures++;
        return;
    }
    if (signing->signatures++ == 0) {
        signing->signature = signature;
        signing->length = length;
    }
    hash_output(signing);
}

/* If neither run has signed, the failure is an ordinary one, which leaves the buffer as it was. */
NOINLINE int pieces_release(struct signing *signing) {
    uint32_t difference = (signing->signatures ^ 2) | signing->failures;
    ROLLED
    for (size_t i = 0; i < 8; i++) {
        difference |= signing->difference[i];
    }
    if (difference == 0) {
        return 0;
    }
    if (signing->signatures > 0) {
        wipe(signing->signature, CRYPTO_BYTES);
        *signing->length = 0;
    }
    wipe(signing, sizeof *signing);
    return -1;
}

/* `call` takes `&draws`. */
#define RETURN_BEGUN(call)                                                                         \
    struct draws draws = {.drawn = 0};                                                             \
    JUDGE_TWICE(verdict, OR_ABORT((draws.taken = 0, call)));                                       \
    wipe(&draws, sizeof draws);                                                                    \
    return result_of_verdict(verdict)

int crypto_sign_init(crypto_sign_state *state, const uint8_t *sk) {
    KEEP(state, sk);
    RETURN_BEGUN(ONCE(init)(OWN_STATE, OWN(sk), &draws));
}

#ifdef CRYPTO_SIGN_PREPARED
int crypto_sign_init_prepared(crypto_sign_state *state, const uint8_t *sk,
                              const crypto_sign_prepared *prepared) {
    KEEP(state, sk, prepared);
    RETURN_BEGUN(ONCE(init_prepared)(OWN_STATE, OWN(sk), OWN(prepared), &draws));
}
#endif

int crypto_sign_final(crypto_sign_state *state, uint8_t *sig, size_t *siglen) {
    KEEP(state, sig, siglen);
    RETURN_SIGNED(ONCE(final)(OWN_STATE, OWN(sig), OWN(siglen), &signing.draws), OWN(sig),
                  OWN(siglen));
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *volatile sk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_SIGNED(ONCE(signature)(OWN(sig), OWN(siglen), OWN(m), OWN(mlen), sk, &signing.draws),
                  OWN(sig), OWN(siglen));
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                const uint8_t *volatile sk) {
    KEEP(sm, smlen, m, mlen);
    RETURN_SIGNED(SIGN_ONCE(OWN(sm), OWN(smlen), OWN_MESSAGE, OWN(mlen), sk, &signing.draws),
                  OWN(sm) + (SCHEME_MESSAGE_FIRST && result == 0 ? OWN(mlen) : 0), OWN(smlen));
}
#endif
