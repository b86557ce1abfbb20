/* Keys as DER, PEM and text, in oqs-provider's forms. SubjectPublicKeyInfo holds the raw public
 * key. PKCS#8 holds an OCTET STRING of the raw secret key and then the raw public key. */
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "provider.h"

struct encoder {
    const struct provider *provider;
    bool must_encrypt; /* even if the cipher is unknown, so that no secret goes out in the clear */
    char *cipher_name, *properties;
    EVP_CIPHER *cipher;
};

static void *new_encoder(void *provider) {
    return OPENSSL_memdup(&((struct encoder){.provider = provider}), sizeof(struct encoder));
}

static void free_encoder(void *context) {
    struct encoder *encoder = context;
    EVP_CIPHER_free(encoder->cipher);
    OPENSSL_free(encoder->cipher_name);
    OPENSSL_free(encoder->properties);
    OPENSSL_free(encoder);
}

static const OSSL_PARAM *list_settings(void *provider) {
    static const OSSL_PARAM settings[] = {
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)provider;
    return settings;
}

/* Leaves `text` as it is if nothing is given. */
static int replace_text(const struct provider *provider, char **text, const OSSL_PARAM *param) {
    const char *value;
    if (param == NULL) {
        return 1;
    }
    if (!OSSL_PARAM_get_utf8_string_ptr(param, &value)) {
        return wrong_type(provider, param);
    }
    OPENSSL_free(*text);
    *text = value != NULL ? OPENSSL_strdup(value) : NULL;
    return value == NULL || *text != NULL;
}

static int configure(void *context, const OSSL_PARAM params[]) {
    struct encoder *encoder = context;
    const OSSL_PARAM *name = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER),
                     *properties = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_PROPERTIES);
    if (name == NULL && properties == NULL) {
        return 1;
    }
    EVP_CIPHER_free(encoder->cipher);
    encoder->cipher = NULL;
    encoder->must_encrypt = true;
    if (!replace_text(encoder->provider, &encoder->cipher_name, name) ||
        !replace_text(encoder->provider, &encoder->properties, properties)) {
        return 0;
    }
    if (encoder->cipher_name == NULL) {
        encoder->must_encrypt = false;
        return 1;
    }
    encoder->cipher =
        EVP_CIPHER_fetch(encoder->provider->library, encoder->cipher_name, encoder->properties);
    return encoder->cipher != NULL;
}

struct request {
    const struct encoder *encoder;
    const struct key *key;
    bool with_secret, as_pem;
    OSSL_PASSPHRASE_CALLBACK *ask;
    void *question;
};

static int write_public(BIO *bio, const struct request *request) {
    const struct key *key = request->key;
    X509_PUBKEY *info = X509_PUBKEY_new();
    ASN1_OBJECT *oid = OBJ_txt2obj(key->set->oid, 1);
    uint8_t *pk = OPENSSL_memdup(key->pk, key->scheme->public_key_bytes);
    bool is_built = info != NULL && oid != NULL && pk != NULL &&
                    X509_PUBKEY_set0_param(info, oid, V_ASN1_UNDEF, NULL, pk,
                                           (int)key->scheme->public_key_bytes);
    if (!is_built) {
        ASN1_OBJECT_free(oid);
        OPENSSL_free(pk);
    }
    int done = is_built && (request->as_pem ? PEM_write_bio_X509_PUBKEY(bio, info)
                                            : i2d_X509_PUBKEY_bio(bio, info));
    X509_PUBKEY_free(info);
    return done;
}

static PKCS8_PRIV_KEY_INFO *secret_info(const struct key *key) {
    const size_t secret = key->scheme->secret_key_bytes,
                 both = secret + key->scheme->public_key_bytes;
    const int length = ASN1_object_size(0, (int)both, V_ASN1_OCTET_STRING);
    PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();
    ASN1_OBJECT *oid = OBJ_txt2obj(key->set->oid, 1);
    uint8_t *der = OPENSSL_malloc((size_t)length), *next = der;
    if (info != NULL && oid != NULL && der != NULL) {
        ASN1_put_object(&next, 0, (int)both, V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL);
        memcpy(next, key->sk, secret);
        memcpy(next + secret, key->pk, both - secret);
        if (PKCS8_pkey_set0(info, oid, 0, V_ASN1_UNDEF, NULL, der, length)) {
            return info;
        }
    }
    OPENSSL_clear_free(der, (size_t)length);
    ASN1_OBJECT_free(oid);
    PKCS8_PRIV_KEY_INFO_free(info);
    return NULL;
}

static int write_encrypted(BIO *bio, const struct request *request) {
    const struct encoder *encoder = request->encoder;
    if (encoder->cipher == NULL) {
        return fail(encoder->provider, NO_CIPHER);
    }
    PKCS8_PRIV_KEY_INFO *info = secret_info(request->key);
    char phrase[PEM_BUFSIZE];
    size_t length = 0;
    X509_SIG *sealed = NULL;
    if (info != NULL && (request->ask(phrase, sizeof phrase, &length, NULL, request->question) ||
                         fail(encoder->provider, NO_PASSPHRASE))) {
        sealed = PKCS8_encrypt_ex(-1, encoder->cipher, phrase, (int)length, NULL, 0, 0, info,
                                  encoder->provider->library, encoder->properties);
    }
    OPENSSL_cleanse(phrase, sizeof phrase);
    int done = sealed != NULL &&
               (request->as_pem ? PEM_write_bio_PKCS8(bio, sealed) : i2d_PKCS8_bio(bio, sealed));
    X509_SIG_free(sealed);
    PKCS8_PRIV_KEY_INFO_free(info);
    return done;
}

static int write_secret(BIO *bio, const struct request *request) {
    if (request->encoder->must_encrypt) {
        return write_encrypted(bio, request);
    }
    PKCS8_PRIV_KEY_INFO *info = secret_info(request->key);
    int done = info != NULL && (request->as_pem ? PEM_write_bio_PKCS8_PRIV_KEY_INFO(bio, info)
                                                : i2d_PKCS8_PRIV_KEY_INFO_bio(bio, info));
    PKCS8_PRIV_KEY_INFO_free(info);
    return done;
}

static int write_text(BIO *bio, const struct request *request) {
    const struct key *key = request->key;
    if (request->with_secret && request->encoder->must_encrypt) {
        return fail(key->provider, CLEAR_TEXT);
    }
    return BIO_printf(bio, "%s %s-Key:\n", key->set->name,
                      request->with_secret ? "Private" : "Public") > 0 &&
           (!request->with_secret ||
            (BIO_puts(bio, "priv:\n") > 0 &&
             ASN1_buf_print(bio, key->sk, key->scheme->secret_key_bytes, 4))) &&
           BIO_puts(bio, "pub:\n") > 0 &&
           ASN1_buf_print(bio, key->pk, key->scheme->public_key_bytes, 4);
}

static int encode(OSSL_CORE_BIO *output, int (*write)(BIO *, const struct request *),
                  struct request request) {
    const struct provider *provider = request.encoder->provider;
    if (request.key == NULL || request.key->pk == NULL ||
        (request.with_secret && request.key->sk == NULL)) {
        return fail(provider, NO_SUCH_KEY);
    }
    BIO *bio = BIO_new_from_core_bio(provider->library, output);
    int done = bio != NULL && write(bio, &request);
    BIO_free(bio);
    return done;
}

#define PUBLIC OSSL_KEYMGMT_SELECT_PUBLIC_KEY
#define SECRET OSSL_KEYMGMT_SELECT_PRIVATE_KEY

/* `parts` is what it can write. Of a selection, the secret key counts before the public one. */
#define ENCODER(name, write, parts, as_pem)                                                        \
    static int name(void *encoder, OSSL_CORE_BIO *output, const void *key,                         \
                    const OSSL_PARAM abstract[], int selection, OSSL_PASSPHRASE_CALLBACK *ask,     \
                    void *question) {                                                              \
        (void)abstract;                                                                            \
        bool with_secret = (parts) == SECRET || (selection & (parts)&SECRET);                      \
        return encode(output, write,                                                               \
                      (struct request){encoder, key, with_secret, as_pem, ask, question});         \
    }                                                                                              \
    static int name##_serves(void *provider, int selection) {                                      \
        (void)provider;                                                                            \
        return selection == 0 || ((parts) & (selection & SECRET ? SECRET : selection & PUBLIC));   \
    }                                                                                              \
    const OSSL_DISPATCH name##_functions[] = {                                                     \
        FUNCTION(ENCODER_NEWCTX, new_encoder),                                                     \
        FUNCTION(ENCODER_FREECTX, free_encoder),                                                   \
        FUNCTION(ENCODER_SETTABLE_CTX_PARAMS, list_settings),                                      \
        FUNCTION(ENCODER_SET_CTX_PARAMS, configure),                                               \
        FUNCTION(ENCODER_DOES_SELECTION, name##_serves),                                           \
        FUNCTION(ENCODER_ENCODE, name),                                                            \
        {0, NULL}}

ENCODER(public_der, write_public, PUBLIC, false);
ENCODER(public_pem, write_public, PUBLIC, true);
ENCODER(secret_der, write_secret, SECRET, false);
ENCODER(secret_pem, write_secret, SECRET, true);
ENCODER(encrypted_der, write_encrypted, SECRET, false);
ENCODER(encrypted_pem, write_encrypted, SECRET, true);
ENCODER(text, write_text, PUBLIC | SECRET, false);
