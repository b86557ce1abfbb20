/* Linked with --wrap, this makes a signer that releases z with a coefficient of any size. */
#include "mldsa_ring.h"

#define PASTED(a, b) a##b
#define PREFIXED(a, b) PASTED(a, b)

int32_t largest_response; /* that z is to have, or 0 */
static bool has_it;

bool PREFIXED(__real_, mldsa_is_below)(const int32_t poly[MLDSA_N], int32_t bound);

bool PREFIXED(__wrap_, mldsa_is_below)(const int32_t poly[MLDSA_N], int32_t bound) {
    if (largest_response == 0 || bound != MLDSA_GAMMA1 - MLDSA_BETA) {
        return PREFIXED(__real_, mldsa_is_below)(poly, bound);
    }
    static size_t column;
    bool fits = true;
    has_it &= column > 0;
    for (size_t i = 0; i < MLDSA_N; i++) {
        has_it |= poly[i] == largest_response;
        fits &= poly[i] == largest_response || (poly[i] < bound && poly[i] > -bound);
    }
    fits &= has_it || column + 1 < MLDSA_COLUMNS;
    column = fits ? (column + 1) % MLDSA_COLUMNS : 0;
    return fits;
}
