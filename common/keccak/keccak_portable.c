/* Keccak-f[1600] in C11, for either byte order. */
#include "bytes.h"

typedef uint64_t keccak_lane;
#include "keccak_rounds.h"

void keccak_permute(struct keccak_state *state) {
    all_rounds(state->lanes);
}

void keccak_permute_partly(struct keccak_state *state, size_t count) {
    (void)count;
    keccak_permute(state);
}

void keccak_start(struct keccak_state *state, const uint64_t *lanes, size_t count) {
    *state = (struct keccak_state){{0}};
    for (size_t i = 0; i < count; i++) {
        state->lanes[i] = lanes[i];
    }
}

void keccak_xor_lanes(struct keccak_state *state, size_t first, const uint8_t *bytes,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        state->lanes[first + i] ^= load_le64(bytes + KECCAK_LANE_BYTES * i);
    }
}

void keccak_extract_lanes(const struct keccak_state *state, size_t first, uint8_t *bytes,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        store_le64(bytes + KECCAK_LANE_BYTES * i, state->lanes[first + i]);
    }
}

void keccak_xor_state(struct keccak_state *state, size_t first, const struct keccak_state *other,
                      size_t other_first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        state->lanes[first + i] ^= other->lanes[other_first + i];
    }
}
