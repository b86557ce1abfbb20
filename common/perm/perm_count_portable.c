/* Two stable counting passes: by the low byte, then by the high one. */
#include "bytes.h"
#include "perm_kernels.h"

#if PERM_ENTRY_BYTES == 1 && !defined(PERM_SHUFFLING_ONLY)

/* Replaces each of 256 counts by the sum of those before it. One multiplication sums four counts,
 * and no byte carries, because all the counts add up to n < 256. */
static void counts_to_starts(uint8_t *counts) {
    uint32_t total = 0;
    for (size_t i = 0; i < 256; i += 8) {
        uint32_t first = load_le32(counts + i), second = load_le32(counts + i + 4);
        uint32_t first_sums = (first + total) * 0x01010101u;
        uint32_t second_sums = (second + (first_sums >> 24)) * 0x01010101u;
        store_le32(counts + i, first_sums - first);
        store_le32(counts + i + 4, second_sums - second);
        total = second_sums >> 24;
    }
}

bool perm_sort_by_counting(uint8_t p[PERM_LENGTH], const uint8_t keys[2 * PERM_LENGTH],
                           union perm_scratch *scratch) {
    uint8_t *low = scratch->counting.low, *high = scratch->counting.high;
    uint8_t *by_low = scratch->counting.by_low;
    memset(&scratch->counting, 0, 2 * 256);
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        size_t low_byte = keys[2 * k], high_byte = keys[2 * k + 1];
        uint8_t low_count = low[low_byte], high_count = high[high_byte];
        low[low_byte] = (uint8_t)(low_count + 1);
        high[high_byte] = (uint8_t)(high_count + 1);
    }
    counts_to_starts(low);
    counts_to_starts(high);
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        by_low[low[keys[2 * k]]++] = (uint8_t)k;
    }
    for (size_t i = 0; i < PERM_LENGTH; i++) {
        size_t k = by_low[i];
        p[high[keys[2 * k + 1]]++] = (uint8_t)k;
    }
    uint32_t repeated = 0, previous = 1u << 16;
    for (size_t i = 0; i < PERM_LENGTH; i++) {
        uint32_t key = load_le16(keys + 2 * (size_t)p[i]);
        repeated |= (key ^ previous) - 1;
        previous = key;
    }
    return repeated >> 31 == 0;
}

#endif
