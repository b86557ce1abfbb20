/* FIPS 197. A column is a word, its first byte lowest. */
#include "aes.h"

#include "aes/aes_sliced.h"
#include "bytes.h"
#include "hash_timer.h"
#include "inlining.h"

#define PAIR_BYTES (2 * AES_BLOCKBYTES)

/* Row j moves round * j columns to the right: first by one, and then by two. The slices may begin
 * where the columns do. */
static ALWAYS_INLINE void slice_key(uint32_t *slices, const uint32_t columns[4], size_t round) {
    static const uint32_t rows_by_two[4] = {0, 0xFFFF0000, 0xFF00FF00, 0x00FFFF00};
    const uint32_t rows_by_one = round % 2 * 0xFF00FF00, constant = round ? AES_SBOX_CONSTANT : 0;
    uint32_t moved[4], words[AES_SLICES];
    for (size_t c = 0; c < 4; c++) {
        moved[c] = columns[c] ^ ((columns[c] ^ columns[(c + 3) % 4]) & rows_by_one) ^ constant;
    }
    aes_swap_bits(&moved[0], &moved[2], 0, rows_by_two[round % 4]);
    aes_swap_bits(&moved[1], &moved[3], 0, rows_by_two[round % 4]);
    for (size_t c = 0; c < 4; c++) {
        words[2 * c] = words[2 * c + 1] = moved[c];
    }
    aes_transpose(words);
    for (size_t i = 0; i < AES_SLICES; i++) {
        slices[i] = words[i];
    }
}

static void expand_key(aes128ctx *context, const uint8_t *key, size_t key_words) {
    HASH_TIMER_START;
    const size_t rounds = context->rounds = key_words + 6;
    uint32_t *words = context->round_keys, constant = 1, word = 0;
    for (size_t i = 0; i < key_words; i++) {
        word = words[i] = load_le32(key + 4 * i);
    }
    for (size_t i = key_words; i < 4 * (rounds + 1); i += 4) {
        word = sigm4_aes_sliced_substitute_word(word) ^ AES_SBOX_CONSTANT;
        if ((i & (key_words - 1)) == 0) {
            word = (word >> 8 | word << 24) ^ constant;
            constant = constant << 1 ^ (constant >> 7) * 0x11B;
        }
        const uint32_t *earlier = words + i - key_words;
        const uint32_t columns[4] = {earlier[0], earlier[1], earlier[2], earlier[3]};
        for (size_t c = 0; c < 4; c++) {
            word = words[i + c] = columns[c] ^ word;
        }
    }
    for (size_t round = rounds + 1; round-- > 0;) {
        slice_key(words + AES_SLICES * round, words + 4 * round, round);
    }
    HASH_TIMER_STOP;
}

void aes128_ecb_keyexp(aes128ctx *context, const uint8_t *key) {
    expand_key(context, key, AES128_KEYBYTES / 4);
}

void aes256_ecb_keyexp(aes256ctx *context, const uint8_t *key) {
    expand_key(context, key, AES256_KEYBYTES / 4);
}

static void encrypt_pair(uint8_t *output, const uint8_t *input, const aes128ctx *context) {
    sigm4_aes_sliced_encrypt(output, input, context->round_keys, context->rounds);
}

void aes128_ecb(uint8_t *output, const uint8_t *input, size_t blocks, const aes128ctx *context) {
    HASH_TIMER_START;
    for (; blocks >= 2; blocks -= 2, input += PAIR_BYTES, output += PAIR_BYTES) {
        encrypt_pair(output, input, context);
    }
    if (blocks > 0) {
        _Alignas(4) uint8_t last[PAIR_BYTES] = {0};
        memcpy(last, input, AES_BLOCKBYTES);
        encrypt_pair(last, last, context);
        memcpy(output, last, AES_BLOCKBYTES);
    }
    HASH_TIMER_STOP;
}

static uint32_t bytes_reversed(uint32_t word) {
    return word >> 24 | (word >> 8 & 0xFF00) | (word << 8 & 0xFF0000) | word << 24;
}

void aes128_ctr(uint8_t *output, size_t length, const uint8_t *nonce, const aes128ctx *context) {
    HASH_TIMER_START;
    _Alignas(4) uint8_t input[PAIR_BYTES], last[PAIR_BYTES];
    memcpy(input, nonce, AESCTR_NONCEBYTES);
    memcpy(input + AES_BLOCKBYTES, nonce, AESCTR_NONCEBYTES);
    for (size_t at = 0; at < length; at += PAIR_BYTES) {
        const uint32_t counter = bytes_reversed((uint32_t)(at / AES_BLOCKBYTES));
        store_le32(input + AESCTR_NONCEBYTES, counter);
        store_le32(input + AES_BLOCKBYTES + AESCTR_NONCEBYTES, counter | 1u << 24);
        if (length - at >= PAIR_BYTES) {
            encrypt_pair(output + at, input, context);
        } else {
            encrypt_pair(last, input, context);
            memcpy(output + at, last, length - at);
        }
    }
    HASH_TIMER_STOP;
}

void aes128_ctx_release(aes128ctx *context) {
    wipe(context, sizeof *context);
}
