/* CROSS's assembly against its twins, on random entries and on the largest. Prints the cycles. */
#include "cross_vectors.h"
#include "hal.h"
#include "randombytes.h"
#include "sendfn.h"

#undef CROSS_PREFIXED
#define CROSS_PREFIXED(set, name) twin_##name
#include "ref/cross_kernels_portable.c"
#include "ref/cross_pack_portable.c"
#undef CROSS_PREFIXED
#define CROSS_PREFIXED(set, name) set##_m4_##name

static _Alignas(4) uint8_t matrix[16384], a[256], b[256], values[256];
static uint32_t tuned[128], twin[128];
static unsigned trial;

static uint32_t draw(uint32_t modulus) {
    uint32_t word;
    randombytes((uint8_t *)&word, sizeof word);
    return trial == 0 ? modulus - 1 : word % modulus;
}

static void fill(uint8_t *bytes, size_t count, uint32_t modulus) {
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)draw(modulus);
    }
}

#define COMPARE(name, ...)                                                                         \
    do {                                                                                           \
        uint64_t started = hal_get_time();                                                         \
        cross_##name((void *)tuned, __VA_ARGS__);                                                  \
        send_unsignedll(#name, hal_get_time() - started);                                          \
        twin_##name((void *)twin, __VA_ARGS__);                                                    \
        if (memcmp(tuned, twin, sizeof tuned) != 0) {                                              \
            hal_send_str("ERROR " #name);                                                          \
        }                                                                                          \
    } while (0)

/* From every bit of a word, until the output is full or the candidates run out. */
#define COMPARE_SIEVES(name)                                                                       \
    for (size_t at = 0; at < 64; at++) {                                                           \
        struct cross_span span = {at, draw(150)}, twin_span = span;                                \
        size_t room = 2 * draw(64);                                                                \
        uint8_t *out = (uint8_t *)tuned, *twin_out = (uint8_t *)twin;                              \
        ptrdiff_t done = cross_##name(out, out + room, values, &span) - out;                       \
        if (twin_##name(twin_out, twin_out + room, values, &twin_span) != twin_out + done ||       \
            span.at != twin_span.at || memcmp(tuned, twin, sizeof tuned) != 0) {                   \
            hal_send_str("ERROR " #name);                                                          \
        }                                                                                          \
    }

/* Bytes of all ones make rejections, here in each place by turns. */
#define COMPARE_SPREADS(name)                                                                      \
    for (size_t place = 0; place < sizeof values - 2; place++) {                                   \
        memcpy(a, values, sizeof a);                                                               \
        a[place] = a[place + 1] = 0xFF;                                                            \
        if (cross_##name((uint8_t *)tuned, tuned + 100, a) !=                                      \
                twin_##name((uint8_t *)twin, twin + 100, a) ||                                     \
            memcmp(tuned, twin, sizeof tuned) != 0) {                                              \
            hal_send_str("ERROR " #name);                                                          \
        }                                                                                          \
    }

int main(void) {
    hal_setup(CLOCK_BENCHMARK);
    hal_send_str("======");
    for (trial = 0; trial < 4; trial++) {
        fill(values, sizeof values, 256);
        COMPARE_SIEVES(sieve_values);
        COMPARE_SIEVES(sieve_exponents);
        COMPARE_SPREADS(spread_values);
        COMPARE_SPREADS(spread_exponents);
        fill(matrix, sizeof matrix, 127);
        fill(values, sizeof values, 127);
        fill(a, sizeof a, CROSS_Z);
        fill(b, sizeof b, CROSS_Z);
        COMPARE(multiply_bytes, values, matrix);
        COMPARE(subtract_exponents, a, b);
        static struct cross_values v;
        static uint32_t sums[CROSS_LENGTH];
        for (size_t i = 0; i < CROSS_LENGTH; i++) {
            v.entries[i] = (cross_value)draw(CROSS_P);
            sums[i] = draw(69 * 508 * 508);
        }
        const uint32_t beta = 1 + draw(CROSS_P - 1);
        COMPARE(pack_y, (const uint8_t *)v.entries);
        COMPARE(pack_d, a);
        COMPARE(pack_s, (const uint8_t *)v.entries);
        memcpy(tuned, memcpy(twin, &v, sizeof v), sizeof v);
        COMPARE(end_syndrome, sums);
        COMPARE(end_syndrome_plus, sums, v.entries, beta);
#ifdef CROSS_SUBGROUP_RANK
        static _Alignas(4) uint16_t halves[CROSS_HALF_ROWS * (1 + CROSS_HALF_COLUMNS)];
        for (size_t i = 0; i < sizeof halves / sizeof *halves; i++) {
            halves[i] = (uint16_t)draw(CROSS_P);
        }
        COMPARE(multiply_halves, halves, halves + CROSS_HALF_ROWS);
        const struct cross_lift lift = {sums, a, halves + CROSS_LENGTH};
        COMPARE(power_times, &lift, halves);
        COMPARE(power_times_plus, &lift, halves, beta);
#else
        fill(b, sizeof b, trial == 1 ? 128 : 256);
        for (size_t room = 1; room < 200; room++) {
            uint8_t *out = (uint8_t *)tuned, *twin_out = (uint8_t *)twin;
            ptrdiff_t done = cross_sieve_triples(out, out + room, b, 6) - out;
            if (twin_sieve_triples(twin_out, twin_out + room, b, 6) != twin_out + done ||
                (size_t)done > room + CROSS_MOST_TRIPLES_BEYOND ||
                memcmp(tuned, twin, sizeof tuned) != 0) {
                hal_send_str("ERROR sieve_triples");
            }
        }
        COMPARE(scale, a, values);
        COMPARE(scale_add, a, values, beta);
#endif
    }
    hal_send_str("#");
}
