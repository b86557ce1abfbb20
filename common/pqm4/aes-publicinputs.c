#include "aes-publicinputs.h"

#include "aes/aes_table.h"
#include "bytes.h"
#include "hash_timer.h"
#include "inlining.h"

static ALWAYS_INLINE uint32_t substituted(uint32_t word) {
    const uint32_t *table = sigm4_aes_table;
    return (table[word & 255] >> 8 & 0xFF) | (table[word >> 8 & 255] & 0xFF00) |
           (table[word >> 16 & 255] & 0xFF0000) | (table[word >> 24] << 8 & 0xFF000000);
}

/* Makes the next `count` words, from the last key's worth of them. */
static ALWAYS_INLINE void next_words(uint32_t *words, uint32_t latest[], size_t key_words,
                                     size_t count, uint32_t constant) {
    const uint32_t last = latest[key_words - 1];
    words[0] = latest[0] ^= substituted(last >> 8 | last << 24) ^ constant;
    for (size_t i = 1; i < count; i++) {
        words[i] = latest[i] ^= i == 4 && key_words == 8 ? substituted(latest[3]) : latest[i - 1];
    }
}

/* Inlined for each length of key, so that the latest words stay in registers. Whatever that length,
 * four words are left for the last step. */
static ALWAYS_INLINE void expand_key(uint32_t *words, const uint8_t *key, size_t rounds) {
    HASH_TIMER_START;
    const size_t key_words = rounds - 6;
    uint32_t latest[8], constant = 1;
    for (size_t i = 0; i < key_words; i++) {
        words[i] = latest[i] = load_le32(key + 4 * i);
    }
    for (size_t at = key_words; at < 4 * rounds; at += key_words) {
        next_words(words + at, latest, key_words, key_words, constant);
        constant = constant << 1 ^ (constant >> 7) * 0x11B;
    }
    next_words(words + 4 * rounds, latest, key_words, 4, constant);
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
        X##_ecb_keyexp_publicinputs(context, key);                                                 \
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
