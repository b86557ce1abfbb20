/* The signer's calls of a hardened build. It signs twice with the same randomness, and lets the
 * signature stand only if it has the same digest both times. */
#include "twice_calls.h"

#ifdef SIGM4_HARDENED
#include "randombytes.h"

int pieces_draw(struct pieces *pieces, uint8_t *out, size_t length) {
    struct draws *draws = pieces->draws;
    uint8_t *bytes = draws->bytes + draws->taken;
    draws->taken += length;
    if (draws->taken > draws->drawn && !draws->has_failed) {
        draws->has_failed = draws->taken > sizeof draws->bytes || randombytes(bytes, length) != 0;
        draws->drawn = draws->taken;
    }
    if (draws->has_failed) {
        return -1;
    }
    memcpy(out, bytes, length);
    return 0;
}

NOINLINE int pieces_begin_run(run_state *state, struct draws *draws, const uint8_t *sk) {
    struct pieces *pieces = pieces_of(state);
    ONCE(abort)(state);
    pieces->key.bytes = sk;
    pieces->draws = draws;
    draws->taken = 0;
    if (!scheme_begin_signing(pieces)) {
        ONCE(abort)(state);
        return -1;
    }
    pieces->phase = SIGNING;
    return 0;
}

NOINLINE void pieces_end_run(struct signing *signing, run_state *state, uint8_t *signature,
                             size_t *length, struct move *move) {
    struct pieces *pieces = pieces_of(state);
    if (move->to != NULL && signing->signatures > 0) {
        move->from = move->to; /* where the first run has put it */
    }
    ONCE(update)(state, move->from, move->length);
    pieces->draws = &signing->draws;
    const bool is_signed = pieces->phase == SIGNING && scheme_sign(pieces, signature, move);
    ONCE(abort)(state);
    pieces_witness(signing, is_signed, signature, length,
                   CRYPTO_BYTES + (move->to ? move->length : 0));
}

NOINLINE void pieces_witness(struct signing *signing, bool is_signed, uint8_t *signature,
                             size_t *length, size_t total) {
    *length = is_signed ? total : 0;
    signing->draws.taken = 0;
    if (signing->runs++ == 0) {
        signing->signature = signature;
        signing->length = length;
    } else {
        wipe(&signing->draws, sizeof signing->draws);
    }
    signing->signatures += is_signed;
}

/* This comes once a run has returned, so that it also covers whatever stray store that has made. */
NOINLINE void pieces_hash_output(struct signing *signing) {
    if (signing->signatures > 0) {
        struct sponge sponge;
        uint32_t digest[8];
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
}

/* If neither run has signed, the failure is an ordinary one, which leaves the buffer as it was. */
NOINLINE int pieces_release(struct signing *signing) {
    uint32_t difference = signing->signatures ^ 2;
    ROLLED
    for (size_t i = 0; i < 8; i++) {
        difference |= signing->difference[i];
    }
    if (difference == 0) {
        return 0;
    }
    if (signing->signatures > 0) {
        wipe(signing->signature, CRYPTO_BYTES);
    }
    *signing->length = 0;
    wipe(signing, sizeof *signing);
    return -1;
}

int crypto_sign_init(crypto_sign_state *state, const uint8_t *sk) {
    KEEP(state, sk);
    struct draws draws = {.drawn = 0};
    JUDGE_TWICE(verdict, OR_ABORT(pieces_begin_run(OWN_STATE, &draws, OWN(sk))));
    wipe(&draws, sizeof draws);
    return result_of_verdict(verdict);
}

static NOINLINE void final_run(struct signing *signing, run_state *state, uint8_t *sig,
                               size_t *siglen) {
    pieces_end_run(signing, state, sig, siglen, &(struct move){NULL, NULL, 0});
}

int crypto_sign_final(crypto_sign_state *state, uint8_t *sig, size_t *siglen) {
    KEEP(state, sig, siglen);
    RETURN_SIGNED(final_run(&signing, OWN_STATE, OWN(sig), OWN(siglen)));
}

static NOINLINE void signature_run(struct signing *signing, uint8_t *sig, size_t *siglen,
                                   const uint8_t *m, size_t mlen, const uint8_t *sk) {
    run_state state;
    pieces_begin_run(&state, &signing->draws, sk);
    pieces_end_run(signing, &state, sig, siglen, &(struct move){NULL, m, mlen});
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *volatile sk) {
    KEEP(sig, siglen, m, mlen);
    RETURN_SIGNED(signature_run(&signing, OWN(sig), OWN(siglen), OWN(m), OWN(mlen), sk));
}

static NOINLINE void sign_run(struct signing *signing, uint8_t *sm, size_t *smlen, const uint8_t *m,
                              size_t mlen, const uint8_t *sk) {
    run_state state;
    pieces_begin_run(&state, &signing->draws, sk);
    pieces_end_run(signing, &state, SCHEME_MESSAGE_FIRST ? sm + mlen : sm, smlen,
                   &(struct move){SCHEME_MESSAGE_FIRST ? sm : sm + CRYPTO_BYTES, m, mlen});
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                const uint8_t *volatile sk) {
    KEEP(sm, smlen, m, mlen);
    if (mlen > SIZE_MAX - CRYPTO_BYTES) {
        *smlen = 0;
        return -1;
    }
    RETURN_SIGNED(sign_run(&signing, OWN(sm), OWN(smlen), OWN(m), OWN(mlen), sk));
}
#endif
