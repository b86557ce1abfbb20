#include "aes_table.h"
#include "bytes.h"

void sigm4_aes_table_encrypt(uint8_t *output, const uint8_t *input, const uint32_t *round_keys,
                             size_t rounds) {
    uint32_t state[4], next[4];
    for (size_t c = 0; c < 4; c++) {
        state[c] = load_le32(input + 4 * c) ^ round_keys[c];
    }
    for (size_t round = 1; round <= rounds; round++) {
        for (size_t c = 0; c < 4; c++) {
            next[c] = round_keys[4 * round + c];
            for (unsigned row = 0; row < 4; row++) {
                const uint32_t entry = sigm4_aes_table[state[(c + row) % 4] >> 8 * row & 255];
                const uint32_t column = round < rounds ? entry : entry >> 8 & 255;
                next[c] ^= column << 8 * row | column >> (32 - 8 * row) % 32;
            }
        }
        memcpy(state, next, sizeof state);
    }
    for (size_t c = 0; c < 4; c++) {
        store_le32(output + 4 * c, state[c]);
    }
}
