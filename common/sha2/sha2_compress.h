/* The body of both compression functions. The including file defines `word`, ROUNDS, `constants`,
 * and the twelve distances of the four sigma functions. */
#define BITS (8 * sizeof(word))
#define ROTATED(x, bits) ((x) >> (bits) | (x) << (BITS - (bits)))
#define BIG_SIGMA_BY(x, i, j, k) (ROTATED(x, i) ^ ROTATED(x, j) ^ ROTATED(x, k))
#define SMALL_SIGMA_BY(x, i, j, k) (ROTATED(x, i) ^ ROTATED(x, j) ^ (x) >> (k))
#define BIG_SIGMA(x, distances) BIG_SIGMA_BY(x, distances)
#define SMALL_SIGMA(x, distances) SMALL_SIGMA_BY(x, distances)

static void compress(word state[8], const uint8_t *block) {
    word w[16] = {0}, a = state[0], b = state[1], c = state[2], d = state[3], e = state[4],
         f = state[5], g = state[6], h = state[7];
    for (size_t i = 0; i < sizeof w; i++) {
        w[i / sizeof(word)] = w[i / sizeof(word)] << 8 | block[i];
    }
    for (size_t t = 0; t < ROUNDS; t++) {
        if (t >= 16) {
            w[t % 16] += SMALL_SIGMA(w[(t + 1) % 16], SMALL_0) + w[(t + 9) % 16] +
                         SMALL_SIGMA(w[(t + 14) % 16], SMALL_1);
        }
        const word t1 = h + BIG_SIGMA(e, BIG_1) + (((f ^ g) & e) ^ g) + constants[t] + w[t % 16];
        const word t2 = BIG_SIGMA(a, BIG_0) + (((a ^ b) & (b ^ c)) ^ b);
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}
