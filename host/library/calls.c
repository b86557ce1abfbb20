/* Compiled once with each implementation. */
#include "calls.h"

#include "api.h"
#include "public_key.h"

#define QUOTED(text) #text
#define EXPANDED_AND_QUOTED(text) QUOTED(text)

#ifdef CRYPTO_SIGN_IN_PIECES
#include "pieces.h"

_Static_assert(sizeof(crypto_sign_state) <= SIGM4_SCHEME_STATE_BYTES, "the state's room");

static int sign_init(void *state, const uint8_t *sk) {
    return crypto_sign_init(state, sk);
}

static int verify_init(void *state, struct sigm4_source signature, struct sigm4_source key,
                       void *context) {
#ifdef CRYPTO_SIGN_READS_KEYS
    if (key.reader != NULL) {
        return crypto_sign_verify_init_key_from(state, signature.bytes, CRYPTO_BYTES, key.reader,
                                                context);
    }
#endif
    return signature.bytes != NULL
               ? crypto_sign_verify_init(state, signature.bytes, CRYPTO_BYTES, key.bytes)
               : crypto_sign_verify_init_from(state, signature.reader, context, CRYPTO_BYTES,
                                              key.bytes);
}

static void update(void *state, const uint8_t *m, size_t mlen) {
    crypto_sign_update(state, m, mlen);
}

static uint8_t *kept(void *state) {
    return pieces_of(state)->kept;
}

static int sign_final(void *state, uint8_t *sig) {
    return crypto_sign_final(state, sig, &(size_t){0});
}

static int verify_final(void *state, const uint8_t *sig, void *context) {
    struct pieces *pieces = pieces_of(state);
    pieces->signature.context = pieces->key.context = context;
    if (sig != NULL) {
        pieces->signature.bytes = sig;
    }
    return crypto_sign_verify_final(state);
}

#ifdef CRYPTO_MOST_CONTEXT_BYTES
static bool set_context(void *state, const uint8_t *context, size_t length) {
    return scheme_set_context(pieces_of(state), context, length);
}
#endif

#ifdef CRYPTO_SIGN_DETERMINISTICALLY
static int sign_final_deterministic(void *state, uint8_t *sig) {
    return crypto_sign_final_deterministic(state, sig, &(size_t){0});
}
#endif

static const struct sigm4_piece_calls piece_calls = {
#ifdef CRYPTO_MOST_CONTEXT_BYTES
    .set_context = set_context,
#endif
#ifdef CRYPTO_SIGN_DETERMINISTICALLY
    .sign_final_deterministic = sign_final_deterministic,
#endif
#ifdef CRYPTO_SIGN_READS_KEYS
    .reads_keys = true,
#endif
    .early_signature_bytes = SCHEME_KEPT_SIGNATURE_BYTES,
    .sign_init = sign_init,
    .verify_init = verify_init,
    .update = update,
    .kept = kept,
    .sign_final = sign_final,
    .verify_final = verify_final,
};
#define PIECE_CALLS &piece_calls
#else
#define PIECE_CALLS NULL
#endif

const struct sigm4_calls SCHEME_NAME(calls) = {
    {EXPANDED_AND_QUOTED(SIGM4_SET), CRYPTO_PUBLICKEYBYTES, CRYPTO_SECRETKEYBYTES, CRYPTO_BYTES},
    crypto_sign_keypair,
    crypto_sign_signature,
    crypto_sign_verify,
    crypto_sign_public_key,
    PIECE_CALLS,
#ifdef CRYPTO_SEEDBYTES
    crypto_sign_keypair_from_seed,
#else
    NULL,
#endif
};
