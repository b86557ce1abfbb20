#include "sha2.h"

#include "bytes.h"
#include "crypto_hashblocks_sha512.h"
#include "hash_timer.h"
#include "sha2/sha2_blocks.h"

/* The fractions of the square roots of the first eight primes, and of the next eight. */
static const uint64_t roots[2][8] = {
    {0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
     0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179},
    {0xCBBB9D5DC1059ED8, 0x629A292A367CD507, 0x9159015A3070DD17, 0x152FECD8F70E5939,
     0x67332667FFC00B31, 0x8EB44A8768581511, 0xDB0C2E0D64F98FA7, 0x47B5481DBEFA4FA4}};

static uint32_t reversed(uint32_t word) {
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

static void store_256(uint8_t *bytes, uint32_t word) {
    store_le32(bytes, reversed(word));
}

static void store_512(uint8_t *bytes, uint64_t word) {
    store_256(bytes, (uint32_t)(word >> 32));
    store_256(bytes + 4, (uint32_t)word);
}

/* Writes the last one or two blocks, and returns how many. Their last eighth is for the length. */
static size_t pad(uint8_t *padded, size_t block, const uint8_t *rest, size_t length,
                  uint64_t total) {
    const size_t end = length < block - block / 8 ? block : 2 * block;
    if (length > 0) {
        memcpy(padded, rest, length);
    }
    padded[length] = 0x80;
    memset(padded + length + 1, 0, end - 9 - length);
    store_512(padded + end - 8, 8 * total);
    return end / block;
}

/* clang-format off */
#define DEFINE_SHA2(X, bits, family, start)                                                        \
    void X##_inc_init(X##ctx *state) {                                                             \
        for (size_t i = 0; i < 8; i++) {                                                           \
            state->so_far.words[i] = start;                                                        \
        }                                                                                          \
        state->so_far.length = 0;                                                                  \
    }                                                                                              \
    void X##_inc_blocks(X##ctx *state, const uint8_t *blocks, size_t count) {                      \
        HASH_TIMER_START;                                                                          \
        sigm4_sha##family##_blocks(state->so_far.words, blocks, count);                            \
        state->so_far.length += (uint64_t)count * SHA##family##_BLOCK;                             \
        HASH_TIMER_STOP;                                                                           \
    }                                                                                              \
    void X##_inc_finalize(uint8_t *digest, X##ctx *state, const uint8_t *input, size_t length) {   \
        const size_t block = SHA##family##_BLOCK, word = sizeof *state->so_far.words;              \
        _Alignas(4) uint8_t padded[2 * SHA##family##_BLOCK];                                       \
        if (length >= block) {                                                                     \
            X##_inc_blocks(state, input, length / block);                                          \
            input += length / block * block;                                                       \
            length %= block;                                                                       \
        }                                                                                          \
        X##_inc_blocks(state, padded,                                                              \
                       pad(padded, block, input, length, state->so_far.length + length));          \
        for (size_t i = 0; i < (bits) / 8 / word; i++) {                                           \
            store_##family(digest + i * word, state->so_far.words[i]);                             \
        }                                                                                          \
    }                                                                                              \
    void X##_inc_ctx_clone(X##ctx *copy, const X##ctx *state) { *copy = *state; }                  \
    void X##_inc_ctx_release(X##ctx *state) { (void)state; }                                       \
    void X(uint8_t *digest, const uint8_t *input, size_t length) {                                 \
        X##ctx state;                                                                              \
        X##_inc_init(&state);                                                                      \
        X##_inc_finalize(digest, &state, input, length);                                           \
    }

DEFINE_SHA2(sha224, 224, 256, (uint32_t)roots[1][i])
DEFINE_SHA2(sha256, 256, 256, (uint32_t)(roots[0][i] >> 32))
DEFINE_SHA2(sha384, 384, 512, roots[1][i])
DEFINE_SHA2(sha512, 512, 512, roots[0][i])
/* clang-format on */

int crypto_hashblocks_sha512(unsigned char *state, const unsigned char *input,
                             unsigned long long length) {
    uint64_t words[8];
    for (size_t i = 0; i < 8; i++) {
        words[i] = (uint64_t)reversed(load_le32(state + 8 * i)) << 32 |
                   reversed(load_le32(state + 8 * i + 4));
    }
    sigm4_sha512_blocks(words, input, (size_t)(length / SHA512_BLOCK));
    for (size_t i = 0; i < 8; i++) {
        store_512(state + 8 * i, words[i]);
    }
    return (int)(length % SHA512_BLOCK);
}
