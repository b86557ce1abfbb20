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

#if PERM_ENTRY_BYTES == 1 && PERM_LENGTH <= 96 /* beyond that, its split loads cost more */
#define HAS_OWN_TO_DIGITS

/* The list slides past itself, which needs no broadcast. Before it stand entries above all others.
 */
void perm_scan_to_digits(perm_entry lanes[PERM_PADDED_ENTRIES]) {
    _Alignas(32) perm_entry line[WIDTH + PERM_PADDED_ENTRIES];
    store(line, splat(SMALLEST - 1));
    for (size_t at = 0; at < PERM_LENGTH; at += WIDTH) {
        store(line + WIDTH + at, ordered(load(lanes + at)));
    }
    for (size_t at = 0; at < PERM_LENGTH; at += WIDTH) {
        const perm_entry *here = line + WIDTH + at;
        const size_t end = at + WIDTH < PERM_LENGTH ? at + WIDTH : PERM_LENGTH;
        vector below[4] = {splat(0), splat(0), splat(0), splat(0)}; /* four, for the latency */
        for (size_t back = 1; back < end; back += 4) {
            for (size_t i = 0; i < 4; i++) {
                below[i] = count_above(below[i], load(here), load(here - back - i));
            }
        }
        const vector all = add(add(below[0], below[1]), add(below[2], below[3]));
        store(lanes + at, subtract(load(lanes + at), all));
    }
    for (size_t at = 0; at < sizeof line; at += WIDTH) { /* `wipe` would be a slow REP STOS */
        *(volatile vector *)(void *)(line + at) = splat(0);
    }
}
#endif

#include "perm_scan.h"
