#include "aes-publicinputs.h"

#include "aes/aes_table.h"
#include "bytes.h"
#include "hash_timer.h"

static uint32_t substituted(uint32_t word) {
    const uint32_t *table = sigm4_aes_table;
    return (table[word & 255] >> 8 & 0xFF) | (table[word >> 8 & 255] & 0xFF00) |
           (table[word >> 16 & 255] & 0xFF0000) | (table[word >> 24] << 8 & 0xFF000000);
}

static void expand_key(uint32_t *words, const uint8_t *key, size_t rounds) {
    HASH_TIMER_START;
    const size_t key_words = rounds - 6;
    uint32_t constant = 1, word = 0;
    for (size_t i = 0; i < key_words; i++) {
        word = words[i] = load_le32(key + 4 * i);
    }
    for (size_t i = key_words, place = 0; i < 4 * (rounds + 1); i++) {
        if (place == 0) {
            word = substituted(word >> 8 | word << 24) ^ constant;
            constant = constant << 1 ^ (constant >> 7) * 0x11B;
        } else if (place == 4 && key_words == 8) {
            word = substituted(word);
        }
        word = words[i] = words[i - key_words] ^ word;
        place = place + 1 < key_words ? place + 1 : 0;
    }
    HASH_TIMER_STOP;
}

static void encrypt_blocks(uint8_t *output, const uint8_t *input, size_t blocks,
                           const uint32_t *round_keys, size_t rounds) {
    HASH_TIMER_START;
    for (size_t at = 0; at < blocks * AES_BLOCKBYTES; at += AES_BLOCKBYTES) {
        sigm4_aes_table_encrypt(output + at, input + at, round_keys, rounds);
    }
    HASH_TIMER_STOP;
}

static void make_stream(uint8_t *output, size_t length, const uint8_t *nonce,
                        const uint32_t *round_keys, size_t rounds) {
    HASH_TIMER_START;
    _Alignas(4) uint8_t input[AES_BLOCKBYTES] = {0}, last[AES_BLOCKBYTES];
    memcpy(input, nonce, AESCTR_NONCEBYTES);
    for (; length >= AES_BLOCKBYTES; length -= AES_BLOCKBYTES, output += AES_BLOCKBYTES) {
        sigm4_aes_table_encrypt(output, input, round_keys, rounds);
        for (size_t i = AES_BLOCKBYTES - 1; ++input[i] == 0 && i > AESCTR_NONCEBYTES; i--) {
        }
    }
    if (length > 0) {
        sigm4_aes_table_encrypt(last, input, round_keys, rounds);
        memcpy(output, last, length);
    }
    HASH_TIMER_STOP;
}

#define DEFINE_AES(X, rounds)                                                                      \
    void X##_ecb_keyexp_publicinputs(X##ctx_publicinputs *context, const uint8_t *key) {           \
        expand_key(context->round_keys, key, rounds);                                              \
    }                                                                                              \
    void X##_ctr_keyexp_publicinputs(X##ctx_publicinputs *context, const uint8_t *key) {           \
        expand_key(context->round_keys, key, rounds);                                              \
    }                                                                                              \
    void X##_ecb_publicinputs(uint8_t *output, const uint8_t *input, size_t blocks,                \
                              const X##ctx_publicinputs *context) {                                \
        encrypt_blocks(output, input, blocks, context->round_keys, rounds);                        \
    }                                                                                              \
    void X##_ctr_publicinputs(uint8_t *output, size_t length, const uint8_t *nonce,                \
                              const X##ctx_publicinputs *context) {                                \
        make_stream(output, length, nonce, context->round_keys, rounds);                           \
    }                                                                                              \
    void X##_ctx_release_publicinputs(X##ctx_publicinputs *context) {                              \
        (void)context;                                                                             \
    }

DEFINE_AES(aes128, 10)
DEFINE_AES(aes192, 12)
DEFINE_AES(aes256, 14)
