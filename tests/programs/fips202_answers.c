/* Prints what each way into fips202.h gives for the bytes 0, 1, 2, ... */
#include <stdbool.h>
#include <string.h>

#include "fips202.h"
#include "hal.h"
#include "keccakf1600.h"
#include "sendfn.h"

#define PIECE 13
static uint8_t input[400], output[400];

static void show(size_t length) {
    send_hex(output, length);
    hal_send_str("");
}

#define ABSORB_IN_PIECES(X)                                                                        \
    X##incctx state, copy;                                                                         \
    X##_inc_init(&state);                                                                          \
    for (size_t at = 0; at < length; at += PIECE) {                                                \
        X##_inc_absorb(&state, input + at, length - at < PIECE ? length - at : PIECE);             \
    }                                                                                              \
    X##_inc_ctx_clone(&copy, &state);                                                              \
    X##_inc_ctx_release(&state)

#define SHA3(X, bytes)                                                                             \
    {                                                                                              \
        X(output, input, length);                                                                  \
        show(bytes);                                                                               \
        ABSORB_IN_PIECES(X);                                                                       \
        X##_inc_finalize(output, &copy);                                                           \
        show(bytes);                                                                               \
    }

#define SHAKE(X, rate)                                                                             \
    {                                                                                              \
        X##ctx whole, clone;                                                                       \
        X(output, 2 * rate, input, length);                                                        \
        show(2 * rate);                                                                            \
        ABSORB_IN_PIECES(X);                                                                       \
        X##_inc_finalize(&copy);                                                                   \
        for (size_t at = 0; at < 2 * rate; at += PIECE) {                                          \
            X##_inc_squeeze(output + at, PIECE, &copy);                                            \
        }                                                                                          \
        show(2 * rate);                                                                            \
        X##_absorb(&whole, input, length);                                                         \
        X##_squeezeblocks(output, 1, &whole);                                                      \
        X##_ctx_clone(&clone, &whole);                                                             \
        X##_ctx_release(&whole);                                                                   \
        X##_squeezeblocks(output + rate, 1, &clone);                                               \
        show(2 * rate);                                                                            \
        c##X##_simple(output, 2 * rate, 0x1234, input, length);                                    \
        show(2 * rate);                                                                            \
        c##X##_simple_absorb(&whole, 0x1234, input, length);                                       \
        c##X##_simple_squeezeblocks(output, 2, &whole);                                            \
        show(2 * rate);                                                                            \
    }

static void shake128_by_hand(size_t length) {
    uint64_t state[25] = {0};
    size_t done = 0;
    for (; length - done >= SHAKE128_RATE; done += SHAKE128_RATE) {
        KeccakF1600_StateXORBytes(state, input + done, 0, SHAKE128_RATE);
        KeccakF1600_StatePermute(state);
    }
    KeccakF1600_StateXORBytes(state, input + done, 0, length - done);
    KeccakF1600_StateXORBytes(state, (const uint8_t *)"\x1F", length - done, 1);
    KeccakF1600_StateXORBytes(state, (const uint8_t *)"\x80", SHAKE128_RATE - 1, 1);
    KeccakF1600_StatePermute(state);
    KeccakF1600_StateExtractBytes(state, output, 3, 30);
    show(30);
}

/* As pqm4's CROSS, which starts from zeros, and its AIMer, which skips bytes by the last word. */
static bool keeps_its_count_as_pqm4_does(void) {
    shake128incctx state = {{0}};
    shake128(output, 2 * SHAKE128_RATE, input, 9);
    shake128_inc_absorb(&state, input, 9);
    const bool has_absorbed = state.ctx[25] == 9;
    shake128_inc_finalize(&state);
    const bool has_none_left = state.ctx[25] == 0;
    KeccakF1600_StatePermute(state.ctx);
    state.ctx[25] = SHAKE128_RATE - 100;
    uint8_t rest[100];
    shake128_inc_squeeze(rest, sizeof rest, &state);
    return has_absorbed && has_none_left && state.ctx[25] == 2 * SHAKE128_RATE - 200 &&
           memcmp(rest, output + 100, sizeof rest) == 0;
}

static void shake256_whole(size_t length) {
    uint8_t padded[sizeof input + SPONGE_PADDING_BYTES];
    struct sponge sponge;
    for (size_t i = 0; i < sizeof padded; i++) {
        padded[i] = (uint8_t)i;
    }
    struct sponge_params params;
    uint64_t prefix[1];
    size_t lanes = length >= 8 && length % 2;
    sponge_prepare(&params, &sponge, SHAKE256_RATE, SPONGE_SHAKE);
    sponge_prepare_prefix(prefix, &sponge, padded, 1);
    sponge_absorb_whole(&sponge, &params, prefix, lanes, padded + 8 * lanes, length - 8 * lanes);
    sponge_squeeze(&sponge, output, 30);
    show(30);
}

int main(void) {
    static const size_t lengths[] = {LENGTHS};
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    for (size_t i = 0; i < sizeof input; i++) {
        input[i] = (uint8_t)i;
    }
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        size_t length = lengths[i];
        SHA3(sha3_256, 32);
        SHA3(sha3_384, 48);
        SHA3(sha3_512, 64);
        SHAKE(shake128, SHAKE128_RATE);
        SHAKE(shake256, SHAKE256_RATE);
        shake128_by_hand(length);
        shake256_whole(length);
    }
    hal_send_str(keeps_its_count_as_pqm4_does() ? "#" : "ERROR count");
}
