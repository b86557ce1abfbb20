#include <stdbool.h>
#include <string.h>
#include <sys/random.h>

#include "bytes.h"
#include "calls.h"
#include "cpu.h"
#include "randombytes.h"

#ifdef __x86_64__
#define FASTEST(set) set##_avx2_calls
#else
#define FASTEST(set) set##_ref_calls
#endif

/* make defines SIGM4_SETS as SET(name) for each. */
#define SET(set) extern const struct sigm4_calls set##_ref_calls, FASTEST(set);
SIGM4_SETS
#undef SET
#define SET(set) {&set##_ref_calls, &FASTEST(set)},
static const struct sigm4_calls *const sets[][2] = {SIGM4_SETS};

static _Thread_local struct {
    int (*source)(uint8_t *output, size_t length);
    const uint8_t *replayed[2]; /* what the next two calls are to give */
    bool has_failed;
} randomness;

/* No scheme asks for more than the 256 bytes that getentropy gives at once. */
int randombytes(uint8_t *output, size_t length) {
    if (randomness.replayed[0] != NULL) {
        memcpy(output, randomness.replayed[0], length);
        randomness.replayed[0] = randomness.replayed[1];
        randomness.replayed[1] = NULL;
        return 0;
    }
    randomness.has_failed =
        (randomness.source ? randomness.source(output, length) : getentropy(output, length)) != 0;
    return randomness.has_failed ? -1 : 0;
}

void sigm4_use_randomness(int (*source)(uint8_t *output, size_t length)) {
    randomness.source = source;
}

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

static const struct sigm4_calls *calls_of(const struct sigm4_scheme *scheme) {
    return (const struct sigm4_calls *)scheme;
}

enum sigm4_status sigm4_keypair(const struct sigm4_scheme *scheme, uint8_t *pk, uint8_t *sk) {
    return calls_of(scheme)->keypair(pk, sk) == 0 ? SIGM4_OK : SIGM4_NO_RANDOMNESS;
}

/* Key generation again, with the seeds that it drew: PERK's public one, and the secret one. */
enum sigm4_status sigm4_public_key(const struct sigm4_scheme *scheme, uint8_t *pk,
                                   const uint8_t *sk) {
    const size_t seed_bytes = calls_of(scheme)->seed_bytes,
                 rest = scheme->secret_key_bytes - seed_bytes;
    uint8_t copy[SIGM4_MOST_SECRET_KEY_BYTES];
    randomness.replayed[0] = rest > 0 ? sk + seed_bytes : sk;
    randomness.replayed[1] = rest > 0 ? sk : NULL;
    (void)calls_of(scheme)->keypair(pk, copy);
    wipe(copy, sizeof copy);
    return memcmp(pk, sk + seed_bytes, rest) == 0 ? SIGM4_OK : SIGM4_MALFORMED_KEY;
}

/* With a good key and randomness only QR-UOV can fail, once in 2^62 times, and tries again. */
enum sigm4_status sigm4_sign(const struct sigm4_scheme *scheme, uint8_t *signature,
                             const uint8_t *message, size_t length, const uint8_t *sk) {
    size_t written;
    randomness.has_failed = false;
    for (int attempt = 0; attempt < 3 && !randomness.has_failed; attempt++) {
        if (calls_of(scheme)->sign(signature, &written, message, length, sk) == 0) {
            return SIGM4_OK;
        }
    }
    return randomness.has_failed ? SIGM4_NO_RANDOMNESS : SIGM4_MALFORMED_KEY;
}

enum sigm4_status sigm4_verify(const struct sigm4_scheme *scheme, const uint8_t *signature,
                               size_t signature_length, const uint8_t *message, size_t length,
                               const uint8_t *pk) {
    return calls_of(scheme)->verify(signature, signature_length, message, length, pk) == 0
               ? SIGM4_OK
               : SIGM4_REJECTED;
}
