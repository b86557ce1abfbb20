#include "perm_network.h"

static inline void minmax(uint32_t *low, uint32_t *high) {
    uint64_t difference = (uint64_t)*high - *low;
    uint32_t excess = (uint32_t)difference & (uint32_t)(difference >> 32); /* 0 if in order */
    *low += excess;
    *high -= excess;
}

void perm_sort(uint32_t words[PERM_PADDED_WORDS]) {
    NETWORK_SORT(uint32_t, words, minmax)
}
