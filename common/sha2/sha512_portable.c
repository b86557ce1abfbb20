#include "sha2_blocks.h"

typedef uint64_t word;
#define ROUNDS 80
#define constants sigm4_sha512_constants
#define BIG_0 28, 34, 39
#define BIG_1 14, 18, 41
#define SMALL_0 1, 8, 7
#define SMALL_1 19, 61, 6

#include "sha2_compress.h"

void sigm4_sha512_blocks(uint64_t state[8], const uint8_t *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        compress(state, blocks + i * SHA512_BLOCK);
    }
}
