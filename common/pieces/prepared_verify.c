#include "prepared.h"

#ifdef CRYPTO_SIGN_PREPARED
int crypto_sign_prepare(crypto_sign_prepared *prepared, const uint8_t *pk) {
    memset(prepared->layout, 0, sizeof prepared->layout);
    if (!scheme_prepare(prepared->words, pk)) {
        return -1;
    }
    prepared->layout[0] = PREPARED_MAGIC;
    prepared->layout[1] = SCHEME_PREPARED_LAYOUT;
    prepared->layout[2] = CRYPTO_PUBLICKEYBYTES;
    prepared->layout[3] = CRYPTO_BYTES;
    return 0;
}

static int begin(run_state *state, struct source signature, size_t siglen,
                 const crypto_sign_prepared *prepared) {
    struct pieces *pieces = pieces_of(state);
    ONCE(abort)(state);
    if (siglen != CRYPTO_BYTES || !has_our_layout(prepared)) {
        return -1;
    }
    pieces->signature = signature;
    pieces->prepared = prepared->words;
    scheme_begin_verifying_prepared(pieces);
    return pieces_enter(state, VERIFYING, !pieces->lacks_bytes);
}

int ONCE(verify_init_prepared)(run_state *state, const uint8_t *sig, size_t siglen,
                               const crypto_sign_prepared *prepared) {
    return begin(state, (struct source){sig, NULL, NULL}, siglen, prepared);
}

int ONCE(verify_init_from_prepared)(run_state *state, crypto_sign_reader *reader, void *context,
                                    size_t siglen, const crypto_sign_prepared *prepared) {
    return begin(state, (struct source){NULL, reader, context}, siglen, prepared);
}
#endif
