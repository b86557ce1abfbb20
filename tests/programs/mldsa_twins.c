/* Prints a checksum of what each kernel makes of inputs at its bounds, and of random ones. So the
 * assembly and its twin can be compared. It checks the results' bounds, and their values against
 * plain arithmetic. */
#include "hal.h"
#include "mldsa_sample.h"
#include "sendfn.h"

#define PATTERNS 24

static uint32_t random_state = SEED;
static int32_t a[MLDSA_WORDS(1)], b[MLDSA_WORDS(1)], before[MLDSA_N];

static uint32_t next(void) {
    return (random_state = random_state * 1664525 + 1013904223) >> 4;
}

/* All at the bound, with signs that make each layer's sums or differences grow; then any. */
static void fill(int32_t *poly, unsigned pattern, int32_t most) {
    for (size_t i = 0; i < MLDSA_N; i++) {
        const bool is_negative = (pattern < 18 ? i >> pattern / 2 ^ pattern : next() >> 9) & 1;
        const int32_t size = pattern < 21 ? most : (int32_t)(next() % (uint32_t)most);
        poly[i] = is_negative ? -size : size;
    }
}

static uint32_t checksum(const int32_t *poly, size_t count, int32_t bound) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = sum * 257 + (uint32_t)poly[i];
        if (poly[i] >= bound || poly[i] <= -bound) {
            hal_send_str("out of bounds");
        }
    }
    return sum;
}

static void expect_congruent(int64_t x, int64_t y) {
    if ((x - y) % MLDSA_Q != 0) {
        hal_send_str("wrong value");
    }
}

static void transforms(unsigned pattern) {
    fill(a, pattern, MLDSA_Q - 1);
    memcpy(before, a, sizeof before);
    mldsa_ntt(a);
    send_unsigned("", checksum(a, MLDSA_N, MLDSA_Q / 10 * 51));
    int64_t value = 0; /* at the first root of X^256 + 1 */
    for (size_t i = MLDSA_N; i-- > 0;) {
        value = (value * 1753 + before[i]) % MLDSA_Q;
    }
    expect_congruent(a[0], value);

    fill(a, pattern, (1 << 26) - 1);
    memcpy(before, a, sizeof before);
    mldsa_inverse_ntt(a);
    send_unsigned("", checksum(a, MLDSA_N, MLDSA_Q / 100 * 53));
    mldsa_ntt(a);
    for (size_t i = 0; i < MLDSA_N; i++) {
        expect_congruent(a[i], (int64_t)before[i] * MLDSA_MONTGOMERY_ONE);
    }
}

static void products(unsigned pattern) {
    static struct keccak_state state;
    uint8_t block[SHAKE128_RATE];
    fill(a, pattern, MLDSA_Q / 10 * 51);
    fill(b, PATTERNS - 1 - pattern, MLDSA_Q / 10 * 51);
    const int64_t first = (int64_t)a[0] * b[0];
    mldsa_multiply(a, a, b);
    expect_congruent((int64_t)a[0] * MLDSA_MONTGOMERY_ONE, first);
    send_unsigned("", checksum(a, MLDSA_N, MLDSA_Q / 100 * 56));

    size_t wanted = 0;
    const size_t skipped = pattern % 7;
    for (size_t at = 0; at < sizeof block; at += 3) {
        const uint32_t edges[] = {0, MLDSA_Q - 1, MLDSA_Q, 0x7FFFFF, next() % MLDSA_Q};
        const uint32_t candidate = edges[next() % 5];
        store_le16(block + at, (uint16_t)candidate);
        block[at + 2] = (uint8_t)(candidate >> 16 | (next() & 0x80));
        wanted += candidate < MLDSA_Q && at >= 24 * skipped;
    }
    keccak_start(&state, NULL, 0);
    keccak_xor_lanes(&state, 0, block, sizeof block / KECCAK_LANE_BYTES);
    expect_congruent(mldsa_add_sampled(a, b, &state, 3 * skipped, 7 - skipped) - a,
                     (int64_t)wanted);
    send_unsigned("", checksum(a, MLDSA_N, MLDSA_Q / 100 * (56 + 51)));
}

int main(void) {
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        transforms(pattern);
        products(pattern);
    }
    hal_send_str("#");
}
