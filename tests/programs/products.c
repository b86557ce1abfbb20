/* The products from halves, against the host's own. Returns 0 if they agree. */
#define SIGM4_MULTIPLY_BY_HALVES
#include <stddef.h>

#include "multiply.h"

static int differ(uint32_t a, uint32_t b, uint64_t wide) {
    return long_product(a, b) != (uint64_t)a * b || wrapped_product(a, wide) != a * wide ||
           signed_long_product((int32_t)a, (int32_t)b) != (int64_t)(int32_t)a * (int32_t)b;
}

int main(void) {
    const uint32_t halves[] = {0, 1, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF};
    int wrong = 0;
    for (size_t i = 0; i < 6 * 6 * 6 * 6; i++) {
        const uint32_t a = halves[i % 6] << 16 | halves[i / 6 % 6],
                       b = halves[i / 36 % 6] << 16 | halves[i / 216];
        wrong |= differ(a, b, (uint64_t)a << 32 | b);
    }
    for (uint64_t i = 0, state = SEED; i < 1000000; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        wrong |= differ((uint32_t)(state >> 32), (uint32_t)(state >> 8), ~state);
    }
    return wrong;
}
