/* The public map, with neither a matrix nor its weights stored. Several equations go side by side,
 * so that each block of weights is computed once for all of them. Of a hole only the weight is
 * kept. */
#include "qruov_matrices.h"
#include "qruov_monomials.h"

/* Each costs a sponge and a byte a hole, and q = 7 has many holes. */
#define SIDE_BY_SIDE (QRUOV_Q == 7 ? 3 : QRUOV_DEGREE == 10 ? 10 : QRUOV_Q == 31 ? 5 : 6)

struct equation {
    struct sponge stream;
    size_t holes;
    uint8_t hole_weights[QRUOV_MOST_HOLES];
};

struct evaluator {
    struct qruov_monomials monomials;
    size_t made; /* digits of this part that have had their weights computed */
    _Alignas(4) uint8_t weights[QRUOV_BLOCK + 12];
    struct qruov_block block;
    struct equation equations[SIDE_BY_SIDE];
};

/* Gives the block from digit `start` on, and zeros past the part's end. */
static void next_weights(struct evaluator *evaluator, size_t start, size_t digits) {
    size_t end = start + QRUOV_BLOCK < digits ? start + QRUOV_BLOCK : digits;
    size_t left_over = evaluator->made - start;
    size_t elements = (end + QRUOV_DEGREE - 1 - evaluator->made) / QRUOV_DEGREE;
    memcpy(evaluator->weights, evaluator->weights + QRUOV_BLOCK, 12);
    qruov_next_monomials(evaluator->weights + left_over, elements, &evaluator->monomials);
    evaluator->made += elements * QRUOV_DEGREE;
    memset(evaluator->weights + (end - start), 0, QRUOV_BLOCK - (end - start));
}

static void begin_part(struct evaluator *evaluator, const uint8_t *s, enum qruov_part part) {
    qruov_begin_monomials(&evaluator->monomials, s, part);
    evaluator->made = 0;
}

static uint32_t weigh_block(struct evaluator *evaluator, struct equation *equation, size_t start,
                            enum qruov_matrix matrix) {
    struct qruov_block *block = &evaluator->block;
    size_t digits = qruov_digits_of(matrix), kept = equation->holes;
    size_t holes = qruov_next_block(block, digits - start, &equation->stream);
    for (size_t i = 0; i < holes && kept < QRUOV_MOST_HOLES; i++) {
        equation->hole_weights[kept++] = evaluator->weights[block->holes[i]];
    }
    equation->holes = kept;
    uint32_t value = qruov_dot_digits(block->symbols, evaluator->weights);
    if (start + QRUOV_BLOCK >= digits) {
        struct qruov_tail tail = qruov_tail_of(matrix);
        for (size_t i = 0; i < kept; i++) {
            value += equation->hole_weights[i] * qruov_next_spare(&tail, block, &equation->stream);
        }
    }
    return value;
}

static void add_matrix(uint32_t *values, size_t first, size_t count, enum qruov_matrix matrix,
                       const uint8_t *pk, struct evaluator *evaluator) {
    for (size_t i = 0; i < count; i++) {
        qruov_open_public_stream(&evaluator->equations[i].stream, pk, first + i, matrix);
        evaluator->equations[i].holes = 0;
    }
    for (size_t start = 0; start < qruov_digits_of(matrix); start += QRUOV_BLOCK) {
        next_weights(evaluator, start, qruov_digits_of(matrix));
        for (size_t i = 0; i < count; i++) {
            values[first + i] += weigh_block(evaluator, &evaluator->equations[i], start, matrix);
        }
    }
}

/* A value is at most 127 * 126 times the number of digits, and so below 2^31. */
bool qruov_evaluate(uint32_t values[QRUOV_OILS], const uint8_t s[QRUOV_UNKNOWNS],
                    const uint8_t pk[CRYPTO_PUBLICKEYBYTES]) {
    struct evaluator evaluator;
    memset(&evaluator, 0, offsetof(struct evaluator, equations));
    memset(values, 0, QRUOV_OILS * sizeof *values);
    begin_part(&evaluator, s, QRUOV_PART_C);
    for (size_t start = 0; start < QRUOV_C_DIGITS; start += QRUOV_BLOCK) {
        size_t digits = QRUOV_C_DIGITS - start < QRUOV_BLOCK ? QRUOV_C_DIGITS - start : QRUOV_BLOCK;
        next_weights(&evaluator, start, QRUOV_C_DIGITS);
        for (size_t i = 0; i < QRUOV_OILS; i++) {
            if (!qruov_unpack(evaluator.block.symbols, digits, pk + QRUOV_PUBLIC_SEED_BYTES,
                              i * QRUOV_C_DIGITS + start)) {
                return false;
            }
            values[i] += qruov_dot_digits(evaluator.block.symbols, evaluator.weights);
        }
    }
    for (size_t first = 0; first < QRUOV_OILS; first += SIDE_BY_SIDE) {
        size_t count = QRUOV_OILS - first < SIDE_BY_SIDE ? QRUOV_OILS - first : SIDE_BY_SIDE;
        begin_part(&evaluator, s, QRUOV_PART_A);
        add_matrix(values, first, count, QRUOV_A, pk, &evaluator);
        begin_part(&evaluator, s, QRUOV_PART_B);
        add_matrix(values, first, count, QRUOV_B, pk, &evaluator);
    }
    return true;
}
