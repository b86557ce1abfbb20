/* Quasi-optimal ranking. D_k, of radix k + 1, is the Lehmer code read from its end. Each run of
 * digits is one number below 2^32, and the runs follow each other from the lowest digits on. */
#include "bit_string.h"
#include "multiply.h"
#include "perm_kernels.h"

#ifdef PERM_QUASI_BITS

#define LIST_BYTES (PERM_LENGTH * sizeof(perm_entry))
#define DIGIT(k) scratch->scan.lanes[PERM_LENGTH - 1 - (k)]

/* A run ends before digit `end`. `bound` is the product of its radices. */
#define RUN(end, bound, width) {UINT64_MAX / (bound) + 1, bound, end, width},
static const struct run {
    uint64_t reciprocal;
    uint32_t bound;
    uint16_t end, width;
} runs[] = {PERM_QUASI_RUNS(RUN)};

#define RUNS (sizeof runs / sizeof *runs)

/* A host has room to make the table's numbers constants of the code. */
#if UINTPTR_MAX > UINT32_MAX && PERM_LENGTH <= 255
#define ON_A_HOST_FLATTENED FLATTENED
#else
#define ON_A_HOST_FLATTENED
#endif

static ALWAYS_INLINE size_t start_of(size_t run) {
    return run == 0 ? 1 : runs[run - 1].end;
}

void perm_put_quasi(uint8_t *list, size_t index, const perm_entry p[PERM_LENGTH],
                    union perm_scratch *scratch) {
    memcpy(scratch->scan.lanes, p, LIST_BYTES);
    perm_scan_to_digits(scratch->scan.lanes);
    struct bit_writer writer = bits_begin(list, index * PERM_QUASI_BITS);
    ON_A_HOST_FLATTENED
    for (size_t run = 0; run < RUNS; run++) {
        uint32_t word = 0;
        ON_A_HOST_FLATTENED
        for (size_t radix = runs[run].end; radix > start_of(run); radix--) {
            word = word * (uint32_t)radix + DIGIT(radix - 1);
        }
        bits_put(&writer, word, runs[run].width);
    }
    bits_end(&writer);
}

/* Multiplies a fraction of 64 bits, and returns the whole part. */
static ALWAYS_INLINE uint32_t next_digit(uint64_t *fraction, uint32_t radix) {
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)*fraction * radix;
    *fraction = (uint64_t)product;
    return (uint32_t)(product >> 64);
#else
    const uint64_t low = long_product((uint32_t)*fraction, radix),
                   high = long_product((uint32_t)(*fraction >> 32), radix) + (low >> 32);
    *fraction = high << 32 | (uint32_t)low;
    return (uint32_t)(high >> 32);
#endif
}

/* Nothing is divided. word / bound, as a fraction, gives up its digits from the top. It is too
 * large by less than bound / 2^64 < 1 / bound, which changes none of them. */
bool perm_decode_quasi(perm_entry p[PERM_LENGTH], const uint8_t *code, size_t index, size_t count,
                       union perm_scratch *scratch) {
    const size_t first = PERM_QUASI_FIRST_BIT(index) % 8;
    struct bit_reader reader = bits_open(code, first, PERM_QUASI_BITS);
    uint64_t all_below = UINT64_MAX;
    DIGIT(0) = 0;
    ON_A_HOST_FLATTENED
    for (size_t run = 0; run < RUNS; run++) {
        const uint32_t word = bits_take(&reader, runs[run].width);
        uint64_t fraction = wrapped_product(word, runs[run].reciprocal);
        all_below &= (uint64_t)word - runs[run].bound;
        ON_A_HOST_FLATTENED
        for (size_t radix = runs[run].end; radix > start_of(run); radix--) {
            DIGIT(radix - 1) = (perm_entry)next_digit(&fraction, (uint32_t)radix);
        }
    }
    perm_scan_from_digits(scratch->scan.lanes);
    memcpy(p, scratch->scan.lanes, LIST_BYTES);
    bool ends_in_zeros = index + 1 < count || bits_padding_is_zero(code, first + PERM_QUASI_BITS);
    return all_below >> 63 & ends_in_zeros;
}

bool perm_get_quasi(perm_entry p[PERM_LENGTH], const uint8_t *list, size_t index, size_t count,
                    union perm_scratch *scratch) {
    return perm_decode_quasi(p, list + PERM_QUASI_FIRST_BIT(index) / 8, index, count, scratch);
}

#endif
