#include "sp800-185.h"

/* left_encode: how many bytes the number has, and then those, the highest first. */
static size_t absorb_number(struct sponge *sponge, uint64_t number) {
    uint8_t bytes[9], *start = bytes + sizeof bytes;
    do {
        *--start = (uint8_t)number;
    } while ((number >>= 8) != 0);
    const size_t length = (size_t)(bytes + sizeof bytes - start);
    start[-1] = (uint8_t)length;
    sponge_absorb(sponge, start - 1, length + 1);
    return length + 1;
}

static size_t absorb_string(struct sponge *sponge, const uint8_t *string, size_t length) {
    const size_t header = absorb_number(sponge, 8 * (uint64_t)length);
    if (length > 0) {
        sponge_absorb(sponge, string, length);
    }
    return header + length;
}

static void begin(struct sponge *sponge, size_t rate, const uint8_t *name, size_t name_length,
                  const uint8_t *custom, size_t custom_length) {
    static const uint8_t zeros[SHAKE128_RATE];
    sponge_init(sponge, rate);
    size_t length = absorb_number(sponge, rate);
    length += absorb_string(sponge, name, name_length);
    length += absorb_string(sponge, custom, custom_length);
    sponge_absorb(sponge, zeros, (rate - length % rate) % rate);
}

#define DEFINE_CSHAKE(X, rate)                                                                     \
    void c##X##_inc_init(X##incctx *state, const uint8_t *name, size_t name_length,                \
                         const uint8_t *custom, size_t custom_length) {                            \
        begin(&state->sponge, rate, name, name_length, custom, custom_length);                     \
        state->FIPS202_COUNT = 0;                                                                  \
    }                                                                                              \
    void c##X##_inc_finalize(X##incctx *state) {                                                   \
        sponge_finish(fips202_resume(&state->sponge, rate, state->FIPS202_COUNT), SPONGE_CSHAKE);  \
        state->FIPS202_COUNT = 0;                                                                  \
    }                                                                                              \
    void c##X(uint8_t *output, size_t output_length, const uint8_t *name, size_t name_length,      \
              const uint8_t *custom, size_t custom_length, const uint8_t *input, size_t length) {  \
        X##incctx state;                                                                           \
        if (name_length == 0 && custom_length == 0) {                                              \
            X(output, output_length, input, length);                                               \
            return;                                                                                \
        }                                                                                          \
        c##X##_inc_init(&state, name, name_length, custom, custom_length);                         \
        X##_inc_absorb(&state, input, length);                                                     \
        c##X##_inc_finalize(&state);                                                               \
        X##_inc_squeeze(output, output_length, &state);                                            \
    }

DEFINE_CSHAKE(shake128, SHAKE128_RATE)
DEFINE_CSHAKE(shake256, SHAKE256_RATE)
