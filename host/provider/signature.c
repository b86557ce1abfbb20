/* Signing and verifying. */
#include <openssl/x509.h>

#include "provider.h"

#define SIGNATURE "signature" /* OpenSSL names this parameter from 3.4 on */
/* Pieces are gathered up to here. So the signature of a short message, as in TLS, may be set and
 * replaced at any time. */
#define GATHERED_BYTES 65536

struct signer {
    const struct provider *provider;
    const struct key *key;   /* which OpenSSL keeps for as long */
    struct buffer signature; /* the one to verify at the end */
    struct buffer message;   /* the pieces so far, until they go to `state` */
    struct sigm4_state state;
    bool signs, has_state, is_finished;
};

static void *new_signer(void *provider, const char *properties) {
    (void)properties; /* nothing is fetched */
    return OPENSSL_memdup(&((struct signer){.provider = provider}), sizeof(struct signer));
}

static void free_signer(void *context) {
    struct signer *signer = context;
    if (signer != NULL) {
        discard(&signer->message);
        discard(&signer->signature);
        OPENSSL_clear_free(signer, sizeof *signer);
    }
}

static void *duplicate(void *context) {
    const struct signer *from = context;
    struct signer *copy = new_signer((void *)from->provider, NULL);
    if (copy == NULL ||
        !append(from->provider, &copy->message, from->message.bytes, from->message.length) ||
        !append(from->provider, &copy->signature, from->signature.bytes, from->signature.length)) {
        free_signer(copy);
        return NULL;
    }
    copy->key = from->key;
    copy->state = from->state;
    copy->signs = from->signs;
    copy->has_state = from->has_state;
    copy->is_finished = from->is_finished;
    return copy;
}

static int configure(void *context, const OSSL_PARAM params[]) {
    struct signer *signer = context;
    const OSSL_PARAM *signature = OSSL_PARAM_locate_const(params, SIGNATURE);
    const void *bytes;
    size_t length;
    if (!check_settings(signer->provider, FOR_SIGNATURES, params)) {
        return 0;
    }
    if (signature == NULL) {
        return 1;
    }
    discard(&signer->signature);
    return OSSL_PARAM_get_octet_string_ptr(signature, &bytes, &length)
               ? append(signer->provider, &signer->signature, bytes, length)
               : wrong_type(signer->provider, signature);
}

/* Those of ML-DSA, for which settings.c has the values that are accepted. */
static const OSSL_PARAM *list_settings(void *signer, void *provider) {
    static const OSSL_PARAM settings[] = {
        OSSL_PARAM_octet_string("context-string", NULL, 0),
        OSSL_PARAM_octet_string("test-entropy", NULL, 0),
        OSSL_PARAM_int("deterministic", NULL),
        OSSL_PARAM_int("message-encoding", NULL),
        OSSL_PARAM_int("mu", NULL),
        OSSL_PARAM_octet_string(SIGNATURE, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)signer, (void)provider;
    return settings;
}

static int begin(struct signer *signer, bool signs, void *key, const OSSL_PARAM params[]) {
    discard(&signer->message);
    discard(&signer->signature);
    sigm4_abort(&signer->state);
    signer->signs = signs;
    signer->has_state = signer->is_finished = false;
    signer->key = key != NULL ? key : signer->key;
    return signer->key != NULL && signer->key->pk != NULL ? configure(signer, params)
                                                          : fail(signer->provider, NO_SUCH_KEY);
}

static int begin_signing(void *context, void *key, const OSSL_PARAM params[]) {
    return begin(context, true, key, params);
}

static int begin_verifying(void *context, void *key, const OSSL_PARAM params[]) {
    return begin(context, false, key, params);
}

static int check_no_digest(const struct signer *signer, const char *digest) {
    return digest == NULL || *digest == '\0' || fail(signer->provider, NO_DIGEST);
}

static int begin_signing_with_digest(void *context, const char *digest, void *key,
                                     const OSSL_PARAM params[]) {
    return check_no_digest(context, digest) && begin_signing(context, key, params);
}

static int begin_verifying_with_digest(void *context, const char *digest, void *key,
                                       const OSSL_PARAM params[]) {
    return check_no_digest(context, digest) && begin_verifying(context, key, params);
}

/* OpenSSL's callers give NULL for an empty message. */
static const uint8_t *or_empty(const uint8_t *bytes) {
    return bytes != NULL ? bytes : (const uint8_t *)"";
}

/* Of the state if there is one, and else of the message. So too for `verify`. */
static int sign(struct signer *signer, uint8_t *signature, size_t *written, size_t room,
                const uint8_t *message, size_t length) {
    const struct key *key = signer->key;
    const size_t size = key->scheme->signature_bytes;
    *written = size;
    if (signature == NULL) {
        return 1;
    }
    if (key->sk == NULL || room < size) {
        return fail(key->provider, key->sk == NULL ? NO_SUCH_KEY : NO_ROOM);
    }
    /* The caller's buffer may overlap the message, which libsigm4 does not allow. */
    uint8_t *apart = OPENSSL_malloc(size);
    const int done =
        apart != NULL &&
        check_status(key->provider,
                     signer->has_state
                         ? sigm4_sign_final(&signer->state, apart)
                         : sigm4_sign(key->scheme, apart, or_empty(message), length, key->sk));
    if (done) {
        memcpy(signature, apart, size);
    }
    OPENSSL_clear_free(apart, size);
    return done;
}

static int verify(struct signer *signer, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t length) {
    const struct key *key = signer->key;
    const enum sigm4_status status =
        signer->has_state
            ? sigm4_verify_final_with(&signer->state, or_empty(signature), signature_length)
            : sigm4_verify(key->scheme, or_empty(signature), signature_length, or_empty(message),
                           length, key->pk);
    /* To OpenSSL, 0 is a verdict on the signature, and less than that is an error. */
    return status == SIGM4_REJECTED ? 0 : check_status(key->provider, status) ? 1 : -1;
}

/* Pieces that came before a whole message would be left out of the signature. */
static int check_no_pieces(const struct signer *signer) {
    return (signer->message.length == 0 && !signer->has_state) ||
           fail_with(signer->provider, OUT_OF_ORDER, "a whole message cannot follow pieces");
}

static int sign_whole(void *context, unsigned char *signature, size_t *written, size_t room,
                      const unsigned char *message, size_t length) {
    struct signer *signer = context;
    return check_no_pieces(signer) && sign(signer, signature, written, room, message, length);
}

static int verify_whole(void *context, const unsigned char *signature, size_t signature_length,
                        const unsigned char *message, size_t length) {
    struct signer *signer = context;
    return check_no_pieces(signer) ? verify(signer, signature, signature_length, message, length)
                                   : 0;
}

static int check_unfinished(const struct signer *signer) {
    return !signer->is_finished ||
           fail_with(signer->provider, OUT_OF_ORDER, "the operation has ended");
}

static enum sigm4_status start_state(struct signer *signer) {
    const struct key *key = signer->key;
    const struct buffer *signature = &signer->signature;
    if (signer->signs) {
        return key->sk ? sigm4_sign_init(key->scheme, &signer->state, key->sk) : SIGM4_UNSUPPORTED;
    }
    return signature->length == key->scheme->signature_bytes
               ? sigm4_verify_init(key->scheme, &signer->state, signature->bytes, signature->length,
                                   key->pk)
               : sigm4_verify_init_late(key->scheme, &signer->state, key->pk);
}

/* Where no state can be started, gathering goes on, and the final call reports any fault. */
static int take_piece(struct signer *signer, const uint8_t *piece, size_t length) {
    struct buffer *gathered = &signer->message;
    if (!signer->has_state &&
        (length > GATHERED_BYTES || gathered->length > GATHERED_BYTES - length) &&
        start_state(signer) == SIGM4_OK) {
        signer->has_state = true;
        sigm4_update(&signer->state, gathered->bytes, gathered->length);
        discard(gathered);
    }
    if (!signer->has_state) {
        return append(signer->provider, gathered, piece, length);
    }
    sigm4_update(&signer->state, piece, length);
    return 1;
}

static int add_piece(void *context, const unsigned char *piece, size_t length) {
    struct signer *signer = context;
    if (!check_unfinished(signer)) {
        return 0;
    }
    /* What is left after a lost piece is not the caller's message. */
    signer->is_finished = !take_piece(signer, piece, length);
    return !signer->is_finished;
}

static int sign_pieces(void *context, unsigned char *signature, size_t *written, size_t room) {
    struct signer *signer = context;
    if (!check_unfinished(signer) ||
        !sign(signer, signature, written, room, signer->message.bytes, signer->message.length)) {
        return 0;
    }
    signer->is_finished = signature != NULL;
    return 1;
}

static int verify_pieces(void *context, const unsigned char *signature, size_t length) {
    struct signer *signer = context;
    if (!check_unfinished(signer)) {
        return 0;
    }
    signer->is_finished = true;
    return verify(signer, signature, length, signer->message.bytes, signer->message.length);
}

#ifdef OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL
static int verify_pieces_as_set(void *context) {
    const struct signer *signer = context;
    return signer->signature.length > 0
               ? verify_pieces(context, signer->signature.bytes, signer->signature.length)
               : fail_with(signer->provider, OUT_OF_ORDER, "no signature has been set");
}
#endif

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
    FUNCTION(SIGNATURE_SIGN_INIT, begin_signing),
    FUNCTION(SIGNATURE_SIGN, sign_whole),
    FUNCTION(SIGNATURE_VERIFY_INIT, begin_verifying),
    FUNCTION(SIGNATURE_VERIFY, verify_whole),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, begin_signing_with_digest),
    FUNCTION(SIGNATURE_DIGEST_SIGN, sign_whole),
    FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, add_piece),
    FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, sign_pieces),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, begin_verifying_with_digest),
    FUNCTION(SIGNATURE_DIGEST_VERIFY, verify_whole),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, add_piece),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, verify_pieces),
#ifdef OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL /* from OpenSSL 3.4 on */
    FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, begin_signing),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_UPDATE, add_piece),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_FINAL, sign_pieces),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, begin_verifying),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_UPDATE, add_piece),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_FINAL, verify_pieces_as_set),
#endif
    FUNCTION(SIGNATURE_SET_CTX_PARAMS, configure),
    FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, list_settings),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, read_facts),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, list_readable),
    {0, NULL},
};
