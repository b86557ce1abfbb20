/* The fixed generator of pqm4's test vectors, as randombytes. */
static uint32_t rotate_left(uint32_t word, unsigned bits) {
    return word << bits | word >> (32 - bits);
}

/* Bernstein's SURF on a counter, keyed as in SUPERCOP with the digits of pi. */
static void surf(uint32_t output[8], uint32_t counter) {
    static const uint8_t key[32] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3,
                                    2, 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7, 9, 5};
    static const uint8_t rotations[4] = {5, 7, 9, 13};
    uint32_t words[12], sum = 0;
    for (size_t i = 0; i < 12; i++) {
        words[i] = key[12 + i] ^ (i == 0 ? counter : 0);
    }
    for (size_t i = 0; i < 8; i++) {
        output[i] = key[24 + i];
    }
    for (unsigned round = 1; round <= 32; round++) {
        sum += 0x9E3779B9;
        for (size_t i = 0; i < 12; i++) {
            uint32_t previous = words[(i + 11) % 12];
            words[i] += ((previous ^ key[i]) + sum) ^ rotate_left(previous, rotations[i % 4]);
        }
        for (size_t i = 0; round % 16 == 0 && i < 8; i++) {
            output[i] ^= words[4 + i];
        }
    }
}

/* A byte from each word of a block, last word first. */
int randombytes(uint8_t *output, size_t length) {
    static uint32_t block[8], blocks, unread;
    for (size_t i = 0; i < length; i++) {
        if (unread == 0) {
            surf(block, ++blocks);
            unread = 8;
        }
        output[i] = (uint8_t)block[--unread];
    }
    return 0;
}
