/* The public matrices of four equations at once, and the public map by one table of weights. */
#include <immintrin.h>

#include "keccak_x4.h"
#include "qruov_matrices.h"
#include "qruov_monomials.h"

#define load(bytes) _mm256_loadu_si256((const __m256i *)(const void *)(bytes))
#define WHOLE_VECTORS(bytes) (((bytes) + 31) / 32 * 32)

/* Cuts bytes down to symbols, and returns how many are holes. */
static size_t count_holes(uint8_t *symbols, size_t count) {
    uint32_t holes = 0;
    for (size_t i = 0; i < count; i++) {
        holes += (symbols[i] &= QRUOV_Q) == QRUOV_Q;
    }
    return holes;
}

/* Closes up the spares in the tail, and then hands them out. */
static void fill_holes(uint8_t *symbols, size_t digits, size_t length) {
    uint8_t *spare = symbols + digits, *spares_end = spare;
    for (size_t i = digits; i < length; i++) {
        *spares_end = symbols[i];
        spares_end += symbols[i] != QRUOV_Q;
    }
    const __m256i q = _mm256_set1_epi8(QRUOV_Q);
    for (size_t start = 0; start < digits; start += 64) {
        uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(symbols + start), q));
        uint64_t high =
            (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(symbols + start + 32), q));
        uint64_t holes = low | high << 32;
        holes &= digits - start < 64 ? (UINT64_C(1) << (digits - start)) - 1 : UINT64_MAX;
        for (; holes != 0; holes &= holes - 1) {
            symbols[start + (size_t)__builtin_ctzll(holes)] = spare < spares_end ? *spare++ : 0;
        }
    }
}

/* A stream has enough once as many of its symbols are digits as the matrix has. */
static void expand(uint8_t *matrices, size_t stride, const uint8_t *seed, size_t first,
                   enum qruov_matrix matrix) {
    const size_t digits = qruov_digits_of(matrix), budget = qruov_budget_of(matrix);
    uint8_t inputs[QRUOV_GROUP][QRUOV_PUBLIC_SEED_BYTES + 2];
    for (size_t way = 0; way < QRUOV_GROUP; way++) {
        size_t label = 2 * (first + way) + (matrix == QRUOV_B);
        memcpy(inputs[way], seed, QRUOV_PUBLIC_SEED_BYTES);
        inputs[way][QRUOV_PUBLIC_SEED_BYTES] = (uint8_t)(label >> 8);
        inputs[way][QRUOV_PUBLIC_SEED_BYTES + 1] = (uint8_t)label;
    }
    struct keccak_x4 state;
    shake128_x4_begin(&state, (const uint8_t *)inputs, sizeof inputs[0]);
    size_t length = 0, holes[QRUOV_GROUP] = {0}, wanted = digits;
    while (length < wanted && length < budget) {
        const size_t start = length;
        for (; length < wanted && length < budget; length += QRUOV_BLOCK) {
            shake128_x4_next(&state, matrices + length, stride);
        }
        for (size_t way = 0; way < QRUOV_GROUP; way++) {
            holes[way] += count_holes(matrices + way * stride + start, length - start);
            wanted = digits + holes[way] > wanted ? digits + holes[way] : wanted;
        }
    }
    for (size_t way = 0; way < QRUOV_GROUP; way++) {
        fill_holes(matrices + way * stride, digits, length < budget ? length : budget);
    }
}

void qruov_begin_group(struct qruov_reader *reader, const uint8_t seed[QRUOV_PUBLIC_SEED_BYTES],
                       size_t first) {
    expand((uint8_t *)reader->a, sizeof reader->a[0], seed, first, QRUOV_A);
    expand((uint8_t *)reader->b, sizeof reader->b[0], seed, first, QRUOV_B);
}

void qruov_open_matrix(struct qruov_reader *reader, size_t equation, enum qruov_matrix matrix) {
    size_t way = equation % QRUOV_GROUP;
    reader->next = matrix == QRUOV_A ? reader->a[way] : reader->b[way];
}

/* Each part's weights end in zeros, up to a whole vector. */
struct weights {
    _Alignas(32) uint8_t a[WHOLE_VECTORS(QRUOV_A_DIGITS)], b[WHOLE_VECTORS(QRUOV_B_DIGITS)],
        c[WHOLE_VECTORS(QRUOV_C_DIGITS)];
};

/* Two products are at most 2 * 126^2, which does not saturate. */
static uint32_t weigh(const uint8_t *digits, const uint8_t *weights, size_t length) {
    __m256i sums = _mm256_setzero_si256();
    for (size_t i = 0; i < length; i += 32) {
        __m256i pairs = _mm256_maddubs_epi16(load(digits + i), load(weights + i));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
    uint32_t lanes[8], sum = 0;
    memcpy(lanes, &sums, sizeof lanes);
    for (size_t i = 0; i < 8; i++) {
        sum += lanes[i];
    }
    return sum;
}

static bool evaluate_group(uint32_t *values, size_t first, const struct weights *weights,
                           const uint8_t *seed, const uint8_t *packed) {
    struct qruov_reader reader;
    uint8_t c[sizeof weights->c] = {0};
    qruov_begin_group(&reader, seed, first);
    for (size_t i = first; i < first + QRUOV_GROUP && i < QRUOV_OILS; i++) {
        if (!qruov_unpack(c, QRUOV_C_DIGITS, packed, i * QRUOV_C_DIGITS * QRUOV_DIGIT_BITS)) {
            return false;
        }
        values[i] = weigh(reader.a[i - first], weights->a, sizeof weights->a) +
                    weigh(reader.b[i - first], weights->b, sizeof weights->b) +
                    weigh(c, weights->c, sizeof weights->c);
    }
    return true;
}

static void tabulate(uint8_t *weights, size_t digits, const uint8_t *s, enum qruov_part part) {
    struct qruov_monomials monomials;
    qruov_begin_monomials(&monomials, s, part);
    qruov_next_monomials(weights, digits / QRUOV_DEGREE, &monomials);
    memset(weights + digits, 0, WHOLE_VECTORS(digits) - digits);
}

bool qruov_evaluate(uint32_t values[QRUOV_OILS], const uint8_t s[QRUOV_UNKNOWNS + QRUOV_SLACK],
                    struct pieces *pieces) {
    uint8_t room[BYTES_FOR_BITS(QRUOV_KEY_BITS)];
    const uint8_t *packed =
        pieces_take(pieces, &pieces->key, QRUOV_PUBLIC_SEED_BYTES, room, sizeof room);
    struct weights weights;
    tabulate(weights.a, QRUOV_A_DIGITS, s, QRUOV_PART_A);
    tabulate(weights.b, QRUOV_B_DIGITS, s, QRUOV_PART_B);
    tabulate(weights.c, QRUOV_C_DIGITS, s, QRUOV_PART_C);
    bool well_formed = bits_padding_is_zero(packed, QRUOV_KEY_BITS);
    QRUOV_IN_PARALLEL
    for (size_t first = 0; first < QRUOV_OILS; first += QRUOV_GROUP) {
        if (!evaluate_group(values, first, &weights, pieces->kept, packed)) {
            QRUOV_ONE_AT_A_TIME
            well_formed = false;
        }
    }
    return well_formed;
}
