/* The compression functions of FIPS 180-4, over whole blocks at any alignment. */
#ifndef SIGM4_SHA2_BLOCKS_H
#define SIGM4_SHA2_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

#define SHA256_BLOCK 64
#define SHA512_BLOCK 128

#ifdef __GNUC__ /* so that position-independent code needs no table of addresses */
#pragma GCC visibility push(hidden)
#endif
extern const uint32_t sigm4_sha256_constants[64];
extern const uint64_t sigm4_sha512_constants[80];
#ifdef __GNUC__
#pragma GCC visibility pop
#endif

void sigm4_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count);
void sigm4_sha512_blocks(uint64_t state[8], const uint8_t *blocks, size_t count);

#endif
