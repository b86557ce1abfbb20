/* libsigm4's calls in pieces, for each set. Prints every check that fails. */
#define _GNU_SOURCE /* for memmem */
#include <sigm4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "watched_reader.h"

#define LENGTH 400
#define CHECK(condition) (void)((condition) || printf("%s: %s\n", scheme->name, #condition))

static const struct sigm4_scheme *scheme;
static uint8_t message[LENGTH], *pk, *sk, *signature, *another;
static struct sigm4_state state;

static int constant(uint8_t *output, size_t length) {
    memset(output, 1, length);
    return 0;
}

static int failing(uint8_t *output, size_t length) {
    return !constant(output, length);
}

static struct sigm4_state *fed(size_t length) {
    sigm4_update(&state, message, 169);
    sigm4_update(&state, NULL, 0);
    sigm4_update(&state, message + 169, length - 169);
    return &state;
}

static bool is_wiped(void) {
    return memcmp(&state, &(struct sigm4_state){{0}}, sizeof state) == 0;
}

/* Among the first seeds behind PERK's salt and hashes, which is where a copy would repeat them. */
static bool share_a_seed(size_t size) {
    bool found = false;
    for (size_t at = 192; strncmp(scheme->name, "perk", 4) == 0 && at < size / 3; at += 8) {
        found |= memmem(another, size / 3, signature + at, 8) != NULL;
    }
    return found;
}

static void signing(size_t size) {
    sigm4_use_randomness(constant);
    CHECK(sigm4_sign(scheme, signature, message, LENGTH, sk) == SIGM4_OK);
    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    CHECK(sigm4_sign_final(fed(LENGTH), another) == SIGM4_OK && is_wiped());
    CHECK(memcmp(signature, another, size) == 0);
    CHECK(sigm4_sign_final(&state, another) == SIGM4_OUT_OF_ORDER);

    sigm4_use_randomness(failing);
    const enum sigm4_status begun = sigm4_sign_init(scheme, &state, sk);
    CHECK(begun == SIGM4_OK || begun == SIGM4_NO_RANDOMNESS);
    CHECK(sigm4_sign_final(fed(LENGTH), another) == SIGM4_NO_RANDOMNESS && is_wiped());

    sigm4_use_randomness(NULL);
    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    struct sigm4_state copy = *fed(LENGTH - 1);
    sigm4_update(&copy, message + LENGTH - 1, 1);
    CHECK(sigm4_sign_final(&state, another) == SIGM4_OK);
    CHECK(sigm4_sign_final(&copy, signature) == SIGM4_OK && !share_a_seed(size));
    CHECK(sigm4_verify(scheme, another, size, message, LENGTH - 1, pk) == SIGM4_OK);
    CHECK(sigm4_verify(scheme, signature, size, message, LENGTH, pk) == SIGM4_OK);

    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    CHECK(sigm4_verify_final(&state) == SIGM4_OUT_OF_ORDER && is_wiped());
    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    sigm4_abort(&state);
    CHECK(is_wiped());
}

static void verifying(size_t size) {
    for (size_t length = LENGTH - 1; length <= LENGTH; length++) {
        CHECK(sigm4_verify_init(scheme, &state, signature, size, pk) == SIGM4_OK);
        CHECK(sigm4_verify_final(fed(length)) == (length == LENGTH ? SIGM4_OK : SIGM4_REJECTED));
        CHECK(sigm4_verify_final(&state) == SIGM4_OUT_OF_ORDER);
    }
    CHECK(sigm4_verify_init(scheme, &state, signature, size - 1, pk) == SIGM4_REJECTED);
    CHECK(sigm4_verify_final(fed(LENGTH)) == SIGM4_REJECTED);

    const enum sigm4_status late = sigm4_verify_init_late(scheme, &state, pk);
    CHECK(late == (strncmp(scheme->name, "perk", 4) ? SIGM4_OK : SIGM4_UNSUPPORTED));
    CHECK(sigm4_verify_final_with(fed(LENGTH), signature, size) == late);
    memcpy(another, signature, size);
    another[0] ^= 1;
    CHECK(sigm4_verify_init(scheme, &state, another, size, pk) == SIGM4_OK);
    CHECK(sigm4_verify_final_with(fed(LENGTH), signature, size) ==
          (late == SIGM4_OK ? SIGM4_OK : SIGM4_OUT_OF_ORDER));
}

/* Contexts, seeds and deterministic signatures, which are ML-DSA's. */
static void extras(size_t size) {
    const bool has_them = strncmp(scheme->name, "ml-dsa", 6) == 0;
    const enum sigm4_status offered = has_them ? SIGM4_OK : SIGM4_UNSUPPORTED;
    CHECK(sigm4_keypair_from_seed(scheme, pk, sk, message) == offered);
    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    CHECK(sigm4_set_context(&state, NULL, 0) == SIGM4_OK);
    CHECK(sigm4_sign_final_deterministic(fed(LENGTH), signature) == offered && is_wiped());
    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    CHECK(sigm4_set_context(&state, message, 255) == offered);
    CHECK(sigm4_sign_final(fed(LENGTH), signature) == offered);
    const enum sigm4_status verdicts[] = {SIGM4_REJECTED, SIGM4_OK, SIGM4_CONTEXT_TOO_LONG};
    for (size_t i = 0; has_them && i < 3; i++) {
        CHECK(sigm4_verify_init(scheme, &state, signature, size, pk) == SIGM4_OK);
        CHECK((sigm4_set_context(&state, message, 254 + i) == SIGM4_OK) == (i < 2));
        CHECK(sigm4_verify_final(fed(LENGTH)) == verdicts[i]);
    }
    CHECK(sigm4_sign_init(scheme, &state, sk) == SIGM4_OK);
    CHECK(sigm4_set_context(fed(LENGTH), message, 1) == SIGM4_OUT_OF_ORDER);
    CHECK(sigm4_sign_final(&state, signature) == SIGM4_OUT_OF_ORDER);
}

static enum sigm4_status by_reader(bool reads_key, size_t failing_call) {
    const size_t size = scheme->signature_bytes,
                 length = reads_key ? scheme->public_key_bytes : size;
    struct watched watched = {
        reads_key ? pk : signature, calloc(length, 1), length, 0, failing_call, 0};
    const enum sigm4_status begun =
        reads_key
            ? sigm4_verify_init_key_from(scheme, &state, signature, size, watched_reader, &watched)
            : sigm4_verify_init_from(scheme, &state, watched_reader, &watched, size, pk);
    const enum sigm4_status status = sigm4_verify_final(fed(LENGTH));
    CHECK((begun == SIGM4_OK || begun == status) && watched.faults == 0 && is_wiped());
    free(watched.times_read);
    return status;
}

int main(void) {
    for (size_t i = 0; (scheme = sigm4_scheme_at(i)) != NULL; i++) {
        const bool reads_keys = strncmp(scheme->name, "qruov", 5) == 0;
        pk = malloc(scheme->public_key_bytes), sk = malloc(scheme->secret_key_bytes);
        signature = malloc(scheme->signature_bytes), another = malloc(scheme->signature_bytes);
        CHECK(sigm4_keypair(scheme, pk, sk) == SIGM4_OK);
        for (size_t k = 0; k < LENGTH; k++) {
            message[k] = (uint8_t)(k + k / 256);
        }
        signing(scheme->signature_bytes);
        verifying(scheme->signature_bytes);
        CHECK(by_reader(false, SIZE_MAX) == SIGM4_OK && by_reader(false, 0) == SIGM4_UNREADABLE);
        CHECK(by_reader(true, SIZE_MAX) == (reads_keys ? SIGM4_OK : SIGM4_UNSUPPORTED));
        CHECK(by_reader(reads_keys, 0) == SIGM4_UNREADABLE);
        extras(scheme->signature_bytes);
        printf("%s\n", scheme->name);
        free(pk), free(sk), free(signature), free(another);
    }
    return 0;
}
