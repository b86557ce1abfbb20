/* What the provider puts on OpenSSL's error queue. */
#include <stdarg.h>

#include "provider.h"

const OSSL_ITEM *list_reasons(void *provider) {
    static const OSSL_ITEM texts[] = {
        {WRONG_KEY_SIZE, "the key has the wrong size for its scheme"},
        {DAMAGED_KEY, "the key is damaged"},
        {NO_SUCH_KEY, "the key lacks the part that is needed"},
        {NO_RANDOMNESS, "the operating system gave no randomness"},
        {NO_ROOM, "the buffer is too small for the signature"},
        {NO_DIGEST, "the scheme signs the message itself, so no digest can be chosen"},
        {NO_CONTEXT, "the scheme has no context string, so it must be empty"},
        {ONE_ENCODING, "the scheme has only one way to take the message"},
        {ALWAYS_RANDOM, "the scheme always signs with fresh randomness"},
        {NO_SEED, "the scheme's keys have no seed that can be given or read"},
        {FIXED_KEY, "a key cannot be changed once it is made"},
        {OWN_HASHING, "the scheme does its own hashing, so no property query applies"},
        {WRONG_TYPE, "the parameter has the wrong type or size"},
        {OUT_OF_ORDER, "the call is out of order"},
        {TOO_LONG, "the message does not fit in memory"},
        {NO_CIPHER, "the key is to be encrypted, but there is no cipher"},
        {NO_PASSPHRASE, "the key is to be encrypted, but there is no passphrase"},
        {CLEAR_TEXT, "a key that is written as text cannot be encrypted"},
        {WRONG_TLS_SETS, "the sets for TLS are wrongly configured"},
        {NO_MEMORY, "there is no memory for the stack that the scheme runs on"},
        {0, NULL},
    };
    (void)provider;
    return texts;
}

int fail_with(const struct provider *provider, enum reason reason, const char *format, ...) {
    va_list details;
    va_start(details, format);
    provider->new_error(provider->handle);
    provider->set_error(provider->handle, reason, format, details);
    va_end(details);
    return 0;
}

int fail(const struct provider *provider, enum reason reason) {
    return fail_with(provider, reason, NULL);
}

int check_status(const struct provider *provider, enum sigm4_status status) {
    return status == SIGM4_OK || fail(provider, status == SIGM4_NO_RANDOMNESS  ? NO_RANDOMNESS
                                                : status == SIGM4_NO_MEMORY    ? NO_MEMORY
                                                : status == SIGM4_OUT_OF_ORDER ? OUT_OF_ORDER
                                                                               : DAMAGED_KEY);
}

int wrong_type(const struct provider *provider, const OSSL_PARAM *parameter) {
    return fail_with(provider, WRONG_TYPE, "parameter %s", parameter->key);
}
