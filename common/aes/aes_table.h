/* AES encryption by a table, which the key and the data index: so it is for public inputs only. A
 * column is a word, its first byte lowest. */
#ifndef SIGM4_AES_TABLE_H
#define SIGM4_AES_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* For each byte, with s as its image in the S-box: the column (2s, s, s, 3s). */
extern const uint32_t sigm4_aes_table[256];

/* One block, at any alignment. There are 4 * (rounds + 1) round keys, and `rounds` is even. */
void sigm4_aes_table_encrypt(uint8_t *output, const uint8_t *input, const uint32_t *round_keys,
                             size_t rounds);

#endif
