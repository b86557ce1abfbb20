/* Signing and verifying whole messages. */
#include <openssl/x509.h>

#include "provider.h"

struct signer {
    const struct provider *provider;
    const struct key *key; /* which OpenSSL keeps for as long */
};

static void *new_signer(void *provider, const char *properties) {
    (void)properties;
    return OPENSSL_memdup(&((struct signer){provider, NULL}), sizeof(struct signer));
}

static void *duplicate(void *signer) {
    return OPENSSL_memdup(signer, sizeof(struct signer));
}

static void free_signer(void *signer) {
    OPENSSL_free(signer);
}

static int begin(void *context, void *key, const OSSL_PARAM given[]) {
    struct signer *signer = context;
    (void)given;
    signer->key = key != NULL ? key : signer->key;
    return (signer->key != NULL && signer->key->pk != NULL) || fail(signer->provider, NO_SUCH_KEY);
}

static int begin_with_digest(void *context, const char *digest, void *key,
                             const OSSL_PARAM given[]) {
    const struct signer *signer = context;
    return digest == NULL || *digest == '\0' ? begin(context, key, given)
                                             : fail(signer->provider, NO_DIGEST);
}

static int sign(void *context, unsigned char *signature, size_t *written, size_t room,
                const unsigned char *message, size_t length) {
    const struct key *key = ((const struct signer *)context)->key;
    *written = key->scheme->signature_bytes;
    if (signature == NULL) {
        return 1;
    }
    if (key->sk == NULL || room < *written) {
        return fail(key->provider, key->sk == NULL ? NO_SUCH_KEY : NO_ROOM);
    }
    return sigm4_sign(key->scheme, signature, message, length, key->sk) == SIGM4_OK ||
           fail(key->provider, NO_RANDOMNESS);
}

static int verify(void *context, const unsigned char *signature, size_t signature_length,
                  const unsigned char *message, size_t length) {
    const struct key *key = ((const struct signer *)context)->key;
    return sigm4_verify(key->scheme, signature, signature_length, message, length, key->pk) ==
           SIGM4_OK;
}

static int read_facts(void *context, OSSL_PARAM wanted[]) {
    const struct key *key = ((const struct signer *)context)->key;
    OSSL_PARAM *identifier = OSSL_PARAM_locate(wanted, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    if (identifier == NULL || key == NULL) {
        return identifier == NULL;
    }
    X509_ALGOR *algorithm = X509_ALGOR_new();
    unsigned char *der = NULL;
    int length = 0;
    if (algorithm != NULL &&
        X509_ALGOR_set0(algorithm, OBJ_txt2obj(key->set->oid, 1), V_ASN1_UNDEF, NULL)) {
        length = i2d_X509_ALGOR(algorithm, &der);
    }
    int done = length > 0 && OSSL_PARAM_set_octet_string(identifier, der, (size_t)length);
    OPENSSL_free(der);
    X509_ALGOR_free(algorithm);
    return done;
}

static const OSSL_PARAM *list_readable(void *signer, void *provider) {
    static const OSSL_PARAM readable[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
    (void)signer, (void)provider;
    return readable;
}

const OSSL_DISPATCH signature_functions[] = {
    FUNCTION(SIGNATURE_NEWCTX, new_signer),
    FUNCTION(SIGNATURE_DUPCTX, duplicate),
    FUNCTION(SIGNATURE_FREECTX, free_signer),
    FUNCTION(SIGNATURE_SIGN_INIT, begin),
    FUNCTION(SIGNATURE_SIGN, sign),
    FUNCTION(SIGNATURE_VERIFY_INIT, begin),
    FUNCTION(SIGNATURE_VERIFY, verify),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, begin_with_digest),
    FUNCTION(SIGNATURE_DIGEST_SIGN, sign),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, begin_with_digest),
    FUNCTION(SIGNATURE_DIGEST_VERIFY, verify),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, read_facts),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, list_readable),
    {0, NULL},
};
