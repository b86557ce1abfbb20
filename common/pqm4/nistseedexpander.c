#include "nistseedexpander.h"

#include <string.h>

static void store_be32(uint8_t bytes[4], uint32_t value) {
    for (size_t i = 0; i < 4; i++) {
        bytes[3 - i] = (uint8_t)(value >> 8 * i);
    }
}

int seedexpander_init(AES_XOF_struct *state, const uint8_t *seed, const uint8_t *diversifier,
                      size_t limit) {
    if (limit != (uint32_t)limit) {
        return RNG_BAD_MAXLEN;
    }
    aes256_ecb_keyexp(&state->cipher, seed);
    memcpy(state->counter, diversifier, 8);
    store_be32(state->counter + 8, (uint32_t)limit);
    state->drawn = 0;
    state->limit = (uint32_t)limit;
    return RNG_SUCCESS;
}

int seedexpander(AES_XOF_struct *state, uint8_t *output, size_t length) {
    if (output == NULL) {
        return RNG_BAD_OUTBUF;
    }
    if (length >= state->limit - state->drawn) {
        return RNG_BAD_REQ_LEN;
    }
    for (size_t i = 0; i < length; i++, state->drawn++) {
        if (state->drawn % AES_BLOCKBYTES == 0) {
            store_be32(state->counter + AESCTR_NONCEBYTES, state->drawn / AES_BLOCKBYTES);
            aes256_ecb(state->block, state->counter, 1, &state->cipher);
        }
        output[i] = state->block[state->drawn % AES_BLOCKBYTES];
    }
    return RNG_SUCCESS;
}
