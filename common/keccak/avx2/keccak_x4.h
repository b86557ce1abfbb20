/* Four sponges at once, for x86-64 with AVX2. */
#ifndef SIGM4_KECCAK_X4_H
#define SIGM4_KECCAK_X4_H

#include "sponge.h"

#define shake128_x4_begin SIGM4_NAME(shake128_x4_begin)
#define shake128_x4_next SIGM4_NAME(shake128_x4_next)

typedef uint64_t keccak_x4_lane __attribute__((vector_size(32)));

struct keccak_x4 {
    keccak_x4_lane lanes[KECCAK_LANES];
};

/* The four inputs follow each other. They have one length, which is below SHAKE128_RATE. */
void shake128_x4_begin(struct keccak_x4 *state, const uint8_t *inputs, size_t length);

/* Squeezes a block of each, to places `stride` bytes apart. */
void shake128_x4_next(struct keccak_x4 *state, uint8_t *blocks, size_t stride);

#endif
