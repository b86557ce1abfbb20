/* QR-UOV's assembly against its twins, on random digits and on the largest. Prints the cycles of
 * the kernels that meet secrets. */
#include "hal.h"
#include "qruov_field.h"
#include "randombytes.h"
#include "sendfn.h"

#undef QRUOV_PREFIXED
#define QRUOV_PREFIXED(set, name) twin_##name
#include "ref/qruov_kernels_portable.c"
#undef QRUOV_PREFIXED
#define QRUOV_PREFIXED(set, name) set##_m4_##name

#define MOST 9
#define SPAN_WORDS (QRUOV_SPAN / 4)

static _Alignas(4) uint8_t digits[4 * MOST * QRUOV_OILS], blocks[2][QRUOV_BLOCK];
static struct qruov_multiplier multipliers[MOST + 1];
static struct qruov_sum tuned[2 * (QRUOV_M + MOST)], twin[2 * (QRUOV_M + MOST)];

#define COMPARE(name, ...)                                                                         \
    do {                                                                                           \
        uint64_t started = hal_get_time();                                                         \
        qruov_##name((void *)tuned, __VA_ARGS__);                                                  \
        send_unsignedll(#name, hal_get_time() - started);                                          \
        twin_##name((void *)twin, __VA_ARGS__);                                                    \
        if (memcmp(tuned, twin, sizeof tuned) != 0) {                                              \
            hal_send_str("ERROR " #name);                                                          \
        }                                                                                          \
    } while (0)

static struct qruov_products tuned_products, twin_products;

#define COMPARE_WALK(name, first_row, first_column, count)                                         \
    do {                                                                                           \
        tuned_products.row = twin_products.row = first_row;                                        \
        tuned_products.column = twin_products.column = first_column;                               \
        uint64_t started = hal_get_time();                                                         \
        qruov_##name(&tuned_products, digits + (count), count);                                    \
        send_unsignedll(#name, hal_get_time() - started);                                          \
        twin_##name(&twin_products, digits + (count), count);                                      \
        if (memcmp(&tuned_products, &twin_products, sizeof twin_products) != 0) {                  \
            hal_send_str("ERROR " #name);                                                          \
        }                                                                                          \
    } while (0)

/* From the diagonal and from within a row, over the ends of rows, and up to the matrix's end. */
static __attribute__((noipa)) void compare_walks(size_t count) {
    COMPARE_WALK(times_a, count, count, count);
    COMPARE_WALK(times_a, 0, QRUOV_V - 5, count);
    COMPARE_WALK(times_a, QRUOV_V - 4, QRUOV_V - 3, count);
    COMPARE_WALK(times_b, count, 0, count);
    COMPARE_WALK(times_b, 0, QRUOV_M - 2, 3 * count);
}

static __attribute__((noipa)) void compare_products(size_t count) {
    COMPARE(dot, multipliers, digits + count, count);
#ifdef QRUOV_HAS_FOURS
    struct qruov_four fours[MOST];
    for (size_t i = 0; i < sizeof fours / 2; i++) {
        ((uint16_t *)fours)[i] = digits[i];
    }
    COMPARE(times_fours, fours, digits, count);
#else
    COMPARE(scale, multipliers, digits + count, count);
    COMPARE(scale_twice, multipliers, digits + count, count);
    COMPARE(add_hole, multipliers->pairs + count, digits[count]);
    COMPARE(add_multiple, digits + count, digits[0]);
    uint64_t started = hal_get_time();
    qruov_mirror_hole(tuned_products.lines, tuned_products.lines + count, count, digits[count]);
    send_unsignedll("mirror_hole", hal_get_time() - started);
    twin_mirror_hole(twin_products.lines, twin_products.lines + count, count, digits[count]);
    if (memcmp(&tuned_products, &twin_products, sizeof twin_products) != 0) {
        hal_send_str("ERROR mirror_hole");
    }
#endif
}

/* Weights for the words of `symbols`, and the sum that they must give modulo q. */
static uint32_t set_weights(uint32_t *whole, uint32_t *upper, const uint8_t *symbols, size_t words,
                            bool are_lanes) {
    uint32_t sum = 0;
    for (size_t i = 0; i < words; i++) {
        uint32_t weights[4];
        for (size_t k = 0; k < 4; k++) {
            weights[k] = digits[4 * i + k] - (digits[4 * i + k] == QRUOV_Q);
            sum += weights[k] * symbols[are_lanes ? i / 2 * 8 + i % 2 + 2 * k : 4 * i + k];
        }
        qruov_set_weights(&whole[i], &upper[i], weights[0] | weights[2] << 16,
                          weights[1] | weights[3] << 16);
    }
    return sum % QRUOV_Q;
}

static __attribute__((noipa)) void compare_blocks(void) {
    uint8_t places[4][QRUOV_BLOCK] = {{0}};
    struct sponge stream = {0};
    struct qruov_block_weights weights;
    keccak_xor_lanes(&stream.state, 0, blocks[0], QRUOV_BLOCK / KECCAK_LANE_BYTES);
    const size_t holes = twin_take_block(blocks[1], places[0], &stream);
    const uint32_t wanted =
        set_weights(weights.whole, weights.upper, blocks[1], QRUOV_BLOCK / 4, true);
    uint32_t sums[2] = {QRUOV_Q, QRUOV_Q};
    if (qruov_take_block(blocks[0], places[1], &stream) != holes ||
        qruov_weigh_block(&sums[0], places[2], &stream, &weights) != holes ||
        twin_weigh_block(&sums[1], places[3], &stream, &weights) != holes ||
        memcmp(places[0], places[1], 3 * QRUOV_BLOCK) != 0 ||
        memcmp(blocks[0], blocks[1], QRUOV_BLOCK) != 0 || sums[0] != sums[1] ||
        sums[0] >> 30 != 0 || sums[0] % QRUOV_Q != wanted ||
        qruov_dot_digits(blocks[0], digits) != twin_dot_digits(blocks[0], digits)) {
        hal_send_str("ERROR in a block");
    }
}

static __attribute__((noipa)) void compare_spans(size_t count) {
    static uint32_t key[2 * QRUOV_EQUATION_WORDS + SPAN_WORDS];
    struct qruov_span_weights weights;
    uint32_t sums[2][3];
    for (size_t i = 0; i < 3; i++) {
        memcpy(key + i * QRUOV_EQUATION_WORDS, digits + (i + 1) * QRUOV_SPAN, QRUOV_SPAN);
    }
    const uint32_t wanted =
        set_weights(weights.whole, weights.upper, (const uint8_t *)key, count, false);
    qruov_weigh_three(sums[0], key, &weights, count);
    twin_weigh_three(sums[1], key, &weights, count);
    if (memcmp(sums[0], sums[1], sizeof sums[0]) != 0 || sums[0][0] >> 30 != 0 ||
        sums[0][0] % QRUOV_Q != wanted) {
        hal_send_str("ERROR in a span");
    }
}

int main(void) {
    hal_setup(CLOCK_BENCHMARK);
    hal_send_str("======");
    for (size_t trial = 0; trial < 4; trial++) {
        randombytes(digits, sizeof digits);
        for (size_t i = 0; i < sizeof digits; i++) {
            digits[i] = trial == 0 ? QRUOV_Q : digits[i] & QRUOV_Q;
        }
        qruov_make_multipliers(multipliers, digits + 100, MOST + 1);
        for (size_t j = 0; j < QRUOV_V; j++) {
            qruov_make_multipliers(QRUOV_Y(&tuned_products, j), digits + j * QRUOV_DEGREE, 1);
        }
        twin_products = tuned_products;
        compare_spans(4);
        compare_spans(SPAN_WORDS);
        for (size_t count = 1; count <= MOST; count++) {
            compare_walks(count);
            compare_products(count);
            randombytes(blocks[0], QRUOV_BLOCK);
            memset(blocks[0], 0xFF, trial == 0 ? 21 * (count - 1) : 0);
            compare_blocks();
        }
    }
    hal_send_str("#");
}
