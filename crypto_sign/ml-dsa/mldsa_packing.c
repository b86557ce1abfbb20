#include "mldsa_packing.h"

void mldsa_transform_t1(int32_t poly[MLDSA_N], const uint8_t *pk, size_t row) {
    mldsa_unpack(poly, pk + MLDSA_AT_T1(row), MLDSA_T1_BITS, 0, -1);
    mldsa_ntt(poly);
}

void mldsa_absorb_high_bits(struct sponge *sponge, const int32_t w[MLDSA_N],
                            uint8_t room[MLDSA_BYTES(W1)]) {
    uint8_t *bytes = room;
    ROLLED
    for (const int32_t *end = w + MLDSA_N; w != end; w += MLDSA_RUN) {
        struct mldsa_word_writer to = {bytes, 0, 0};
        FLATTENED
        for (size_t i = 0; i < MLDSA_RUN; i++) {
            /* Or gcc would take three instructions to mask it and put it in its place. */
            mldsa_write(&to, opaque(mldsa_high_bits(w[i])), MLDSA_W1_BITS);
        }
        bytes = to.bytes;
    }
    sponge_absorb(sponge, room, MLDSA_BYTES(W1));
}
