/* The rounds of Keccak-f[1600], on the type keccak_lane that the including file defines: a 64-bit
 * word, or a vector of them. Lane (x, y) is lanes[x + 5y]. */
#include "inlining.h"
#include "keccak.h"

#define ROUNDS 24

/* Without optimisation, inlined copies share no stack, and would take 5 kB that nothing wipes. */
#ifdef __OPTIMIZE__
#define ROUND_INLINE ALWAYS_INLINE
#else
#define ROUND_INLINE inline
#endif

/* FIPS 202, algorithms 5 and 6 */
static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808A, 0x8000000080008000,
    0x000000000000808B, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008A, 0x0000000000000088, 0x0000000080008009, 0x000000008000000A,
    0x000000008000808B, 0x800000000000008B, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800A, 0x800000008000000A,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

#ifndef KECCAK_HAS_ROTATE_LEFT
static ROUND_INLINE keccak_lane rotate_left(keccak_lane lane, unsigned bits) {
    return lane << bits | lane >> (-bits & 63);
}
#endif

/* Plane y of the result. The next round's column parities are summed while it is in registers. */
static ROUND_INLINE void chi(keccak_lane *out, keccak_lane parities[5], size_t y, uint64_t iota,
                             keccak_lane a, keccak_lane b, keccak_lane c, keccak_lane d,
                             keccak_lane e) {
    const keccak_lane plane[5] = {a ^ (~b & c) ^ iota, b ^ (~c & d), c ^ (~d & e), d ^ (~e & a),
                                  e ^ (~a & b)};
    FLATTENED
    for (size_t x = 0; x < 5; x++) {
        out[x + 5 * y] = plane[x];
        parities[x] = y == 0 ? plane[x] : parities[x] ^ plane[x];
    }
}

/* Lane (x, y) after theta and rho. Where it stands in the calls of chi is pi. */
#define MOVED(x, y, rho) rotate_left(in[(x) + 5 * (y)] ^ d[x], rho)

static ROUND_INLINE void one_round(keccak_lane *out, const keccak_lane *in, keccak_lane c[5],
                                   uint64_t constant) {
    const keccak_lane d[5] = {
        c[4] ^ rotate_left(c[1], 1), c[0] ^ rotate_left(c[2], 1), c[1] ^ rotate_left(c[3], 1),
        c[2] ^ rotate_left(c[4], 1), c[3] ^ rotate_left(c[0], 1),
    };
    chi(out, c, 0, constant, MOVED(0, 0, 0), MOVED(1, 1, 44), MOVED(2, 2, 43), MOVED(3, 3, 21),
        MOVED(4, 4, 14));
    chi(out, c, 1, 0, MOVED(3, 0, 28), MOVED(4, 1, 20), MOVED(0, 2, 3), MOVED(1, 3, 45),
        MOVED(2, 4, 61));
    chi(out, c, 2, 0, MOVED(1, 0, 1), MOVED(2, 1, 6), MOVED(3, 2, 25), MOVED(4, 3, 8),
        MOVED(0, 4, 18));
    chi(out, c, 3, 0, MOVED(4, 0, 27), MOVED(0, 1, 36), MOVED(1, 2, 10), MOVED(2, 3, 15),
        MOVED(3, 4, 56));
    chi(out, c, 4, 0, MOVED(2, 0, 62), MOVED(3, 1, 55), MOVED(4, 2, 39), MOVED(0, 3, 41),
        MOVED(1, 4, 2));
}

static inline void all_rounds(keccak_lane lanes[KECCAK_LANES]) {
    keccak_lane between[KECCAK_LANES], parities[5];
    FLATTENED
    for (size_t x = 0; x < 5; x++) {
        parities[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    }
    for (size_t round = 0; round < ROUNDS; round += 2) {
        one_round(between, lanes, parities, round_constants[round]);
        one_round(lanes, between, parities, round_constants[round + 1]);
    }
}
