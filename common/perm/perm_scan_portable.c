/* The scans, one entry at a time. Entries have at most 16 bits, so a difference shows its sign. */
#include "opaque.h"
#include "perm_kernels.h"

typedef uint32_t vector;
#define WIDTH 1
#define OVER_LANES ROLLED
#define TILE 4

#define load(entries) (*(entries))
#define store(entries, x) (*(entries) = (perm_entry)(x))
#define splat(entry) ((vector)(entry))
#define ordered(x) (x)
#define add(x, y) ((x) + (y))
#define subtract(x, y) ((x) - (y))
#define silence(x, last) ((vector)0xFFFF)

static ALWAYS_INLINE vector count_above(vector count, vector x, vector y) {
    return count + top_bit(y - x);
}

static ALWAYS_INLINE vector choose_equal(vector x, vector y, vector a, vector b) {
    return b ^ ((a ^ b) & unbranched((x ^ y) - 1) >> 16);
}

#include "perm_scan.h"
