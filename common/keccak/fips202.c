#include "fips202.h"

#include "bytes.h"
#include "hash_timer.h"
#include "inlining.h"
#include "unaligned.h"

static void absorb_all(struct sponge *sponge, size_t rate, enum sponge_suffix suffix,
                       const uint8_t *input, size_t length) {
    sponge_init(sponge, rate);
    sponge_absorb(sponge, input, length);
    sponge_finish(sponge, suffix);
}

/* SP 800-185, section 3.3: the first block is bytepad(encode("") || encode(custom), rate). */
static void absorb_all_custom(struct sponge *sponge, size_t rate, uint16_t custom,
                              const uint8_t *input, size_t length) {
    uint8_t block[SHAKE128_RATE] = {1, (uint8_t)rate, 1, 0, 1, 16};
    store_le16(block + 6, custom);
    sponge_init(sponge, rate);
    sponge_absorb(sponge, block, rate);
    sponge_absorb(sponge, input, length);
    sponge_finish(sponge, SPONGE_CSHAKE);
}

static void squeeze_blocks(struct keccak_state *state, size_t rate, uint8_t *output,
                           size_t blocks) {
    HASH_TIMER_START;
    for (size_t block = 0; block < blocks; block++) {
        keccak_permute(state);
        keccak_extract_lanes(state, 0, output + block * rate, rate / KECCAK_LANE_BYTES);
    }
    HASH_TIMER_STOP;
}

/* `left` is what remains of the block. Samplers ask for a few bytes at a time, so whatever takes
 * one extraction has a short way. */
static ALWAYS_INLINE size_t squeeze_more(struct sponge *sponge, size_t rate, size_t left,
                                         uint8_t *output, size_t length) {
    _Alignas(4) uint8_t lanes[3 * KECCAK_LANE_BYTES];
    const size_t position = rate - left, first = position / KECCAK_LANE_BYTES,
                 offset = position % KECCAK_LANE_BYTES;
    const bool is_whole = (offset | length % KECCAK_LANE_BYTES) == 0;
    if (length - 1 >= left || (!is_whole && offset + length > sizeof lanes)) {
        sponge_squeeze(fips202_resume(sponge, rate, position), output, length);
        return rate - sponge->position;
    }
    HASH_TIMER_START;
    if (is_whole) {
        keccak_extract_lanes(&sponge->state, first, output, length / KECCAK_LANE_BYTES);
    } else {
        keccak_extract_lanes(&sponge->state, first, lanes,
                             (offset + length - 1) / KECCAK_LANE_BYTES + 1);
        for (size_t i = 0; i < length; i++) {
            ((unmerged_byte *)output)[i] = lanes[offset + i];
        }
    }
    HASH_TIMER_STOP;
    return left - length;
}

/* clang-format off */
#define DEFINE_INCREMENTAL(X, rate)                                                                \
    void X##_inc_init(X##incctx *state) { sponge_init(&state->sponge, 0); }                        \
    void X##_inc_absorb(X##incctx *state, const uint8_t *input, size_t length) {                   \
        sponge_absorb(fips202_resume(&state->sponge, rate, state->FIPS202_COUNT), input, length);  \
        state->FIPS202_COUNT = state->sponge.position;                                             \
    }                                                                                              \
    void X##_inc_ctx_clone(X##incctx *copy, const X##incctx *state) { *copy = *state; }            \
    void X##_inc_ctx_release(X##incctx *state) { (void)state; }

#define DEFINE_SHA3(X, rate)                                                                       \
    DEFINE_INCREMENTAL(X, rate)                                                                    \
    void X##_inc_finalize(uint8_t *digest, X##incctx *state) {                                     \
        sponge_finish(fips202_resume(&state->sponge, rate, state->FIPS202_COUNT), SPONGE_SHA3);    \
        sponge_squeeze(&state->sponge, digest, (sizeof(struct keccak_state) - (rate)) / 2);        \
    }                                                                                              \
    void X(uint8_t *digest, const uint8_t *input, size_t length) {                                 \
        X##incctx state;                                                                           \
        X##_inc_init(&state);                                                                      \
        X##_inc_absorb(&state, input, length);                                                     \
        X##_inc_finalize(digest, &state);                                                          \
    }

#define DEFINE_SHAKE(X, rate)                                                                      \
    DEFINE_INCREMENTAL(X, rate)                                                                    \
    void X##_inc_finalize(X##incctx *state) {                                                      \
        sponge_finish(fips202_resume(&state->sponge, rate, state->FIPS202_COUNT), SPONGE_SHAKE);   \
        state->FIPS202_COUNT = 0;                                                                  \
    }                                                                                              \
    void X##_inc_squeeze(uint8_t *output, size_t length, X##incctx *state) {                       \
        state->FIPS202_COUNT =                                                                     \
            squeeze_more(&state->sponge, rate, state->FIPS202_COUNT, output, length);              \
    }                                                                                              \
    void X##_absorb(X##ctx *state, const uint8_t *input, size_t length) {                          \
        struct sponge sponge;                                                                      \
        absorb_all(&sponge, rate, SPONGE_SHAKE, input, length);                                    \
        state->keccak = sponge.state;                                                              \
    }                                                                                              \
    void X##_squeezeblocks(uint8_t *output, size_t blocks, X##ctx *state) {                        \
        squeeze_blocks(&state->keccak, rate, output, blocks);                                      \
    }                                                                                              \
    void X##_ctx_clone(X##ctx *copy, const X##ctx *state) { *copy = *state; }                      \
    void X##_ctx_release(X##ctx *state) { (void)state; }                                           \
    void X(uint8_t *output, size_t output_length, const uint8_t *input, size_t length) {           \
        struct sponge sponge;                                                                      \
        absorb_all(&sponge, rate, SPONGE_SHAKE, input, length);                                    \
        sponge_squeeze(&sponge, output, output_length);                                            \
    }                                                                                              \
    void c##X##_simple_absorb(X##ctx *state, uint16_t custom, const uint8_t *input,                \
                              size_t length) {                                                     \
        struct sponge sponge;                                                                      \
        absorb_all_custom(&sponge, rate, custom, input, length);                                   \
        state->keccak = sponge.state;                                                              \
    }                                                                                              \
    void c##X##_simple_squeezeblocks(uint8_t *output, size_t blocks, X##ctx *state) {              \
        squeeze_blocks(&state->keccak, rate, output, blocks);                                      \
    }                                                                                              \
    void c##X##_simple(uint8_t *output, size_t output_length, uint16_t custom,                     \
                       const uint8_t *input, size_t length) {                                      \
        struct sponge sponge;                                                                      \
        absorb_all_custom(&sponge, rate, custom, input, length);                                   \
        sponge_squeeze(&sponge, output, output_length);                                            \
    }

DEFINE_SHA3(sha3_256, SHA3_256_RATE)
DEFINE_SHA3(sha3_384, SHA3_384_RATE)
DEFINE_SHA3(sha3_512, SHA3_512_RATE)
DEFINE_SHAKE(shake128, SHAKE128_RATE)
DEFINE_SHAKE(shake256, SHAKE256_RATE)
