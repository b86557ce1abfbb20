/* AES encryption under pqm4's names, for implementation folders written against them. It has no
 * table, and takes constant time. */
#ifndef AES_H
#define AES_H

#include <stddef.h>
#include <stdint.h>

#define AES128_KEYBYTES 16
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12 /* then a big-endian counter, from 0 */
#define AES_BLOCKBYTES 16

typedef struct {
    uint32_t round_keys[120];
    size_t rounds;
} aes128ctx, aes256ctx;

void aes128_ecb_keyexp(aes128ctx *context, const uint8_t *key);
void aes256_ecb_keyexp(aes256ctx *context, const uint8_t *key);
void aes128_ecb(uint8_t *output, const uint8_t *input, size_t blocks, const aes128ctx *context);
void aes128_ctr(uint8_t *output, size_t length, const uint8_t *nonce, const aes128ctx *context);
void aes128_ctx_release(aes128ctx *context);

#define aes128_ctr_keyexp aes128_ecb_keyexp
#define aes256_ctr_keyexp aes256_ecb_keyexp
#define aes256_ecb aes128_ecb
#define aes256_ctr aes128_ctr
#define aes256_ctx_release aes128_ctx_release

#endif
