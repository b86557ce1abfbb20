#include <immintrin.h>

#include "bytes.h"
#include "keccak_x4.h"

typedef keccak_x4_lane keccak_lane;
#include "keccak_rounds.h"

#define RATE_LANES (SHAKE128_RATE / KECCAK_LANE_BYTES)

void shake128_x4_begin(struct keccak_x4 *state, const uint8_t *inputs, size_t length) {
    memset(state, 0, sizeof *state);
    for (size_t way = 0; way < 4; way++) {
        uint8_t block[SHAKE128_RATE] = {0};
        memcpy(block, inputs + way * length, length);
        block[length] = SPONGE_SHAKE;
        block[SHAKE128_RATE - 1] |= 0x80;
        for (size_t i = 0; i < RATE_LANES; i++) {
            state->lanes[i][way] = load_le64(block + KECCAK_LANE_BYTES * i);
        }
    }
}

/* Two lanes at a time are sorted out by sponge. */
void shake128_x4_next(struct keccak_x4 *state, uint8_t *blocks, size_t stride) {
    all_rounds(state->lanes);
    for (size_t i = 0; i + 1 < RATE_LANES; i += 2, blocks += 2 * KECCAK_LANE_BYTES) {
        __m256i first = (__m256i)state->lanes[i], second = (__m256i)state->lanes[i + 1];
        _mm256_storeu2_m128i((void *)(blocks + 2 * stride), (void *)blocks,
                             _mm256_unpacklo_epi64(first, second));
        _mm256_storeu2_m128i((void *)(blocks + 3 * stride), (void *)(blocks + stride),
                             _mm256_unpackhi_epi64(first, second));
    }
    for (size_t way = 0; way < 4; way++) {
        store_le64(blocks + way * stride, state->lanes[RATE_LANES - 1][way]);
    }
}
