#include "sha2_blocks.h"

typedef uint32_t word;
#define ROUNDS 64
#define BIG_0 2, 13, 22
#define BIG_1 6, 11, 25
#define SMALL_0 7, 18, 3
#define SMALL_1 17, 19, 10

#define constants sigm4_sha256_constants

#include "sha2_compress.h"

void sigm4_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        compress(state, blocks + i * SHA256_BLOCK);
    }
}
