/* The entry point, and the tables of algorithms. */
#include "provider.h"

#define CROSS_ARC "1.3.6.1.4.1.62245.2.1."
#define OURS "2.25.211172327157394933513122005222358699018."

#define SET(symbol, name, others, oid, code_point, bits, tls_rank)                                 \
    {name, name others ":" oid, oid, code_point, bits, tls_rank},
const struct set sets[SET_COUNT] = {
#include "sets.def"
};

#define OWN "provider=sigm4"
#define PUBLIC OWN ",structure=SubjectPublicKeyInfo"
#define SECRET OWN ",structure=PrivateKeyInfo"
#define ENCRYPTED OWN ",structure=EncryptedPrivateKeyInfo"

static const OSSL_ALGORITHM *query(void *context, int operation, int *no_cache) {
    const struct provider *provider = context;
    *no_cache = 0;
    return operation == OSSL_OP_KEYMGMT     ? provider->key_managers
           : operation == OSSL_OP_SIGNATURE ? provider->signers
           : operation == OSSL_OP_DECODER   ? provider->decoders
           : operation == OSSL_OP_ENCODER   ? provider->encoders
                                            : NULL;
}

static int describe(void *provider, OSSL_PARAM wanted[]) {
    OSSL_PARAM *name = OSSL_PARAM_locate(wanted, OSSL_PROV_PARAM_NAME),
               *version = OSSL_PARAM_locate(wanted, OSSL_PROV_PARAM_VERSION),
               *status = OSSL_PARAM_locate(wanted, OSSL_PROV_PARAM_STATUS);
    (void)provider;
    return (name == NULL || OSSL_PARAM_set_utf8_ptr(name, "sigm4: PERK, CROSS and QR-UOV")) &&
           (version == NULL || OSSL_PARAM_set_utf8_ptr(version, SIGM4_VERSION)) &&
           (status == NULL || OSSL_PARAM_set_int(status, 1));
}

static void tear_down(void *context) {
    struct provider *provider = context;
    OSSL_LIB_CTX_free(provider->library);
    OPENSSL_free(provider);
}

static void offer(OSSL_ALGORITHM *list, const struct set *set, const char *properties,
                  const OSSL_DISPATCH *functions) {
    while (list->algorithm_names != NULL) {
        list++;
    }
    *list = (OSSL_ALGORITHM){set->all_names, properties, functions, NULL};
}

static void offer_set(struct provider *provider, size_t index) {
    const struct set *set = &sets[index];
    offer(provider->key_managers, set, OWN, key_functions[index]);
    offer(provider->signers, set, OWN, signature_functions);
    offer(provider->decoders, set, PUBLIC ",input=der", decode_public_functions[index]);
    offer(provider->decoders, set, SECRET ",input=der", decode_secret_functions[index]);
    offer(provider->encoders, set, PUBLIC ",output=der", public_der_functions);
    offer(provider->encoders, set, PUBLIC ",output=pem", public_pem_functions);
    /* If the caller names no structure, OpenSSL takes the last that fits, and tries no other. */
    offer(provider->encoders, set, ENCRYPTED ",output=der", encrypted_der_functions);
    offer(provider->encoders, set, ENCRYPTED ",output=pem", encrypted_pem_functions);
    offer(provider->encoders, set, SECRET ",output=der", secret_der_functions);
    offer(provider->encoders, set, SECRET ",output=pem", secret_pem_functions);
    offer(provider->encoders, set, OWN ",output=text", text_functions);
}

static const OSSL_DISPATCH *core_function(const OSSL_DISPATCH *core, int id) {
    while (core->function_id != id && core->function_id != 0) {
        core++;
    }
    return core;
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *core,
                                                              const OSSL_DISPATCH **ours,
                                                              void **context) {
    static const OSSL_DISPATCH functions[] = {
        FUNCTION(PROVIDER_QUERY_OPERATION, query),
        FUNCTION(PROVIDER_GET_CAPABILITIES, list_capabilities),
        FUNCTION(PROVIDER_GET_PARAMS, describe),
        FUNCTION(PROVIDER_GET_REASON_STRINGS, list_reasons),
        FUNCTION(PROVIDER_TEARDOWN, tear_down),
        {0, NULL},
    };
    OSSL_FUNC_core_obj_create_fn *create =
        OSSL_FUNC_core_obj_create(core_function(core, OSSL_FUNC_CORE_OBJ_CREATE));
    OSSL_FUNC_core_obj_add_sigid_fn *add_signature =
        OSSL_FUNC_core_obj_add_sigid(core_function(core, OSSL_FUNC_CORE_OBJ_ADD_SIGID));
    struct provider *provider = OPENSSL_zalloc(sizeof *provider);
    if (provider == NULL) {
        return 0;
    }
    provider->handle = handle;
    provider->library = OSSL_LIB_CTX_new_child(handle, core);
    provider->new_error = OSSL_FUNC_core_new_error(core_function(core, OSSL_FUNC_CORE_NEW_ERROR));
    provider->set_error = OSSL_FUNC_core_vset_error(core_function(core, OSSL_FUNC_CORE_VSET_ERROR));
    provider->read_configuration =
        OSSL_FUNC_core_get_params(core_function(core, OSSL_FUNC_CORE_GET_PARAMS));
    bool offered[SET_COUNT]; /* chosen here only to check, since libssl overlooks a later failure */
    bool ready = provider->library != NULL && choose_tls_sets(provider, offered);
    for (size_t i = 0; i < SET_COUNT && ready; i++) {
        if (sigm4_find(sets[i].name) != NULL) {
            ready = create(handle, sets[i].oid, sets[i].name, sets[i].name) &&
                    add_signature(handle, sets[i].oid, "", sets[i].oid);
            offer_set(provider, i);
        }
    }
    if (!ready) {
        tear_down(provider);
        return 0;
    }
    *ours = functions;
    *context = provider;
    return 1;
}
