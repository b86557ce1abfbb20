/* For the host: prints known-answer record 0 as C, for firmware that cannot make it. */
#include <stdio.h>
#include <string.h>

#include "aes.h"
#include "api.h"
#include "randombytes.h"

#define SEED_BYTES 48
#define MESSAGE_BYTES 33

/* NIST's generator, CTR_DRBG on AES-256: its key, and then its counter. */
static uint8_t generator[SEED_BYTES];

static void next_block(uint8_t block[AES_BLOCKBYTES], const aes256ctx *key) {
    for (size_t i = SEED_BYTES - 1; i >= AES256_KEYBYTES && ++generator[i] == 0; i--) {
    }
    aes256_ecb(block, generator + AES256_KEYBYTES, 1, key);
}

int randombytes(uint8_t *output, size_t length) {
    uint8_t blocks[SEED_BYTES];
    aes256ctx key = {0};
    aes256_ecb_keyexp(&key, generator);
    for (size_t i = 0; i < length; i++) {
        if (i % AES_BLOCKBYTES == 0) {
            next_block(blocks, &key);
        }
        output[i] = blocks[i % AES_BLOCKBYTES];
    }
    for (size_t i = 0; i < SEED_BYTES; i += AES_BLOCKBYTES) {
        next_block(blocks + i, &key);
    }
    memcpy(generator, blocks, SEED_BYTES);
    return 0;
}

static void seed_generator(const uint8_t seed[SEED_BYTES]) {
    memset(generator, 0, SEED_BYTES);
    randombytes(NULL, 0);
    for (size_t i = 0; i < SEED_BYTES; i++) {
        generator[i] ^= seed[i];
    }
}

static void print(const char *name, const uint8_t *bytes, size_t length) {
    printf("const unsigned char precomputed_%s[] = {", name);
    for (size_t i = 0; i < length; i++) {
        printf("%s%u,", i % 24 ? "" : "\n    ", bytes[i]);
    }
    puts("\n};");
}

int main(void) {
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    uint8_t seed[SEED_BYTES], message[MESSAGE_BYTES], sm[CRYPTO_BYTES + MESSAGE_BYTES];
    size_t length;
    for (size_t i = 0; i < SEED_BYTES; i++) {
        seed[i] = (uint8_t)i;
    }
    seed_generator(seed);
    randombytes(seed, sizeof seed);
    randombytes(message, sizeof message);
    seed_generator(seed);
    if (crypto_sign_keypair(pk, sk) != 0 ||
        crypto_sign(sm, &length, message, sizeof message, sk) != 0) {
        return 1;
    }
    print("pk", pk, sizeof pk);
    print("sk", sk, sizeof sk);
    print("message", message, sizeof message);
    print("sm", sm, length);
#ifdef MAIN_PREPARED
    static crypto_sign_prepared prepared;
    if (crypto_sign_prepare(&prepared, pk) != 0) {
        return 1;
    }
    printf("_Alignas(16) ");
    print("prepared", (const uint8_t *)&prepared, sizeof prepared);
#endif
    return fflush(stdout) != 0;
}
