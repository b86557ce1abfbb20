/* What a processor's folder may supply, besides perm_sort. */
#ifndef SIGM4_PERM_KERNELS_H
#define SIGM4_PERM_KERNELS_H

#include "perm.h"

#if PERM_ENTRY_BYTES == 1
/* perm_from_keys, with keys as addresses. */
bool perm_sort_by_counting(uint8_t p[PERM_LENGTH], const uint8_t keys[2 * PERM_LENGTH],
                           union perm_scratch *scratch);
#endif

/* The scans replace the first n of `lanes`, which is aligned to 4. No entry is an address. */

/* Between a permutation and its Lehmer code: digit k counts the later entries below entry k. */
void perm_scan_to_digits(perm_entry lanes[PERM_PADDED_ENTRIES]);
void perm_scan_from_digits(perm_entry lanes[PERM_PADDED_ENTRIES]);

/* From places j_k >= k to what swapping each k with j_k in turn makes of the identity. */
void perm_scan_swaps(perm_entry lanes[PERM_PADDED_ENTRIES]);

/* A lane that equals matches[i] becomes values[i]. Each must equal one. */
void perm_scan_look_up(perm_entry lanes[PERM_PADDED_ENTRIES], const perm_entry matches[PERM_LENGTH],
                       const perm_entry values[PERM_LENGTH]);

#endif
