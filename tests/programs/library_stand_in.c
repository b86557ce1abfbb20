/* A libsigm4 that has whichever sets STAND_IN_SETS names, each between spaces, and cannot use them.
 * It lets a test see what the provider offers without building every set. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sigm4.h"

const struct sigm4_scheme *sigm4_find(const char *name) {
    static const struct sigm4_scheme any = {
        .name = "any", .public_key_bytes = 1, .secret_key_bytes = 1, .signature_bytes = 1};
    const char *sets = getenv("STAND_IN_SETS");
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    return sets != NULL && strstr(sets, word) != NULL ? &any : NULL;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum sigm4_status sigm4_keypair(const struct sigm4_scheme *scheme, uint8_t *pk, uint8_t *sk) {
    abort();
}

enum sigm4_status sigm4_public_key(const struct sigm4_scheme *scheme, uint8_t *pk,
                                   const uint8_t *sk) {
    abort();
}

enum sigm4_status sigm4_sign(const struct sigm4_scheme *scheme, uint8_t *signature,
                             const uint8_t *message, size_t length, const uint8_t *sk) {
    abort();
}

enum sigm4_status sigm4_verify(const struct sigm4_scheme *scheme, const uint8_t *signature,
                               size_t signature_length, const uint8_t *message, size_t length,
                               const uint8_t *pk) {
    abort();
}

#define UNUSABLE(name) __asm__(".global " #name "; .set " #name ", sigm4_verify")
UNUSABLE(sigm4_sign_init);
UNUSABLE(sigm4_verify_init);
UNUSABLE(sigm4_verify_init_late);
UNUSABLE(sigm4_update);
UNUSABLE(sigm4_sign_final);
UNUSABLE(sigm4_verify_final_with);
UNUSABLE(sigm4_abort);
