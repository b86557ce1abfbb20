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

static __attribute__((noipa)) void compare_products(size_t count) {
    COMPARE(scale, multipliers, digits + count, count);
    COMPARE(dot, multipliers, digits + count, count);
#ifdef QRUOV_HAS_FOURS
    struct qruov_four fours[MOST];
    for (size_t i = 0; i < sizeof fours / 2; i++) {
        ((uint16_t *)fours)[i] = digits[i];
    }
    COMPARE(times_fours, fours, digits, count);
#else
    COMPARE(scale_twice, multipliers, digits + count, count);
    COMPARE(add_hole, multipliers->pairs + count, digits[count]);
    COMPARE(add_multiple, digits + count, digits[0]);
    const struct qruov_sides sides = {tuned, multipliers, tuned, multipliers},
                             twin_sides = {twin, multipliers, twin, multipliers};
    uint64_t started = hal_get_time();
    qruov_mirror(&sides, MOST + 1 - count, digits + count, count);
    send_unsignedll("mirror", hal_get_time() - started);
    twin_mirror(&twin_sides, MOST + 1 - count, digits + count, count);
    if (memcmp(tuned, twin, sizeof tuned) != 0) {
        hal_send_str("ERROR mirror");
    }
#endif
}

static __attribute__((noipa)) void compare_blocks(void) {
    uint8_t places[2][QRUOV_BLOCK] = {{0}};
    struct sponge stream = {0};
    keccak_xor_lanes(&stream.state, 0, blocks[0], QRUOV_BLOCK / KECCAK_LANE_BYTES);
    if (qruov_take_block(blocks[0], places[0], &stream) !=
            twin_take_block(blocks[1], places[1], &stream) ||
        memcmp(places[0], places[1], QRUOV_BLOCK) != 0 ||
        memcmp(blocks[0], blocks[1], QRUOV_BLOCK) != 0 ||
        qruov_dot_digits(blocks[0], digits) != twin_dot_digits(blocks[0], digits)) {
        hal_send_str("ERROR in a block");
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
        for (size_t count = 1; count <= MOST; count++) {
            compare_products(count);
            randombytes(blocks[0], QRUOV_BLOCK);
            memset(blocks[0], 0xFF, trial == 0 ? 21 * (count - 1) : 0);
            compare_blocks();
        }
    }
    hal_send_str("#");
}
