#include "mldsa_packing.h"

void mldsa_unpack_response(int32_t *poly, const uint8_t *bytes) {
    mldsa_unpack(poly, bytes, MLDSA_Z_BITS, MLDSA_GAMMA1, 1);
}

void mldsa_absorb_high_bits(struct sponge *sponge, const int32_t w[MLDSA_N],
                            uint8_t room[MLDSA_BYTES(W1)]) {
    ROLLED
    for (size_t group = 0; group < MLDSA_N / 8; group++) {
        struct mldsa_bit_writer to = {room + group * MLDSA_W1_BITS, 0, 0};
        FLATTENED
        for (size_t i = 0; i < 8; i++) {
            mldsa_put(&to, mldsa_high_bits(w[8 * group + i]), MLDSA_W1_BITS);
        }
    }
    sponge_absorb(sponge, room, MLDSA_BYTES(W1));
}
