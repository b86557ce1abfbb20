/* Permutations from sort keys. A word has its key above what travels with it. */
#include "bytes.h"
#include "declassify.h"
#include "opaque.h"
#include "perm_kernels.h"
#include "perm_network.h"

#ifndef PERM_SHUFFLING_ONLY

#if PERM_LENGTH > 1024

typedef uint64_t word;
#define WORDS(scratch) (scratch)->wide_words
#define PAYLOAD_BITS 16
#define KEY(keys, k) load_le32((keys) + 4 * (k))

/* Words are below 2^48, so their difference shows its sign. */
static inline void minmax(word *low, word *high) {
    word difference = *high - *low, excess = difference & -(difference >> 63);
    *low += excess;
    *high -= excess;
}

static void sort(word *words) {
    NETWORK_SORT(word, words, minmax)
}

#else

typedef uint32_t word;
#define WORDS(scratch) (scratch)->network.words
#define PAYLOAD_BITS (PERM_KEY_BYTES == 2 ? 16 : 10)
#define KEY(keys, k)                                                                               \
    (PERM_KEY_BYTES == 2 ? load_le16((keys) + 2 * (k)) : load_le32((keys) + 4 * (k)) >> 10)
#define sort perm_sort

#endif

/* Its top bit is set if word k has the key of the word before. */
static ALWAYS_INLINE word sign_if_repeated(const word *words, size_t k) {
    return ((words[k] ^ words[k - 1]) >> PAYLOAD_BITS) - 1;
}

#define IS_POSITIVE(x) (unbranched((uint32_t)((x) >> (8 * sizeof(word) - 1))) == 0)

static ALWAYS_INLINE bool revealed(bool keys_differ) {
    DECLASSIFY(keys_differ, "if two keys are equal, all are thrown away");
    return keys_differ;
}

static bool by_network(perm_entry *restrict p, const uint8_t *restrict keys, word *restrict words) {
    UNROLLED
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        words[k] = (word)KEY(keys, k) << PAYLOAD_BITS | (word)k;
    }
    sort(words);
    word repeated = 0;
    p[0] = (perm_entry)(words[0] % (1u << PAYLOAD_BITS));
    UNROLLED
    for (size_t k = 1; k < PERM_LENGTH; k++) {
        p[k] = (perm_entry)(words[k] % (1u << PAYLOAD_BITS));
        repeated |= sign_if_repeated(words, k);
    }
    return revealed(IS_POSITIVE(repeated));
}

bool perm_from_keys(perm_entry p[PERM_LENGTH], const uint8_t keys[PERM_KEY_BYTES * PERM_LENGTH],
                    enum perm_method method, union perm_scratch *scratch) {
#if PERM_KEY_BYTES == 2
    if (method == PERM_DIRECT) {
        return revealed(perm_sort_by_counting(p, keys, scratch));
    }
#endif
    (void)method;
    return by_network(p, keys, WORDS(scratch));
}

#if PERM_KEY_BYTES == 2

bool perm_gather_by_keys(uint16_t out[PERM_LENGTH], const uint8_t keys[2 * PERM_LENGTH],
                         const uint16_t in[PERM_LENGTH], union perm_scratch *scratch) {
    word *words = WORDS(scratch);
    UNROLLED
    for (size_t k = 0; k < PERM_LENGTH; k++) {
        words[k] = (word)KEY(keys, k) << PAYLOAD_BITS | in[k];
    }
    sort(words);
    word repeated = 0;
    out[0] = (uint16_t)words[0];
    UNROLLED
    for (size_t k = 1; k < PERM_LENGTH; k++) {
        repeated |= sign_if_repeated(words, k);
        out[k] = (uint16_t)words[k];
    }
    return revealed(IS_POSITIVE(repeated));
}

#endif

#endif
