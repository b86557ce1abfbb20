/* One implementation of one set, as the library sees it. */
#ifndef SIGM4_CALLS_H
#define SIGM4_CALLS_H

#include <stdbool.h>

#include "sigm4.h"

#define SIGM4_SCHEME_STATE_BYTES 512

/* A key or a signature: in memory, or else behind a reader, or else yet to come. */
struct sigm4_source {
    const uint8_t *bytes;
    sigm4_reader *reader;
};

/* Each takes a crypto_sign_state. */
struct sigm4_piece_calls {
    bool reads_keys;
    size_t early_signature_bytes; /* that a verifier's init keeps */
    int (*sign_init)(void *state, const uint8_t *sk);
    int (*verify_init)(void *state, struct sigm4_source signature, struct sigm4_source key,
                       void *context);
    void (*update)(void *state, const uint8_t *m, size_t mlen);
    uint8_t *(*kept)(void *state); /* where those bytes lie */
    int (*sign_final)(void *state, uint8_t *sig);
    /* The state may have moved, so the reader's context is given again. `sig` may be NULL. */
    int (*verify_final)(void *state, const uint8_t *sig, void *context);
    /* These two are NULL unless the scheme has them. */
    bool (*set_context)(void *state, const uint8_t *context, size_t length);
    int (*sign_final_deterministic)(void *state, uint8_t *sig);
};

struct sigm4_calls {
    struct sigm4_scheme scheme; /* first, so that a pointer to it leads here */
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*sign)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
    int (*verify)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *pk);
    int (*public_key)(uint8_t *pk, const uint8_t *sk);
    const struct sigm4_piece_calls *pieces; /* NULL if its family has none */
    int (*keypair_from_seed)(uint8_t *pk, uint8_t *sk, const uint8_t *seed); /* likewise */
};

#endif
