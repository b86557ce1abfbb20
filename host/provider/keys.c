/* Key management. */
#include "provider.h"

struct key *key_new(const struct provider *provider, const struct set *set) {
    struct key *key = OPENSSL_zalloc(sizeof *key);
    if (key != NULL) {
        *key = (struct key){provider, set, sigm4_find(set->name), NULL, NULL};
    }
    return key;
}

static void empty(struct key *key) {
    OPENSSL_free(key->pk);
    OPENSSL_secure_clear_free(key->sk, key->scheme->secret_key_bytes);
    key->pk = key->sk = NULL;
}

void key_free(void *key) {
    if (key != NULL) {
        empty(key);
        OPENSSL_free(key);
    }
}

static bool make_room(struct key *key, bool has_secret) {
    empty(key);
    key->pk = OPENSSL_malloc(key->scheme->public_key_bytes);
    key->sk = has_secret ? OPENSSL_secure_malloc(key->scheme->secret_key_bytes) : NULL;
    if (key->pk == NULL || (has_secret && key->sk == NULL)) {
        empty(key);
    }
    return key->pk != NULL;
}

int key_set(struct key *key, const uint8_t *pk, size_t pk_length, const uint8_t *sk,
            size_t sk_length) {
    if (pk == NULL && sk == NULL) {
        return fail(key->provider, NO_SUCH_KEY);
    }
    if ((pk != NULL && pk_length != key->scheme->public_key_bytes) ||
        (sk != NULL && sk_length != key->scheme->secret_key_bytes)) {
        return fail(key->provider, WRONG_KEY_SIZE);
    }
    if (!make_room(key, sk != NULL)) {
        return 0;
    }
    if (sk == NULL) {
        memcpy(key->pk, pk, pk_length);
        return 1;
    }
    memcpy(key->sk, sk, sk_length);
    enum sigm4_status status = sigm4_public_key(key->scheme, key->pk, sk);
    if (status == SIGM4_OK && pk != NULL && memcmp(pk, key->pk, pk_length) != 0) {
        status = SIGM4_MALFORMED_KEY;
    }
    if (!check_status(key->provider, status)) {
        empty(key);
        return 0;
    }
    return 1;
}

static void *duplicate(const void *original, int selection) {
    const struct key *from = original;
    struct key *key = key_new(from->provider, from->set);
    if (key == NULL || from->pk == NULL || (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0) {
        return key;
    }
    if (!make_room(key, from->sk != NULL && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY))) {
        key_free(key);
        return NULL;
    }
    memcpy(key->pk, from->pk, key->scheme->public_key_bytes);
    if (key->sk != NULL) {
        memcpy(key->sk, from->sk, key->scheme->secret_key_bytes);
    }
    return key;
}

struct generator {
    const struct provider *provider;
    const struct set *set;
    bool wants_pair; /* or else parameters alone, which makes an empty key */
};

static int configure_generator(void *generator, const OSSL_PARAM params[]) {
    return check_settings(((const struct generator *)generator)->provider, FOR_NEW_KEYS, params);
}

/* Listed so that the openssl command passes them on, and the user learns why they are refused. */
static const OSSL_PARAM *list_generator_settings(void *generator, void *provider) {
    static const OSSL_PARAM settings[] = {
        OSSL_PARAM_octet_string("seed", NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)generator, (void)provider;
    return settings;
}

static void *new_generator(const struct provider *provider, const struct set *set, int selection,
                           const OSSL_PARAM params[]) {
    struct generator generator = {provider, set, selection & OSSL_KEYMGMT_SELECT_KEYPAIR};
    return configure_generator(&generator, params) ? OPENSSL_memdup(&generator, sizeof generator)
                                                   : NULL;
}

static void free_generator(void *generator) {
    OPENSSL_free(generator);
}

static void *generate(void *context, OSSL_CALLBACK *progress, void *argument) {
    const struct generator *generator = context;
    struct key *key = key_new(generator->provider, generator->set);
    (void)progress, (void)argument;
    if (key != NULL && generator->wants_pair &&
        !(make_room(key, true) &&
          check_status(key->provider, sigm4_keypair(key->scheme, key->pk, key->sk)))) {
        key_free(key);
        return NULL;
    }
    return key;
}

/* Takes over a key from a decoder. */
static void *load(const void *reference, size_t size) {
    struct key **place = (struct key **)reference, *key = NULL;
    if (size == sizeof key) {
        key = *place;
        *place = NULL;
    }
    return key;
}

static int has(const void *object, int selection) {
    const struct key *key = object;
    return key != NULL && (key->pk != NULL || !(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY)) &&
           (key->sk != NULL || !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY));
}

/* key_set has checked all that can be. */
static int validate(const void *object, int selection, int depth) {
    const struct key *key = object;
    (void)depth;
    return has(key, selection) || fail(key->provider, NO_SUCH_KEY);
}

static int match(const void *first, const void *second, int selection) {
    const struct key *a = first, *b = second;
    return a->set == b->set && (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) ||
                                (a->pk != NULL && b->pk != NULL &&
                                 memcmp(a->pk, b->pk, a->scheme->public_key_bytes) == 0));
}

static int import(void *object, int selection, const OSSL_PARAM params[]) {
    struct key *key = object;
    const OSSL_PARAM *public = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY),
                     *secret = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY);
    const void *pk = NULL, *sk = NULL;
    size_t pk_length = 0, sk_length = 0;
    if (public != NULL && (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) &&
        !OSSL_PARAM_get_octet_string_ptr(public, &pk, &pk_length)) {
        return wrong_type(key->provider, public);
    }
    if (secret != NULL && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) &&
        !OSSL_PARAM_get_octet_string_ptr(secret, &sk, &sk_length)) {
        return wrong_type(key->provider, secret);
    }
    return check_settings(key->provider, FOR_NEW_KEYS, params) &&
           key_set(key, pk, pk_length, sk, sk_length);
}

static int export(void *object, int selection, OSSL_CALLBACK *callback, void *argument) {
    const struct key *key = object;
    OSSL_PARAM parts[3] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END}, *next = parts;
    if (key->pk != NULL && (selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) {
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, key->pk,
                                                    key->scheme->public_key_bytes);
    }
    if (key->sk != NULL && (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)) {
        *next = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, key->sk,
                                                  key->scheme->secret_key_bytes);
    }
    return callback(parts, argument);
}

#define SECURITY_CATEGORY "security-category" /* NIST's, which OpenSSL asks for from 3.6 on */

static const OSSL_PARAM readable[] = {
    OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
    OSSL_PARAM_int(SECURITY_CATEGORY, NULL),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM *list_readable(void *provider) {
    (void)provider;
    return readable;
}

static const OSSL_PARAM *list_parts(int selection) {
    return selection & OSSL_KEYMGMT_SELECT_KEYPAIR
               ? OSSL_PARAM_locate_const(readable, OSSL_PKEY_PARAM_PUB_KEY)
               : NULL;
}

/* What is not asked for needs no answer. */
#define ANSWER(name, type, ...)                                                                    \
    (OSSL_PARAM_locate(wanted, name) == NULL ||                                                    \
     OSSL_PARAM_set_##type(OSSL_PARAM_locate(wanted, name), __VA_ARGS__))

static int read_facts(void *object, OSSL_PARAM wanted[]) {
    const struct key *key = object;
    const unsigned category = key->set->security_bits / 32 - 3; /* 128, 192, 256 give 1, 3, 5 */
    return (OSSL_PARAM_locate(wanted, "seed") == NULL || fail(key->provider, NO_SEED)) &&
           ANSWER(SECURITY_CATEGORY, uint, category) &&
           ANSWER(OSSL_PKEY_PARAM_BITS, size_t, 8 * key->scheme->public_key_bytes) &&
           ANSWER(OSSL_PKEY_PARAM_SECURITY_BITS, uint, key->set->security_bits) &&
           ANSWER(OSSL_PKEY_PARAM_MAX_SIZE, size_t, key->scheme->signature_bytes) &&
           ANSWER(OSSL_PKEY_PARAM_MANDATORY_DIGEST, utf8_string, "") &&
           (key->pk == NULL || ANSWER(OSSL_PKEY_PARAM_PUB_KEY, octet_string, key->pk,
                                      key->scheme->public_key_bytes)) &&
           (key->sk == NULL ||
            ANSWER(OSSL_PKEY_PARAM_PRIV_KEY, octet_string, key->sk, key->scheme->secret_key_bytes));
}

/* Without this, OpenSSL would report that any change had been made. */
static int refuse_changes(void *key, const OSSL_PARAM params[]) {
    return check_settings(((const struct key *)key)->provider, FOR_MADE_KEYS, params);
}

static const OSSL_PARAM *list_changeable(void *provider) {
    static const OSSL_PARAM none[] = {OSSL_PARAM_END};
    (void)provider;
    return none;
}

/* OpenSSL does not say which algorithm it is starting, so each set has these two of its own. */
#define SET(symbol, ...)                                                                           \
    static void *new_##symbol(void *provider) {                                                    \
        return key_new(provider, &sets[SET_##symbol]);                                             \
    }                                                                                              \
    static void *begin_##symbol(void *provider, int selection, const OSSL_PARAM params[]) {        \
        return new_generator(provider, &sets[SET_##symbol], selection, params);                    \
    }
#include "sets.def"
#undef SET

#define SET(symbol, ...)                                                                           \
    {FUNCTION(KEYMGMT_NEW, new_##symbol),                                                          \
     FUNCTION(KEYMGMT_GEN_INIT, begin_##symbol),                                                   \
     FUNCTION(KEYMGMT_GEN, generate),                                                              \
     FUNCTION(KEYMGMT_GEN_SET_PARAMS, configure_generator),                                        \
     FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, list_generator_settings),                               \
     FUNCTION(KEYMGMT_GEN_CLEANUP, free_generator),                                                \
     FUNCTION(KEYMGMT_FREE, key_free),                                                             \
     FUNCTION(KEYMGMT_DUP, duplicate),                                                             \
     FUNCTION(KEYMGMT_LOAD, load),                                                                 \
     FUNCTION(KEYMGMT_HAS, has),                                                                   \
     FUNCTION(KEYMGMT_VALIDATE, validate),                                                         \
     FUNCTION(KEYMGMT_MATCH, match),                                                               \
     FUNCTION(KEYMGMT_IMPORT, import),                                                             \
     FUNCTION(KEYMGMT_IMPORT_TYPES, list_parts),                                                   \
     FUNCTION(KEYMGMT_EXPORT, export),                                                             \
     FUNCTION(KEYMGMT_EXPORT_TYPES, list_parts),                                                   \
     FUNCTION(KEYMGMT_SET_PARAMS, refuse_changes),                                                 \
     FUNCTION(KEYMGMT_SETTABLE_PARAMS, list_changeable),                                           \
     FUNCTION(KEYMGMT_GET_PARAMS, read_facts),                                                     \
     FUNCTION(KEYMGMT_GETTABLE_PARAMS, list_readable)},
const OSSL_DISPATCH key_functions[SET_COUNT][KEY_FUNCTIONS] = {
#include "sets.def"
};
