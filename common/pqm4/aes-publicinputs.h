/* AES encryption under pqm4's names, for keys and data that are public: they index a table. */
#ifndef AES_PUBLICINPUTS_H
#define AES_PUBLICINPUTS_H

#include <stddef.h>
#include <stdint.h>

#define AES128_KEYBYTES 16
#define AES192_KEYBYTES 24
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12 /* then a big-endian counter, from 0 */
#define AES_BLOCKBYTES 16

#define AES_PUBLICINPUTS_FUNCTIONS(X, round_count)                                                 \
    typedef struct {                                                                               \
        uint32_t round_keys[4 * ((round_count) + 1)];                                              \
    } X##ctx_publicinputs;                                                                         \
    void X##_ecb_keyexp_publicinputs(X##ctx_publicinputs *context, const uint8_t *key);            \
    void X##_ctr_keyexp_publicinputs(X##ctx_publicinputs *context, const uint8_t *key);            \
    void X##_ecb_publicinputs(uint8_t *output, const uint8_t *input, size_t blocks,                \
                              const X##ctx_publicinputs *context);                                 \
    void X##_ctr_publicinputs(uint8_t *output, size_t length, const uint8_t *nonce,                \
                              const X##ctx_publicinputs *context);                                 \
    void X##_ctx_release_publicinputs(X##ctx_publicinputs *context)

AES_PUBLICINPUTS_FUNCTIONS(aes128, 10);
AES_PUBLICINPUTS_FUNCTIONS(aes192, 12);
AES_PUBLICINPUTS_FUNCTIONS(aes256, 14);

#endif
