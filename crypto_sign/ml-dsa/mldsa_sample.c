#include "mldsa_sample.h"

void mldsa_begin_hash(struct sponge *sponge, const uint8_t *input, size_t length) {
    sponge_init(sponge, SHAKE256_RATE);
    sponge_absorb(sponge, input, length);
}

void mldsa_end_hash(uint8_t *output, size_t length, struct sponge *sponge) {
    sponge_finish(sponge, SPONGE_SHAKE);
    sponge_squeeze(sponge, output, length);
}

void mldsa_sample_challenge(int32_t challenge[MLDSA_N], int32_t scale,
                            const uint8_t commitment[MLDSA_COMMITMENT_BYTES],
                            struct sponge *stream) {
    /* The signs and four such lots of places fill a block. */
    _Alignas(4) uint8_t signs[8], places[4 * KECCAK_LANE_BYTES] = {0};
    memset(challenge, 0, MLDSA_POLY_BYTES);
    mldsa_begin_hash(stream, commitment, MLDSA_COMMITMENT_BYTES);
    mldsa_end_hash(signs, sizeof signs, stream);
    for (size_t done = 0, read = 0; done < MLDSA_WEIGHT; read++) {
        if (read % sizeof places == 0) {
            sponge_squeeze(stream, places, sizeof places);
        }
        const size_t last = MLDSA_N - MLDSA_WEIGHT + done, place = places[read % sizeof places];
        if (place <= last) {
            challenge[last] = challenge[place];
            challenge[place] = signs[done / 8] >> done % 8 & 1 ? -scale : scale;
            done++;
        }
    }
}
