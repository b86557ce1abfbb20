/* Keccak-f[1600] in C11, for either byte order. Lane (x, y) is lanes[x + 5y]. */
#include "bytes.h"
#include "keccak.h"

#define ROUNDS 24

/* FIPS 202, algorithms 5 and 6 */
static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808A, 0x8000000080008000,
    0x000000000000808B, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008A, 0x0000000000000088, 0x0000000080008009, 0x000000008000000A,
    0x000000008000808B, 0x800000000000008B, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800A, 0x800000008000000A,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static inline uint64_t rotate_left(uint64_t lane, unsigned bits) {
    return lane << bits | lane >> (-bits & 63);
}

static inline void chi(uint64_t plane[5], uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                       uint64_t e) {
    plane[0] = a ^ (~b & c);
    plane[1] = b ^ (~c & d);
    plane[2] = c ^ (~d & e);
    plane[3] = d ^ (~e & a);
    plane[4] = e ^ (~a & b);
}

#define PARITY(x) (in[x] ^ in[(x) + 5] ^ in[(x) + 10] ^ in[(x) + 15] ^ in[(x) + 20])
/* Lane (x, y) after theta and rho. Where it stands in the calls of chi is pi. */
#define MOVED(x, y, rho) rotate_left(in[(x) + 5 * (y)] ^ d[x], rho)

static void one_round(uint64_t *restrict out, const uint64_t *restrict in, uint64_t constant) {
    const uint64_t c[5] = {PARITY(0), PARITY(1), PARITY(2), PARITY(3), PARITY(4)};
    const uint64_t d[5] = {
        c[4] ^ rotate_left(c[1], 1), c[0] ^ rotate_left(c[2], 1), c[1] ^ rotate_left(c[3], 1),
        c[2] ^ rotate_left(c[4], 1), c[3] ^ rotate_left(c[0], 1),
    };
    chi(out + 0, MOVED(0, 0, 0), MOVED(1, 1, 44), MOVED(2, 2, 43), MOVED(3, 3, 21),
        MOVED(4, 4, 14));
    chi(out + 5, MOVED(3, 0, 28), MOVED(4, 1, 20), MOVED(0, 2, 3), MOVED(1, 3, 45),
        MOVED(2, 4, 61));
    chi(out + 10, MOVED(1, 0, 1), MOVED(2, 1, 6), MOVED(3, 2, 25), MOVED(4, 3, 8), MOVED(0, 4, 18));
    chi(out + 15, MOVED(4, 0, 27), MOVED(0, 1, 36), MOVED(1, 2, 10), MOVED(2, 3, 15),
        MOVED(3, 4, 56));
    chi(out + 20, MOVED(2, 0, 62), MOVED(3, 1, 55), MOVED(4, 2, 39), MOVED(0, 3, 41),
        MOVED(1, 4, 2));
    out[0] ^= constant;
}

void keccak_permute(struct keccak_state *state) {
    uint64_t between[KECCAK_LANES];
    for (size_t round = 0; round < ROUNDS; round += 2) {
        one_round(between, state->lanes, round_constants[round]);
        one_round(state->lanes, between, round_constants[round + 1]);
    }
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
