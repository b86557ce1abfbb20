/* The sorting network of Bernstein's djbsort, for any type of word. */
#ifndef SIGM4_PERM_NETWORK_H
#define SIGM4_PERM_NETWORK_H

#include "perm.h"

/* The index after i that has bit p clear. */
static inline size_t network_next(size_t i, size_t p) {
    return i + 1 + ((i + 1) & p);
}

/* The body of a function. minmax(word *low, word *high) puts two words in order. */
#define NETWORK_SORT(word, words, minmax)                                                          \
    size_t top = 1;                                                                                \
    while (2 * top < PERM_LENGTH) {                                                                \
        top *= 2;                                                                                  \
    }                                                                                              \
    for (size_t p = top; p > 0; p /= 2) {                                                          \
        for (size_t i = 0; i < PERM_LENGTH - p; i = network_next(i, p)) {                          \
            minmax(&words[i], &words[i + p]);                                                      \
        }                                                                                          \
        for (size_t i = 0, q = top; q > p; q /= 2) {                                               \
            for (; i < PERM_LENGTH - q; i = network_next(i, p)) {                                  \
                word *from = words + i, smallest = from[p];                                        \
                for (size_t r = q; r > p; r /= 2) {                                                \
                    minmax(&smallest, &from[r]);                                                   \
                }                                                                                  \
                from[p] = smallest;                                                                \
            }                                                                                      \
        }                                                                                          \
    }

#endif
