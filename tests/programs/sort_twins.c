/* The two assembly sorts against their twins, and the network against qsort. Prints the cycles. */
#include <stdlib.h>
#include <string.h>

#include "hal.h"
#include "perm_kernels.h"
#include "randombytes.h"
#include "sendfn.h"

#undef perm_sort
#define perm_sort twin_sort
#undef perm_sort_by_counting
#define perm_sort_by_counting twin_sort_by_counting
#include "perm_count_portable.c"
#include "perm_sort_portable.c"

static int compare(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static __attribute__((noinline)) void check_counting(const uint8_t *keys) {
    union perm_scratch scratch;
    uint8_t tuned[PERM_LENGTH + 1] = {0}, twin[PERM_LENGTH + 1] = {0};
    uint64_t started = hal_get_time();
    bool distinct = PERM_NAME(perm_sort_by_counting)(tuned, keys, &scratch);
    send_unsignedll("counting:", hal_get_time() - started);
    if (distinct != twin_sort_by_counting(twin, keys, &scratch) ||
        memcmp(tuned, twin, sizeof twin) != 0) {
        hal_send_str("ERROR in the counting sort");
    }
}

int main(void) {
    /* All equal, few values, values on both sides of the sign bit, and any. */
    static const uint32_t masks[] = {0, 1, 0x80000001, 0xFFFFFFFF};
    hal_setup(CLOCK_BENCHMARK);
    hal_send_str("======");
    for (size_t trial = 0; trial < 24; trial++) {
        uint32_t tuned[PERM_PADDED_WORDS + 1], twin[PERM_PADDED_WORDS + 1],
            expected[PERM_PADDED_WORDS + 1];
        randombytes((uint8_t *)tuned, sizeof tuned);
        for (size_t k = 0; k <= PERM_PADDED_WORDS; k++) {
            expected[k] = twin[k] = tuned[k] &= masks[trial % 4];
        }
        check_counting((const uint8_t *)tuned);
        uint64_t started = hal_get_time();
        PERM_NAME(perm_sort)(tuned);
        send_unsignedll("cycles:", hal_get_time() - started);
        twin_sort(twin);
        qsort(expected, PERM_LENGTH, sizeof *expected, compare);
        if (memcmp(tuned, expected, sizeof tuned) != 0 ||
            memcmp(twin, expected, sizeof twin) != 0) {
            hal_send_str("ERROR not sorted");
        }
    }
    /* Distinct keys, but for one pair at each place in the order. */
    for (size_t twice = 0; twice < PERM_LENGTH; twice++) {
        _Alignas(4) uint16_t keys[PERM_LENGTH];
        for (size_t k = 0; k < PERM_LENGTH; k++) {
            keys[k] = (uint16_t)(257 * (k - (k > 0 && k == twice)));
        }
        check_counting((const uint8_t *)keys);
    }
    hal_send_str("#");
}
