/* An OpenSSL provider over libsigm4. What its parts share. */
#ifndef SIGM4_PROVIDER_H
#define SIGM4_PROVIDER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <stdbool.h>
#include <string.h>

#include "sigm4.h"

#if OPENSSL_VERSION_NUMBER < 0x30200000
#error "the provider needs OpenSSL 3.2 or later: name one in OPENSSL_PREFIX"
#endif

#define SET(symbol, ...) SET_##symbol,
enum {
#include "sets.def"
    SET_COUNT
};
#undef SET

struct set {
    const char *name, *all_names, *oid;
    unsigned code_point, security_bits, tls_rank;
};

#define NOT_IN_TLS 0 /* as a code point: a handshake's signature holds at most 65,535 bytes */

extern const struct set sets[SET_COUNT];

struct provider {
    const OSSL_CORE_HANDLE *handle;
    OSSL_LIB_CTX *library;
    OSSL_FUNC_core_get_params_fn *read_configuration;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_vset_error_fn *set_error;
    OSSL_ALGORITHM key_managers[SET_COUNT + 1], signers[SET_COUNT + 1], decoders[2 * SET_COUNT + 1],
        encoders[7 * SET_COUNT + 1];
};

enum reason {
    WRONG_KEY_SIZE = 1,
    DAMAGED_KEY,
    NO_SUCH_KEY,
    NO_RANDOMNESS,
    NO_ROOM,
    NO_DIGEST,
    NO_CONTEXT,
    ONE_ENCODING,
    ALWAYS_RANDOM,
    NO_SEED,
    FIXED_KEY,
    OWN_HASHING,
    WRONG_TYPE,
    OUT_OF_ORDER,
    TOO_LONG,
    NO_CIPHER,
    NO_PASSPHRASE,
    CLEAR_TEXT,
    WRONG_TLS_SETS,
    NO_MEMORY
};

const OSSL_ITEM *list_reasons(void *provider);

/* These queue an error, and return 0. */
int fail(const struct provider *provider, enum reason reason);
int fail_with(const struct provider *provider, enum reason reason, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
int wrong_type(const struct provider *provider, const OSSL_PARAM *parameter);

struct buffer {
    uint8_t *bytes;
    size_t length, room;
};

int append(const struct provider *provider, struct buffer *buffer, const void *bytes,
           size_t length);
void discard(struct buffer *buffer);

enum use {
    FOR_NEW_KEYS,
    FOR_MADE_KEYS,
    FOR_SIGNATURES
};

/* These return 1, or else queue an error and return 0. */
int check_status(const struct provider *provider, enum sigm4_status status);
int check_settings(const struct provider *provider, enum use use, const OSSL_PARAM params[]);

/* Marks the sets to offer in TLS. Fails if the configuration names one that cannot be offered. */
int choose_tls_sets(const struct provider *provider, bool offered[SET_COUNT]);
int list_capabilities(void *provider, const char *capability, OSSL_CALLBACK *callback,
                      void *argument);

/* `pk` is NULL until a key is set. */
struct key {
    const struct provider *provider;
    const struct set *set;
    const struct sigm4_scheme *scheme;
    uint8_t *pk, *sk;
};

struct key *key_new(const struct provider *provider, const struct set *set);
void key_free(void *key);

/* Either may be NULL. Given a secret key, it derives the public one, and compares. */
int key_set(struct key *key, const uint8_t *pk, size_t pk_length, const uint8_t *sk,
            size_t sk_length);

#define FUNCTION(id, function)                                                                     \
    { OSSL_FUNC_##id, (void (*)(void))(function) }

#define KEY_FUNCTIONS 21 /* with the closing zeros */
extern const OSSL_DISPATCH key_functions[SET_COUNT][KEY_FUNCTIONS], signature_functions[];
#define DECODER_FUNCTIONS 5
extern const OSSL_DISPATCH decode_public_functions[SET_COUNT][DECODER_FUNCTIONS],
    decode_secret_functions[SET_COUNT][DECODER_FUNCTIONS];
extern const OSSL_DISPATCH public_der_functions[], public_pem_functions[], secret_der_functions[],
    secret_pem_functions[], encrypted_der_functions[], encrypted_pem_functions[], text_functions[];

#endif
