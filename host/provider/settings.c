/* What OpenSSL's own signatures can be asked to do, and these schemes cannot. OpenSSL's custom is
 * to skip a parameter that one does not know, so each of these has to be known in order to be
 * refused. The names are spelled out because the headers of OpenSSL 3.2 lack most of them. */
#include "provider.h"

struct setting {
    const char *name;
    enum use use;
    enum {
        NEVER,
        IF_EMPTY,
        IF_ZERO,
        IF_ONE
    } accepted; /* which is when it asks for what the schemes do anyway */
    enum reason reason;
};

static const struct setting settings[] = {
    {"context-string", FOR_SIGNATURES, IF_EMPTY, NO_CONTEXT},
    {"digest", FOR_SIGNATURES, IF_EMPTY, NO_DIGEST},
    {"instance", FOR_SIGNATURES, NEVER, ONE_ENCODING},
    {"message-encoding", FOR_SIGNATURES, IF_ONE, ONE_ENCODING},
    {"mu", FOR_SIGNATURES, IF_ZERO, ONE_ENCODING},
    {"deterministic", FOR_SIGNATURES, IF_ZERO, ALWAYS_RANDOM},
    {"nonce-type", FOR_SIGNATURES, IF_ZERO, ALWAYS_RANDOM},
    {"test-entropy", FOR_SIGNATURES, NEVER, ALWAYS_RANDOM},
    {"additional-random", FOR_SIGNATURES, NEVER, ALWAYS_RANDOM},
    {"seed", FOR_NEW_KEYS, NEVER, NO_SEED},
    {"properties", FOR_NEW_KEYS, IF_EMPTY, OWN_HASHING},
    {"pub", FOR_MADE_KEYS, NEVER, FIXED_KEY},
    {"priv", FOR_MADE_KEYS, NEVER, FIXED_KEY},
    {"encoded-pub-key", FOR_MADE_KEYS, NEVER, FIXED_KEY},
    {"seed", FOR_MADE_KEYS, NEVER, FIXED_KEY},
};

static bool is_accepted(const struct setting *setting, const OSSL_PARAM *param) {
    int number;
    if (setting->accepted == IF_EMPTY) {
        return param->data_size == 0;
    }
    return setting->accepted != NEVER && OSSL_PARAM_get_int(param, &number) &&
           number == (setting->accepted == IF_ONE);
}

int check_settings(const struct provider *provider, enum use use, const OSSL_PARAM params[]) {
    for (; params != NULL && params->key != NULL; params++) {
        for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
            const struct setting *setting = &settings[i];
            if (setting->use == use && strcmp(setting->name, params->key) == 0 &&
                !is_accepted(setting, params)) {
                return fail_with(provider, setting->reason, "parameter %s", setting->name);
            }
        }
    }
    return 1;
}
