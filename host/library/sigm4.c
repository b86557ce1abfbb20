#include <string.h>

#include "calls.h"
#include "cpu.h"
#include "randomness.h"
#include "stacks.h"

/* make defines SIGM4_SETS as one of these two for each set. */
#define PORTABLE_SET(set) SET(set##_ref_calls, set##_ref_calls)
#define AVX2_SET(set) SET(set##_ref_calls, set##_avx2_calls)

#define SET(portable, fastest) extern const struct sigm4_calls portable, fastest;
SIGM4_SETS
#undef SET
#define SET(portable, fastest) {&portable, &fastest},
static const struct sigm4_calls *const sets[][2] = {SIGM4_SETS};

const struct sigm4_scheme *sigm4_scheme_at(size_t index) {
    return index < sizeof sets / sizeof *sets
               ? &sets[index][sigm4_level() != SIGM4_PORTABLE]->scheme
               : NULL;
}

const struct sigm4_scheme *sigm4_find(const char *name) {
    const struct sigm4_scheme *scheme = sigm4_scheme_at(0);
    for (size_t next = 1; scheme != NULL && strcmp(scheme->name, name) != 0; next++) {
        scheme = sigm4_scheme_at(next);
    }
    return scheme;
}

/* The arguments of any operation, on their way to the library's stack. */
struct request {
    enum sigm4_status (*operation)(const struct sigm4_calls *set, const struct request *request);
    const struct sigm4_scheme *scheme;
    uint8_t *new_pk, *new_sk, *new_signature;
    const uint8_t *pk, *sk, *signature, *message, *seed;
    size_t signature_length, length;
    enum sigm4_status status;
};

static void serve(void *argument) {
    struct request *request = argument;
    request->status = request->operation((const struct sigm4_calls *)request->scheme, request);
}

static enum sigm4_status run(struct request request) {
    request.status = SIGM4_NO_MEMORY;
    sigm4_on_own_stack(serve, &request);
    return request.status;
}

static enum sigm4_status keypair(const struct sigm4_calls *set, const struct request *request) {
    return set->keypair(request->new_pk, request->new_sk) == 0 ? SIGM4_OK : SIGM4_NO_RANDOMNESS;
}

enum sigm4_status sigm4_keypair(const struct sigm4_scheme *scheme, uint8_t *pk, uint8_t *sk) {
    return run((struct request){keypair, scheme, .new_pk = pk, .new_sk = sk});
}

static enum sigm4_status keypair_from_seed(const struct sigm4_calls *set,
                                           const struct request *request) {
    return set->keypair_from_seed != NULL &&
                   set->keypair_from_seed(request->new_pk, request->new_sk, request->seed) == 0
               ? SIGM4_OK
               : SIGM4_UNSUPPORTED;
}

enum sigm4_status sigm4_keypair_from_seed(const struct sigm4_scheme *scheme, uint8_t *pk,
                                          uint8_t *sk, const uint8_t seed[32]) {
    return run(
        (struct request){keypair_from_seed, scheme, .new_pk = pk, .new_sk = sk, .seed = seed});
}

static enum sigm4_status public_key(const struct sigm4_calls *set, const struct request *request) {
    return set->public_key(request->new_pk, request->sk) == 0 ? SIGM4_OK : SIGM4_MALFORMED_KEY;
}

enum sigm4_status sigm4_public_key(const struct sigm4_scheme *scheme, uint8_t *pk,
                                   const uint8_t *sk) {
    return run((struct request){public_key, scheme, .new_pk = pk, .sk = sk});
}

/* A scheme may fail by rare chance, as QR-UOV does once in 2^62 times, so it tries again. */
static enum sigm4_status sign(const struct sigm4_calls *set, const struct request *request) {
    size_t written;
    const unsigned long failures = sigm4_randomness_failures();
    for (int attempt = 0; attempt < 3; attempt++) {
        if (set->sign(request->new_signature, &written, request->message, request->length,
                      request->sk) == 0) {
            return SIGM4_OK;
        }
        if (sigm4_randomness_failures() != failures) {
            return SIGM4_NO_RANDOMNESS;
        }
    }
    return SIGM4_MALFORMED_KEY;
}

enum sigm4_status sigm4_sign(const struct sigm4_scheme *scheme, uint8_t *signature,
                             const uint8_t *message, size_t length, const uint8_t *sk) {
    return run((struct request){sign, scheme, .new_signature = signature, .message = message,
                                .length = length, .sk = sk});
}

static enum sigm4_status verify(const struct sigm4_calls *set, const struct request *request) {
    const int status = set->verify(request->signature, request->signature_length, request->message,
                                   request->length, request->pk);
    return status == 0 ? SIGM4_OK : SIGM4_REJECTED;
}

enum sigm4_status sigm4_verify(const struct sigm4_scheme *scheme, const uint8_t *signature,
                               size_t signature_length, const uint8_t *message, size_t length,
                               const uint8_t *pk) {
    return run((struct request){verify, scheme, .signature = signature,
                                .signature_length = signature_length, .message = message,
                                .length = length, .pk = pk});
}
