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

void mldsa_forward_layers(int32_t poly[MLDSA_N], const int32_t roots[MLDSA_N]) {
    for (size_t half = MLDSA_N / 2, next = 1; half > 0; half /= 2) {
        for (int32_t *x = poly; x < poly + MLDSA_N; x += 2 * half) {
            const int32_t root = roots[next++];
            for (size_t i = 0; i < half; i++) {
                const int32_t product = times(x[half + i], root);
                x[half + i] = x[i] - product;
                x[i] += product;
            }
        }
    }
}

void mldsa_inverse_layers(int32_t poly[MLDSA_N], const int32_t roots[MLDSA_N]) {
    for (size_t half = 1, next = MLDSA_N - 1; half < MLDSA_N; half *= 2) {
        const bool is_last = half == MLDSA_N / 2;
        for (int32_t *x = poly; x < poly + MLDSA_N; x += 2 * half) {
            const int32_t root = roots[is_last ? 0 : next--];
            for (size_t i = 0; i < half; i++) {
                const int32_t sum = x[half + i] + x[i];
                x[half + i] = times(x[half + i] - x[i], root);
                x[i] = is_last ? times(sum, MLDSA_SCALE) : sum;
            }
        }
        for (size_t i = 0; half == 8 && i < MLDSA_N; i++) { /* those that may have grown to 2^30 */
            poly[i] -= i % 16 < 4 ? (poly[i] >> 23) * MLDSA_Q : 0;
        }
    }
}

void mldsa_multiply(int32_t product[MLDSA_N], const int32_t a[MLDSA_N], const int32_t b[MLDSA_N]) {
    for (size_t i = 0; i < MLDSA_N; i++) {
        product[i] = mldsa_montgomery(signed_long_product(a[i], b[i]));
    }
}

int32_t *mldsa_add_sampled(int32_t *sums, const int32_t *factors, const struct keccak_state *state,
                           size_t first, size_t groups) {
    uint8_t bytes[MLDSA_GROUP_LANES * KECCAK_LANE_BYTES];
    for (; groups > 0; groups--, first += MLDSA_GROUP_LANES) {
        keccak_extract_lanes(state, first, bytes, MLDSA_GROUP_LANES);
        for (size_t i = 0; i < sizeof bytes; i += 3) {
            const int32_t candidate = load_le16(bytes + i) | (int32_t)(bytes[i + 2] & 0x7F) << 16;
            if (candidate < MLDSA_Q) {
                const int32_t product =
                    mldsa_montgomery(signed_long_product(candidate, *factors++));
                *sums = (int32_t)((uint32_t)*sums + (uint32_t)product); /* a spare sum is junk */
                sums++;
            }
        }
    }
    return sums;
}
