/* Where a main's public key lies, and how it comes by keys, messages and signatures. For a set that
 * is too large for the board, the host computes the keys beforehand, and perhaps a signature too
 * (precomputed/write_record.c), and they lie in flash. */
#ifndef MAIN_OPERATIONS_H
#define MAIN_OPERATIONS_H

#ifdef MAIN_PREPARED
#include "prepared.h"
#define MAIN_KEYPAIR prepared_keypair
#define MAIN_SIGN prepared_crypto_sign
#define main_open prepared_crypto_sign_open
#else
#define MAIN_KEYPAIR MAIN_SCHEME(crypto_sign_keypair)
#define MAIN_SIGN MAIN_SCHEME(crypto_sign)
#define main_open MAIN_SCHEME(crypto_sign_open)
#endif

#ifdef MAIN_KEY_IN_CCM
#define MAIN_PUBLIC_KEY_PLACE __attribute__((section(".ccmram")))
#else
#define MAIN_PUBLIC_KEY_PLACE
#endif

#ifdef MAIN_PRECOMPUTED_KEYS

extern const uint8_t precomputed_pk[], precomputed_sk[], precomputed_message[], precomputed_sm[];
#define MAIN_PUBLIC_KEY_ROOM 1
#define MAIN_PUBLIC_KEY_IN(room) precomputed_pk

/* It draws what key generation would, so that known answers stay in step. */
static inline int main_keypair(uint8_t *room, uint8_t *sk) {
    (void)room;
#ifdef CRYPTO_SEEDBYTES
    int status = randombytes(sk, CRYPTO_SEEDBYTES);
#else
    int status = randombytes(sk, MAIN_SECRET_KEY_BYTES);
#endif
    memcpy(sk, precomputed_sk, MAIN_SECRET_KEY_BYTES);
    return status;
}

#else

#define MAIN_PUBLIC_KEY_ROOM MAIN_PUBLIC_KEY_BYTES
#define MAIN_PUBLIC_KEY_IN(room) room
#define main_keypair MAIN_KEYPAIR

#endif
#ifdef MAIN_PRECOMPUTED_SIGNATURE

#define MAIN_MESSAGE_LENGTH(wanted) 33

static inline int main_message(uint8_t *message, size_t length) {
    memcpy(message, precomputed_message, length);
    return 0;
}

static inline int main_sign(uint8_t *sm, size_t *signed_length, const uint8_t *message,
                            size_t length, const uint8_t *sk) {
    (void)sk;
    if (length != MAIN_MESSAGE_LENGTH(length) ||
        memcmp(message, precomputed_message, length) != 0) {
        return -1;
    }
    *signed_length = MAIN_SIGNATURE_BYTES + length;
    memcpy(sm, precomputed_sm, *signed_length);
    return 0;
}

#else

#define MAIN_MESSAGE_LENGTH(wanted) wanted
#define main_message randombytes
#define main_sign MAIN_SIGN

#endif

static inline bool is_precomputed(const char *operation) {
    (void)operation;
#if defined(MAIN_PRECOMPUTED_SIGNATURE)
    return strcmp(operation, "verify") != 0;
#elif defined(MAIN_PRECOMPUTED_KEYS)
    return strcmp(operation, "keypair") == 0;
#else
    return false;
#endif
}

#endif
