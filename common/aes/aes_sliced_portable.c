#include "aes_sliced.h"

#include "bytes.h"

/* In the field of FIPS 197. The product may replace a factor. */
static void multiply(uint32_t *product, const uint32_t *a, const uint32_t *b) {
    uint32_t sum[2 * AES_SLICES - 1] = {0};
    for (size_t i = 0; i < AES_SLICES; i++) {
        for (size_t j = 0; j < AES_SLICES; j++) {
            sum[i + j] ^= a[i] & b[j];
        }
    }
    for (size_t i = 2 * AES_SLICES - 2; i >= AES_SLICES; i--) {
        sum[i - 4] ^= sum[i], sum[i - 5] ^= sum[i], sum[i - 7] ^= sum[i], sum[i - 8] ^= sum[i];
    }
    memcpy(product, sum, AES_SLICES * sizeof *sum);
}

/* The S-box as FIPS 197 defines it, less its constant: the inverse, and then a linear map. */
static void substitute(uint32_t slices[AES_SLICES]) {
    uint32_t inverse[AES_SLICES]; /* the power 254 */
    multiply(inverse, slices, slices);
    for (size_t i = 0; i < 6; i++) {
        multiply(inverse, inverse, slices);
        multiply(inverse, inverse, inverse);
    }
    for (size_t i = 0; i < AES_SLICES; i++) {
        slices[i] = inverse[i];
        for (size_t j = 4; j < AES_SLICES; j++) {
            slices[i] ^= inverse[(i + j) % AES_SLICES];
        }
    }
}

uint32_t sigm4_aes_sliced_substitute_word(uint32_t word) {
    uint32_t slices[AES_SLICES], result = 0;
    for (size_t i = 0; i < AES_SLICES; i++) {
        slices[i] = word >> i;
    }
    substitute(slices);
    for (size_t i = 0; i < AES_SLICES; i++) {
        result |= (slices[i] & 0x01010101) << i;
    }
    return result;
}

/* Gives each byte its neighbour from the next row of the same column. */
static uint32_t from_next_row(uint32_t slice, size_t round) {
    const unsigned bits = 2 * (round % 4);
    const uint32_t rotated = slice >> 8 | slice << 24, wrapping = ((1u << bits) - 1) * 0x01010101;
    return (rotated & ~wrapping) >> bits | (rotated & wrapping) << (8 - bits);
}

static void mix_columns(uint32_t slices[AES_SLICES], size_t round) {
    uint32_t pairs[AES_SLICES];
    for (size_t i = 0; i < AES_SLICES; i++) {
        const uint32_t next = from_next_row(slices[i], round);
        pairs[i] = slices[i] ^ next;
        slices[i] = next ^ from_next_row(from_next_row(pairs[i], round), round);
    }
    for (size_t i = 0; i < AES_SLICES; i++) { /* adds twice the pairs */
        slices[i] ^= (i > 0 ? pairs[i - 1] : 0) ^ (0x1B >> i & 1 ? pairs[AES_SLICES - 1] : 0);
    }
}

void sigm4_aes_sliced_encrypt(uint8_t *output, const uint8_t *input, const uint32_t *round_keys,
                              size_t rounds) {
    uint32_t words[AES_SLICES];
    for (size_t i = 0; i < AES_SLICES; i++) {
        words[i] = load_le32(input + 16 * (i % 2) + 4 * (i / 2));
    }
    aes_transpose(words);
    for (size_t round = 0; round <= rounds; round++) {
        if (round > 0) {
            substitute(words);
        }
        if (round > 0 && round < rounds) {
            mix_columns(words, round);
        }
        for (size_t i = 0; i < AES_SLICES; i++) {
            words[i] ^= *round_keys++;
        }
    }
    aes_transpose(words);
    for (size_t i = 0; i < AES_SLICES; i++) { /* the odd rows are two columns off */
        store_le32(output + 16 * (i % 2) + 4 * (i / 2),
                   (words[i] & 0x00FF00FF) | (words[i ^ 4] & 0xFF00FF00));
    }
}
