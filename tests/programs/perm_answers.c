/* Every call of the permutation library, on inputs that depend on nothing but the length. Prints a
 * checksum of each result, for the kernels to be compared, and the time that it took. */
#include <string.h>

#include "hal.h"
#include "perm.h"
#include "sendfn.h"

static _Alignas(4) perm_entry out[PERM_LENGTH], p[PERM_LENGTH], draws[PERM_LENGTH];
static _Alignas(4) uint8_t keys[PERM_KEY_BYTES * PERM_LENGTH];
static uint16_t vector[PERM_LENGTH], moved[PERM_LENGTH];
static uint8_t pairs[(PERM_PAIRS_LIST_BITS(2) + 7) / 8], ranks[PERM_RANK_LIST_BITS(2) / 8],
    quasi[(PERM_QUASI_LIST_BITS(2) + 7) / 8];
static union perm_scratch scratch;

static uint32_t next(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 16;
}

static __attribute__((noinline)) void report(const char *call, uint64_t elapsed, const void *result,
                                             size_t length) {
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        sum = sum * 257 + ((const uint8_t *)result)[i];
    }
    send_unsignedll(call, sum);
    send_unsignedll("time:", elapsed);
    memset(&scratch, (int)next(), sizeof scratch); /* what it holds must not matter */
}

#define TRY(result, call)                                                                          \
    do {                                                                                           \
        uint64_t started = hal_get_time();                                                         \
        call;                                                                                      \
        report(#call, hal_get_time() - started, result, sizeof result);                            \
    } while (0)

/* The smallest draws, the largest, or any. */
static perm_entry draw(size_t trial, size_t bound) {
    return (perm_entry)(trial == 0 ? 0 : trial == 1 ? bound - 1 : next() % bound);
}

static __attribute__((noipa)) void draw_all(size_t trial, enum perm_bounds bounds) {
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        draws[k] = draw(trial, bounds == PERM_RISING ? k + 1 : PERM_LENGTH - k);
        vector[k] = (uint16_t)next();
    }
    for (size_t i = 0; i < sizeof keys; i++) {
        keys[i] = (uint8_t)next();
    }
}

static __attribute__((noipa)) void try_all(size_t trial) {
    draw_all(trial, PERM_RISING);
    TRY(out, perm_inside_out(out, draws, PERM_BY_SCAN, &scratch));
    draw_all(trial, PERM_FALLING);
    TRY(out, perm_from_keys(out, keys, PERM_BY_SORTING, &scratch));
    TRY(out, perm_sendrier(out, draws, &scratch));
    TRY(p, perm_natural(p, draws, &scratch));
    TRY(out, perm_invert(out, p, PERM_BY_SCAN, &scratch));
    TRY(out, perm_compose(out, p, p, PERM_BY_SCAN, &scratch));
    TRY(out, perm_compose(out, p, p, PERM_BY_SORTING, &scratch));
    TRY(moved, perm_apply(moved, p, vector, PERM_BY_SCAN, &scratch));
    TRY(pairs, perm_put_pairs(pairs, 1, p, &scratch));
    TRY(out, perm_unpack_pairs(out, pairs, 1, &scratch));
    TRY(ranks, perm_put_rank(ranks, 1, p, &scratch));
    TRY(out, perm_get_rank(out, ranks, 1, 2, &scratch));
    TRY(quasi, perm_put_quasi(quasi, 1, p, &scratch));
    TRY(out, perm_get_quasi(out, quasi, 1, 2, &scratch));
}

int main(void) {
    hal_setup(CLOCK_BENCHMARK);
    hal_send_str("======");
    for (size_t trial = 0; trial < 4; trial++) {
        try_all(trial);
    }
    hal_send_str("#");
}
