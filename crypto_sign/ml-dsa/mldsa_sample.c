#include "mldsa_sample.h"

#include "hash_timer.h"

#define BLOCK_LANES (SHAKE128_RATE / KECCAK_LANE_BYTES)

void mldsa_begin_hash(struct sponge *sponge, const uint8_t *input, size_t length) {
    sponge_init(sponge, SHAKE256_RATE);
    sponge_absorb(sponge, input, length);
}

void mldsa_end_hash(uint8_t *output, size_t length, struct sponge *sponge) {
    sponge_finish(sponge, SPONGE_SHAKE);
    sponge_squeeze(sponge, output, length);
}

/* The input is short and has one length, so its padding is written out. */
static void open_entry(struct keccak_state *state, const uint8_t *rho, size_t row, size_t column) {
    static const _Alignas(4) uint8_t closing[KECCAK_LANE_BYTES] = {[KECCAK_LANE_BYTES - 1] = 0x80};
    _Alignas(4) uint8_t place[KECCAK_LANE_BYTES];
    store_le64(place, (uint32_t)(column | row << 8) | (uint32_t)SPONGE_SHAKE << 16);
    HASH_TIMER_START;
    keccak_start(state, NULL, 0);
    keccak_xor_lanes(state, 0, rho, MLDSA_SEED_BYTES / KECCAK_LANE_BYTES);
    keccak_xor_lanes(state, MLDSA_SEED_BYTES / KECCAK_LANE_BYTES, place, 1);
    keccak_xor_lanes(state, BLOCK_LANES - 1, closing, 1);
    HASH_TIMER_STOP;
}

void mldsa_add_matrix_entry(int32_t sum[MLDSA_WORDS(1)], const int32_t factor[MLDSA_WORDS(1)],
                            const uint8_t rho[MLDSA_SEED_BYTES], size_t row, size_t column,
                            struct sponge *stream) {
    struct keccak_state *state = &stream->state;
    open_entry(state, rho, row, column);
    for (size_t done = 0, left = 0; done < MLDSA_N;) { /* the groups that are left of a block */
        if (left == 0) {
            HASH_TIMER_START;
            keccak_permute(state);
            HASH_TIMER_STOP;
            left = BLOCK_LANES / MLDSA_GROUP_LANES;
        }
        const size_t wanted = (MLDSA_N - done + MLDSA_GROUP - 1) / MLDSA_GROUP,
                     groups = wanted < left ? wanted : left,
                     first = BLOCK_LANES - MLDSA_GROUP_LANES * left;
        done = (size_t)(mldsa_add_sampled(sum + done, factor + done, state, first, groups) - sum);
        left -= groups;
    }
}

void mldsa_sample_challenge(int32_t challenge[MLDSA_N],
                            const uint8_t commitment[MLDSA_COMMITMENT_BYTES],
                            struct sponge *stream) {
    _Alignas(4) uint8_t signs[8], places[KECCAK_LANE_BYTES] = {0};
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
            challenge[place] = 1 - 2 * (signs[done / 8] >> done % 8 & 1);
            done++;
        }
    }
    mldsa_ntt(challenge);
}
