/* An input is DER for the provider's decoders. A key that they give is written out and read again.
 */
#include <openssl/decoder.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/x509.h>
#include <stdlib.h>

OSSL_provider_init_fn OSSL_provider_init;

static OSSL_DECODER_CTX *decoder;
static EVP_PKEY *decoded;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    if (!OSSL_PROVIDER_add_builtin(NULL, "sigm4", OSSL_provider_init) ||
        OSSL_PROVIDER_load(NULL, "sigm4") == NULL) {
        abort();
    }
    decoder = OSSL_DECODER_CTX_new_for_pkey(&decoded, "DER", NULL, NULL, 0, NULL, NULL);
    return 0;
}

static EVP_PKEY *decode(const uint8_t *der, size_t size) {
    decoded = NULL;
    (void)OSSL_DECODER_from_data(decoder, &der, &size);
    ERR_clear_error();
    return decoded;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    EVP_PKEY *key = decode(input, size);
    if (key != NULL) {
        uint8_t *der = NULL;
        const int length = i2d_PUBKEY(key, &der);
        EVP_PKEY *again = length > 0 ? decode(der, (size_t)length) : NULL;
        if (again == NULL || EVP_PKEY_eq(key, again) != 1) {
            abort();
        }
        OPENSSL_free(der);
        EVP_PKEY_free(again);
        EVP_PKEY_free(key);
    }
    return 0;
}
