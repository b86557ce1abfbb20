/* SHA-2 under pqm4's names, for implementation folders written against them. X_inc_blocks takes
 * whole blocks, of 64 bytes up to SHA-256 and of 128 above, and X_inc_finalize any length. */
#ifndef SHA2_H
#define SHA2_H

#include <stddef.h>
#include <stdint.h>

#define SHA2_FUNCTIONS(X, word)                                                                    \
    typedef union {                                                                                \
        uint8_t ctx[8 * sizeof(word) + 8];                                                         \
        struct {                                                                                   \
            word words[8];                                                                         \
            uint64_t length;                                                                       \
        } so_far;                                                                                  \
    } X##ctx;                                                                                      \
    void X##_inc_init(X##ctx *state);                                                              \
    void X##_inc_blocks(X##ctx *state, const uint8_t *blocks, size_t count);                       \
    void X##_inc_finalize(uint8_t *digest, X##ctx *state, const uint8_t *input, size_t length);    \
    void X##_inc_ctx_clone(X##ctx *copy, const X##ctx *state);                                     \
    void X##_inc_ctx_release(X##ctx *state);                                                       \
    void X(uint8_t *digest, const uint8_t *input, size_t length)

SHA2_FUNCTIONS(sha224, uint32_t);
SHA2_FUNCTIONS(sha256, uint32_t);
SHA2_FUNCTIONS(sha384, uint64_t);
SHA2_FUNCTIONS(sha512, uint64_t);

#endif
