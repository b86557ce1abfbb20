/* SHA-3, SHAKE and cSHAKE under pqm4's names, for implementation folders written against them. */
#ifndef FIPS202_H
#define FIPS202_H

#include <stddef.h>
#include <stdint.h>

#include "sponge.h"

/* Between calls, the word behind the lanes is as in pqm4, since some folders use it, or take a
 * state of zeros for a new one. It counts the bytes that are absorbed into this block, or else
 * those that are left to squeeze from it. */
#define FIPS202_COUNT ctx[KECCAK_LANES]

static inline struct sponge *fips202_resume(struct sponge *sponge, size_t rate, uint64_t position) {
    sponge->rate = (uint32_t)rate;
    sponge->position = (uint32_t)position;
    return sponge;
}

#define FIPS202_INCREMENTAL(X)                                                                     \
    typedef union {                                                                                \
        uint64_t ctx[26];                                                                          \
        struct sponge sponge;                                                                      \
    } X##incctx;                                                                                   \
    void X##_inc_init(X##incctx *state);                                                           \
    void X##_inc_absorb(X##incctx *state, const uint8_t *input, size_t length);                    \
    void X##_inc_ctx_clone(X##incctx *copy, const X##incctx *state);                               \
    void X##_inc_ctx_release(X##incctx *state)

#define FIPS202_SHA3(X)                                                                            \
    FIPS202_INCREMENTAL(X);                                                                        \
    void X##_inc_finalize(uint8_t *digest, X##incctx *state);                                      \
    void X(uint8_t *digest, const uint8_t *input, size_t length)

/* X_absorb takes the whole input. The "simple" cSHAKE has no function name and two bytes of
 * customisation, low byte first. */
#define FIPS202_SHAKE(X)                                                                           \
    FIPS202_INCREMENTAL(X);                                                                        \
    typedef union {                                                                                \
        uint64_t ctx[25];                                                                          \
        struct keccak_state keccak;                                                                \
    } X##ctx;                                                                                      \
    void X##_inc_finalize(X##incctx *state);                                                       \
    void X##_inc_squeeze(uint8_t *output, size_t length, X##incctx *state);                        \
    void X##_absorb(X##ctx *state, const uint8_t *input, size_t length);                           \
    void X##_squeezeblocks(uint8_t *output, size_t blocks, X##ctx *state);                         \
    void X##_ctx_clone(X##ctx *copy, const X##ctx *state);                                         \
    void X##_ctx_release(X##ctx *state);                                                           \
    void X(uint8_t *output, size_t output_length, const uint8_t *input, size_t length);            \
    void c##X##_simple_absorb(X##ctx *state, uint16_t custom, const uint8_t *input,                \
                              size_t length);                                                      \
    void c##X##_simple_squeezeblocks(uint8_t *output, size_t blocks, X##ctx *state);               \
    void c##X##_simple(uint8_t *output, size_t output_length, uint16_t custom,                     \
                       const uint8_t *input, size_t length)

FIPS202_SHA3(sha3_256);
FIPS202_SHA3(sha3_384);
FIPS202_SHA3(sha3_512);
FIPS202_SHAKE(shake128);
FIPS202_SHAKE(shake256);

#endif
