/* The scans on 32 bytes or 16 halfwords a register. AVX2 compares signed numbers only, so an
 * entry's ordered form has its top bit flipped. */
#include <immintrin.h>

#include "inlining.h"
#include "perm_kernels.h"

typedef __m256i vector;
#define WIDTH (32 / PERM_ENTRY_BYTES)
#define OVER_LANES UNROLLED
#define TILE 5

#if PERM_ENTRY_BYTES == 1
#define PACKED(operation) _mm256_##operation##_epi8
#define splat(entry) _mm256_set1_epi8((char)(entry))
#define SMALLEST 0x80
#else
#define PACKED(operation) _mm256_##operation##_epi16
#define splat(entry) _mm256_set1_epi16((short)(entry))
#define SMALLEST 0x8000
#endif

#define load(entries) _mm256_loadu_si256((const vector *)(const void *)(entries))
#define store(entries, x) _mm256_storeu_si256((vector *)(void *)(entries), x)
#define ordered(x) _mm256_xor_si256(x, splat(SMALLEST))
#define add PACKED(add)
#define subtract PACKED(sub)
#define count_above(count, x, y) subtract(count, PACKED(cmpgt)(x, y))
#define choose_equal(x, y, a, b) _mm256_blendv_epi8(b, a, PACKED(cmpeq)(x, y))

#define EIGHT(x) x, x, x, x, x, x, x, x
#define THIRTY_TWO(x) EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x)

static ALWAYS_INLINE vector silence(vector x, size_t last) {
    static const perm_entry floors[64] = {THIRTY_TWO(SMALLEST - 1), THIRTY_TWO(SMALLEST)};
    return PACKED(max)(x, load(floors + 31 - last));
}

#include "perm_scan.h"
