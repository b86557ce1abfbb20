/* Prints a checksum of what each kernel makes of inputs at its bounds, and of random ones. So the
 * assembly and its twin can be compared. It checks the results' bounds, and their values against
 * plain arithmetic. */
#include "hal.h"
#include "mldsa_matrix.h"
#include "sendfn.h"
#include "sponge.h"

#define PATTERNS 24
#define HUNDREDTHS_OF_Q(count) (MLDSA_Q / 100 * (count))
#define MOST_OF_AN_NTT HUNDREDTHS_OF_Q(510)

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

static void report(const int32_t *poly, size_t count, int32_t bound) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (sum ^ sum >> 15) * 2654435761U + (uint32_t)poly[i];
        if (poly[i] >= bound || poly[i] <= -bound) {
            hal_send_str("out of bounds");
        }
    }
    send_unsigned("", sum);
}

static void expect_congruent(int64_t x, int64_t y) {
    if ((x - y) % MLDSA_Q != 0) {
        hal_send_str("wrong value");
    }
}

static void expect_product(int64_t result, int64_t product) {
    expect_congruent(result * MLDSA_MONTGOMERY_ONE, product);
}

static void transforms(unsigned pattern) {
    fill(a, pattern, MLDSA_Q - 1);
    memcpy(before, a, sizeof before);
    mldsa_ntt(a);
    report(a, MLDSA_N, MOST_OF_AN_NTT);
    int64_t value = 0; /* at the first root of X^256 + 1 */
    for (size_t i = MLDSA_N; i-- > 0;) {
        value = (value * 1753 + before[i]) % MLDSA_Q;
    }
    expect_congruent(a[0], value);

    fill(a, pattern, (1 << 26) - 1);
    memcpy(before, a, sizeof before);
    mldsa_inverse_ntt(a);
    report(a, MLDSA_N, HUNDREDTHS_OF_Q(57));
    mldsa_ntt(a);
    for (size_t i = 0; i < MLDSA_N; i++) {
        expect_congruent(a[i], (int64_t)before[i] * MLDSA_MONTGOMERY_ONE);
    }
}

static void products(unsigned pattern) {
    const size_t count = pattern % 2 ? MLDSA_N : MLDSA_HALF;
    fill(a, pattern, MOST_OF_AN_NTT);
    fill(b, PATTERNS - 1 - pattern, MOST_OF_AN_NTT);
    memcpy(before, a, sizeof before);
    mldsa_multiply(a, a, b, count);
    report(a, count, HUNDREDTHS_OF_Q(56));
    for (size_t i = 0; i < count; i++) {
        expect_product(a[i], (int64_t)before[i] * b[i]);
    }
    expect_congruent(memcmp(a + count, before + count, (MLDSA_N - count) * sizeof *a), 0);
}

/* In two patterns of three, most candidates lie at an edge, and two in five are rejected. */
static void sampled_products(unsigned pattern) {
    static struct keccak_state state;
    uint8_t block[SHAKE128_RATE];
    int32_t accepted[sizeof block / 3];
    const size_t skipped = pattern % 7;
    size_t count = 0;
    fill(a, pattern, HUNDREDTHS_OF_Q(56));
    memcpy(before, a, sizeof before);
    for (size_t at = 0; at < sizeof block; at += 3) {
        const uint32_t edges[] = {0, MLDSA_Q - 1, MLDSA_Q, 0x7FFFFF, next() % MLDSA_Q};
        const uint32_t candidate = edges[pattern % 3 == 0 ? 4 : next() % 5];
        store_le16(block + at, (uint16_t)candidate);
        block[at + 2] = (uint8_t)(candidate >> 16 | (next() & 0x80));
        if (candidate < MLDSA_Q && at >= 24 * skipped) {
            accepted[count++] = (int32_t)candidate;
        }
    }
    keccak_start(&state, NULL, 0);
    keccak_xor_lanes(&state, 0, block, sizeof block / KECCAK_LANE_BYTES);
    expect_congruent(mldsa_add_sampled(a, b, &state, 3 * skipped, 7 - skipped) - a, (int64_t)count);
    report(a, MLDSA_N, HUNDREDTHS_OF_Q(56 + 51));
    for (size_t i = 0; i < MLDSA_N; i++) {
        expect_product(a[i] - before[i], i < count ? (int64_t)accepted[i] * b[i] : 0);
    }
}

#if MLDSA_KEEPS
/* Every column is the same at the bounds, so that the sums are as large as they can be. */
static void products_of_this_profile(unsigned pattern) {
    static int32_t entries[MLDSA_COLUMNS + 1][MLDSA_N], factors[MLDSA_COLUMNS + 1][MLDSA_N];
    for (size_t column = 0; column <= MLDSA_COLUMNS; column++) {
        fill(entries[column], pattern, MLDSA_Q - 1);
        fill(factors[column], pattern < 18 ? 17 - pattern : pattern,
             MOST_OF_AN_NTT - (int32_t)pattern);
    }
    mldsa_multiply_row(a, *entries, *factors);
    mldsa_multiply_longer_row(b, *entries, *factors);
    report(a, MLDSA_N, HUNDREDTHS_OF_Q(58));
    report(b, MLDSA_N, HUNDREDTHS_OF_Q(58));
    for (size_t i = 0; i < MLDSA_N; i++) {
        int64_t sum = 0;
        for (size_t column = 0; column < MLDSA_COLUMNS; column++) {
            sum += (int64_t)entries[column][i] * factors[column][i];
        }
        expect_product(a[i], sum);
        expect_product(b[i], sum + (int64_t)entries[MLDSA_COLUMNS][i] * factors[MLDSA_COLUMNS][i]);
    }
}
#else
static void products_of_this_profile(unsigned pattern) {
    static int32_t entries[MLDSA_N];
    fill(entries, pattern, MLDSA_Q - 1);
    fill(a, pattern, HUNDREDTHS_OF_Q(400));
    memcpy(before, a, sizeof before);
    mldsa_add_product(a, entries, b, MLDSA_N);
    report(a, MLDSA_N, HUNDREDTHS_OF_Q(400 + 51));
    for (size_t i = 0; i < MLDSA_N; i++) {
        expect_product(a[i] - before[i], (int64_t)entries[i] * b[i]);
    }

    /* Where the high half is zero, the first layer only copies the low one. */
    for (size_t which = 0; which < 2; which++) {
        fill(a, pattern, HUNDREDTHS_OF_Q(155));
        for (size_t i = 0; i < MLDSA_N; i++) {
            before[i] = i < MLDSA_HALF ? a[i] % MLDSA_Q : 0;
        }
        mldsa_ntt(before);
        mldsa_ntt_of_half(a, which);
        report(a, MLDSA_N, MOST_OF_AN_NTT);
        for (size_t i = 0; i < MLDSA_HALF; i++) {
            expect_congruent(a[i], before[MLDSA_HALF * which + i]);
        }
    }
}
#endif

int main(void) {
    hal_setup(CLOCK_FAST);
    hal_send_str("======");
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        transforms(pattern);
        products(pattern);
        sampled_products(pattern);
        products_of_this_profile(pattern);
    }
    hal_send_str("#");
}
