/* Permutations from draws: the Fisher-Yates shuffle and its variants. */
#include <string.h>

#include "inlining.h"
#include "perm_kernels.h"

#ifndef PERM_SORTING_ONLY

#define LIST_BYTES (PERM_LENGTH * sizeof(perm_entry))

void perm_fisher_yates(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH]) {
    perm_identity(p);
    UNROLLED
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        perm_entry *other = &p[k + draws[k]], here = p[k], there = *other;
        *other = here;
        p[k] = there;
    }
}

void perm_sendrier(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH],
                   union perm_scratch *scratch) {
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        scratch->scan.lanes[k] = (perm_entry)(k + draws[k]);
    }
    perm_scan_swaps(scratch->scan.lanes);
    memcpy(p, scratch->scan.lanes, LIST_BYTES);
}

/* The paper's rule goes forwards and keeps two lists. It decodes a Lehmer code, as this does. */
void perm_natural(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH],
                  union perm_scratch *scratch) {
    memcpy(scratch->scan.lanes, draws, LIST_BYTES);
    perm_scan_from_digits(scratch->scan.lanes);
    memcpy(p, scratch->scan.lanes, LIST_BYTES);
}

void perm_inside_out(perm_entry p[PERM_LENGTH], const perm_entry draws[PERM_LENGTH],
                     enum perm_method method, union perm_scratch *scratch) {
    if (method == PERM_DIRECT) {
        UNROLLED
        for (size_t k = 0; k < PERM_LENGTH; k++) {
            perm_entry *other = &p[draws[k]];
            p[k] = *other;
            *other = (perm_entry)k;
        }
        return;
    }
    /* With places and entries both counted from the end, Sendrier's scan gives the inverse. */
    perm_entry *mirrored = scratch->scan.lanes;
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        mirrored[k] = (perm_entry)(PERM_LENGTH - 1 - draws[PERM_LENGTH - 1 - k]);
    }
    perm_scan_swaps(mirrored);
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        p[k] = (perm_entry)(PERM_LENGTH - 1 - mirrored[PERM_LENGTH - 1 - k]);
    }
    perm_invert(p, p, method, scratch);
}

#endif
