#include "randombytes.h"

uint64_t seeded_state = SEED;

int randombytes(uint8_t *output, size_t length) {
    for (size_t i = 0; i < length; i++) {
        seeded_state = seeded_state * 6364136223846793005u + 1442695040888963407u;
        output[i] = (uint8_t)(seeded_state >> 56);
    }
    return 0;
}
