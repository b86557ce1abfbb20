#include "bytes.h"
#include "mldsa_kernels.h"

static int32_t rounded_high(int32_t a, int32_t b) {
    return (int32_t)((signed_long_product(a, b) + (INT64_C(1) << 31)) >> 32);
}

/* Both terms overflow, but their difference does not. */
static int32_t times(int32_t a, int32_t root) {
    return (int32_t)((uint32_t)a * (uint32_t)rounded_high(root, MLDSA_Q) -
                     (uint32_t)rounded_high(a, root) * MLDSA_Q);
}

void mldsa_forward_layers(int32_t *poly, const int32_t roots[MLDSA_N], size_t part) {
    const size_t length = part == MLDSA_WHOLE ? MLDSA_N : MLDSA_N / 2;
    for (size_t half = length / 2; half > 0; half /= 2, part *= 2) {
        const int32_t *next = roots + part;
        for (int32_t *x = poly; x < poly + length; x += 2 * half) {
            const int32_t root = *next++;
            for (size_t i = 0; i < half; i++) {
                const int32_t product = times(x[half + i], root);
                x[half + i] = x[i] - product;
                x[i] += product;
            }
        }
    }
}

static int32_t product_of(int32_t a, int32_t b) {
    return mldsa_montgomery(signed_long_product(a, b));
}

/* The first two layers of the inverse, on four neighbours. Group k has the roots k, 2 k and 2 k
 * + 1. */
static void invert_neighbours(int32_t x[4], const int32_t *roots, size_t k) {
    const int32_t first = x[0] + x[1], second = x[2] + x[3];
    const int32_t u = times(x[1] - x[0], roots[2 * k + 1]), v = times(x[3] - x[2], roots[2 * k]);
    x[0] = first + second;
    x[1] = u + v;
    x[2] = times(second - first, roots[k]);
    x[3] = times(v - u, roots[k]);
}

/* Modulo 2^32, b' q is the -b 2^32 that is nearest to 0 modulo q. */
static int32_t negated(int32_t root) {
    return (int32_t)((uint32_t)root * MLDSA_Q);
}

/* Two later layers at once, so that two products share a reduction. Group 1 also scales. */
static void invert_group(int32_t *x, size_t distance, const int32_t *roots, size_t k) {
    int32_t outer = negated(roots[k]), left = negated(roots[2 * k]),
            right = negated(roots[2 * k + 1]);
    if (k == 1) {
        left = product_of(left, MLDSA_SCALE);
        right = product_of(right, MLDSA_SCALE);
    }
    const int32_t outer_left = -product_of(outer, left), outer_right = product_of(outer, right);
    outer = k == 1 ? product_of(outer, MLDSA_SCALE) : outer;
    for (const int32_t *end = x + distance; x != end; x++) {
        const int32_t first = x[0] + x[distance], second = x[2 * distance] + x[3 * distance];
        const int32_t u = x[0] - x[distance], v = x[2 * distance] - x[3 * distance];
        x[0] = k == 1 ? product_of(first + second, MLDSA_SCALE) : first + second;
        x[distance] =
            mldsa_montgomery(signed_long_product(u, right) + signed_long_product(v, left));
        x[2 * distance] = product_of(first - second, outer);
        x[3 * distance] = mldsa_montgomery(signed_long_product(u, outer_right) +
                                           signed_long_product(v, outer_left));
    }
}

void mldsa_inverse_layers(int32_t poly[MLDSA_N], const int32_t roots[MLDSA_N]) {
    for (size_t i = 0; i < MLDSA_N / 4; i++) {
        invert_neighbours(poly + 4 * i, roots, MLDSA_N / 2 - 1 - i);
    }
    for (size_t distance = 4, groups = 16; groups > 0; distance *= 4, groups /= 4) {
        for (size_t i = 0; i < groups; i++) {
            int32_t *x = poly + 4 * distance * i;
            invert_group(x, distance, roots, 2 * groups - 1 - i);
            if (distance == 4) { /* The group's first may have grown to 2^30. */
                x[0] -= (x[0] >> 23) * MLDSA_Q;
            }
        }
    }
}

void mldsa_multiply(int32_t *product, const int32_t *a, const int32_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        product[i] = product_of(a[i], b[i]);
    }
}

#if defined(CRYPTO_SIGN_PREPARED) && !MLDSA_KEEPS
void mldsa_add_product(int32_t *sums, const int32_t *entries, const int32_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += product_of(entries[i], b[i]);
    }
}
#endif

#if MLDSA_KEEPS
static ALWAYS_INLINE void multiply_columns(int32_t *restrict product, const int32_t *entries,
                                           const int32_t *factors, size_t columns) {
    for (size_t i = 0; i < MLDSA_N; i++) {
        int64_t sum = 0;
        for (size_t column = 0; column < columns; column++) {
            sum +=
                signed_long_product(entries[MLDSA_N * column + i], factors[MLDSA_N * column + i]);
        }
        product[i] = mldsa_montgomery(sum);
    }
}

void mldsa_multiply_row(int32_t product[MLDSA_N], const int32_t *entries, const int32_t *factors) {
    multiply_columns(product, entries, factors, MLDSA_COLUMNS);
}

#ifdef CRYPTO_SIGN_PREPARED
void mldsa_multiply_longer_row(int32_t product[MLDSA_N], const int32_t *entries,
                               const int32_t *factors) {
    multiply_columns(product, entries, factors, MLDSA_COLUMNS + 1);
}
#endif
#endif

int32_t *mldsa_add_sampled(int32_t *sums, const int32_t *factors, const struct keccak_state *state,
                           size_t first, size_t groups) {
    uint8_t bytes[MLDSA_GROUP_LANES * KECCAK_LANE_BYTES];
    for (; groups > 0; groups--, first += MLDSA_GROUP_LANES) {
        keccak_extract_lanes(state, first, bytes, MLDSA_GROUP_LANES);
        for (size_t i = 0; i < sizeof bytes; i += 3) {
            const int32_t candidate = load_le16(bytes + i) | (int32_t)(bytes[i + 2] & 0x7F) << 16;
            if (candidate < MLDSA_Q) {
                const int32_t product = product_of(candidate, *factors++);
                *sums = (int32_t)((uint32_t)*sums + (uint32_t)product); /* a spare sum is junk */
                sums++;
            }
        }
    }
    return sums;
}
