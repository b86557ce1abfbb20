/* AES encryption with no table, two blocks at once. Slice i is a word with bit i of all 32 bytes:
 * that of a row, a column and a block is bit 8 * row + 2 * column + block.
 *
 * ShiftRows is left out, as in Adomnicai and Peyrin, "Fixslicing AES-like Ciphers" (TCHES 2021).
 * After round r, row j therefore lies r * j columns to the right of its place, and so must that of
 * the round key. The S-box's constant is left out too, and belongs in each key but the first. */
#ifndef SIGM4_AES_SLICED_H
#define SIGM4_AES_SLICED_H

#include <stddef.h>
#include <stdint.h>

#define AES_SLICES 8
#define AES_SBOX_CONSTANT 0x63636363u

static inline void aes_swap_bits(uint32_t *low, uint32_t *high, unsigned distance, uint32_t mask) {
    const uint32_t difference = (*high ^ *low >> distance) & mask;
    *high ^= difference;
    *low ^= difference << distance;
}

/* Turns the columns of two blocks, alternating, into slices, and back. */
static inline void aes_transpose(uint32_t words[AES_SLICES]) {
    for (size_t i = 0; i < 4; i++) {
        aes_swap_bits(&words[2 * i], &words[2 * i + 1], 1, 0x55555555);
    }
    for (size_t i = 0; i < 4; i++) {
        aes_swap_bits(&words[i + (i & 2)], &words[i + (i & 2) + 2], 2, 0x33333333);
    }
    for (size_t i = 0; i < 4; i++) {
        aes_swap_bits(&words[i], &words[i + 4], 4, 0x0F0F0F0F);
    }
}

/* The S-box on each of four bytes, without its constant. */
uint32_t sigm4_aes_sliced_substitute_word(uint32_t word);

/* 32 bytes, at any alignment. There are rounds + 1 sliced keys, and `rounds` is 10 or 14. */
void sigm4_aes_sliced_encrypt(uint8_t *output, const uint8_t *input, const uint32_t *round_keys,
                              size_t rounds);

#endif
