/* cSHAKE of SP 800-185 under pqm4's names. With no name and no customisation, the one-call form is
 * SHAKE, as the standard says. The incremental form must be given one or the other. */
#ifndef SP800_185_H
#define SP800_185_H

#include "fips202.h"

#define SP800_185_CSHAKE(X)                                                                        \
    void c##X##_inc_init(X##incctx *state, const uint8_t *name, size_t name_length,                \
                         const uint8_t *custom, size_t custom_length);                             \
    void c##X##_inc_finalize(X##incctx *state);                                                    \
    void c##X(uint8_t *output, size_t output_length, const uint8_t *name, size_t name_length,      \
              const uint8_t *custom, size_t custom_length, const uint8_t *input, size_t length)

SP800_185_CSHAKE(shake128);
SP800_185_CSHAKE(shake256);

#define cshake128_inc_absorb shake128_inc_absorb
#define cshake128_inc_squeeze shake128_inc_squeeze
#define cshake128_inc_ctx_clone shake128_inc_ctx_clone
#define cshake128_inc_ctx_release shake128_inc_ctx_release
#define cshake256_inc_absorb shake256_inc_absorb
#define cshake256_inc_squeeze shake256_inc_squeeze
#define cshake256_inc_ctx_clone shake256_inc_ctx_clone
#define cshake256_inc_ctx_release shake256_inc_ctx_release

#endif
