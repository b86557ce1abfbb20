/* Batcher's bitonic network on vectors of eight words. Each merge starts by comparing one half with
 * the other reversed, so that all comparators point one way. Words past the end count as larger
 * than any, and the comparators that would meet them are left out. */
#include <immintrin.h>

#include "inlining.h"
#include "perm.h"

#define VECTORS (PERM_PADDED_WORDS / 8)

#if VECTORS <= 32
#define WHERE_SHORT_FLATTENED FLATTENED
#else
#define WHERE_SHORT_FLATTENED
#endif

#define load(v) _mm256_loadu_si256((const __m256i *)(const void *)(words + 8 * (v)))
#define store(v, x) _mm256_storeu_si256((__m256i *)(void *)(words + 8 * (v)), x)

/* The lanes in `upper` take the larger of themselves and their partner, the rest the smaller. */
#define COMPARE(x, partners, upper)                                                                \
    _mm256_blend_epi32(_mm256_min_epu32(x, partners), _mm256_max_epu32(x, partners), upper)

static ALWAYS_INLINE __m256i reversed(__m256i x) {
    return _mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

static ALWAYS_INLINE __m256i finish_pairs(__m256i x) {
    return COMPARE(x, _mm256_shuffle_epi32(x, 0xB1), 0xAA);
}

static ALWAYS_INLINE __m256i finish_fours(__m256i x) {
    return finish_pairs(COMPARE(x, _mm256_shuffle_epi32(x, 0x4E), 0xCC));
}

static ALWAYS_INLINE __m256i finish_eight(__m256i x) {
    return finish_fours(COMPARE(x, _mm256_permute4x64_epi64(x, 0x4E), 0xF0));
}

static ALWAYS_INLINE __m256i sort_eight(__m256i x) {
    x = finish_pairs(x);
    x = finish_pairs(COMPARE(x, _mm256_shuffle_epi32(x, 0x1B), 0xCC));
    return finish_fours(COMPARE(x, reversed(x), 0xF0));
}

/* Merges each sorted run of `half` vectors with the next. */
static ALWAYS_INLINE void merge(uint32_t *words, size_t half) {
    WHERE_SHORT_FLATTENED
    for (size_t high = half; high < VECTORS; high++) {
        if (high & half) {
            size_t low = high ^ (2 * half - 1);
            __m256i x = load(low), y = reversed(load(high));
            store(low, _mm256_min_epu32(x, y));
            store(high, reversed(_mm256_max_epu32(x, y)));
        }
    }
    /* A last run that has no partner is in order already. */
    const size_t merged = VECTORS % (2 * half) > half ? VECTORS : VECTORS / (2 * half) * 2 * half;
    WHERE_SHORT_FLATTENED
    for (size_t level = 9; level > 0; level--) {
        const size_t stride = (size_t)1 << (level - 1);
        const size_t end = stride < half ? merged : 0;
        WHERE_SHORT_FLATTENED
        for (size_t high = stride; high < end; high++) {
            if (high & stride) {
                __m256i x = load(high - stride), y = load(high);
                store(high - stride, _mm256_min_epu32(x, y));
                store(high, _mm256_max_epu32(x, y));
            }
        }
    }
    WHERE_SHORT_FLATTENED
    for (size_t v = 0; v < merged; v++) {
        store(v, finish_eight(load(v)));
    }
}

void perm_sort(uint32_t words[PERM_PADDED_WORDS]) {
    const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i padding = _mm256_cmpgt_epi32(places, _mm256_set1_epi32((PERM_LENGTH - 1) % 8));
    store(VECTORS - 1, _mm256_or_si256(load(VECTORS - 1), padding));
    WHERE_SHORT_FLATTENED
    for (size_t v = 0; v < VECTORS; v++) {
        store(v, sort_eight(load(v)));
    }
    WHERE_SHORT_FLATTENED
    for (size_t level = 0; level < 9; level++) {
        if ((size_t)1 << level < VECTORS) {
            merge(words, (size_t)1 << level);
        }
    }
}
